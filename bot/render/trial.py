"""What a trial found, for a terminal and as JSON."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from bot.model import Marker, Scan, Verdict
from bot.render.terminal import WIDTH, shortened, width, wrapped
from bot.render.words import count, printable

Group = Literal["can_go", "still_fails", "flaky", "unproven", "not_tried"]
_TITLES: dict[Group, str] = {
    "can_go": "Can go",
    "still_fails": "Still fails",
    "flaky": "Flaky",
    "unproven": "Passed, but not proven yet",
    "not_tried": "Not tried",
}
_MOST_SAID = 2 * WIDTH - 20  # of a failure


@dataclass(frozen=True)
class Line:
    marker: Marker
    verdict: Verdict | None  # None if it is gone
    group: Group
    why: str
    passes: int = 0  # in this trial
    failure: str = ""


@dataclass(frozen=True)
class Outcome:
    scan: Scan
    platform: str
    runs: int
    lines: Sequence[Line]
    others: int  # markers outside the trial that are proven too

    def of(self, group: Group) -> list[Line]:
        found = [line for line in self.lines if line.group == group]
        return sorted(found, key=lambda line: (line.marker.sites[0].path, line.marker.sites[0].line))


def as_text(outcome: Outcome, removal: str) -> Iterator[str]:
    """`removal` is the command that takes out what is proven."""
    if not outcome.lines:
        yield "No skip here is debt, so there is nothing to try."
        return
    tried = sum(line.group != "not_tried" for line in outcome.lines)
    markers = count(len(outcome.lines), "marker")
    yield wrapped(f"Tried {tried:,} of {markers} on {outcome.platform}, in up to {count(outcome.runs, 'run')}.")
    yield from as_groups(outcome, _TITLES)
    yield ""
    yield from _next(outcome, removal)


def as_groups(outcome: Outcome, titles: Mapping[Group, str]) -> Iterator[str]:
    for group, title in titles.items():
        lines = outcome.of(group)
        if lines or group != "unproven":
            yield f"\n{title}: {len(lines):,}"
        yield from _by_reason(lines) if group in ("unproven", "not_tried") else _entries(lines)


def _entries(lines: Sequence[Line]) -> Iterator[str]:
    for line in lines:
        yield from _label(line.marker, 2)
        if line.failure and len(line.why) > _MOST_SAID:
            yield wrapped(f"{line.why[:_MOST_SAID]}…", 4)
        elif line.why:
            yield wrapped(line.why, 4)


def _by_reason(lines: Sequence[Line]) -> Iterator[str]:
    """Reasons that differ only in the marker's id are given once."""
    by_reason = defaultdict(list)
    for line in lines:
        by_reason[line.why.replace(line.marker.id, "ID")].append(line)
    for why, alike in by_reason.items():
        if len(alike) == 1:
            why = alike[0].why
        yield wrapped(why, 2)
        for line in alike:
            yield from _label(line.marker, 4)
            if line.why != why:
                yield f"        ID: {printable(line.marker.id)}"


def _label(marker: Marker, indent: int) -> Iterator[str]:
    """Its place, by which any command can name it, and its test."""
    site = marker.sites[0]
    place = f"{site.path}:{site.line}"
    name = (site.test or marker.name) if marker.kind == "skip" else marker.id
    if indent + width(f"{place} {name}") <= WIDTH:
        yield " " * indent + printable(f"{place} {name}")
    else:
        yield " " * indent + shortened(place, WIDTH - indent)
        yield " " * (indent + 4) + shortened(name, WIDTH - indent - 4)


def _next(outcome: Outcome, removal: str) -> Iterator[str]:
    if going := len(outcome.of("can_go")):
        others = f", and {count(outcome.others, 'other proven marker')}" if outcome.others else ""
        yield f"Next, to remove {count(going, 'marker')}{others}:"
        yield f"  {printable(removal)}"
    elif outcome.of("unproven"):
        yield "Nothing can go yet. Results add up, so try again with what is missing above."
    else:
        yield "Nothing can go yet."


def as_json(outcome: Outcome, removal: str) -> dict[str, object]:
    groups = {group: list(map(_line_json, outcome.of(group))) for group in _TITLES}
    return {
        "schema": 1,
        "platform": outcome.platform,
        "runs": outcome.runs,
        **{str(group): lines for group, lines in groups.items()},
        "next": removal if groups["can_go"] else None,
    }


def _line_json(line: Line) -> dict[str, object]:
    site = line.marker.sites[0]
    return {
        "id": line.marker.id,
        "path": site.path,
        "line": site.line,
        "test": site.test,
        "verdict": line.verdict,
        "passes": line.passes,
        "failure": line.failure or None,
        "why": line.why,
    }
