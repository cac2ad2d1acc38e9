"""What a report says, whichever runner wrote it, and what is known of the run behind it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Literal, NamedTuple

from bot.errors import StopgapError

# `xpassed`: it was expected to fail, and passed. `disabled`: the runner never tried it.
Outcome = Literal["passed", "xpassed", "failed", "skipped", "disabled"]


class BadReport(StopgapError):
    """A report, an archive or a fact of the run cannot be used. Nothing has been stored."""


class NotAReport(BadReport):
    """It is some other kind of file, which a folder or an archive may well hold."""


class Result(NamedTuple):
    suite: str  # JUnit's `classname`
    name: str
    outcome: Outcome
    file: str = ""
    ctest: bool = False  # CTest saw it. The test's own runner may have reported the same execution.

    @property
    def is_pass(self) -> bool:
        return self.outcome in ("passed", "xpassed")

    def failed_if_passed(self) -> "Result":
        if self.is_pass:
            return self._replace(outcome="failed")
        return self

    def skipped_if_passed(self) -> "Result":
        """For a result that was only replayed."""
        if self.is_pass:
            return self._replace(outcome="skipped")
        return self


class Contents(NamedTuple):
    """What the reader of a format finds in one file."""

    results: list[Result]
    at: datetime | None
    host: str = ""
    cached: int = 0  # passes that the runner replayed, and that are given as skipped
    may_be_restored: bool = False  # its runner puts back the whole file of an earlier run


@dataclass(frozen=True)
class Report:
    name: str
    digest: str  # of its bytes
    contents: Contents


@dataclass(frozen=True)
class ReportEntry:
    """One stored report."""

    run: str  # the same for all reports of one run on one platform and node
    platform: str
    node: str
    commit: str
    toolchain: str
    at: datetime
    added_at: datetime
    results: str  # the digest of its results, which many reports share; "" if the run wrote none
    probed: Mapping[str, Sequence[str]] = field(default_factory=dict)  # as in a manifest
    lifted: tuple[str, ...] = ()  # ids of the XFAILs that the tested tree was seen to lack


def read_time(text: object) -> datetime | None:
    """Runners write local time with no zone, which is near enough for an age in days. 1970 means never."""
    try:
        time = datetime.fromisoformat(str(text))
    except ValueError:
        try:
            time = parsedate_to_datetime(str(text))  # Mocha's
        except (ValueError, OverflowError):
            return None
    if not 2000 < time.year < 9000:
        return None
    return time.replace(tzinfo=time.tzinfo or UTC)
