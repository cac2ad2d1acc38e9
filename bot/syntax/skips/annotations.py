"""Skips that stand before their test."""

from bot.syntax.positions import item_at, items
from bot.syntax.skips.cuts import Cut, LocatedSkip, without_items
from bot.syntax.source import Source


def whole(source: Source, located: LocatedSkip) -> Cut:
    """`@Name(...)`."""
    return Cut(source.code.rfind("@", 0, located.skip.start + 1), located.skip.end, located, "piece")


def argument(source: Source, opening: int, offset: int, located: LocatedSkip) -> list[Cut]:
    """The one at an offset, of an annotation that has others."""
    return without_items(source, items(source, opening), {item_at(source, opening, offset): located})
