"""The AND, OR and NOT of a CMake condition, as the tree of an `#if`. All else in it stays text."""

import re

from bot.syntax.expressions import Binary, Defined, Expression, Group, Name, Unary
from bot.syntax.macros.logic import MOST_OPERATORS, is_bracketed, opaque, trimmed
from bot.syntax.macros.switch import Switch
from bot.syntax.source import Source

_SIGNS = {"AND": "&&", "OR": "||"}
_CMAKE = re.compile(r"\(|(?<![^\s)])(?:AND|OR)(?![^\s(])")


def cmake_tree(source: Source, start: int, end: int, switch: Switch) -> Expression:
    start, end = trimmed(source, start, end)
    found, at = [], start
    while match := _CMAKE.search(source.code, at, end):
        if match[0] == "(":
            at = source.closing(match.start())
        else:
            at = match.end()
            found.append(match)
    # AND binds no tighter than OR, and in a longer mixed chain CMake does not even go from left to right.
    is_mixed = len({match[0] for match in found}) > 1
    if len(found) > MOST_OPERATORS or (is_mixed and len(found) > 2):
        return opaque(source, start, end, switch)
    if found:
        last = found[-1]
        left, right = cmake_tree(source, start, last.start(), switch), cmake_tree(source, last.end(), end, switch)
        return Binary(_SIGNS[last[0]], left, right, start=start, end=end)
    if is_bracketed(source, start, end):
        return Group(cmake_tree(source, start + 1, end - 1, switch), start=start, end=end)
    if re.compile(r"NOT[\s(]").match(source.code, start, end):
        return Unary("!", cmake_tree(source, start + 3, end, switch), start=start, end=end)
    name, text = switch.name, source.text[start:end]
    if text in (name, f"${{{name}}}", f'"${{{name}}}"'):
        return Name(name, start=start, end=end)
    if text.split() == ["DEFINED", name]:
        return Defined(name, start=start, end=end)
    return opaque(source, start, end, switch)


def is_operand(source: Source, start: int, end: int) -> bool:
    return is_bracketed(source, start, end) or len(source.code[start:end].split()) == 1
