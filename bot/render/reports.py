"""What all reports of a scan or a sweep share, and their JSON. `stopgap scan` loads this, so it imports little."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from bot.model import Introduced, Link, Marker, Scan
from bot.render.words import NOUNS, capital, count, listed

if TYPE_CHECKING:
    from bot.verdicts import Assessment


def census(scan: Scan) -> str:
    """Such as "3 workarounds, 1 skip and 2 gates"."""
    kinds = Counter[str](marker.category for marker in scan.markers)
    return listed([count(kinds[kind], noun) for kind, noun in NOUNS.items() if kinds[kind]]) or "no markers"


def headline(scan: Scan, total: int | None = None) -> str:
    """`total` is how many markers there were before any filter."""
    text = census(scan)
    if total is not None and total != len(scan.markers):
        text += f" (filtered from {total:,})"
    if not scan.complete:
        text += " (incomplete scan)"
    if not scan.repository:
        return capital(text)
    if scan.commit:
        return f"{scan.repository} at {scan.commit[:9]}: {text}"
    return f"{scan.repository}: {text}"


def gate_counts(gates: Sequence[Marker]) -> str:
    names = Counter(marker.name for marker in gates)
    most = listed([f"{name} ({calls:,})" for name, calls in names.most_common(8)], len(names))
    return f"Gates, for a missing capability: {most}. Add --kind=gate to list them."


def as_json(scan: Scan, assessments: "Sequence[Assessment] | None" = None) -> dict[str, Any]:
    if assessments is None:
        markers = [_marker(marker) for marker in scan.markers]
    else:
        markers = [_assessed(item) for item in assessments]
    return {
        "schema": 1,
        "repository": scan.repository,
        "commit": scan.commit,
        "complete": scan.complete,
        "problems": [{"path": problem.path, "message": problem.message} for problem in scan.problems],
        "unread_tests": list(scan.unread_tests),
        "markers": markers,
    }


def _marker(marker: Marker) -> dict[str, Any]:
    data: dict[str, Any] = {
        "id": marker.id,
        "kind": marker.kind,
        "name": marker.name,
        "state": marker.state,
        "gate": marker.gate,
        "sites": [{"path": s.path, "line": s.line, "role": s.role, "test": s.test} for s in marker.sites if s.path],
        "links": [_link(link) for link in marker.links],
        "introduced": _commit(marker.introduced) if marker.introduced else None,
        "owners": list(marker.owners),
    }
    if marker.deleted:
        data["deleted"] = _commit(marker.deleted)
    return data


def _assessed(item: "Assessment") -> dict[str, Any]:
    data = _marker(item.marker)
    if item.branches:
        data["branches"] = list(item.branches)
    if item.runs:
        summary = item.runs.summary
        platforms = [vars(runs) | {"last": runs.last and runs.last.isoformat()} for runs in summary.tallies]
        data["evidence"] = {"summary": item.runs.words.text, "platforms_known": summary.placed, "platforms": platforms}
        for key in ("doubts", "unfound", "nearest", "never_tried"):
            data["evidence"][key] = list(getattr(summary, key))
    if made := item.note:
        data["note"] = {"text": made.text, "by": made.by, "date": made.at.date().isoformat()}
    return data | {"verdict": item.verdict, "reason": item.reason.text}


def _link(link: Link) -> dict[str, str]:
    data = {"ref": link.ref, "role": link.role, "source": link.source}
    if link.role == "doubtful":
        data["doubt"] = link.doubt
    return data


def _commit(origin: Introduced) -> dict[str, str]:
    return {"commit": origin.commit, "date": origin.date.isoformat()}
