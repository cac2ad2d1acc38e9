"""The arguments of an attribute."""

import re
from typing import NamedTuple

from bot.languages.csharp.declarations import Attribute
from bot.syntax.positions import items
from bot.syntax.source import Range, Source

_NAMED = re.compile(r"(\w+)\s*=(?![=>])\s*")


class Argument(NamedTuple):
    name: str  # empty unless it sets a property
    extent: Range
    value: str  # as it is written


def arguments(source: Source, attribute: Attribute) -> list[Argument]:
    if attribute.opening is None:
        return []
    found = []
    for start, end in items(source, attribute.opening):
        if named := _NAMED.match(source.code, start, end):
            found.append(Argument(named[1], (start, end), source.text[named.end() : end]))
        else:
            found.append(Argument("", (start, end), source.text[start:end]))
    return found
