"""What a marker's verdict rests on. Only a `Proof` makes it `removable`."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Literal

from bot.model import Decision, Marker, Ticket, Verdict
from bot.runs import RunSummary

RECEIPTS = 1000  # the dashboard keeps a comment's id modulo this

UnprovenVerdict = Literal[
    "narrowable",
    "outlived",
    "undecided",
    "overdue",
    "waiting",
    "tracked",
    "snoozed",
    "unknown",
    "untracked",
    "permanent",
]


@dataclass(frozen=True)
class Reason:
    """Sentences in Stopgap's own words. They give dates, never ages. The other fields name pieces of the text."""

    text: str
    shown: tuple[str, ...] = ()  # from code, a config or a person, which a post must keep as text
    refs: tuple[str, ...] = ()  # tickets, which a post links to
    quote: str = ""  # a person's words, with which the text ends


class Proof(ABC):
    """That a marker can go. Each kind is a frozen dataclass of its evidence, beside its rule in `bot.assess.rules`."""

    @property
    @abstractmethod
    def reason(self) -> Reason: ...

    @property
    def group(self) -> str:
        """If one follow-up issue is to cover all markers with such a proof: what that issue is about."""
        return ""


@dataclass(frozen=True)
class Unproven:
    """What a rule says of a marker when it has no proof."""

    verdict: UnprovenVerdict
    reason: Reason
    topic: str = ""  # if it deserves a notice of its own, after an earlier one on the same issue
    group: str = ""  # as for a proof


Basis = Proof | Unproven


def verdict_of(basis: Basis) -> Verdict:
    if isinstance(basis, Proof):
        return "removable"
    return basis.verdict


@dataclass(frozen=True)
class RunReport:
    summary: RunSummary
    words: Reason


@dataclass(frozen=True)
class Relapse:
    """A test's skip was removed, and the test is skipped again. The dashboard stores it."""

    removed: str  # the commit that took the skip out
    commit: str  # that put one back; empty while that is only in the work tree
    at: datetime  # of the later of those
    times: int = 1
    pull: int | None = None  # Stopgap's pull request that removed it
    needed: int = 0  # passes on each platform, from now on


@dataclass(frozen=True)
class Loss:
    """A decision may be lost, so what it might have forbidden waits for `/stopgap resume`. The dashboard stores it."""

    # Its reply is damaged or gone; its thread is gone; the dashboard's record is damaged; the dashboard is gone; or its
    # marker is gone, and may have been renamed.
    cause: Literal["reply", "thread", "record", "dashboard", "rename"]
    issue: int
    comment: int = 0  # that had the command
    markers: tuple[str, ...] = ()  # the ids of those that it may have been about
    everything: bool = False  # it may have been about any
    gone: str = ""  # the id of the marker that is

    @property
    def key(self) -> str:
        return f"{self.cause}:{self.issue}:{''.join(self.gone.split()) or self.comment % RECEIPTS}"


@dataclass(frozen=True)
class Assessment:
    marker: Marker  # with the links that decisions, GitHub and doubts have left it
    rule: str  # the name of the one that decided
    basis: Basis
    reason: Reason  # that of the basis, and any remarks
    signals: Mapping[str, Basis] = field(default_factory=dict)  # by rule, what each signal says, deciding or not
    followed: Mapping[str, Ticket] = field(default_factory=dict)  # by tracking link, the ticket that it leads to
    runs: RunReport | None = None
    runs_unread: bool = False  # this run has no test results at all, and none are remembered for it
    relapse: Relapse | None = None
    note: Decision | None = None
    never_runs: bool = False  # a skip that applies on every supported version
    adopted: bool = False  # taken out of the backlog
    unusable_end: str = ""  # why its `until` cannot be used, as a clause
    branches: tuple[str, ...] = ()  # the watched ones that have it too

    @cached_property
    def verdict(self) -> Verdict:
        return verdict_of(self.basis)

    @cached_property
    def tickets(self) -> tuple[Ticket, ...]:
        return distinct_tickets(self.followed)

    @property
    def by_signal(self) -> bool:
        """A version, a pin, an end or test results decided it. Such a lapse has no date of its own."""
        return self.rule in self.signals

    @property
    def tested(self) -> bool:
        return self.rule == "passing_runs"

    @property
    def has_proven_patch(self) -> bool:
        """All of it can go, or the dead part of its version test."""
        return self.verdict == "removable" or self.rule == "version_test"

    @property
    def lapse_key(self) -> str:
        """What the dashboard remembers of a lapse that is backlog."""
        return self.basis.group or self.marker.id

    @property
    def topic(self) -> str:
        return self.basis.topic if isinstance(self.basis, Unproven) else ""


def distinct_tickets(followed: Mapping[str, Ticket]) -> tuple[Ticket, ...]:
    """Two links can lead to one ticket, by way of a duplicate or a move."""
    return tuple({ticket.ref.lower(): ticket for ticket in followed.values()}.values())
