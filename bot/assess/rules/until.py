"""The marker says how long it is to last. An end that has come asks for a decision, and is no proof.

- unknown: It says until when it should last, and Stopgap could not tell whether that has come.
- waiting: It says until when it should last, and that has not come yet. See docs/expiry.md#until.
- outlived: It says until when it should last, and that has come.
"""

from datetime import date

from bot.assess.decisions import DecidedMarker
from bot.assess.facts import Facts, Reached
from bot.assess.floors import Floor
from bot.ends import Unclear, Until, read_until
from bot.model import Marker
from bot.verdicts import Reason, Unproven

_DONE = {"milestone": "closed", "release": "published"}


def answer(decided: DecidedMarker, facts: Facts) -> Unproven | None:
    marker = decided.marker
    end = end_of(marker, facts)
    if not end or why_unusable(marker, facts):
        return None
    if end.kind == "date":
        return _ending(end, date.fromisoformat(end.value) <= facts.now.date())
    if end.kind == "version":
        return _by_version(end, facts.floors.of(end.name, marker))
    reached = facts.schedule.get(end)
    if not isinstance(reached, Reached):
        return _unknown(end, "which could not be read")
    if reached.on:
        return _ending(end, True, f", which was {_DONE[end.kind]} on {reached.on}")
    return _ending(end, False, f", which is not {_DONE[end.kind]} yet")


def end_of(marker: Marker, facts: Facts) -> Until | None:
    """None if it names none that can be checked."""
    try:
        return _read(marker, facts)
    except Unclear:
        return None


def why_unusable(marker: Marker, facts: Facts) -> str:
    """A clause, if it names an end that can never come."""
    try:
        end = _read(marker, facts)
    except Unclear as unclear:  # its text has only digits, signs and a month's name
        return f"its date {unclear.text} {unclear}"
    if end and end.kind == "milestone" and facts.schedule.get(end) == Reached(exists=False):
        return "this repository has no milestone of the name that it lasts until"
    return ""


def _read(marker: Marker, facts: Facts) -> Until | None:
    if not marker.until:
        return None
    return read_until(marker.until, facts.floors.for_marker(marker))


def _by_version(end: Until, floor: Floor) -> Unproven:
    has_come = floor.reaches(end.value)
    if has_come is None:
        return _unknown(end, "but the oldest supported version is not known")
    evidence = ", and the oldest supported version is older"
    if has_come:
        evidence = ", and the oldest supported version has reached that"
    if not floor.place:
        return _ending(end, has_come, evidence)
    return _ending(end, has_come, f"{evidence} ({floor.place})", (floor.place,))


def _ending(end: Until, has_come: bool, evidence: str = "", places: tuple[str, ...] = ()) -> Unproven:
    shown = () if end.kind == "date" else (str(end), *places)
    topic = f"until {end}".lower()
    if has_come:
        return Unproven("outlived", Reason(f"It was meant to last until {end}{evidence}.", shown), topic)
    return Unproven("waiting", Reason(f"It is meant to last until {end}{evidence}.", shown), topic)


def _unknown(end: Until, why: str) -> Unproven:
    return Unproven("unknown", Reason(f"It lasts until {end}, {why}.", (str(end),)))
