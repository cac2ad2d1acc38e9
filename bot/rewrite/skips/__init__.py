"""Takes skips out of a file. A probe and a removal are the same edit."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from bot.languages import Language, language_of_skip
from bot.model import Marker
from bot.rewrite.edits import CannotRewrite, Obstacle
from bot.rewrite.skips.located_skips import locate
from bot.rewrite.skips.tidy import edits_of
from bot.syntax.edits import Edit
from bot.syntax.skips.cuts import Cut, LocatedSkip, Unsafe
from bot.syntax.skips.leftovers import Removed
from bot.syntax.skips.placeholders import is_placeholder
from bot.syntax.source import Source

_UNWRITTEN = "the test has nothing else in it, and would pass untried; write it, or delete it"


class Lifted(NamedTuple):
    edits: list[Edit]
    left: dict[str, Obstacle]  # by id, the markers that stay


def lifted(source: Source, markers: Sequence[Marker]) -> list[Edit]:
    """Raises CannotRewrite, with every skip that needs a person."""
    edits, left = lifted_where_safe(source, markers)
    if left:
        raise CannotRewrite(sorted(left.values()))
    return edits


def lifted_where_safe(source: Source, markers: Sequence[Marker]) -> Lifted:
    located_skips, left = locate(source, markers)
    for located in located_skips:
        if is_placeholder(source, located):
            left[located.marker.id] = _obstacle(located, _UNWRITTEN)
    while True:  # skips share branches and variables, so what can go depends on what else does
        going = [located for located in located_skips if located.marker.id not in left]
        try:
            return Lifted(edits_of(source, _cuts(source, going)), left)
        except Unsafe as unsafe:
            left[unsafe.located.marker.id] = _obstacle(unsafe.located, unsafe.why)


def language_of_located(source: Source, located: LocatedSkip) -> Language:
    if located.skip.is_directive:
        return language_of_skip(located.skip.name, source.path)
    return source.language


def _obstacle(located: LocatedSkip, why: str) -> Obstacle:
    site = located.marker.sites[0]
    return Obstacle(site.path, site.line, why)


def _cuts(source: Source, located_skips: Sequence[LocatedSkip]) -> list[Cut]:
    by_language: dict[Language, list[LocatedSkip]] = defaultdict(list)
    for located in located_skips:
        by_language[language_of_located(source, located)].append(located)
    cuts = [cut for language, own in by_language.items() for cut in language.rewriter.cuts(source, own)]
    return [*cuts, *source.language.rewriter.unused_imports(source, Removed.by(source, cuts))]
