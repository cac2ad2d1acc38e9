"""What languages with C's comments and braces share."""

import re
from collections.abc import Callable
from typing import NamedTuple

from bot.syntax import flags
from bot.syntax.findings import Guard, Scope, Usage
from bot.syntax.source import Source
from bot.syntax.variables import variable

COMMENT = r"//[^\n]*|/\*.*?(?:\*/|\Z)"
QUOTED = r""" "(?:\\.|[^"\\\n])*+"? """
# The look-ahead lets the engine pass over plain code several times faster.
SYNTAX = re.compile(
    rf"""(?=[/"'`])(?:(?P<comment>{COMMENT})
      | (?P<string>"{{3}}.*?(?:"{{3}}|\Z) | '{{3}}.*?(?:'{{3}}|\Z) | `[^`\n]{{0,500}}+`
        | {QUOTED} | (?<!\\)'(?:\\.|[^'\\\n]){{0,500}}+'))""",
    re.VERBOSE | re.DOTALL,
)
CONSTANT = r"\b(?:const|constexpr|final|val)\b[\w\s:]*$"
_HEAD_REACH = 1000
_OPENING = re.compile(r"\s{0,200}\(")
_BRANCH = re.compile(r"\b(?:else\s+if|if|else|case|default(?=\s*:)|switch|catch|when|match)\b")
_NOT_FUNCTIONS = re.compile(r"if|for|while|switch|catch|constexpr|func|function|synchronized|try|when|return|noexcept")
_TYPE = re.compile(r"\b(?:class|struct|object|interface)\s+(\w+)")
_CALLEE = re.compile(r"(?<![\w:~])[A-Za-z_~][\w:~]*+(?=\s*+\Z)")


class Function(NamedTuple):
    name: str
    opening: int  # the bracket before its parameters


# What the brace at an offset opens, or None for a mere block. It need not say where the body begins.
Namer = Callable[[Source, int], Scope | None]


def usage(source: Source, start: int, end: int) -> Usage:
    if source.span_at(start):
        return flags.in_string(source, start, end)
    return variable(source, start, end, CONSTANT)


def scope(source: Source, offset: int) -> Scope:
    return scope_by(source, offset, _function_or_type)


def scope_by(source: Source, offset: int, name_of: Namer) -> Scope:
    known = source.once(_names_of_braces)
    named = []  # from the inside out
    for brace in source.enclosing(offset, "{"):
        if brace not in known:
            known[brace] = name_of(source, brace)
        if found := known[brace]:
            named.append(found._replace(body=brace + 1))
    if not named:
        return Scope()
    # What is inside a test does not count: a lambda, or a macro that takes a block.
    own, *around = named[next((index for index, found in enumerate(named) if found.is_test), 0) :]
    if around and not around[0].is_test:  # an #if can leave the test before it open
        return own._replace(name=f"{around[0].name}.{own.name}")
    return own


def _names_of_braces(source: Source) -> dict[int, Scope | None]:
    return {}


def _function_or_type(source: Source, brace: int) -> Scope | None:
    if function := function_at(source, brace):
        return Scope(function.name)
    return type_at(source, brace)


def head_start(source: Source, offset: int) -> int:
    """Where the statement or declaration that `offset` is in begins."""
    floor = max(offset - _HEAD_REACH, 0)
    while (found := max(source.code.rfind(char, floor, offset) for char in ";{})")) >= 0:
        if source.code[found] != ")" or (opening := source.opening(found)) is None:
            return found + 1
        offset = opening
    return floor


def function_at(source: Source, brace: int) -> Function | None:
    """The one whose parameters stand before a brace."""
    closing = source.code.rfind(")", max(brace - 200, 0), brace)
    if closing < 0 or not re.fullmatch(r"[\w\s:<>,.&*?=-]*", source.code[closing + 1 : brace]):
        return None
    opening = source.opening(closing)
    if opening is None or _TYPE.search(source.code, closing, brace):
        return None
    name = _CALLEE.search(source.before(opening, 120))
    if not name or _NOT_FUNCTIONS.fullmatch(name[0]):
        return None
    return Function(name[0], opening)


def type_at(source: Source, brace: int) -> Scope | None:
    if names := _TYPE.findall(source.code, head_start(source, brace), brace):
        return Scope(names[-1])
    return None


def guard(source: Source, offset: int, floor: int) -> Guard | None:
    """The nearest branch around a statement that begins after `floor`."""
    start = head_start(source, offset)
    first_line = source.bounds(source.line_of(offset))[0]
    for branch in reversed(_branches(source, max(start, floor), offset)):
        # Without braces, a branch is one statement; but a case goes on.
        ends_there = source.before(first_line).rstrip()[-1:] in (")", ":") or branch[0] == "else"
        if branch.start() >= first_line or ends_there:
            return Guard(branch.start(), offset)
    for brace in source.enclosing(offset, "{"):
        if brace < floor:
            break
        # Go's `if x := f(); x {` has a semicolon in its head.
        head = min(head_start(source, brace), max(source.bounds(source.line_of(brace))[0], brace - _HEAD_REACH))
        if branches := _branches(source, max(head, floor), brace):
            return Guard(branches[-1].start(), brace + 1)
    return None


def _branches(source: Source, start: int, end: int) -> list[re.Match[str]]:
    """Less those in brackets that close before `end`, as in an earlier statement with no semicolon."""
    found = _BRANCH.finditer(source.code, start, end)
    return [one for one in found if (around := source.inside(one.start())) is None or source.closing(around) > end]


def call_end(source: Source, end: int) -> int:
    """Just past the arguments that follow a name, or `end` if there are none."""
    if opening := _OPENING.match(source.code, end):
        return source.closing(opening.end() - 1)
    return end


def dotted_start(source: Source, start: int) -> int:
    """Where `a.b.name` begins, given where `name` does."""
    if backwards := re.match(r"(?:\.(?:\)\()?\w+)+", source.before(start, 100)[::-1]):
        return start - backwards.end()
    return start


def starts_statement(source: Source, offset: int) -> bool:
    line = source.before(offset).rpartition("\n")[2].rstrip()
    return not line or line.endswith((";", "{", "}", ")", "else", ":", "return"))
