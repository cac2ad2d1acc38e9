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
    commits = git.commits(tip, merges=False) + git.commits(tip, merges=True)
    days = {one.commit: one.date for one in commits}
    log = [(days[id], message) for id, _, message in git.log(tip) if id in days]
    log.sort(key=lambda entry: entry[0])
    merged = [(day, int(found[1] or found[2])) for day, text in log if (found := _MERGED.search(text.split("\n")[0]))]
    numbers = [number for _, number in merged]
    at = next((at for at in range(_RUN, len(numbers) - _RUN + 1) if _restarts(numbers, at)), None)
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


def _restarts(numbers: list[int], at: int) -> bool:
    before = median_low(numbers[at - _RUN : at])
    after = median_low(numbers[at : at + _RUN])
    if max(_RUN, numbers[at], after) >= before / 2:
        return False
    if median_low(numbers[at : at + 6 * _RUN]) >= before:
        return False  # they rise again: these commits were brought in from a smaller project
    return median_low(numbers[:at]) > after  # or it is the end of a run that was brought in from a larger one
