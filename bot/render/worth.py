"""The order of worth: proof, then how much code or how many tests a marker frees, then age.

The dashboard, the backlog, the terminal and the report all follow it. No line number takes part, so an edit nearby
reorders nothing.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from typing import Literal, NamedTuple, get_args

from bot.model import LAPSED, VERDICTS, Marker
from bot.verdicts import Assessment

Stage = Literal["proven", "decide", "failing", "rest"]
STAGES: tuple[Stage, ...] = get_args(Stage)

_LINES_PER_TEST = 10  # a test that runs again is worth as much as this many lines that go


class Worth(NamedTuple):
    """The least comes first."""

    is_todo: bool
    stage: int
    verdict: int
    kept: int  # what it frees, as a negative number of lines
    added: date


def by_worth(assessments: Iterable[Assessment]) -> list[Assessment]:
    """The best use of a maintainer's time comes first, and TODOs last."""
    families = defaultdict(list)
    for item in sorted(assessments, key=lambda item: (worth([item]), item.marker.sites[0].path, item.marker.id)):
        families[family_of(item.marker), _standing(item)].append(item)
    return [item for family in sorted(families.values(), key=worth) for item in family]


def family_of(marker: Marker) -> object:
    """Skips for one ticket, or the calls of one macro, are dealt with together, so their tests add up."""
    if marker.kind == "skip" and (marker.tracking or marker.calls_a_macro):
        return marker.area, marker.name, marker.tracking
    return marker.id


def worth(items: Sequence[Assessment]) -> Worth:
    """Of markers that are dealt with together, such as one issue's: the best proof, all that they free, the oldest."""
    is_todo, stage, verdict = min(map(_standing, items))
    dates = [item.marker.introduced.date for item in items if item.marker.introduced]
    return Worth(is_todo, stage, verdict, -sum(frees(item.marker) for item in items), min(dates, default=date.max))


def stage_of(item: Assessment) -> Stage:
    """`failing` was tried and still fails. Then a closed ticket leaves nothing to decide about the code."""
    if item.verdict in ("removable", "narrowable"):
        return "proven"
    if item.runs and item.runs.summary.failing and item.verdict not in ("permanent", "snoozed"):
        return "failing"
    if item.verdict in LAPSED:
        return "decide"
    return "rest"


def frees(marker: Marker) -> int:
    """In lines of code."""
    if marker.kind == "skip":
        return _LINES_PER_TEST * max(marker.sites[0].extent, 1)
    return sum(max(site.extent, 1) for site in marker.sites)


def _standing(item: Assessment) -> tuple[bool, int, int]:
    stage = stage_of(item)
    verdict = 0 if stage == "failing" else VERDICTS.index(item.verdict)
    return item.marker.kind == "todo", STAGES.index(stage), verdict
