"""Turns a value that switches a macro on into one that switches it off."""

import re

from bot.syntax.edits import Edit
from bot.syntax.findings import Usage
from bot.syntax.macros.definitions import follows_flag
from bot.syntax.macros.switch import Unresolved
from bot.syntax.source import Source

WORKED_OUT = "its value here is worked out, so switch it off by hand"
_LITERAL = re.compile(
    r"""(?::[A-Z]+)?\s*[:?]?[=:,]\s*["']?(\d+|(?i:true|false|on|off|yes|no))(?=["']?\s*(?:[;,)#/]|$)|["'\s])""", re.M
)
_OFF = {"true": "false", "on": "off", "yes": "no"}


def switched_off(source: Source, start: int, end: int, usage: Usage) -> list[Edit]:
    if usage.sets in (None, "off"):
        return []
    is_flag = follows_flag(source, start)
    if edit := literal_off(source, end, usage, is_flag=is_flag):
        return [edit]
    if usage.role == "definition" or is_flag:
        raise Unresolved(WORKED_OUT)
    return []


def literal_off(source: Source, end: int, usage: Usage, *, is_flag: bool) -> Edit | None:
    """For the name that ends at the offset: `NAME=ON`, or a bare flag."""
    if usage.sets != "on":
        return None
    if literal := _LITERAL.match(source.text, end):
        return Edit(*literal.span(1), _off(literal[1]))
    if is_flag:
        return Edit(end, end, "=0")
    return None


def _off(literal: str) -> str:
    word = _OFF.get(literal.lower(), "0")
    if literal.isupper():
        return word.upper()
    if literal.istitle():
        return word.capitalize()
    return word
