"""One patch for a group of markers: as many as can go together, and why each of the others stays."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from bot.flows.patching.narrowing import runs_to_narrow_by
from bot.flows.patching.rewriting import Remover
from bot.model import Scan
from bot.rewrite.edits import CannotRewrite, Obstacle, Rewrite
from bot.scan import Target
from bot.scan.cache import Cache
from bot.verdicts import Assessment

_Attempt = Callable[[Sequence[Assessment]], Rewrite]
_Blamed = dict[str, tuple[Obstacle, ...]]  # by marker id


@dataclass(frozen=True)
class Refusal:
    item: Assessment
    obstacles: tuple[Obstacle, ...]


@dataclass(frozen=True)
class GroupRemoval:
    rewrite: Rewrite = field(default_factory=Rewrite)
    removed: tuple[Assessment, ...] = ()  # or narrowed, if that is its verdict
    refused: tuple[Refusal, ...] = ()


def remove_group(target: Target, scan: Scan, items: Sequence[Assessment], cache: Cache | None = None) -> GroupRemoval:
    """It does not ask whether the markers may go, and writes nothing. Each item ends up removed or refused."""
    remover = Remover(target, scan, cache)

    def attempt(going: Sequence[Assessment]) -> Rewrite:
        return remover.removal([item.marker for item in going], narrow_by=runs_to_narrow_by(going))

    # Among other edits, it would not show that none of a stale comment could go.
    blamed = _within(attempt, ([item] for item in items if not item.marker.is_mechanical))
    while True:
        going = [item for item in items if item.marker.id not in blamed]
        try:
            rewrite = attempt(going)
        except CannotRewrite as refusal:
            blamed |= _to_blame(attempt, going, refusal.obstacles)
        else:
            refused = (Refusal(item, blamed[item.marker.id]) for item in items if item.marker.id in blamed)
            return GroupRemoval(rewrite, tuple(going), tuple(refused))


def _to_blame(attempt: _Attempt, items: Sequence[Assessment], obstacles: Sequence[Obstacle]) -> _Blamed:
    """At least one marker. The cheaper ways to find one come first."""
    paths = {obstacle.path for obstacle in obstacles}
    clusters = _sharing_files(items)
    near = [cluster for cluster in clusters if paths & _paths(cluster)]
    far = [cluster for cluster in clusters if not paths & _paths(cluster)]
    return (
        _at_their_own_sites(items, obstacles)
        or _within(attempt, near)
        or _within(attempt, far)
        or _by_halves(attempt, items)
    )


def _at_their_own_sites(items: Sequence[Assessment], obstacles: Sequence[Obstacle]) -> _Blamed:
    owners: dict[tuple[str, int], set[str]] = defaultdict(set)
    for item in items:
        for site in item.marker.sites:
            owners[site.path, site.line].add(item.marker.id)
    blamed: _Blamed = {}
    for obstacle in obstacles:
        if len(ids := owners[obstacle.path, obstacle.line]) == 1:
            (id,) = ids
            blamed[id] = (*blamed.get(id, ()), obstacle)
    return blamed


def _within(attempt: _Attempt, clusters: Iterable[Sequence[Assessment]]) -> _Blamed:
    return {id: obstacles for cluster in clusters for id, obstacles in _by_halves(attempt, cluster).items()}


def _by_halves(attempt: _Attempt, items: Sequence[Assessment]) -> _Blamed:
    """Adds the markers to those known to be harmless, and halves each batch that is refused."""
    harmless: list[Assessment] = []
    blamed: _Blamed = {}
    batches = [items]
    while batches:
        batch = batches.pop()
        try:
            attempt([*harmless, *batch])
        except CannotRewrite as refusal:
            if len(batch) == 1:
                blamed[batch[0].marker.id] = refusal.obstacles
            else:
                batches += [batch[len(batch) // 2 :], batch[: len(batch) // 2]]
        else:
            harmless += batch
    return blamed


def _sharing_files(items: Sequence[Assessment]) -> list[list[Assessment]]:
    """No file has sites of two of these lists."""
    clusters: dict[frozenset[str], list[Assessment]] = {}
    for item in items:
        paths = _paths([item])
        joined = [other for key in list(clusters) if key & paths for other in clusters.pop(key)]
        clusters[paths | _paths(joined)] = [*joined, item]
    return list(clusters.values())


def _paths(items: Iterable[Assessment]) -> frozenset[str]:
    return frozenset(site.path for item in items for site in item.marker.sites)
