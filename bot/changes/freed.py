"""The markers that a change frees, by moving a pin or by raising a minimum version."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.changes.findings import Finding
from bot.changes.pairs import MarkerChange
from bot.config import Level
from bot.model import Assessment, Scan


def with_minimums(scan: Scan, other: Scan) -> Scan:
    """`scan` under the other's minimums, with what they make of each version guard."""
    rulings = {marker.id: marker.rulings for marker in other.markers}
    markers = tuple(replace(marker, rulings=rulings.get(marker.id, marker.rulings)) for marker in scan.markers)
    return replace(scan, markers=markers, versions=other.versions, area_versions=other.area_versions)


def freed(before: Sequence[Assessment], after: Sequence[Assessment], level: Level) -> Iterator[Finding]:
    """Both have the head's markers in the same order, judged by the base's pins and minimums and by the head's."""
    for old, new in zip(before, after, strict=True):
        if new.ruling and new.verdict in ("removable", "outlived") and old.verdict not in ("removable", new.verdict):
            # Of several fixes, the one to name is the one that has just arrived.
            arrived = (r for r in new.marker.rulings if r.verdict == new.verdict and r not in old.marker.rulings)
            site, ruling = new.marker.sites[0], next(arrived, new.ruling)
            yield Finding("freed", level, site.path, site.line, MarkerChange(new.marker, new.marker), ruling=ruling)
