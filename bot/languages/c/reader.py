"""Reads what a name does in C: in a directive, as a constant, or in a string."""

import re
from dataclasses import replace

from bot.languages.c.branches import conditions_at, rest_of_directive
from bot.languages.c.tests import guard, outer_guard, own_conditions, scope, skips
from bot.syntax import flags
from bot.syntax.braces import CONSTANT
from bot.syntax.findings import Usage, truth
from bot.syntax.reader import Reader
from bot.syntax.source import Source
from bot.syntax.variables import reading, variable

# Each match runs over plain code first, which is twice as fast as a search that starts anew at every character.
SYNTAX = re.compile(
    r"""(?:[^/"'R]++|R(?!")|/(?![/*]))*+
    (?: (?P<comment>//(?:[^\\\n]++|\\\n?)*+|/\*.*?(?:\*/|\Z))
      | (?P<string>R"(?P<tag>[^\s()\\"]{0,16})\(.*?(?:\)(?P=tag)"|\Z)
        | "(?:\\.|[^"\\\n])*+"?
        | '(?:\\[^\n][0-9a-fA-F]{0,8}|[^'\\\n])')
      | . | \Z)""",
    re.VERBOSE | re.DOTALL,
)
_DIRECTIVE = re.compile(r"\s*#\s*(\w+)\s*(.*)", re.DOTALL)
_UNLESS_DEFINED = re.compile(r"\s*#\s*(?:ifndef\s+|if\s*\(?\s*!\s*defined\s*\(?\s*)(\w++)[\s)]*$")
_DEFINES = re.compile(r"\s*#\s*define\s+(\w+)")


def usage(source: Source, start: int, end: int) -> Usage:
    if source.span_at(start):
        return flags.in_string(source, start, end)
    found = directive(source, start, end) or variable(source, start, end, CONSTANT)
    if found.role != "definition":
        return found
    value = ""
    if found.sets == "unknown":
        value = rest_of_directive(source, end)
    if constant := re.fullmatch(r"= ?([^;]*);", value):
        value = constant[1]
    elif source.code.startswith("(", end):
        value = "..."  # it takes arguments
    return replace(found, value=value, under=conditions_at(source, start))


def directive(source: Source, start: int, end: int) -> Usage | None:
    """What a name does in a preprocessor line, or None if it is not in one."""
    before, after = source.around(start, end)
    match = _DIRECTIVE.match(before)
    if not match:
        return None
    name, line = source.text[start:end], source.line_of(start)
    keyword, operands = match[1], match[2].strip()
    if keyword == "define" and not operands:
        default = _name_in(_neighbour(source, line, -1), _UNLESS_DEFINED) == name
        if not after.strip():
            return Usage("definition", "on", default, include_guard=default)
        if after.startswith("("):
            return Usage("definition", "unknown", default)
        return Usage("definition", truth(after), default, include_guard=default and after.strip() == "1")
    if _name_in(before + name + after, _UNLESS_DEFINED) == name:
        return Usage(by_presence=_name_in(_neighbour(source, line, 1), _DEFINES) != name)
    asks_if_defined = keyword.endswith(("ifdef", "ifndef")) or re.search(r"\bdefined\s*\(?\s*$", operands)
    if asks_if_defined:
        return Usage(by_presence=True)
    if keyword in ("if", "elif", "define"):
        return reading(before, after)
    return Usage()


def _neighbour(source: Source, line: int, step: int) -> str:
    """The nearest line of code above (-1) or below (1)."""
    code = (source.code_on(line + step * distance) for distance in range(1, 40))
    return next((text for text in code if text.strip()), "")


def _name_in(code: str, pattern: re.Pattern[str]) -> str | None:
    if match := pattern.match(code):
        return match[1]
    return None


READER = Reader(
    SYNTAX,
    usage=usage,
    skips=skips,
    scope=scope,
    guard=guard,
    outer_guard=outer_guard,
    own_conditions=own_conditions,
    has_preprocessor=True,
    has_statement_macros=True,
)
