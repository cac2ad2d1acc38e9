"""What the stored test results say of one marker."""

from dataclasses import dataclass
from datetime import date, datetime


@dataclass(frozen=True)
class PlatformRuns:
    """The recent runs of a marker's tests on one platform. The dashboard stores it, as it does `RunSummary`."""

    platform: str
    applies: bool
    passes: int = 0  # of the test that has fewest
    failures: int = 0
    skipped: int = 0
    missing: int = 0  # probes that left no result for one of its tests. None is a failure, yet each blocks the proof.
    masked: int = 0  # of the failures: reported as passes, with the expected failure not known to be lifted
    node: str = ""  # that failed, if the others only passed
    toolchains: tuple[str, ...] = ()
    last: date | None = None

    @property
    def is_blocked(self) -> bool:
        """No number of passes outweighs a failure, or a probe that may have crashed."""
        return bool(self.failures or self.missing)


@dataclass(frozen=True)
class RunSummary:
    """What test results say of a marker."""

    tallies: tuple[PlatformRuns, ...]
    needed: int  # passes on each platform
    days: int  # that count as recent
    placed: bool  # it is known where the marker applies
    added_at: datetime  # when the last of the results was stored
    doubts: tuple[str, ...] = ()  # why no number of passes proves it, each with what would settle that
    unfound: tuple[str, ...] = ()  # the first few of its tests for which no result was found
    nearest: tuple[str, ...] = ()  # the reported names that are most like the first of those
    never_tried: tuple[str, ...] = ()  # the first few that were only ever skipped, while others ran

    @property
    def applying(self) -> list[PlatformRuns]:
        return [runs for runs in self.tallies if runs.applies]

    @property
    def proven(self) -> list[PlatformRuns]:
        return [runs for runs in self.applying if runs.passes >= self.needed and not runs.is_blocked]

    @property
    def unproven(self) -> list[PlatformRuns]:
        proven = self.proven
        return [runs for runs in self.applying if runs not in proven]

    @property
    def failing(self) -> list[PlatformRuns]:
        return [runs for runs in self.applying if runs.failures]

    @property
    def is_conclusive(self) -> bool:
        """It is proven on every platform, or on some and is blocked on others."""
        if self.doubts:
            return False
        return bool(self.proven) and (not self.unproven or any(runs.is_blocked for runs in self.applying))
