"""Where a run's facts come from. This loads no GitHub client, so that a run with no network starts sooner."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Protocol

from bot.assess.decisions import DecidedMarker
from bot.assess.facts import Facts, Reached, Unread
from bot.assess.floors import Floors
from bot.assess.pins import PinStatus
from bot.ends import Until
from bot.evidence.floors import read_floors
from bot.evidence.runs import RunReader
from bot.model import Decision, Ticket
from bot.scan import Target
from bot.settings import Settings
from bot.trackers import Unavailable, look_up

Choice = Callable[[DecidedMarker], bool]  # of the markers that a run is about


class GitHub(Protocol):
    """What a run reads over the network."""

    def with_posts(self, facts: Facts, only: Choice | None) -> Facts:
        """Adds the decisions on record, and what else Stopgap's posts remember."""

    def first_unanswered(self, now: datetime) -> int | None:
        """The id of the oldest comment whose command has no reply."""

    def decisions(self, facts: Facts) -> tuple[Decision, ...]:
        """Those on record, and those that the unanswered commands will make, given these facts."""

    def tickets(self, refs: Iterable[str]) -> dict[str, Ticket]: ...

    def reached(self, end: Until) -> Reached | Unread: ...

    def pin_statuses(self, tickets: Mapping[str, Ticket], pinning: Target) -> dict[str, tuple[PinStatus, ...]]: ...

    @property
    def warnings(self) -> Sequence[str]: ...


@dataclass(frozen=True)
class Offline:
    """Stands in for GitHub when it is not asked."""

    why: str
    warnings: Sequence[str] = ()

    def with_posts(self, facts: Facts, only: Choice | None) -> Facts:
        return facts

    def first_unanswered(self, now: datetime) -> int | None:
        return None

    def decisions(self, facts: Facts) -> tuple[Decision, ...]:
        return facts.decisions

    def tickets(self, refs: Iterable[str]) -> dict[str, Ticket]:
        return look_up(refs, [Unavailable(self.why)])

    def reached(self, end: Until) -> Reached | Unread:
        return Unread(self.why)

    def pin_statuses(self, tickets: Mapping[str, Ticket], pinning: Target) -> dict[str, tuple[PinStatus, ...]]:
        return {}


@dataclass(frozen=True)
class Sources:
    target: Target  # the tree that was scanned
    dependencies: Target  # the tree whose minimum versions and pins count; a check tries the base's too
    runs: RunReader
    github: GitHub

    @cached_property
    def floors(self) -> Floors:
        return read_floors(self.dependencies)


def sources_for(target: Target, settings: Settings, github: GitHub) -> Sources:
    return Sources(target, target, RunReader(target, settings), github)
