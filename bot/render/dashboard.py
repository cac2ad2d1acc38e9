"""The dashboard issue. The words are in `rules/templates/dashboard.md`."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from bot.model import Judged, Marker, Problem
from bot.render.comments import in_order
from bot.render.markdown import Permalinks, label, reason, template
from bot.render.words import count

TITLE = "Stopgap dashboard: workarounds and skipped tests"
_SECTIONS = {"outlived": "decide", "undecided": "decide", "overdue": "decide"}
_TODO_SHARE = 4  # TODOs get this many times fewer rows, so that they do not use up the room


@dataclass(frozen=True)
class Overview:
    """What the plan knows beyond the verdicts. Markers are given by id."""

    backlog: Collection[str]
    locked: Collection[str]
    follow_ups: Mapping[str, int]
    waiting: int
    backlog_from: datetime
    backlog_per_week: int
    max_notifications: int
    problems: Sequence[Problem]


def body(judged: Sequence[Judged], overview: Overview, rows: int, links: Permalinks) -> str:
    groups: dict[str, dict[tuple[str, ...], list[Judged]]] = defaultdict(lambda: defaultdict(list))
    debt = in_order(item for item in judged if not item.marker.gate)
    for item in debt:
        marker = item.marker
        section = "backlog" if marker.id in overview.backlog else _SECTIONS.get(item.verdict, item.verdict)
        groups["todo" if marker.kind == "todo" else section][*_family(marker), item.reason].append(item)
    sections = {}
    for name, found in groups.items():
        room = max(rows // _TODO_SHARE, 1) if name == "todo" else rows
        sections[name] = {
            "rows": [_row(group, overview, links) for group in list(found.values())[:room]],
            "count": sum(map(len, found.values())),
            "more": sum(map(len, list(found.values())[room:])),
        }
    kinds = Counter(item.marker.kind for item in debt)
    return template("dashboard", sections=sections, kinds=kinds, gates=len(judged) - len(debt), overview=overview)


def _family(marker: Marker) -> tuple[str, ...]:
    """Those of one family that share a fate share a row: a macro, all calls of one skip, or a file's comments."""
    if marker.is_macro:
        return (marker.id,)
    return (marker.name,) if marker.kind == "skip" else (marker.name, marker.sites[0].path)


def _row(group: Sequence[Judged], overview: Overview, links: Permalinks) -> dict[str, str]:
    item, marker = group[0], group[0].marker
    why = reason(item, links.place)
    if marker.id in overview.follow_ups:
        why += f" Followed up in #{overview.follow_ups[marker.id]}."
    if marker.id in overview.locked:
        why += " Its issue is locked, so Stopgap leaves it alone."
    return {
        "marker": label(marker) + (f" ({count(len(group), 'time')})" if len(group) > 1 else ""),
        "where": links.link(marker, marker.sites[0]),
        "verdict": item.verdict,
        "why": why,
    }
