"""A skip at its place in a file, and the code that goes with it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from bot import rulebook
from bot.model import Marker
from bot.syntax.findings import Skip
from bot.syntax.positions import after
from bot.syntax.source import Range, Source

_ENDS_THE_TEST = re.compile(
    r"SKIP|(?:[\w.()]+\.)?(?:[Ss]kip(?:f|Now|Test)?|xfail|fixme)"
    r"|Assert\.(?:Ignore|Inconclusive)|Skip\.Test|(?:Skip|Ignore)\w*Exception"
)


@dataclass(frozen=True, eq=False)
class LocatedSkip:
    marker: Marker
    skip: Skip

    @property
    def test(self) -> str | None:
        """As the scan names it. None in a fixture or a helper."""
        return self.marker.sites[0].test

    @property
    def always(self) -> bool:
        """As a statement, it never lets the test go on."""
        if self.marker.helper:
            return self.marker.helper == "always" and not self.marker.name.startswith("@")
        name = self.skip.name
        plain = re.fullmatch(rulebook.load("markers")["skip"]["plain"], name) or _ENDS_THE_TEST.fullmatch(name)
        return bool(plain) and not self.skip.has_condition and ".mark." not in name


class Cut(NamedTuple):
    """Code that goes. Its shape says what goes with it.

    A `statement` takes its lines and the comment that heads it. A `piece` belongs to code that stays, so a comment
    near it goes only if it speaks of the skip. `syntax` takes only the space around it, and `exact` nothing.
    """

    start: int
    end: int
    located: LocatedSkip
    shape: Literal["statement", "piece", "syntax", "exact"] = "statement"
    text: str = ""
    always: bool = False  # a statement that never lets the test go on

    @property
    def deletes_a_statement(self) -> bool:
        return self.shape == "statement" and not self.text


class Unsafe(Exception):
    def __init__(self, located: LocatedSkip, why: str, *, needs_others: bool = False) -> None:
        self.located = located
        self.why = why
        self.needs_others = needs_others  # it could go together with skips in other functions


def outermost(cuts: Iterable[Cut]) -> Iterator[Cut]:
    done = 0
    for cut in sorted(cuts, key=lambda cut: (cut.start, -cut.end, not cut.text)):
        if cut.end > done:
            done = cut.end
            yield cut


def remaining(source: Source, start: int, end: int, cuts: Iterable[Cut]) -> str:
    """The code between two offsets, with what is cut blanked."""
    pieces, done = list[str](), start
    for first, last in sorted((cut.start, min(cut.end, end)) for cut in cuts if cut.end > start and cut.start < end):
        if last > done:
            pieces += (source.code[done:first], " " * (last - max(first, done)))
            done = last
    return "".join([*pieces, source.code[done:end]])


def without_items(source: Source, every: Sequence[Range], gone: dict[Range, LocatedSkip]) -> list[Cut]:
    """Each goes with a comma, so that the rest is a list still."""
    cuts = []
    for (start, end), located in gone.items():
        if _has_comma(source, end):
            end = after(source, end) + 1
        cuts.append(Cut(start, end, located, "piece"))
    kept = [item for item in every if item not in gone]
    if kept and every[-1] in gone and not _has_comma(source, every[-1][1]):
        cuts.append(_last_comma(source, after(source, kept[-1][1]), every[-1][1], gone[every[-1]]))
    return cuts


def _has_comma(source: Source, end: int) -> bool:
    return source.code.startswith(",", after(source, end))


def _last_comma(source: Source, comma: int, end: int, located: LocatedSkip) -> Cut:
    """A bracket that followed the last item follows the new last, unless a comment stands between."""
    if source.code[end : end + 1] in ")]}" and not any(map(source.in_comment, range(comma, end))):
        return Cut(comma, end, located, "piece")
    return Cut(comma, comma + 1, located, "syntax")
