"""The dashboard issue. The words are in `rules/templates/dashboard.md`."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from bot.model import Judged, Problem
from bot.render.comments import in_order
from bot.render.markdown import Permalinks, code, reason, template
from bot.render.words import count

TITLE = "Stopgap dashboard: workarounds and skipped tests"
_SECTIONS = {"outlived": "decide", "undecided": "decide", "overdue": "decide"}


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
    # Calls of one skip macro that share a fate share a row.
    groups: dict[str, dict[tuple[str, str], list[Judged]]] = defaultdict(lambda: defaultdict(list))
    debt = in_order(item for item in judged if not item.marker.gate)
    for item in debt:
        marker = item.marker
        section = "backlog" if marker.id in overview.backlog else _SECTIONS.get(item.verdict, item.verdict)
        groups[section][marker.name if marker.kind == "skip" else marker.id, item.reason].append(item)
    sections = {
        name: {
            "rows": [_row(group, overview, links) for group in list(found.values())[:rows]],
            "count": sum(map(len, found.values())),
            "more": sum(map(len, list(found.values())[rows:])),
        }
        for name, found in groups.items()
    }
    kinds = Counter(item.marker.kind for item in debt)
    return template("dashboard", sections=sections, kinds=kinds, gates=len(judged) - len(debt), overview=overview)


def _row(group: Sequence[Judged], overview: Overview, links: Permalinks) -> dict[str, str]:
    item, marker = group[0], group[0].marker
    why = reason(item, links.place)
    if marker.id in overview.follow_ups:
        why += f" Followed up in #{overview.follow_ups[marker.id]}."
    if marker.id in overview.locked:
        why += " Its issue is locked, so Stopgap leaves it alone."
    return {
        "marker": code(marker.name) + (f" ({count(len(group), 'call')})" if len(group) > 1 else ""),
        "where": links.link(marker, marker.sites[0]),
        "verdict": item.verdict,
        "why": why,
    }
