"""What a tracker's folder offers, and what it is given."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from bot.diagnosis import Diagnosis
from bot.model import Progress, Ticket
from bot.settings import Settings

if TYPE_CHECKING:
    from bot.github.issues import Issues
    from bot.plan.blocks import Record


class Tracker(Protocol):
    """For one run. A stand-in is one too: it gives the reason why the real one cannot be asked."""

    def handles(self, ref: str) -> bool: ...

    def fetch(self, refs: Sequence[str]) -> dict[str, Ticket]:
        """An entry for every ref. A look-up that fails gives an unreadable ticket, not an exception."""


@dataclass(frozen=True)
class TrackerContext:
    """The run that a tracker is opened for. The two functions may cost a scan or a request, so call them late."""

    settings: Settings
    issues: "Issues"  # of the scanned repository; `issues.repository` has its name, and whether it is private
    own_labels: frozenset[str]  # to set one of these is no activity of a person
    progress: Progress | None
    default_branch_refs: Callable[[], Collection[str]]  # a stranger's pull request cannot add to these
    dashboard_record: Callable[[], "Record"]  # what earlier runs noted


class TrackerEntry(Protocol):
    """The `entry.py` of a tracker's folder."""

    NAME: str  # as `stopgap doctor` shows it

    def open_tracker(self, context: TrackerContext) -> Tracker | None:
        """The tracker, or its stand-in. With None, its refs are left out of a verdict that has other tickets."""

    def check_settings(self, settings: Settings) -> None:
        """Raises StopgapError, so that a server with bad settings does not start. It sends no request."""

    def diagnose(self, settings: Settings) -> Iterable[Diagnosis]:
        """Tries the settings out, for `stopgap doctor`."""
