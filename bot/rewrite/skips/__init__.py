"""Takes skips out of a file. A probe and a removal are the same edit."""

from collections.abc import Callable, Sequence

from bot.model import Marker
from bot.rewrite.edits import CannotRewrite, Obstacle
from bot.rewrite.skips import annotations, braces, cmake, gtest, javascript, lit, python
from bot.syntax.skips.leftovers import with_imports
from bot.syntax.skips.cuts import Cut, LocatedSkip, Unsafe, located
from bot.syntax.skips.placeholders import is_placeholder
from bot.rewrite.skips.tidy import edits_of
from bot.syntax.edits import Edit
from bot.syntax.source import Source

Family = Callable[[Source, Sequence[LocatedSkip]], list[Cut]]


def lifted(source: Source, markers: Sequence[Marker]) -> list[Edit]:
    """Raises CannotRewrite, with every skip that needs a person."""
    edits, left = lifted_where_safe(source, markers)
    if left:
        raise CannotRewrite(sorted(left.values()))
    return edits


def lifted_where_safe(source: Source, markers: Sequence[Marker]) -> tuple[list[Edit], dict[str, Obstacle]]:
    """The edits, and by id the markers that stay."""
    lifts, left = located(source, markers)
    for lift in (lift for lift in lifts if is_placeholder(source, lift)):
        why = "the test has nothing else in it, and would pass untried; write it, or delete it"
        left[lift.marker.id] = Obstacle(source.path, lift.marker.sites[0].line, why)
    lifts = [lift for lift in lifts if lift.marker.id not in left]
    while True:  # skips share branches and variables, so what can go depends on what else does
        try:
            return edits_of(source, with_imports(source, _cuts(source, lifts))), left
        except Unsafe as unsafe:
            marker = unsafe.lift.marker
            left[marker.id] = Obstacle(source.path, marker.sites[0].line, unsafe.why)
            lifts = [lift for lift in lifts if lift.marker.id != marker.id]


def _cuts(source: Source, lifts: Sequence[LocatedSkip]) -> list[Cut]:
    families: dict[Family, list[LocatedSkip]] = {}
    for lift in lifts:
        families.setdefault(_family(source, lift), []).append(lift)
    return [cut for family, own in families.items() for cut in family(source, own)]


def _family(source: Source, lift: LocatedSkip) -> Family:
    skip = lift.skip
    if lift.is_lit:
        return lit.cuts
    if _name(source) in ("python", "cmake"):
        return python.cuts if _name(source) == "python" else cmake.cuts
    if skip.name == "DISABLED_":
        return gtest.cuts
    if _name(source) == "javascript" and javascript.is_declared(source, skip):
        return javascript.cuts
    return annotations.cuts if skip.decorates else braces.cuts


def _name(source: Source) -> str:
    return str(vars(source.language)["package"]).rpartition(".")[2]
