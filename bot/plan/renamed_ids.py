"""An id gains or loses a suffix as look-alikes in other files come and go. A pull request still has that marker."""

from collections.abc import Sequence
from dataclasses import replace

from bot.model import Scan, id_stem
from bot.plan.proposals import Removal


def with_todays_ids(pulls: Sequence[Removal], scan: Scan) -> tuple[Removal, ...]:
    if not any(pull.record.paths for pull in pulls):
        return tuple(pulls)
    ids = {marker.id for marker in scan.markers}
    alike: dict[tuple[str, str, str], str] = {}
    for marker in scan.markers:
        for stem in {id_stem(marker.id), marker.duplicate_id}:
            alike[stem, _repeat(marker.id), marker.sites[0].path] = marker.id

    def today(id: str, path: str) -> str:
        if id in ids:
            return id
        return alike.get((id_stem(id), _repeat(id), path), id)

    return tuple(_renamed(pull, {id: today(id, path) for id, path in pull.record.paths.items()}) for pull in pulls)


def _renamed(pull: Removal, new: dict[str, str]) -> Removal:
    record = pull.record
    renamed = replace(
        record,
        removes={new.get(id, id): verdict for id, verdict in record.removes.items()},
        paths={new[id]: path for id, path in record.paths.items()},
        tested=tuple(sorted(new.get(id, id) for id in record.tested)),
        fallen=tuple(sorted(new.get(id, id) for id in record.fallen)),
    )
    return replace(pull, record=renamed)


def _repeat(id: str) -> str:
    """Its number among duplicates in one file, unless it is the first."""
    suffix = id.rpartition("-")[2]
    if suffix.isdecimal() and len(suffix) < 4:
        return suffix
    return ""
