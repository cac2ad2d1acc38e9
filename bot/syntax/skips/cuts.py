"""From a marker back to its place in the file, and the words that the families share."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from bot import rulebook
from bot.languages.lit import reader as lit
from bot.model import Marker
from bot.rewrite.edits import Obstacle
from bot.syntax.braces import call_end
from bot.syntax.findings import Skip
from bot.syntax.source import Source

Range = tuple[int, int]

_SPACE = re.compile(r"(?:\s|\\\n)*+")
_ENDS_THE_TEST = re.compile(r"SKIP|(?:[\w.()]+\.)?(?:[Ss]kip(?:f|Now|Test)?|xfail|fixme)")


@dataclass(frozen=True, eq=False)
class LocatedSkip:
    marker: Marker
    skip: Skip

    @property
    def is_lit(self) -> bool:
        return self.skip.comment is not None

    @property
    def always(self) -> bool:
        """As a statement, it never lets the test go on."""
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
    lift: LocatedSkip
    shape: Literal["statement", "piece", "syntax", "exact"] = "statement"
    text: str = ""
    always: bool = False  # a statement that never lets the test go on


class Unsafe(Exception):
    def __init__(self, lift: LocatedSkip, why: str) -> None:
        self.lift, self.why = lift, why


def located(source: Source, markers: Sequence[Marker]) -> tuple[list[LocatedSkip], dict[str, Obstacle]]:
    """The skips in the file's order, and by id the markers that cannot be placed."""
    alike: dict[tuple[int, str, str], list[Marker]] = defaultdict(list)
    for marker in {marker.id: marker for marker in markers}.values():
        alike[marker.sites[0].line, marker.name, marker.sites[0].code].append(marker)
    lifts, left = list[LocatedSkip](), dict[str, Obstacle]()
    for (line, name, code), group in alike.items():
        named = [skip for skip in source.once(_by_line).get(line, ()) if skip.name == name]
        found = [skip for skip in named or _macros(source, line, name) if skip.code(source) == code]
        if len(found) == len(group):
            lifts += map(LocatedSkip, group, found)
        else:
            why = "its line holds the same skip twice" if found else "the file has changed since the scan"
            left |= {marker.id: Obstacle(source.path, line, why) for marker in group}
    return sorted(lifts, key=lambda lift: lift.skip.start), left


def _by_line(source: Source) -> dict[int, list[Skip]]:
    lines = defaultdict(list)
    for skip in (*lit.skips(source), *source.reader.skips(source)):
        lines[source.line_of(skip.start)].append(skip)
    return lines


def _macros(source: Source, line: int, name: str) -> Iterable[Skip]:
    for match in re.compile(rf"(?<!\w){re.escape(name)}(?!\w)").finditer(source.code, *source.bounds(line)):
        start, end = match.start(), call_end(source, match.end())
        if source.code.startswith("<<", after(source, end)):
            end = max(source.code.find(";", end), end)
        decorates = re.fullmatch(r"\s*@[\w.]*", source.around(*match.span())[0]) is not None
        yield Skip(name, start, end, source.reader.scope(source, start), decorates=decorates)


def after(source: Source, offset: int) -> int:
    """Where the next code begins."""
    space = _SPACE.match(source.code, offset)
    return space.end() if space else offset


def before(source: Source, offset: int) -> int:
    """Where the last code ended."""
    while offset and (source.code[offset - 1].isspace() or source.code.startswith("\\\n", offset - 1)):
        offset -= 1
    return offset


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


def items(source: Source, opening: int) -> list[Range]:
    """What commas part between a bracket and its partner."""
    closing = source.closing(opening) - 1
    commas = (match.start() for match in re.compile(",").finditer(source.code, opening, closing))
    edges = [opening, *(comma for comma in commas if source.inside(comma) == opening), closing]
    found = ((after(source, left + 1), before(source, right)) for left, right in itertools.pairwise(edges))
    return [(start, end) for start, end in found if start < end]


def item_at(source: Source, opening: int, offset: int) -> Range:
    return next((item for item in items(source, opening) if item[0] <= offset < item[1]), (offset, offset))


def without_items(source: Source, every: Sequence[Range], gone: dict[Range, LocatedSkip]) -> list[Cut]:
    """Each goes with a comma, so that the rest is a list still."""
    cuts = []
    for (start, end), lift in gone.items():
        comma = after(source, end)
        cuts.append(Cut(start, comma + 1 if source.code.startswith(",", comma) else end, lift, "piece"))
    kept = [item for item in every if item not in gone]
    if kept and every[-1] in gone and not source.code.startswith(",", after(source, every[-1][1])):
        comma = after(source, kept[-1][1])
        end, lift = every[-1][1], gone[every[-1]]
        # A bracket that followed the last item follows the new last, unless a comment stands between.
        hugs = source.code[end : end + 1] in ")]}" and not any(map(source.in_comment, range(comma, end)))
        cuts.append(Cut(comma, end, lift, "piece") if hugs else Cut(comma, comma + 1, lift, "syntax"))
    return cuts
