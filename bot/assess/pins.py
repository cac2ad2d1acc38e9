"""An upstream fix, and whether a pin has it."""

from dataclasses import dataclass

from bot.assess.reverts import RevertStatus


@dataclass(frozen=True)
class Fix:
    """What was merged upstream: a pull request, or a commit that closed an issue."""

    repository: str
    commit: str
    number: int | None = None
    size: int = 1  # the pull request's commits
    title: str = ""  # never shown

    @property
    def rebased(self) -> int:
        """How many commits it became if it was rebased, of which GitHub names only the last. It rebases up to 100."""
        return min(self.size, 100)


@dataclass(frozen=True)
class PinStatus:
    """How one pin stands to the fix for one ticket. With no `reverts`, `why` says what could not be read."""

    ticket: str
    path: str
    fix: Fix | None = None
    reverts: RevertStatus | None = None
    why: str = ""  # a clause in Stopgap's own words
