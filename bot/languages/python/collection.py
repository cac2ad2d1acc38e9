"""The tests that pytest would collect from a file, with those that it inherits or imports."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, partial

from bot.languages.python.imports import Dotted, Imports, Place
from bot.languages.python.modules import Function, Module, last_name, literal
from bot.languages.python.pytest_config import Patterns, patterns_in
from bot.syntax.governed import Project

_DEEPEST = 5  # classes in classes


@dataclass(frozen=True, eq=False)
class Test:
    module: Module  # that it is collected from
    names: tuple[str, ...]  # of its classes there, and its own
    function: Place
    classes: tuple[Place, ...]  # with their bases
    # If not, pytest's config leaves out its file or its class. A command line or another runner may still take it.
    is_collected: bool
    is_named_as_one: bool  # its classes' names say that they hold tests


@dataclass
class Collected:
    tests: list[Test] = field(default_factory=list)
    by_definition: dict[ast.AST, list[Test]] = field(default_factory=lambda: defaultdict(list))  # function or class


class Collection:
    def __init__(self, project: Project) -> None:
        self.imports = project.once(Imports)
        self.of = cache(self._collect)
        self._patterns_in = cache(partial(patterns_in, project))

    def _patterns(self, module: Module) -> Patterns:
        return self._patterns_in(module.file.parent)

    def _collect(self, module: Module) -> Collected:
        collected = Collected()
        if module.file.stem in ("conftest", "__init__"):
            return collected
        top = Place(module, module.tree)
        is_collected = self._patterns(module).takes_file(module.file) and not self._is_switched_off([top])
        outer = Test(module, (), top, (), is_collected, is_named_as_one=True)
        for name in self._names_of(module, module, set()):
            for meaning in self.imports.named(*top, name):
                if isinstance(meaning, Place):
                    collected.tests += self._tests(outer, name, meaning, in_unittest=False)
        for test in collected.tests:
            for place in (test.function, *test.classes):
                collected.by_definition[place.node].append(test)
        return collected

    def _names_of(self, collector: Module, module: Module, seen: set[Module]) -> dict[str, None]:
        """Less the imports that nothing suggests to be tests: to follow them all would parse the whole product."""
        seen.add(module)
        names: dict[str, None] = {}
        for other in self.imports.star_imported(module, module.tree):
            if other not in seen:
                names |= self._names_of(collector, other, seen)
        patterns = self._patterns(collector)
        for name, nodes in module.bindings(module.tree).items():
            statement = module.parents[nodes[-1]]
            is_foreign = isinstance(statement, ast.ImportFrom) and not statement.level
            is_telling = patterns.takes_class(name) or patterns.takes_function(name)
            if not is_foreign or is_telling or "test" in ast.unparse(statement).lower():
                names[name] = None
        names.pop("*", None)
        return names

    def _tests(self, outer: Test, name: str, place: Place, *, in_unittest: bool) -> Iterator[Test]:
        """`outer` stands for the module or the class that has the name."""
        if isinstance(place.node, ast.ClassDef) and len(outer.names) < _DEEPEST and not in_unittest:
            yield from self._tests_of_class(outer, name, place)
        if not isinstance(place.node, Function) or fixture_decorator(place.node):
            return
        patterns = Patterns() if in_unittest else self._patterns(outer.module)
        if patterns.takes_function(name):
            names = (*outer.names, name)
            yield Test(outer.module, names, place, outer.classes, outer.is_collected, outer.is_named_as_one)

    def _tests_of_class(self, outer: Test, name: str, place: Place) -> Iterator[Test]:
        lineage = self.imports.lineage(place)
        classes = [base for base in lineage if isinstance(base, Place)]
        is_unittest = any(isinstance(base, Dotted) and base.parts[-1].endswith("TestCase") for base in lineage)
        members = {member: None for base in classes for member in base.module.bindings(base.node)}
        is_taken = self._patterns(outer.module).takes_class(name) and not members.keys() & {"__init__", "__new__"}
        can_run = not self._is_switched_off(classes) and not self._is_abstract(place, list(members))
        inner = Test(
            outer.module,
            (*outer.names, name),
            place,
            (*outer.classes, *classes),
            is_collected=outer.is_collected and can_run and (is_unittest or is_taken),
            is_named_as_one=outer.is_named_as_one and can_run and (is_unittest or name.lower().startswith("test")),
        )
        for member in members:
            for meaning in self.imports.member(place, member):
                if isinstance(meaning, Place):
                    yield from self._tests(inner, member, meaning, in_unittest=is_unittest)

    def _is_switched_off(self, scopes: list[Place]) -> bool:
        for module, scope in scopes:
            if nodes := module.live(scope, "__test__"):
                return literal(module.assigned(nodes[-1])) is False
        return False

    def _is_abstract(self, place: Place, members: list[str]) -> bool:
        if not any(isinstance(base, Dotted) and base.parts[-1] == "ABC" for base in self.imports.lineage(place)):
            return False
        nodes = [one.node for name in members for one in self.imports.member(place, name) if isinstance(one, Place)]
        decorators = [decorator for node in nodes if isinstance(node, Function) for decorator in node.decorator_list]
        return "abstractmethod" in map(last_name, decorators)


def fixture_decorator(function: Function) -> ast.expr | None:
    return next((node for node in function.decorator_list if last_name(node).endswith("fixture")), None)
