"""All that a verdict can rest on, as data. `bot.flows.gather` reads it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from functools import cached_property

from bot.assess.floors import Floors
from bot.assess.pins import PinStatus
from bot.ends import Until
from bot.model import Decision, Introduced, Link, Marker, Scan, Ticket
from bot.runs import RunSummary
from bot.verdicts import Loss, Relapse


@dataclass(frozen=True)
class Unread:
    """Stands for a fact that could not be had."""

    why: str  # a clause in Stopgap's own words


@dataclass(frozen=True)
class Reached:
    """Of a milestone or a release."""

    exists: bool
    on: date | None = None  # when it was closed or published


@dataclass(frozen=True)
class History:
    """What an earlier run saw of a marker in the history."""

    introduced: Introduced | None = None
    deleted: Introduced | None = None
    cited: tuple[str, ...] = ()  # the tickets in its name that the introducing commit cites too


@dataclass(frozen=True)
class MergedRemoval:
    """A pull request of Stopgap's that took skips out."""

    number: int
    base: str  # a commit that still had them
    tests: tuple[str, ...]  # each one's `Marker.test_key`


@dataclass(frozen=True)
class Remembered:
    """What Stopgap's own posts hold, besides decisions."""

    history: Mapping[str, History] = field(default_factory=dict)  # by marker id
    inferred_links: Mapping[str, tuple[Link, ...]] = field(default_factory=dict)  # by marker id
    runs: Mapping[str, RunSummary] = field(default_factory=dict)  # by marker id
    # By closed issue: the last notice before its closing that announced an end.
    ends_announced: Mapping[int, datetime] = field(default_factory=dict)
    removals: tuple[MergedRemoval, ...] = ()
    relapses: Mapping[str, Relapse] = field(default_factory=dict)  # by marker id
    losses: tuple[Loss, ...] = ()
    unread: Unread | None = None  # then some of these, and some decisions, may be missing


@dataclass(frozen=True)
class Facts:
    scan: Scan
    now: datetime
    idle_after: timedelta = timedelta.max  # how long an open ticket may go without a person's activity
    floors: Floors = field(default_factory=Floors)
    decisions: tuple[Decision, ...] = ()  # in the order of their comments
    remembered: Remembered = field(default_factory=Remembered)
    tickets: Mapping[str, Ticket] = field(default_factory=dict)  # by the ref that a link has
    schedule: Mapping[Until, Reached | Unread] = field(default_factory=dict)
    pins: Mapping[str, tuple[PinStatus, ...]] = field(default_factory=dict)  # by the ref that a link has
    runs: Mapping[str, RunSummary | Unread] = field(default_factory=dict)  # by marker id
    relapses: Mapping[str, Relapse] = field(default_factory=dict)  # by marker id
    only: frozenset[str] | None = None  # the ids of the markers that these facts were read for, if not all
    warnings: tuple[str, ...] = ()  # for the operator alone: they may name a mirror or a database

    @cached_property
    def losses(self) -> tuple[Loss, ...]:
        return unresumed(self.remembered.losses, self.decisions)

    def ticket(self, ref: str) -> Ticket:
        return self.tickets.get(ref) or Ticket(ref, "unreadable", "it was not looked up")

    def followed(self, marker: Marker) -> dict[str, Ticket]:
        """By tracking link, the ticket that it leads to."""
        return {ref: self.ticket(ref) for ref in marker.tracking}


def unresumed(losses: Sequence[Loss], decisions: Iterable[Decision]) -> tuple[Loss, ...]:
    if not losses:
        return ()
    resumed = {key for decision in decisions if decision.action == "resume" for key in decision.text.split()}
    return tuple(loss for loss in losses if loss.key not in resumed)
