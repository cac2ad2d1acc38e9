"""Rust's attributes and the JVM's annotations."""

from collections.abc import Sequence

from bot.syntax.skips.cuts import Cut, LocatedSkip, item_at, items, without_items
from bot.syntax.source import Source


def cuts(source: Source, lifts: Sequence[LocatedSkip]) -> list[Cut]:
    return [cut for lift in lifts for cut in _cuts(source, lift)]


def _cuts(source: Source, lift: LocatedSkip) -> list[Cut]:
    skip = lift.skip
    if skip.lead is None:
        return [Cut(source.code.rfind("@", 0, skip.start + 1), skip.end, lift, "piece")]
    # One of the arguments of `cfg_attr` or `@Test`. Nested, `cfg_attr` goes from the inside out.
    offset, own = skip.start, 1 if _name(source) == "rust" else 0
    while (opening := source.inside(offset)) is not None and source.code[opening] == "(":
        if len(every := items(source, opening)) > own + 1:
            return without_items(source, every, {item_at(source, opening, offset): lift})
        if _name(source) != "rust":
            return [Cut(opening, source.closing(opening), lift, "piece")]
        offset = opening
    return [Cut(skip.lead, skip.end, lift, "piece")]


def _name(source: Source) -> str:
    return str(vars(source.language)["package"]).rpartition(".")[2]
