"""For a probe: lifts as many of a file's skips as leave it whole, and says why each of the others stays."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from bot.model import Marker
from bot.rewrite.draft import FileDraft
from bot.rewrite.edits import Obstacle
from bot.rewrite.finishing import finish
from bot.rewrite.skips import lifted_where_safe
from bot.syntax.change import Files
from bot.syntax.source import Source


class Lifting(NamedTuple):
    draft: FileDraft
    left: dict[str, Obstacle]  # by id
    broken: list[Obstacle]  # where the draft would not build


def lift_what_builds(unchanged: FileDraft, skips: Sequence[Marker], files: Files) -> Lifting:
    blamed: dict[str, Obstacle] = {}
    while True:
        going = [marker for marker in skips if marker.id not in blamed]
        tried = _try(unchanged, going, files)
        if not tried.broken:
            return tried._replace(left=tried.left | blamed)
        going = [marker for marker in going if marker.id not in tried.left]
        blamed |= _alone_in_their_functions(unchanged.source, going, tried.broken) or _by_halves(
            unchanged, going, files
        )


def _try(unchanged: FileDraft, skips: Sequence[Marker], files: Files) -> Lifting:
    draft = FileDraft(unchanged.source, unchanged.data)
    edits, left = lifted_where_safe(draft.source, skips)
    draft.apply(edits)
    return Lifting(draft, left, finish([draft], files, is_probe=True))


def _alone_in_their_functions(source: Source, skips: list[Marker], broken: list[Obstacle]) -> dict[str, Obstacle]:
    """The only skip of a function that broke. This finds any number of them from one try."""
    by_function: dict[int, list[Marker]] = defaultdict(list)
    for marker in skips:
        by_function[_function_at(source, marker.sites[0].line)].append(marker)
    blamed = {}
    for obstacle in broken:
        if obstacle.path != source.path:
            continue
        function = _function_at(source, obstacle.line)
        if function > 0 and len(by_function[function]) == 1:
            blamed[by_function[function][0].id] = obstacle
    return blamed


def _function_at(source: Source, line: int) -> int:
    return source.reader.scope(source, source.bounds(line)[0] + source.indent_of(line)).body


def _by_halves(unchanged: FileDraft, skips: list[Marker], files: Files) -> dict[str, Obstacle]:
    """Adds the skips to those known to be harmless, and halves each batch that breaks the file."""
    harmless: list[Marker] = []
    blamed = {}
    batches = [skips]
    while batches:
        batch = batches.pop()
        broken = _try(unchanged, [*harmless, *batch], files).broken
        if not broken:
            harmless += batch
        elif len(batch) == 1:
            blamed[batch[0].id] = broken[0]
        else:
            batches += [batch[len(batch) // 2 :], batch[: len(batch) // 2]]
    return blamed
