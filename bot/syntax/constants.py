"""Puts the value of a named constant in its place in a condition, for languages that write `name = value`."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from bot.syntax.conditions import UNKNOWN, Conditions
from bot.syntax.source import Source

_DEEPEST = 4  # constants that are made from constants
_STRING_OR_NAME = re.compile(r""""[^"]*"|'[^']*'|(?<![\w.$])(?P<name>[A-Za-z_$][\w$]*(?:\.\w+)?)(?P<call>\(\))?""")
_REST = r"(?:[^\n;]|(?<=[|&=(,])\n|\n(?=\s*[|&?:.)])){1,400}"  # of a statement, which may go on in the next line
_RESULT = r"\(\)[\w :]{0,20}"
_DEFINITION = re.compile(
    rf"""\b(?:func|function)[ ]+(?P<function>[\w$]+){_RESULT}\{{\s*return[ ]+(?P<result>[^{{}};]{{1,400}}?);?\s*\}}
      | (?:^|;|\b(?:const|let|var|if)[ ])[ \t]*(?:(?:module\.)?exports\.)?(?!(?:const|let|var|if)\b)
        (?P<name>[\w$]+)(?::?[ ]+\w+)?[ ]*(?P<sign>:|\|\||&&|)=(?![=>])\s*
        (?P<arrow>{_RESULT}=>\s*)?(?P<value>{_REST})""",
    re.VERBOSE | re.MULTILINE,
)

# The other files that may define a name for a file, given what stands before its dot, if anything.
Elsewhere = Callable[[Source, str, str], Sequence[Source]]


def spelled_out(conditions: Conditions, source: Source, elsewhere: Elsewhere) -> Conditions:
    spell = partial(_spelled, source, elsewhere, 0)
    return Conditions(tuple(map(spell, conditions.needed)), tuple(map(spell, conditions.of_existence)))


def _spelled(source: Source, elsewhere: Elsewhere, depth: int, text: str) -> str:
    return _STRING_OR_NAME.sub(partial(_replacement, source, elsewhere, depth), text)


def _replacement(source: Source, elsewhere: Elsewhere, depth: int, match: re.Match[str]) -> str:
    if not match["name"]:
        return match[0]
    call = match["call"] or ""
    first, _, second = match["name"].partition(".")
    if second and (value := _value(source, elsewhere, depth, second + call, qualifier=first)):
        return value
    if second:  # a method of a constant, as in `system.startsWith(...)`
        owner = _value(source, elsewhere, depth, first)
        if owner and not owner.startswith("(require("):
            return f"{owner}.{second}{call}"
        return match[0]
    return _value(source, elsewhere, depth, first + call) or match[0]


def _value(source: Source, elsewhere: Elsewhere, depth: int, name: str, qualifier: str = "") -> str:
    """Empty if no definition is found."""
    places: Sequence[Source] = [source]
    if qualifier or name not in source.once(_definitions):
        places = elsewhere(source, qualifier, name.removesuffix("()"))
    values = {value: place for place in places for value in place.once(_definitions).get(name, ())}
    if not values:
        return ""
    if len(values) > 1 or depth > _DEEPEST:
        return UNKNOWN
    ((value, place),) = values.items()
    spelled = _spelled(place, elsewhere, depth + 1, value)
    if re.fullmatch(r"""[\w.]+(?:\(\))?|"[^"]*"|'[^']*'|\[[^][]*\]""", spelled):
        return spelled
    return f"({spelled})"


def _definitions(source: Source) -> dict[str, list[str]]:
    """The values that each name is given. A function's name ends in brackets."""
    found: dict[str, list[str]] = {}
    for match in _DEFINITION.finditer(source.code):
        name, group = match["name"], "value"
        if match["function"]:
            name, group = f"{match['function']}()", "result"
        elif match["arrow"]:
            name += "()"
        found.setdefault(name, []).append(source.folded(*match.span(group), comments=False))
    return found
