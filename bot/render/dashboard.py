"""The dashboard issue: a to-do list. The sentences are in `rules/templates/dashboard.md`."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import partial
from typing import NamedTuple

from bot.model import VERDICTS, Marker, Problem
from bot.render.markdown import Permalinks, code, note, template
from bot.render.rows import WHOLE, name_of, table
from bot.render.words import NOUNS, count, listed
from bot.render.worth import by_worth, family_of, stage_of, worth
from bot.verdicts import Assessment, Loss

TITLE = "Stopgap dashboard: workarounds and skipped tests"
SIGN = "Stopgap rewrites this description, and keeps its own records in it."  # in its last line
_KINDS = {"workaround": "Workarounds", "skip": "Skips", "gate": "Gates", "version": "Version tests", "todo": "TODOs"}
# These get so many times fewer rows, so that what is folded does not take the room of what there is to do.
_SHARES = {"waiting": 2, "unknown": 2, "untracked": 2, "permanent": 2, "todo": 4}
_MOST_NAMED = 5  # markers in a row, or of a pull request
_MOST_CAUSES = 3
_PATCHING = {"removable": "remove", "decide": "probe"}  # the sections whose command makes a patch, which may be refused
_MOST_TRIED = 5  # markers, to find one for which it is not
_ALL_PROVEN = "--verdict removable"
_MOST_IN_A_PULL = 200

Row = list[Assessment]


class Retirement(NamedTuple):
    name: str
    seen: date
    pull: int | None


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
    pulls: Mapping[int, Collection[str]] = field(default_factory=dict)  # the open ones, with what each removes
    retired: Mapping[str, int] = field(default_factory=dict)  # by kind
    last_retired: Sequence[Retirement] = ()
    refusal: Callable[[str, Sequence[Marker]], str] = lambda command, markers: ""  # why it would make no branch


class Dashboard:
    """It sorts the markers once, and can then be written at any size."""

    def __init__(self, assessments: Sequence[Assessment], overview: Overview) -> None:
        self._assessments = assessments
        self._overview = overview
        self._debt = by_worth(item for item in assessments if not item.marker.gate)
        self._in_review = {id: number for number, ids in overview.pulls.items() for id in ids}
        found: dict[str, dict[object, Row]] = defaultdict(lambda: defaultdict(list))
        for item in self._debt:
            found[_section_of(item)][self._fate(item)].append(item)
        self._sections = {name: sorted(rows.values(), key=worth) for name, rows in found.items()}

    def body(self, most: int, links: Permalinks) -> str:
        """With at most that many rows in a table."""
        overview = self._overview
        left = [(code(id), listed(list(map(code, names)))) for id, names in sorted(overview.elsewhere.items())]
        sections = {name: self._section(name, most, links) for name in self._sections}
        return template(
            "dashboard",
            sections=sections,
            is_cut=any(section["more"] for section in sections.values()),
            elsewhere={"rows": left[:most], "count": len(left), "more": len(left[most:])},
            pulls=self._pulls()[:most],
            kinds=Counter(item.marker.kind for item in self._debt if item.verdict != "permanent"),
            gates=sum(item.marker.category == "gate" for item in self._assessments),
            retired=listed([count(n, noun) for kind, noun in NOUNS.items() if (n := overview.retired.get(kind))]),
            overview=overview,
            has_rest=any(name in _SHARES for name in sections),
            sign=SIGN,
            **_counts(self._assessments, most),
        )

    def shown(self, most: int) -> list[Assessment]:
        """The markers that the body of that size names, and the oldest of each row."""
        rows = [row for name in self._sections for row in self._rows(name, most)]
        return [item for row in rows for item in (*row[:_MOST_NAMED], min(row, key=lambda one: worth([one]).added))]

    def _fate(self, item: Assessment) -> object:
        """The markers of a family share a row if it would say the same of each."""
        marker = item.marker
        said = item.reason.text, item.runs and item.runs.words.text, note(item.note), *self._tags(item)
        return family_of(marker), marker.owners, said

    def _rows(self, name: str, most: int) -> list[Row]:
        """Each area gets a row before any gets a second, so that a large one hides no other."""
        rows = self._sections[name]
        most = max(most // _SHARES.get(name, 1), 1)
        taken: Counter[str] = Counter()
        turns = []
        for row in rows:
            taken[row[0].marker.area] += 1
            turns.append(taken[row[0].marker.area])
        return [rows[at] for at in sorted(sorted(range(len(rows)), key=turns.__getitem__)[:most])]

    def _section(self, name: str, most: int, links: Permalinks) -> dict[str, object]:
        rows = self._rows(name, most)
        items = [item for row in self._sections[name] for item in row]
        subject = self._subject(name, rows)
        return {
            "count": len(items),
            "table": table(rows, links, most_named=min(most, _MOST_NAMED), tags=self._tags),
            "more": len(items) - sum(map(len, rows)),
            "command": partial(_command, subject) if subject else None,
            "takes_all": subject == _ALL_PROVEN,
            "causes": _causes(items),
        }

    def _subject(self, section: str, rows: Sequence[Row]) -> str | None:
        """What the section's command is to name, so that it works as printed."""
        items = [row[0] for row in rows if row[0].marker.id not in self._in_review]
        if section == "unknown":
            items = [item for item in items if item.tickets and all(one.out_of_reach for one in item.tickets)]
        markers = [item.marker for item in items]
        if command := _PATCHING.get(section):
            markers = [one for one in markers if one.is_mechanical and (command == "remove" or one.kind != "version")]
            first = next((one for one in markers[:_MOST_TRIED] if not self._overview.refusal(command, [one])), None)
            markers = [first] if first else []
        if not markers:
            return None
        proven = sum(item.verdict == "removable" for item in self._debt)
        if section == "removable" and 1 < proven <= _MOST_IN_A_PULL and not self._in_review:
            return _ALL_PROVEN
        return markers[0].id

    def _tags(self, item: Assessment) -> list[str]:
        id, overview = item.marker.id, self._overview
        tags = []
        if id in self._in_review:
            tags.append(f"**removed in #{self._in_review[id]}**")
        elif id in overview.backlog:
            tags.append("_backlog_")
        if id in overview.follow_ups:
            tags.append(f"followed up in #{overview.follow_ups[id]}")
        if id in overview.locked:
            tags.append("its issue is locked")
        if item.branches:
            tags.append(f"also on {listed([code(name) for name in item.branches[:3]], len(item.branches))}")
        return tags

    def _pulls(self) -> list[tuple[int, str]]:
        names: dict[int, list[str]] = {number: [] for number in self._overview.pulls}
        for item in self._debt:
            if number := self._in_review.get(item.marker.id):
                names[number].append(name_of(item.marker))
        return [(number, listed(found[:3], len(found))) for number, found in names.items()]


def _section_of(item: Assessment) -> str:
    if item.marker.kind == "todo":
        return "todo"
    if item.rule == "lost_decision":
        return "held"
    if (stage := stage_of(item)) in ("decide", "failing"):
        return stage
    if item.verdict in ("tracked", "snoozed"):
        return "waiting"
    return item.verdict


def _command(subject: str, name: str, *more: str) -> str:
    return code(" ".join(["/stopgap", name, subject, *more]), WHOLE)


def _causes(items: Iterable[Assessment]) -> list[tuple[str, int]]:
    """Why tickets could not be read, each with its number of markers."""
    whys = Counter(why for item in items for why in sorted({one.why for one in item.tickets if not one.known}))
    return whys.most_common(_MOST_CAUSES)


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
