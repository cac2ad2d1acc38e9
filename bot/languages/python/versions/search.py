"""Finds a project's tests of versions: from the words that name a version, to the constants made of them, to uses."""

import ast
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from bot.formulas import AllOf, Below, Formula, Not, Part, VersionTest, walk
from bot.languages.python.versions import ECOSYSTEM, NEEDLES, staying
from bot.languages.python.versions.bindings import names_bound
from bot.languages.python.versions.conditions import Condition, called_name, conditions_in
from bot.languages.python.versions.libraries import LOOK_UP, is_a_skip
from bot.languages.python.versions.meanings import Meanings, names_a_version
from bot.languages.python.versions.modules import Modules
from bot.languages.python.versions.statements import Statement, statement_at
from bot.languages.python.versions.values import tells_a_version
from bot.syntax.limits import PastLimit
from bot.syntax.source import Source, offsets_of
from bot.syntax.versions import Files, FoundTest

_MOST_ROUNDS = 4  # of constants that are made of those of another module. Each is a search of the tree.
_MAY_MATTER = re.compile(r"=|if|import|xfail|skip")


def tests(files: Files, sources: Sequence[Source]) -> list[FoundTest]:
    """`sources` are those with a needle."""
    modules = Modules(files)
    meanings = Meanings(modules)
    statements: dict[Source, list[Statement]] = {}
    constants: set[str] = set()
    for _ in range(_MOST_ROUNDS):
        known = set(constants)
        for source in sources:
            if source.path.endswith((".py", ".pyi")):
                with suppress(PastLimit, RecursionError):  # a file with no marker is safe
                    statements[source] = _near_versions(source, meanings, constants)
        sources = files.having(name for name in constants - known if not any(needle in name for needle in NEEDLES))
    statements.update({source: [] for source in sources if source not in statements})

    meanings = Meanings(modules, _set_from_outside(statements, constants))
    of_setup = staying.imported_by_setup(files, modules)
    found: list[FoundTest] = []
    for source, own in statements.items():
        with suppress(RecursionError):
            if own_tests := _tests_in(own, meanings):
                found += _staying(own_tests, staying.of_file(source, modules, of_setup))
    return found


def _near_versions(source: Source, meanings: Meanings, constants: set[str]) -> list[Statement]:
    """The statements that may name a version. It adds the constants that they define."""
    found: set[Statement] = set()
    pending = _holding(source, NEEDLES) | _naming(source, constants)
    while pending:
        found |= pending
        names = set()
        for statement in pending:
            for name in names_bound(statement):
                value = meanings.of_name(source, name, statement)
                if tells_a_version(value) or value == LOOK_UP:
                    names.add(name)
                if tells_a_version(value) and not statement.scope:
                    constants.add(name)
        pending = _naming(source, names) - found
    return sorted(found, key=lambda statement: statement.start)


def _holding(source: Source, needles: Iterable[str]) -> set[Statement]:
    return _statements_at(source, offsets_of(needles, source.code))


def _naming(source: Source, names: Iterable[str]) -> set[Statement]:
    present = [name for name in names if name in source.code]
    offsets = [match.start() for name in present for match in re.finditer(rf"{name}(?<!\w{name})\b", source.code)]
    return _statements_at(source, offsets)


def _statements_at(source: Source, offsets: Iterable[int]) -> set[Statement]:
    statements = {statement_at(source, offset) for offset in offsets}
    return {statement for statement in statements if _MAY_MATTER.search(statement.code)}


def _set_from_outside(sources: Iterable[Source], constants: Collection[str]) -> set[str]:
    """As in `compat.OLD = True`, and in a test that patches the constant."""
    found = set()
    for source in sources:
        for name in filter(source.text.__contains__, constants):
            assigned = rf"\.(?<!self\.){name} *[|&]?=(?!=)"
            patched = rf"""(?:patch|setattr)[\w.]*\([^()]{{0,200}}\b{name}["'=]"""
            if re.search(assigned, source.code) or re.search(patched, source.text):
                found.add(name)
    return found


def _tests_in(statements: Sequence[Statement], meanings: Meanings) -> dict[Condition, VersionTest]:
    found = {}
    of_branches: dict[Statement, Formula] = {}
    for statement in statements:
        for condition in conditions_in(statement):
            owner = condition.owner
            if isinstance(owner, ast.Call) and not is_a_skip(meanings.value(owner.func, statement)):
                continue
            formula = meanings.formula(condition.node, statement)
            if not names_a_version(formula) or _lasts_as_a_failure(condition, formula):
                continue
            given = AllOf((*_by_branches(condition, of_branches), *_by_expressions(condition, meanings)))
            stays = ""
            if isinstance(owner, ast.If):
                of_branches[statement] = formula
                stays = staying.of_branch(condition, formula)
            if condition.is_negated:
                formula = Not(formula)
            found[condition] = VersionTest(Part(condition.text, formula), ECOSYSTEM, given, stays)
    return found


def _lasts_as_a_failure(condition: Condition, formula: Formula) -> bool:
    """No minimum frees an `xfail` for the newer versions. And unlike a skip, it lets its test run."""
    is_an_xfail = isinstance(condition.owner, ast.Call) and called_name(condition.owner) == "xfail"
    return is_an_xfail and staying.on_the_newest(formula) is True


def _by_branches(condition: Condition, of_branches: dict[Statement, Formula]) -> Iterator[Formula]:
    """What the `if` statements around it say of versions."""
    for statement in (condition.statement, *condition.statement.ancestors):
        if statement in of_branches and statement is not condition.statement:
            yield of_branches[statement]
        yield from (Not(of_branches[earlier]) for earlier in statement.earlier_branches if earlier in of_branches)


def _by_expressions(condition: Condition, meanings: Meanings) -> Iterator[Formula]:
    for test, holds in condition.under:
        formula = meanings.formula(test, condition.statement)
        yield formula if holds else Not(formula)


def _staying(found: dict[Condition, VersionTest], of_file: str) -> Iterator[FoundTest]:
    checks = [condition for condition, test in found.items() if test.stays == staying.UPGRADE]
    for condition, test in found.items():
        stays = test.stays or of_file
        same = (check for check in checks if _names(found[check]) & _names(test))
        if not stays and any(staying.runs_before(condition, check) for check in same):
            stays = staying.BEFORE_THE_CHECK
        source = condition.statement.source
        skip_line = None
        if isinstance(condition.owner, ast.Call):
            skip_line = source.line_of(condition.statement.span(condition.owner)[0])
        yield FoundTest(source, condition.line, replace(test, stays=stays), skip_line)


def _names(test: VersionTest) -> set[str]:
    return {part.name for part in walk(test.condition) if isinstance(part, Below)}
