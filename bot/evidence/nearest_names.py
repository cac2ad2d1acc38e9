"""The reported names that are most like that of a test which has no result."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from difflib import SequenceMatcher

from bot.results.records import Result

_NEIGHBOURS = 3  # on each side, in each order
_SHOWN = 3
_LONGEST = 200  # characters of a name that are compared
_BETWEEN_PARTS = re.compile(r"::|\.| > ")


class ReportedNames:
    """Only a name's neighbours are compared with it: those that begin alike, and those that end alike."""

    def __init__(self, results: Iterable[Result]) -> None:
        names = {_full_name(result) for result in results}
        self._forwards = sorted((key, name) for name in names for key in _keys(name))
        self._backwards = sorted((key[::-1], name) for key, name in self._forwards)

    def nearest(self, wanted: str) -> tuple[str, ...]:
        near: set[str] = set()
        for key in _keys(wanted):
            near.update(_around(self._forwards, key), _around(self._backwards, key[::-1]))
        return tuple(sorted(near, key=lambda name: (-_likeness(wanted, name), name))[:_SHOWN])


def _full_name(result: Result) -> str:
    if result.suite in ("", result.name):
        return result.name.strip()[-_LONGEST:]
    return f"{result.suite}.{result.name}"[-_LONGEST:]


def _keys(name: str) -> set[str]:
    """Its last part, and its last two: what stands before those is spelt in too many ways."""
    parts = _BETWEEN_PARTS.split(name.lower())
    return {parts[-1], ".".join(parts[-2:])}


def _around(ordered: list[tuple[str, str]], key: str) -> list[str]:
    at = bisect_left(ordered, (key, ""))
    return [name for _, name in ordered[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS]]


def _likeness(wanted: str, name: str) -> float:
    own = max(_keys(wanted[-_LONGEST:]), key=len)
    return max(SequenceMatcher(None, own, key).ratio() for key in _keys(name))
