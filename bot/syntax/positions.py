"""Steps over white space and comments, and through lists."""

import itertools
import re

from bot.syntax.source import Range, Source

_SPACE = re.compile(r"(?:\s|\\\n)*+")


def after(source: Source, offset: int) -> int:
    """Where the next code begins."""
    space = _SPACE.match(source.code, offset)
    return space.end() if space else offset


def before(source: Source, offset: int) -> int:
    """Where the last code ended."""
    while offset and (source.code[offset - 1].isspace() or source.code.startswith("\\\n", offset - 1)):
        offset -= 1
    return offset


def items(source: Source, opening: int) -> list[Range]:
    """What commas part between a bracket and its partner."""
    closing = source.closing(opening) - 1
    commas = (match.start() for match in re.compile(",").finditer(source.code, opening, closing))
    edges = [opening, *(comma for comma in commas if source.inside(comma) == opening), closing]
    found = ((after(source, left + 1), before(source, right)) for left, right in itertools.pairwise(edges))
    return [(start, end) for start, end in found if start < end]


def item_at(source: Source, opening: int, offset: int) -> Range:
    return next((item for item in items(source, opening) if item[0] <= offset < item[1]), (offset, offset))
