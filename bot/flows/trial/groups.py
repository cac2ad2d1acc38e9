"""Puts a marker in its group. The verdict says what can go; the trial only adds what it saw."""

from bot.assess.platforms import platform_key
from bot.flows.trial.entrants import Entrant
from bot.model import Marker
from bot.render.trial import Group, Line
from bot.render.words import count
from bot.verdicts import Assessment


def line_of(marker: Marker, item: Assessment | None, entrant: Entrant | None, left: str, platform: str) -> Line:
    """`left` is why it was not lifted."""
    if not item:
        return Line(marker, None, "not_tried", "Its file changed during the trial.")
    group, why = _group(item, entrant, left, platform)
    if not entrant:
        return Line(item.marker, item.verdict, group, why)
    return Line(item.marker, item.verdict, group, why, entrant.passes, entrant.failure)


def _group(item: Assessment, entrant: Entrant | None, left: str, platform: str) -> tuple[Group, str]:
    if item.verdict == "removable":
        if entrant and entrant.failure:
            return "can_go", f"{item.reason.text} But it failed here: {entrant.failure}"
        return "can_go", "" if item.tested else item.reason.text
    if not entrant:
        return "not_tried", left
    if entrant.failure and entrant.passes:
        return "flaky", f"Passed {count(entrant.passes, 'time')}, then: {entrant.failure}"
    if entrant.failure:
        return "still_fails", entrant.failure
    if not entrant.passes or not item.runs:
        return "not_tried", entrant.untried or "No result of its tests counts."
    summary = item.runs.summary
    if any(runs.is_blocked and platform_key(runs.platform) == platform_key(platform) for runs in summary.tallies):
        passed = f"Passed {count(entrant.passes, 'time')}"
        return "flaky", f"{passed}, but failed or left no result here in the last {summary.days} days."
    return "unproven", item.runs.words.text
