"""Finds where a history's pull requests start again from low numbers, as they do after a move to a new repository."""

import re
from collections import Counter
from dataclasses import dataclass
from datetime import date
from statistics import median_low

from bot.git import Repository
from bot.model import REPOSITORY, Scan

_RUN = 15  # merges on each side. A few low numbers are only old pull requests, merged late.
_MERGED = re.compile(r"^Merge pull request #(\d{1,9})\b|\(#(\d{1,9})\)$")
_CITED = re.compile(rf"github\.com[/:]({REPOSITORY})")


@dataclass(frozen=True)
class Restart:
    day: date
    high: int  # a typical number just before
    low: int  # and just after
    older: int  # markers from before that day that rest on a bare number
    repository: str | None  # the other one that the messages before that day name most


def find_restart(git: Repository, tip: str, scan: Scan) -> Restart | None:
    days = {one.commit: one.date for merges in (False, True) for one in git.commits(tip, merges=merges)}
    log = sorted(((days[id], text) for id, _, text in git.log(tip) if id in days), key=lambda entry: entry[0])
    merged = [(day, int(found[1] or found[2])) for day, text in log if (found := _MERGED.search(text.split("\n")[0]))]
    numbers = [number for _, number in merged]

    def falls(at: int) -> bool:
        half = median_low(numbers[at - _RUN : at]) / 2
        return half > _RUN and numbers[at] < half and median_low(numbers[at : at + _RUN]) < half

    def stays_down(at: int) -> bool:
        """Not so the commits that were brought in from a smaller project."""
        return median_low(numbers[at : at + 6 * _RUN]) < median_low(numbers[at - _RUN : at])

    def came_up(at: int) -> bool:
        """Not so the end of a run that was brought in from a larger one."""
        return median_low(numbers[:at]) > median_low(numbers[at : at + _RUN])

    at = next((at for at in range(_RUN, len(numbers) - _RUN + 1) if falls(at) and stays_down(at) and came_up(at)), None)
    if at is None:
        return None
    day = merged[at][0]
    bare = (marker for marker in scan.markers if any(link.assumed and link.role != "related" for link in marker.links))
    named = Counter(
        name.rstrip(".").removesuffix(".git") for on, text in log if on < day for name in _CITED.findall(text)
    )
    return Restart(
        day,
        median_low(numbers[at - _RUN : at]),
        median_low(numbers[at : at + _RUN]),
        sum(marker.introduced is not None and marker.introduced.date < day for marker in bare),
        next((name for name, _ in named.most_common() if name.lower() != (scan.repository or "").lower()), None),
    )
