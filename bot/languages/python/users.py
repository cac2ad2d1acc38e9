"""Follows a skip to its tests: through classes, fixtures, hooks, helpers and variables, in any file."""

import ast
import re
from collections.abc import Iterator

from bot.languages.python.branches import conditions_at
from bot.languages.python.collection import Collection, Test, fixture_decorator
from bot.languages.python.imports import Place
from bot.languages.python.modules import Definition, Function, Module, keyword, last_name, literal

_SETUP = re.compile(r"(?i)(?:async)?(?:set_?up|tear_?down)_?(?:module|function|class|method|testdata)?")
_ASKS_FOR_FIXTURES = ("usefixtures", "getfixturevalue", "lazy_fixture", "lf", "parametrize", "param", "fixture")


class Users:
    """Of one skip. In doubt it takes a test too many, which can lose a proof and cannot make one."""

    def __init__(self, collection: Collection, skip: Place, *, is_value: bool) -> None:
        """With `is_value` it is a mark or a decorator. Any other skips when it is executed."""
        self.tests: dict[Test, None] = {}
        self.doubt = ""  # why there may be more
        self.is_conditional = False  # some of them reach it only under a condition
        self._collection = collection
        self._imports = collection.imports
        self._is_value = is_value
        self._audience, unparsed = self._imports.audience(skip.module)
        self._pending = [skip]
        self._seen = {skip}
        self._followed: set[ast.AST] = set()
        self._only_in: ast.AST | None = None  # the class whose fixture holds the skip
        if unparsed:
            self.doubt = f"{unparsed[0]} may use it, and cannot be parsed."
        while self._pending:
            self._follow(*self._pending.pop())

    def _follow(self, module: Module, node: ast.AST) -> None:
        """Whatever holds the node now holds the skip."""
        steps = [step for step in module.steps_up(node) if isinstance(step[1], Definition)]
        functions = [(inner, outer) for inner, outer in steps if isinstance(outer, Function)]
        if functions:
            inner, function = functions[-1]
            self._follow_function(module, function, is_on_it=inner in function.decorator_list)
            return
        variable = _variable(module, node)
        if steps:
            self._add_tests_of(Place(module, steps[0][1]))
            if variable not in ("", "pytestmark"):
                self._add_uses(self._attributes(variable))
        elif not self._is_value:  # it skips as the file is imported
            self._add_tests_in(self._audience)
        elif variable == "pytestmark":
            self._add_tests_in([other for other in self._audience if self._takes_from(other, variable, module)])
        elif variable and not variable.lower().startswith("test"):
            self._add_uses(self._names(module, variable))
        else:
            self.doubt = f"It cannot be told which tests get it at {_line(module, node)}."

    def _follow_function(self, module: Module, function: Function, *, is_on_it: bool) -> None:
        if function in self._followed:
            return
        self._followed.add(function)
        owner = next(outer for _, outer in module.steps_up(function) if isinstance(outer, ast.ClassDef | ast.Module))
        self._add_tests_of(Place(module, function))
        if decorator := fixture_decorator(function):
            self._follow_fixture(Place(module, owner), function, decorator)
        elif function.name.startswith(("pytest_", "__")):
            self.doubt = f"It cannot be told for which tests {function.name} runs, at {_line(module, function)}."
        elif _SETUP.fullmatch(function.name):
            self._add_all_of(Place(module, owner), function.name)
        elif is_on_it and self._is_value and self.tests:
            self._add_uses(use for use in self._uses(module, owner, function.name) if not _is_called(use))
        else:
            self._add_uses(self._uses(module, owner, function.name))

    def _follow_fixture(self, owner: Place, function: Function, decorator: ast.expr) -> None:
        if isinstance(owner.node, ast.ClassDef) and len(self._followed) == 1:
            self._only_in = owner.node
        if autouse := keyword(decorator, "autouse"):
            self.is_conditional |= not isinstance(autouse, ast.Constant)
            if literal(autouse) is not False:
                self._add_all_of(owner, function.name)
        name = str(literal(keyword(decorator, "name")) or function.name)
        names = {name, *self._aliases(name)}
        for module in dict.fromkeys([*self._audience, *self._conftests()]):
            if module is owner.module or not _overrides(module, name):
                nodes = [node for name in names for node in module.mentions.get(name, ())]
                self._add_uses(Place(module, node) for node in nodes if _asks_for_a_fixture(module, node))

    def _conftests(self) -> Iterator[Module]:
        """A fixture of theirs may ask for one that a test's file defines."""
        folders = {folder for module in self._audience for folder in module.file.parents}
        return filter(None, (self._imports.module(str(folder / "conftest.py")) for folder in sorted(folders)))

    def _add_all_of(self, owner: Place, name: str) -> None:
        """The tests of a class, or of the files for which a module's function of that name runs."""
        module = owner.module
        if isinstance(owner.node, ast.ClassDef):
            self._add_tests_of(owner)
        elif self._collection.of(module).tests and not self._is_shared(module, name):
            self._add_tests_in([other for other in self._audience if self._takes_from(other, name, module)])
        else:
            self._add_tests_in(self._audience)

    def _is_shared(self, module: Module, name: str) -> bool:
        return any(other.file.stem == "conftest" and self._takes_from(other, name, module) for other in self._audience)

    def _takes_from(self, module: Module, name: str, origin: Module) -> bool:
        meanings = self._imports.named(module, module.tree, name)
        return any(isinstance(meaning, Place) and meaning.module is origin for meaning in meanings)

    def _add_tests_in(self, modules: list[Module]) -> None:
        self.tests |= dict.fromkeys(test for module in modules for test in self._collection.of(module).tests)

    def _add_tests_of(self, definition: Place) -> None:
        for module in self._audience:
            for test in self._collection.of(module).by_definition.get(definition.node, ()):
                if not self._only_in or any(place.node is self._only_in for place in test.classes):
                    self.tests[test] = None
                    self.doubt = self.doubt or self._made_at_run_time(test)

    def _made_at_run_time(self, test: Test) -> str:
        """A subclass that a function or `type` makes has a name that the code does not show."""
        if len(test.names) < 2:
            return ""
        for module in self._audience:
            if node := module.run_time_bases.get(test.names[-2]):
                return f"A class that is made at run time inherits it, at {_line(module, node)}."
        return ""

    def _add_uses(self, uses: Iterator[Place]) -> None:
        for use in uses:
            if use not in self._seen:
                self._seen.add(use)
                self._pending.append(use)
                self.is_conditional |= bool(conditions_at(self._imports, *use, is_value=self._is_value).needed)

    def _uses(self, module: Module, owner: ast.AST, name: str) -> Iterator[Place]:
        if isinstance(owner, ast.ClassDef):
            return self._attributes(name)
        return self._names(module, name)

    def _attributes(self, name: str) -> Iterator[Place]:
        for module in self._audience:
            nodes = module.mentions.get(name, ())
            yield from (Place(module, node) for node in nodes if isinstance(node, ast.Attribute | ast.Name))

    def _names(self, origin: Module, name: str) -> Iterator[Place]:
        for word in (name, *self._aliases(name)):
            for use in self._attributes(word):
                meanings = self._imports.meanings(*use)
                if any(isinstance(meaning, Place) and meaning.module is origin for meaning in meanings):
                    yield use

    def _aliases(self, name: str) -> list[str]:
        names = [name]
        for known in names:
            for node in (node for module in self._audience for node in module.mentions.get(known, ())):
                if isinstance(node, ast.alias) and node.asname and node.asname not in names:
                    names.append(node.asname)
        return names[1:]


def _variable(module: Module, node: ast.AST) -> str:
    """The one that the node's statement assigns or adds to."""
    statement = next(outer for _, outer in module.steps_up(node) if isinstance(outer, ast.stmt))
    target: ast.AST | None = None
    if isinstance(statement, ast.Assign) and len(statement.targets) == 1:
        target = statement.targets[0]
    elif isinstance(statement, ast.AnnAssign | ast.AugAssign):
        target = statement.target
    elif isinstance(statement, ast.Expr) and last_name(statement.value) in ("append", "extend"):
        target = next(inner for inner in ast.walk(statement) if isinstance(inner, ast.Attribute)).value
    if isinstance(target, ast.Name):
        return target.id
    return ""


def _is_called(use: Place) -> bool:
    call = use.module.parents[use.node]
    return isinstance(call, ast.Call) and call.func is use.node


def _overrides(module: Module, name: str) -> bool:
    """It has a fixture of its own by that name, which does not build on the other."""
    own = [node for node in module.live(module.tree, name) if isinstance(node, Function) and fixture_decorator(node)]
    return any(name not in [argument.arg for argument in function.args.args] for function in own)


def _asks_for_a_fixture(module: Module, node: ast.AST) -> bool:
    if isinstance(node, ast.arg):
        return True
    calls = (outer for _, outer in module.steps_up(node) if isinstance(outer, ast.Call))
    return isinstance(node, ast.Constant) and any(last_name(call) in _ASKS_FOR_FIXTURES for call in calls)


def _line(module: Module, node: ast.AST) -> str:
    return f"{module.file}:{getattr(node, 'lineno', 1)}"
