"""Reads what a stopgap lasts until: a date, a milestone, a release, or a supported version."""

import re
from collections.abc import Collection
from datetime import date
from typing import Literal, NamedTuple

_NAMES = "january february march april may june july august september october november december"
_MONTHS = _NAMES.split()
_MONTH = "(?P<month>" + "|".join(f"{name}|{name[:3]}" for name in _MONTHS) + r"|sept)\b\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_DATES = [
    r"(?P<year>\d{4})(?P<sign>[-/.])(?P<month>\d\d?)(?P=sign)(?P<day>\d\d?)",
    r"(?P<year>20\d\d)-(?P<month>\d\d)",
    r"(?P<month>\d\d?)/(?P<year>20\d\d)",
    rf"{_DAY}[ -](?:of )?{_MONTH},?[ -](?P<year>\d{{4}})",
    rf"{_MONTH} (?:{_DAY},? )?(?P<year>\d{{4}})",
]
_NO_YEAR = rf"(?i)(?:{_MONTH} \d\d?(?:st|nd|rd|th)?|{_DAY} (?:of )?(?:{'|'.join(_MONTHS)}))\b"
_NUMERIC = r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|(?<=/)\d\d)(?![\d./-]\d)"
_VERSION = r"v?\d+(?:\.\d+)*(?!\w|\.\d)"
# "Release 1.5 of zlib" is not this repository's.
_RELEASE = rf"(?i)(?:release:? (?=\S*\d)([\w./-]*\w)|({_VERSION}) (?:release\b|is released))"
_RELEASE += r"(?![\w./-]* (?:of|in|from)\b)"
_LEAD = r"""(?i)^["'*]*(?:the |our |we (?:require|need|(?:move|upgrade|update) to) )?"""
# "Until 6.2 is dropped" needs a later minimum than 6.2, and does not say which.
_BEYOND = r"(?i)[^.,;]{0,30}?\b(?:drop|no longer|not supported|unsupported|EOL\b|end[s ]|gone|deprecated|retired|inclu)"


class Until(NamedTuple):
    kind: Literal["date", "milestone", "release", "version"]
    value: str  # a date as year-month-day, a title, a tag or a version
    name: str = ""  # whose version

    def __str__(self) -> str:
        return self.value if self.kind == "date" else f"{self.name or self.kind} {self.value}"


class Unclear(ValueError):
    """It is a date, but not one that can be read safely. `text` is as it was written; the message follows it."""

    def __init__(self, text: str, message: str) -> None:
        super().__init__(message)
        self.text = text


def read_until(text: str, versions: Collection[str]) -> Until | None:
    """`text` is what follows "until". None if it is no condition that can be checked, as most prose is not."""
    text = re.sub(_LEAD, "", text.replace("`", "").strip())
    if day := _date(text):
        return Until("date", day.isoformat())
    if match := re.match(
        r"""(?i)milestone:? (?:"([^"]+)"|'([^']+)'|(.+?)(?= (?:is|closes|ships)\b|[,;)]|\.? *$|\. ))""", text
    ):
        return Until("milestone", match[match.lastindex or 0])
    if match := re.match(_RELEASE, text):
        return Until("release", match[1] or match[2])
    match = re.match(rf"(?i)([\w.+@/-]+?)(?: version| release)? ?(?:>=|≥|[ -]) ?({_VERSION})", text)
    if match and match[1].lower() in versions and not re.match(_BEYOND, text[match.end() :]):
        return Until("version", match[2].lstrip("vV"), match[1].lower())
    return None


def is_a_condition(text: str, versions: Collection[str]) -> bool:
    """An unclear date is one too, so that its writer is told."""
    try:
        return read_until(text, versions) is not None
    except Unclear:
        return True


def _date(text: str) -> date | None:
    """A month with no day is its first, and its end is the first of the next."""
    if match := re.match(rf"(?i)end of (?:{_MONTH},? )?(?P<year>20\d\d)(?![\w/-]|\.\d)", text):
        years, month = divmod(_month(match["month"] or "12"), 12)
        return date(int(match["year"]) + years, month + 1, 1)
    if match := re.match(_NUMERIC, text):
        first, second = int(match[1]), int(match[3])
        if len(match[4]) < 4 or (first != second and max(first, second) <= 12):
            raise Unclear(match[0], "can be read in more than one way; write it as year-month-day")
        return _valid(match[0], int(match[4]), min(first, second), max(first, second))
    for pattern in _DATES:
        if match := re.match(rf"(?i){pattern}(?!(?!T\d)\w|[./-]\d)", text):
            day = int(match.groupdict().get("day") or 1)
            return _valid(match[0], int(match["year"]), _month(match["month"]), day)
    if match := re.match(_NO_YEAR, text):
        raise Unclear(match[0], "has no year; write it as year-month-day")
    return None


def _month(text: str) -> int:
    return int(text) if text.isdecimal() else [name[:3] for name in _MONTHS].index(text[:3].casefold()) + 1


def _valid(text: str, year: int, month: int, day: int) -> date:
    try:
        return date(year, month, day)
    except ValueError:
        raise Unclear(text, "is no day; write it as year-month-day") from None
