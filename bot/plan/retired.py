"""Counts the markers that Stopgap watched and that have left the code. In doubt, a marker is not counted.

The dashboard stores no list of markers, only a commit that had today's. When they change, that commit is scanned again
with today's config and today's release, so neither a new `exclude` nor an upgrade retires anything.
"""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from bot.model import Marker, Scan
from bot.plan.blocks import Retired, RetiredMarker
from bot.plan.context import Context
from bot.verdicts import Assessment

ScanAt = Callable[[str], Scan | None]  # None unless all of that commit can be read

_MOST_NAMED = 10
_MOST_DIGESTS = 200
_LONGEST_NAME = 120


def retired_so_far(before: Retired, assessments: Sequence[Assessment], context: Context, scan_at: ScanAt) -> Retired:
    scan = context.scan
    if not scan.complete or not scan.commit:
        return before
    watched = {item.marker.id for item in assessments if not item.marker.gate and item.marker.kind != "todo"}
    debt = sorted(marker.id for marker in scan.markers if marker.id in watched)
    if (digest := _digest(" ".join(debt), 12)) == before.digest:
        return before
    since = before.commit or context.first_run.commit or ""
    then = scan_at(since) if since.isalnum() else None
    if not then and not scan.dated and since != scan.commit:
        return before  # a run with the whole history will catch up
    gates = [_key(marker) for marker in scan.markers if marker.gate and marker.id in watched]
    after = replace(_less_returned(before, scan), commit=scan.commit, digest=digest, gates=_joined(gates))
    if not then:
        return after
    were_debt = set(before.gates.split())
    gone = [old for old in _gone(then, scan) if old.kind != "todo" and (not old.gate or _key(old) in were_debt)]
    return _with(after, gone, context)


def _less_returned(retired: Retired, scan: Scan) -> Retired:
    """A removal that is reverted no longer counts."""
    keys = retired.keys.split()
    back = {key: marker for marker in scan.markers if (key := _key(marker)) in keys}
    counts = Counter(retired.counts) - Counter[str](marker.kind for marker in back.values())
    return replace(
        retired,
        counts=dict(counts),
        keys=_joined(key for key in keys if key not in back),
        latest=tuple(one for one in retired.latest if one.key not in back),
    )


def _with(retired: Retired, gone: Sequence[Marker], context: Context) -> Retired:
    named = [
        RetiredMarker(_key(old), _name(old)[-_LONGEST_NAME:], context.now.date(), context.merged.get(old.id))
        for old in gone[:_MOST_NAMED]
    ]
    return replace(
        retired,
        counts=dict(Counter(retired.counts) + Counter[str](old.kind for old in gone)),
        keys=_joined([*map(_key, gone), *retired.keys.split()]),
        latest=(*named, *retired.latest)[:_MOST_NAMED],
    )


def _gone(then: Scan, scan: Scan) -> list[Marker]:
    """Less one for each marker that has come and may be the same under a new id."""
    old_ids = {old.id for old in then.markers}
    still_there = scan.excluded.union(marker.id for marker in scan.markers)
    gone = {old.id: old for old in then.markers if old.id not in still_there}
    came = [marker for marker in scan.markers if marker.id not in old_ids]
    for traits in (_close_traits, _loose_traits):
        by_trait = defaultdict(list)
        for old in gone.values():
            for trait in traits(old):
                by_trait[old.kind, trait].append(old.id)
        came = [new for new in came if not any(_take(by_trait[new.kind, trait], gone) for trait in traits(new))]
    return list(gone.values())


def _take(ids: list[str], gone: dict[str, Marker]) -> bool:
    while ids:
        if gone.pop(ids.pop(), None):
            return True
    return False


def _close_traits(marker: Marker) -> Iterator[object]:
    site = marker.sites[0]
    if marker.is_macro:
        yield marker.name
        return
    yield site.code, site.test
    yield site.code, marker.test_code
    yield site.path, site.test


def _loose_traits(marker: Marker) -> Iterator[object]:
    yield from (link.ref.lower() for link in marker.links if link.source != "commit")
    yield from (site.path for site in marker.sites)


def _name(marker: Marker) -> str:
    site = marker.sites[0]
    if marker.is_macro:
        return marker.id
    if marker.kind == "skip":
        return site.test or f"{marker.name} in {marker.file_name}"
    return f"{marker.file_name}: {site.code[:60]}"


def _key(marker: Marker) -> str:
    return _digest(marker.id, 8)


def _digest(text: str, length: int) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:length]


def _joined(keys: Iterable[str]) -> str:
    return " ".join(list(keys)[:_MOST_DIGESTS])
