"""The conditions and the tests of a skip, from the parsed files of the project.

A skip on a test governs it wherever it is inherited or imported. One on a class, in `pytestmark`, in `setUp` or run on
import governs the class and its subclasses, or the module and those that take the skip from it. One in a fixture
governs the tests that ask for it, also through other fixtures, and with `autouse` all that it reaches.
"""

import ast
from dataclasses import replace
from functools import cache

from bot.languages.python import names
from bot.languages.python.branches import conditions_at, spelled
from bot.languages.python.collection import Collection, Test
from bot.languages.python.imports import Imports, Place
from bot.languages.python.modules import Definition, Function, Module, keyword, last_name, literal
from bot.languages.python.users import Users
from bot.languages.python.variants import fewest_variants, id_of_marked
from bot.syntax import conditions
from bot.syntax.conditions import UNKNOWN, Conditions
from bot.syntax.governed import Governed, Project, SkipSite, by_branches, incomplete
from bot.syntax.selectors import Selector

_RAISING = ("skip", "xfail", "importorskip", "skipTest", "SkipTest")


class _Skips:
    """Of one project. Skips share the selectors of their tests, so that a result is matched once."""

    def __init__(self, project: Project) -> None:
        self.imports = project.once(Imports)
        self._collection = Collection(project)
        self.users = cache(self._users)
        self.selector = cache(self._selector)
        self.failures_of = cache(names.failures_around)

    def place_of(self, site: SkipSite) -> Place | None:
        module = self.imports.module(site.source.path)
        start = site.skip.start + site.source.text.startswith("@", site.skip.start)
        if module and (node := module.expression_at(start)):
            return Place(module, node)
        return None

    def _users(self, place: Place, name: str) -> Users:
        return Users(self._collection, place, is_value=_is_value(place, name))

    def _selector(self, test: Test, *, required: bool) -> Selector:
        selector = names.of_collected(test.module.file, test.names)
        return replace(selector, required=required, variants=fewest_variants(self.imports, test))


def _is_value(place: Place, name: str) -> bool:
    """A mark or a decorator, and not a call that skips at once."""
    outer = place.module.parents[place.node]
    if isinstance(outer, Definition) or name.startswith(("pytest.mark.", "unittest.")):
        return not name.endswith("SkipTest")
    return conditions.last_word(name) not in _RAISING and not isinstance(outer, ast.Expr)


def _tests(site: SkipSite, by_name: list[Selector]) -> list[Selector]:
    skips = site.project.once(_Skips)
    if not (place := skips.place_of(site)):
        return incomplete(site, by_name, f"{site.source.path} cannot be parsed, so other tests may have it too.")
    users = skips.users(place, site.skip.name)
    required = [test for test in users.tests if test.is_collected]
    required = required or [test for test in users.tests if test.is_named_as_one]
    selectors = _selectors(skips, place, list(users.tests), set(required))
    if _is_for_a_group(place):  # a decorator or a hook may add tests to it that the code does not show
        selectors += [replace(group, required=False) for group in by_name]
    if users.doubt:
        return incomplete(site, selectors, users.doubt)
    if unread := site.project.unread(site.source):
        return incomplete(site, selectors, f"{unread[0]} cannot be read, and may use it.")
    if users.tests:
        return selectors
    if site.has_named_tests:
        return []
    owner = site.skip.scope.name or site.source.path
    return incomplete(site, by_name, f"Pytest would not collect {owner}, and no test that it collects uses it.")


def _selectors(skips: _Skips, place: Place, tests: list[Test], required: set[Test]) -> list[Selector]:
    selectors = [skips.selector(test, required=test in required) for test in tests]
    if id := id_of_marked(*place):
        selectors += [names.of_variant(test.module.file, test.names, id) for test in tests if test in required]
    return [*selectors, *map(skips.failures_of, dict.fromkeys(test.module.file for test in tests))]


def _is_for_a_group(place: Place) -> bool:
    steps = list(place.module.steps_up(place.node))
    if functions := [outer for _, outer in steps if isinstance(outer, Function)]:
        return functions[-1].name.lower().startswith("setup")
    statement = next(outer for _, outer in steps if isinstance(outer, ast.stmt))
    return not isinstance(statement, ast.Assign) or last_name(statement.targets[0]) == "pytestmark"


def _conditions(site: SkipSite) -> Conditions:
    skips = site.project.once(_Skips)
    if not (place := skips.place_of(site)):
        return by_branches(site)
    if skips.users(place, site.skip.name).is_conditional:
        return Conditions((UNKNOWN,))
    around = conditions_at(skips.imports, *place, is_value=_is_value(place, site.skip.name))
    return around._replace(needed=(*_own(skips.imports, place, site), *around.needed))


def _own(imports: Imports, place: Place, site: SkipSite) -> list[str]:
    """Of the skip itself. One that has a project's own name is what it was defined as."""
    module, node = place
    meanings = imports.meanings(module, node.func if isinstance(node, ast.Call) else node)
    own = [
        meaning for meaning in meanings if isinstance(meaning, Place) and isinstance(meaning.node, ast.Name | Function)
    ]
    if not own:
        found = _of_framework(imports, module, node, is_mark=site.skip.name.startswith("pytest.mark."))
        if found is None:
            return conditions.of_skip(site.source, site.skip.name, site.code)
        return found
    value = own[0].module.assigned(own[0].node)
    if len(meanings) > 1 or not value or isinstance(node, ast.Call):
        return [UNKNOWN]
    found = _of_framework(imports, own[0].module, value, is_mark="mark." in ast.unparse(value))
    if found is None:
        return [UNKNOWN]
    return [*found, *conditions_at(imports, own[0].module, value, is_value=True).needed]


def _of_framework(imports: Imports, module: Module, node: ast.AST, *, is_mark: bool) -> list[str] | None:
    """None if it is no skip of pytest's or unittest's."""
    word = last_name(node)
    if word in ("skipif", "skipIf", "skipUnless") or (word == "xfail" and is_mark):
        given = _given_conditions(node, is_mark=is_mark)
        if not given:
            return []
        text = " or ".join(f"({_condition(imports, module, one)})" for one in given)
        return [f"not {text}"] if word == "skipUnless" else [text]
    if word in ("skip", "xfail", "skipTest", "SkipTest", "expectedFailure"):
        return []
    return None


def _given_conditions(node: ast.AST, *, is_mark: bool) -> list[ast.expr]:
    if not isinstance(node, ast.Call):
        return []
    if named := keyword(node, "condition"):
        return [named]
    if any(given.arg is None for given in node.keywords):  # `**options` may hold one
        return [ast.Constant(UNKNOWN)]
    return node.args if is_mark else node.args[:1]


def _condition(imports: Imports, module: Module, node: ast.expr) -> str:
    if isinstance(text := literal(node), str):  # pytest evaluates it
        return text
    return spelled(imports, module, node)


GOVERNED = Governed(_conditions, _tests)
