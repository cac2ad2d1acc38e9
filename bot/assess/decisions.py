"""Maintainers' decisions, applied to the markers in the order of their comments."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from bot.assess.fixes import ruled_by_fixes, with_fix
from bot.model import Decision, Link, Marker, Scan, Site, id_stem


def with_decisions(scan: Scan, decisions: Sequence[Decision]) -> Scan:
    if not decisions:
        return scan
    scanned = {marker.id: marker for marker in scan.markers}
    by_file = defaultdict(list)
    for marker in scan.markers:
        for stem in {id_stem(marker.id), marker.duplicate_id}:
            by_file[stem, marker.file_name].append(marker.id)
    decided = dict(scanned)
    for decision in decisions:
        if decision.ref.startswith("#"):
            decision = replace(decision, ref=f"{scan.repository}{decision.ref}")
        if decision.action == "until" and not decision.markers:
            (id,), link = decision.ids, Link(f"{scan.repository}#{decision.issue}", "tracks", "command")
            scanned[id] = Marker(id, "workaround", "stopgap", "on", (Site("", 0, "use"),), (link,))
            decided[id] = replace(decided.get(id, scanned[id]), until=decision.text)
        for id, file in decision.markers.items():
            # An id gains or loses a suffix as twins in other files come and go.
            same = [id] if id in scanned else by_file.get((id_stem(id), file), [])
            same = [] if id not in scanned and _is_repeat(id) else same or _renamed(decision, scan)
            if len(same) == 1:
                decided[same[0]] = _applied(decided[same[0]], decision, scanned[same[0]])
    standing = (marker for marker in decided.values() if marker.in_code or marker.until)
    return replace(scan, markers=tuple(ruled_by_fixes(marker, scan) for marker in standing))


def _renamed(decision: Decision, scan: Scan) -> list[str]:
    """The markers that have come since with the same tickets."""
    if not (decision.tickets and scan.complete) or scan.excluded.intersection(decision.markers):
        return []
    alike = (marker for marker in scan.markers if marker.tracking == decision.tickets)
    return [marker.id for marker in alike if {marker.id, marker.duplicate_id}.isdisjoint(decision.siblings)]


def _is_repeat(id: str) -> bool:
    """The second or a later one of twins in one file. When it is gone, the first is still another marker."""
    return "-" in id and id.rpartition("-")[2].isdecimal() and len(id.rpartition("-")[2]) < 4


def _applied(marker: Marker, decision: Decision, scanned: Marker) -> Marker:
    others = tuple(link for link in marker.links if link.ref.lower() != decision.ref.lower())
    match decision.action:
        case "link":
            why = "a maintainer linked it to a ticket" if marker.gate else marker.why
            return replace(marker, links=(Link(decision.ref, "tracks", "command"), *others), gate=False, why=why)
        case "unlink" if scanned.gate and not any(link.role == "tracks" for link in others):
            return replace(marker, links=others, gate=True, why=scanned.why)
        case "unlink":
            return replace(marker, links=others)
        case "permanent" | "snooze":
            return replace(marker, hold=decision)
        case "note":
            return replace(marker, note=decision)
        case "until":
            return replace(marker, until=decision.text)
        case "fixed-in":
            return with_fix(marker, decision)
        case "adopt":
            return replace(marker, adopted=True)
        case "reset":
            return scanned
    return marker
