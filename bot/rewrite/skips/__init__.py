"""Takes skips out of a file. A probe and a removal are the same edit."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bot.languages import Language, language_of_skip
from bot.model import Marker
from bot.rewrite.edits import CannotRewrite, Obstacle
from bot.rewrite.skips.located_skips import locate
from bot.rewrite.skips.tidy import edits_of
from bot.syntax.edits import Edit
from bot.syntax.skips.cuts import Cut, LocatedSkip, Unsafe
from bot.syntax.skips.placeholders import is_placeholder
from bot.syntax.source import Source

_UNWRITTEN = "the test has nothing else in it, and would pass untried; write it, or delete it"


class Lifted(NamedTuple):
    edits: list[Edit]
    left: dict[str, Obstacle]  # by id, the markers that stay


class _SafeCuts(NamedTuple):
    cuts: list[Cut]
    unsafe: list[Unsafe]


def lifted(source: Source, markers: Sequence[Marker]) -> list[Edit]:
    """Raises CannotRewrite, with every skip that needs a person."""
    edits, left = lifted_where_safe(source, markers)
    if left:
        raise CannotRewrite(sorted(left.values()))
    return edits


def lifted_where_safe(source: Source, markers: Sequence[Marker]) -> Lifted:
    located_skips, left = locate(source, markers)
    for located in located_skips:
        if located.marker.refusal:
            left[located.marker.id] = _obstacle(located, located.marker.refusal)
        elif is_placeholder(source, located):
            left[located.marker.id] = _obstacle(located, _UNWRITTEN)
    going = [located for located in located_skips if located.marker.id not in left]
    try:
        return Lifted(edits_of(source, _cuts(source, going)), left)
    except Unsafe:
        # Each unsafe skip costs another try, so they are looked for in one function at a time.
        for group in _by_scope(going):
            unsafe = _safe_cuts(source, group).unsafe
            left |= {one.located.marker.id: _obstacle(one.located, one.why) for one in unsafe if not one.needs_others}
    cuts, unsafe = _safe_cuts(source, [located for located in going if located.marker.id not in left])
    left |= {one.located.marker.id: _obstacle(one.located, one.why) for one in unsafe}
    return Lifted(edits_of(source, cuts), left)


def _by_scope(located_skips: Sequence[LocatedSkip]) -> Iterable[list[LocatedSkip]]:
    groups: dict[str, list[LocatedSkip]] = defaultdict(list)
    for located in located_skips:
        groups[located.skip.scope.name].append(located)
    return groups.values()


def _safe_cuts(source: Source, going: list[LocatedSkip]) -> _SafeCuts:
    """Skips share branches and variables, so what can go depends on what else does."""
    found: list[Unsafe] = []
    while True:
        try:
            return _SafeCuts(_cuts(source, going), found)
        except Unsafe as unsafe:
            found.append(unsafe)
            going = [located for located in going if located is not unsafe.located]


def language_of_located(source: Source, located: LocatedSkip) -> Language:
    if located.skip.is_directive or located.marker.is_listed:
        return language_of_skip(located.skip.name, source.path)
    return source.language


def _obstacle(located: LocatedSkip, why: str) -> Obstacle:
    site = located.marker.sites[0]
    return Obstacle(site.path, site.line, why)


def _cuts(source: Source, located_skips: Sequence[LocatedSkip]) -> list[Cut]:
    by_language: dict[Language, list[LocatedSkip]] = defaultdict(list)
    for located in located_skips:
        by_language[language_of_located(source, located)].append(located)
    return [cut for language, own in by_language.items() for cut in language.rewriter.cuts(source, own)]
