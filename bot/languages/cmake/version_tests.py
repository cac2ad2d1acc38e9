"""The `if()` and `elseif()` that test a version."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from bot.formulas import AllOf, Formula, Not, VersionTest
from bot.languages.cmake.reach import Reach
from bot.languages.cmake.reader import all_commands, command_start
from bot.languages.cmake.version_terms import Compilers, Condition
from bot.syntax.edits import Edit
from bot.syntax.macros.switch import Unresolved
from bot.syntax.source import Source
from bot.syntax.terms import UPGRADE, Term, condition_of, formula_of, names_a_version, on_the_newest
from bot.syntax.versions import Files, FoundTest

_VARIABLE = r"CMAKE_(?:(?:MAJOR_|MINOR_|PATCH_)?VERSION|\w+_COMPILER_(?:VERSION|ID))"
_SETS = re.compile(rf"\b(?i:set)\s*\(\s*({_VARIABLE})\s")
_COMPLAINS = re.compile(r"\s*(?:FATAL_ERROR|SEND_ERROR|WARNING|AUTHOR_WARNING|DEPRECATION)\b")
_OF_VERSIONS = re.compile(r"(?i)\bversion|upgrade|too old|newer|or (?:later|higher)|\d\.\d|_VERSION")
_DEEPEST = 50


@dataclass
class _Branch:
    condition: Condition | None  # None for `else()`
    body: int  # where it starts
    end: int
    parent: "_Branch | None"
    chain: "list[_Branch]"

    @property
    def compilers(self) -> Compilers:
        """Those that the branches around it are for."""
        if not self.parent:
            return {}
        if not self.parent.condition:
            return self.parent.compilers
        return {**self.parent.compilers, **self.parent.condition.compilers()}

    @property
    def term(self) -> Term:
        if not self.condition:
            return Term(self.body, self.body)
        return self.condition.term(self.compilers)

    @property
    def index(self) -> int:
        return [one.body for one in self.chain].index(self.body)


def tests(files: Files) -> Iterator[FoundTest]:
    sources = files.having(["CMAKE_VERSION", "CMAKE_MAJOR_VERSION", "_COMPILER_VERSION"])
    reach = Reach(files)
    for source in sources:
        own = _SETS.findall(source.code)
        for branch in _branches(source):
            if not branch.condition or "VERSION" not in source.text[branch.condition.start : branch.condition.end]:
                continue
            term = branch.term
            condition = condition_of(source, term)
            if not names_a_version(condition):
                continue
            if any(name in condition.text for name in own):
                stays = "its file sets the version itself"
            elif _tells_to_upgrade(source, branch, condition):
                stays = UPGRADE
            else:
                stays = reach.why_outside(source, term.start)
            test = VersionTest(condition, "cmake", AllOf(tuple(_given(branch))), stays)
            yield FoundTest(source, source.line_of(term.start), test)


def settled(source: Source, line: int, test: VersionTest, results: Mapping[str, bool]) -> list[Edit]:
    from bot.languages.cmake.version_patches import without_dead_side

    for branch in _branches(source):
        if not branch.condition or source.line_of(branch.condition.start) > line:
            continue
        if source.line_of(branch.condition.end) < line:
            continue
        if branch.term.text(source) == test.condition.text:
            return without_dead_side(source, branch.term, results)
    raise Unresolved("another change has rewritten this condition")


def _branches(source: Source) -> list[_Branch]:
    """Empty if they do not pair up, or nest deeper than any that people write."""
    found: list[_Branch] = []
    opened: list[_Branch] = []
    for name, opening, closing in source.once(all_commands):
        chain = []
        if name in ("elseif", "else", "endif"):
            if not opened:
                return []
            ended = opened.pop()
            ended.end, chain = command_start(source, name, opening), ended.chain
        if name in ("if", "elseif", "else"):
            condition = None if name == "else" else Condition(source, opening, closing)
            branch = _Branch(condition, closing + 1, closing + 1, next(reversed(opened), None), chain)
            chain.append(branch)
            opened.append(branch)
            found.append(branch)
        if len(opened) > _DEEPEST:
            return []
    if opened:
        return []
    return found


def _given(branch: _Branch) -> Iterator[Formula]:
    for earlier in branch.chain[: branch.index][:_DEEPEST]:
        if names_a_version(formula := formula_of(earlier.term)):
            yield Not(formula)
    if branch.parent:
        yield from _given(branch.parent)
        if names_a_version(formula := formula_of(branch.parent.term)):
            yield formula


def _tells_to_upgrade(source: Source, branch: _Branch, condition: Formula) -> bool:
    """Whether a side that only old versions take has a warning or an error of its own, or one about versions."""
    result = on_the_newest(condition)
    sides = []
    if result is not True:
        sides.append(branch)
    if result is not False:
        sides += branch.chain[branch.index + 1 :]
    return any(_complains(source, side, is_decided_by_it=side is branch or not side.condition) for side in sides)


def _complains(source: Source, side: _Branch, *, is_decided_by_it: bool) -> bool:
    depth = 0
    for name, opening, closing in source.once(all_commands):
        if not side.body <= opening < side.end:
            continue
        if name == "if":
            depth += 1
        elif name == "endif":
            depth -= 1
        elif name == "message" and _COMPLAINS.match(source.code, opening):
            is_unconditional = is_decided_by_it and not depth
            if is_unconditional or _OF_VERSIONS.search(source.text, opening, closing):
                return True
    return False
