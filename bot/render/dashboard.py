"""The dashboard issue. The words are in `rules/templates/dashboard.md`."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from bot.model import VERDICTS, Marker, Problem
from bot.render.comments import in_order
from bot.render.markdown import Permalinks, code, label, note, reason, reference, template
from bot.render.words import count, listed
from bot.verdicts import Assessment, Loss

TITLE = "Stopgap dashboard: workarounds and skipped tests"
SIGN = "Stopgap rewrites this description, and keeps its own records in it."  # in its last line
_SECTIONS = {
    "outlived": "decide",
    "undecided": "decide",
    "overdue": "decide",
    "tracked": "waiting",
    "snoozed": "waiting",
}
_KINDS = {"workaround": "Workarounds", "skip": "Skips", "gate": "Gates", "version": "Version tests", "todo": "TODOs"}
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
    elsewhere: Mapping[str, Sequence[str]]  # the watched branches that have what the default branch no longer does
    losses: Sequence[Loss] = ()


def body(assessments: Sequence[Assessment], overview: Overview, rows: int, links: Permalinks) -> str:
    groups: dict[str, dict[tuple[str, ...], list[Assessment]]] = defaultdict(lambda: defaultdict(list))
    debt = in_order(item for item in assessments if not item.marker.gate)
    for item in debt:
        shared = (item.marker.area, *_family(item.marker), item.reason.text, note(item.note))
        groups[_section_of(item, overview)][shared].append(item)
    sections = {
        name: _section(list(found.values()), _room(name, rows), overview, links) for name, found in groups.items()
    }
    kinds = Counter(item.marker.kind for item in debt if item.verdict != "permanent")
    gates = sum(item.marker.category == "gate" for item in assessments)
    left = [(code(id), listed([code(name) for name in names])) for id, names in sorted(overview.elsewhere.items())]
    sections["elsewhere"] = {"rows": left[:rows], "count": len(left), "more": len(left[rows:])}
    return template(
        "dashboard",
        sections=sections,
        kinds=kinds,
        gates=gates,
        overview=overview,
        sign=SIGN,
        **_counts(assessments, rows),
    )


def _section_of(item: Assessment, overview: Overview) -> str:
    if item.marker.kind == "todo":
        return "todo"
    if item.rule == "lost_decision":
        return "held"
    if item.marker.id in overview.backlog:
        return "backlog"
    return _SECTIONS.get(item.verdict, item.verdict)


def _room(section: str, rows: int) -> int:
    if section == "todo":
        return max(rows // _TODO_SHARE, 1)
    return rows


def _section(groups: list[list[Assessment]], room: int, overview: Overview, links: Permalinks) -> dict[str, object]:
    """Each area gets a row before any gets a second, so that a large one hides no other."""
    taken: Counter[str] = Counter()
    turns = []
    for group in groups:
        taken[group[0].marker.area] += 1
        turns.append(taken[group[0].marker.area])
    shown = sorted(sorted(range(len(groups)), key=turns.__getitem__)[:room])
    areas = defaultdict(list)
    for at in shown:
        areas[groups[at][0].marker.area].append(_row(groups[at], overview, links))
    total = sum(map(len, groups))
    return {"areas": sorted(areas.items()), "count": total, "more": total - sum(len(groups[at]) for at in shown)}


def _counts(assessments: Sequence[Assessment], rows: int) -> dict[str, object]:
    """By kind; and in a monorepo, by area too."""
    by_kind: dict[str, Counter[str]] = {title: Counter() for title in _KINDS.values()}
    by_area: dict[str, Counter[str]] = defaultdict(Counter)
    for item in assessments:
        if item.marker.gate and item.marker.kind == "version":
            continue  # or every pull request that adds one would edit the dashboard
        by_kind[_KINDS[item.marker.category]][item.verdict] += 1
        if item.marker.area and not item.marker.gate:
            by_area[f"In {code(item.marker.area)}"][item.verdict] += 1
    columns = [verdict for verdict in VERDICTS if any(row[verdict] for row in by_kind.values())]
    ordered = [(title, row) for title, row in by_kind.items() if row] + sorted(by_area.items())
    table = [(title, [row[verdict] for verdict in columns]) for title, row in ordered[: len(_KINDS) + rows]]
    return {"columns": columns, "counts": table, "areas_left_out": len(ordered) - len(table)}


def _family(marker: Marker) -> tuple[str, ...]:
    """Those of one family that share a fate share a row: a macro, all calls of one skip, or a file's comments."""
    if marker.is_macro:
        return (marker.id,)
    if marker.kind == "skip":
        return (marker.name,)
    return (marker.name, marker.sites[0].path)


def _row(group: Sequence[Assessment], overview: Overview, links: Permalinks) -> dict[str, str]:
    item = group[0]
    marker = item.marker
    why = reason(item.reason, links.place)
    if uncited := [ticket.ref for ticket in item.tickets if item.reason.quote or ticket.ref not in item.reason.text]:
        if item.reason.quote:
            why += "."
        why += f" See {listed([reference(ref, links.place) for ref in uncited[:3]], len(uncited))}."
    if item.note:
        why += f" {note(item.note)}"
    if marker.id in overview.follow_ups:
        why += f" Followed up in #{overview.follow_ups[marker.id]}."
    if marker.id in overview.locked:
        why += " Its issue is locked, so Stopgap leaves it alone."
    where = links.link(marker, marker.sites[0])
    if item.branches:
        where += f", also on {listed([code(name) for name in item.branches[:3]], len(item.branches))}"
    return {
        "marker": label(marker) + _aside(group),
        "where": where,
        "verdict": item.verdict,
        "why": why,
        "note": note(item.note),
    }


def _aside(group: Sequence[Assessment]) -> str:
    """What a command must name, or how many there are."""
    if len(group) > 1:
        return f" ({count(len(group), 'time')})"
    if group[0].marker.is_macro:
        return ""
    return f" ({code(group[0].marker.id)})"
