"""The figures of the report's charts. Lengths are percentages, so the charts stretch and their text does not."""

from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass
from datetime import date
from itertools import accumulate

from bot.model import VERDICTS
from bot.render.page.facts import Facts
from bot.timeline import Timeline

_MEANINGS = {
    "removable": "There is proof that it can go",
    "narrowable": "Needed on some platforms only",
    "outlived": "Its reason has lapsed",
    "undecided": "Closed as not planned",
    "overdue": "Its ticket is open and idle",
    "waiting": "Waits for a fix or a date",
    "tracked": "Its ticket is open",
    "snoozed": "A maintainer put it off",
    "unknown": "Its ticket was not read",
    "untracked": "It has no ticket",
    "permanent": "Part of the design",
}
_AGES = {"Under 3 months": 0, "3 to 12 months": 91, "1 to 2 years": 365, "2 to 5 years": 730, "Over 5 years": 1826}
_PERIODS = {"month": 1, "quarter": 3, "year": 12, "decade": 120}  # in months
_MOST_PERIODS = 48
_MOST_LABELS = 6


@dataclass(frozen=True)
class Bar:
    name: str
    number: int
    length: float
    meaning: str = ""


@dataclass(frozen=True)
class Period:
    name: str
    added: int
    removed: int
    left: int  # at its end
    label: str  # on the axis; most have none


@dataclass(frozen=True)
class History:
    unit: str
    periods: list[Period]
    retired: list[tuple[str, date, str]]  # the last macros to go, with the day and the commit


def by_verdict(facts: Facts) -> list[Bar]:
    counts = Counter(item.verdict for item in facts.debt)
    return _bars({verdict: counts[verdict] for verdict in VERDICTS if counts[verdict]})


def by_age(facts: Facts) -> list[Bar]:
    """Empty if no date is known."""
    days = [max((facts.today - born.date).days, 0) for item in facts.debt if (born := item.marker.introduced)]
    if not days:
        return []
    starts = list(_AGES.values())
    counts = Counter(bisect_right(starts, age) - 1 for age in days)
    numbers = {name: counts[index] for index, name in enumerate(_AGES)}
    if undated := len(facts.debt) - len(days):
        numbers["Not known"] = undated
    return _bars(numbers)


def _bars(numbers: dict[str, int]) -> list[Bar]:
    most = max(numbers.values(), default=0)
    return [Bar(name, n, round(100 * n / most, 1), _MEANINGS.get(name, "")) for name, n in numbers.items()]


def over_time(timeline: Timeline) -> History | None:
    if not (timeline.turns and timeline.end):
        return None
    # A wrong clock must not put a removal before its addition, so no commit counts as later than the next.
    days = [*(turn.at.date for turn in timeline.turns), timeline.end]
    months = list(accumulate((day.year * 12 + day.month - 1 for day in reversed(days)), min))[::-1]
    fitting = (unit for unit, size in _PERIODS.items() if months[-1] // size - months[0] // size < _MOST_PERIODS)
    unit = next(fitting, "decade")
    size = _PERIODS[unit]
    added = Counter[int]()
    removed = Counter[int]()
    for turn, month in zip(timeline.turns, months, strict=False):
        added[month // size] += turn.added
        removed[month // size] += turn.removed
    indexes = range(months[0] // size, months[-1] // size + 1)
    by_year = len(indexes) * size > 24
    marked = [index for index in indexes if not by_year or index * size % 12 == 0]
    marked = marked[:: -(-len(marked) // _MOST_LABELS)]
    periods = []
    left = 0
    for index in indexes:
        left += added[index] - removed[index]
        year, month = divmod(index * size, 12)
        name = {"month": f"{year}-{month + 1:02}", "quarter": f"{year} Q{month // 3 + 1}"}.get(unit, str(year))
        if index not in marked:
            label = ""
        elif by_year:
            label = str(year)
        else:
            label = name
        periods.append(Period(name, added[index], removed[index], left, label))
    retired = [(name, turn.at.date, turn.at.commit) for turn in reversed(timeline.turns) for name in turn.retired]
    return History(unit, periods, retired[:10])
