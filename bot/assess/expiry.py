"""Rules on the markers that say how long they are to last."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date, datetime
from typing import NamedTuple

from bot.assess.until import Unclear, Until, read_until
from bot.assess.versions import minimum_reaches, versions_for
from bot.model import Marker, Ruling, Scan


class Reached(NamedTuple):
    """Of a milestone or a release."""

    exists: bool
    on: date | None = None  # when it was closed or published


Schedule = Callable[[Until], Reached | None]  # None if it cannot be read just now


def with_expiry(scan: Scan, schedule: Schedule, now: datetime) -> Scan:
    if not any(marker.until for marker in scan.markers):
        return scan
    return replace(scan, markers=tuple(_ruled(m, scan, schedule, now) if m.until else m for m in scan.markers))


def _ruled(marker: Marker, scan: Scan, schedule: Schedule, now: datetime) -> Marker:
    try:
        until = read_until(marker.until, versions_for(scan, marker))
    except Unclear as unclear:  # it has only digits, signs and a month's name
        return replace(marker, remark=f"its date {unclear.text} {unclear}")
    if not until:
        return marker
    met: bool | None
    if until.kind == "date":
        met, evidence = date.fromisoformat(until.value) <= now.date(), ""
    elif until.kind == "version":
        met = minimum_reaches(versions_for(scan, marker), until.name, until.value)
        if met is None:
            return _unread(marker, until, "but the oldest supported version is not known")
        evidence = f", and the oldest supported version {'has reached that' if met else 'is older'}"
    elif not (reached := schedule(until)):
        return _unread(marker, until, "which could not be read")
    elif not reached.exists and until.kind == "milestone":
        return replace(marker, remark="this repository has no milestone of the name that it lasts until")
    else:
        met, done = reached.on is not None, "closed" if until.kind == "milestone" else "published"
        evidence = f", which was {done} on {reached.on}" if met else f", which is not {done} yet"
    shown = () if until.kind == "date" else (str(until),)
    reason = f"It {'was' if met else 'is'} meant to last until {until}{evidence}."
    topic = f"until {until}".lower()
    return marker.with_ruling(Ruling("outlived" if met else "waiting", reason, shown, topic=topic, source="until"))


def _unread(marker: Marker, until: Until, why: str) -> Marker:
    return marker.with_ruling(Ruling("unknown", f"It lasts until {until}, {why}.", (str(until),), source="until"))
