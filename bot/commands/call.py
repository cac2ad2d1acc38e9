"""What a command is given, and what it gives back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import Protocol

from bot.assess import assess
from bot.assess.facts import Facts
from bot.assess.following import Follower, file_of
from bot.model import Decision, Marker, Scan, local_number
from bot.plan import blocks
from bot.plan.actions import Action
from bot.plan.observed import Observed, Post, Thread
from bot.plan.proposals import BranchChange, Delivery, Removal
from bot.plan.pull_text import markers_of
from bot.policy import Policy
from bot.render.markdown import Permalinks, Place
from bot.selection import Selection
from bot.verdicts import Assessment


class Misuse(Exception):
    """The command cannot run as it was typed. The message is Markdown, and says what to type instead."""


class Unready(Exception):
    """A passing fault keeps the command from running now. The message is a clause that says which."""


class BranchChanges(Protocol):
    """What the commands that make a branch need of the code and of GitHub."""

    @property
    def login(self) -> str | None: ...

    def probe(self, scan: Scan, markers: Sequence[Marker], tests: str) -> BranchChange: ...

    def removal(self, scan: Scan, markers: Sequence[Marker], keep: bool) -> BranchChange: ...

    def as_many_as_can_go(self, scan: Scan, items: Sequence[Assessment]) -> BranchChange: ...

    def open_removals(self) -> Sequence[Removal]: ...

    def delivered(self, key: str) -> Delivery | None:
        """What came of the action with this key, if this sweep has carried it out."""


@dataclass(frozen=True)
class CommandContext:
    """The same for every command of a sweep."""

    observed: Observed
    place: Place
    facts: Facts
    read_ref: Callable[[str], str | None]  # a ticket in any spelling that a comment in the code may use
    faltered: Callable[[], bool]  # whether some request has failed in a way that may pass
    can_write: Callable[[str], bool]  # of someone who is known to have triage rights
    branch_changes: BranchChanges
    policy: Policy

    @property
    def scan(self) -> Scan:
        return self.facts.scan

    @cached_property
    def follower(self) -> Follower:
        return Follower(self.scan)


@dataclass(frozen=True)
class CommandResult:
    text: str  # Markdown
    decisions: tuple[Decision, ...] = ()
    first: Action | None = None  # a write that the reply must wait for; the command then runs again
    in_vain: bool = False  # it found nothing to act on
    took: Sequence[Assessment] = ()  # the markers that it acted on, if no decision has them
    rests_on_tickets: bool = False  # which markers it took does, so a passing fault may have changed that


@dataclass(frozen=True)
class Choice:
    """What a command's options, such as `--path`, choose."""

    selection: Selection
    words: str  # the options, plainly spelt
    items: list[Assessment]  # never empty
    gates: int  # that match too, and are left out
    idle: Sequence[str]  # the options that match no marker


@dataclass(frozen=True)
class Call:
    rest: str  # what follows the command's name
    comment: Post
    thread: Thread
    decisions: tuple[Decision, ...]  # those of earlier comments and commands
    context: CommandContext
    superseded: Sequence[Decision] = ()  # earlier ones that `decisions` leaves out, since they change nothing
    made: tuple[Decision, ...] = ()  # those of `decisions` that its own reply is to record
    choice: Choice | None = None
    opening: tuple[CommandResult, ...] = ()  # of the earlier commands that are about to open an issue

    @cached_property
    def assessments(self) -> list[Assessment]:
        return self._assessed(self.decisions)

    @property
    def number(self) -> int:
        return self.thread.issue.ref.number

    @property
    def is_a_ticket(self) -> bool:
        """Whether markers can belong to this thread. They cannot to a pull request or to the dashboard."""
        return not self.thread.issue.is_pull and self.thread.issue.key != blocks.DASHBOARD

    @cached_property
    def own(self) -> list[Assessment]:
        """This issue's markers. Its TODOs count only if it has nothing else."""
        found = [item for item in self.markers_of(self.thread) if self.is_a_ticket and not item.marker.gate]
        return [item for item in found if item.marker.kind != "todo"] or found

    def markers_of(self, thread: Thread) -> list[Assessment]:
        return markers_of(thread, self.assessments, self.context.place.repository)

    @property
    def permalinks(self) -> Permalinks:
        return Permalinks(self.context.place, self.context.scan.commit, {})

    def decide(
        self, action: str, items: Sequence[Assessment], ref: str = "", text: str = "", until: datetime | None = None
    ) -> Decision:
        """It is dated from its comment, however late the sweep that finds it."""
        markers = {item.marker.id: file_of(item.marker) for item in items}
        if (number := local_number(ref, self.context.place.repository)) is not None:
            ref = f"#{number}"  # it still holds when the repository is renamed
        comment = self.comment
        decision = Decision(
            action, markers, comment.author.login, comment.created_at, comment.id or 0, self.number, ref, text, until
        )
        return self.context.follower.renewed(replace(decision, home=self.context.place.repository or ""))

    def after(self, *decisions: Decision) -> list[Assessment]:
        """Their markers, as they stand once they are in force."""
        ids = {id for decision in decisions for id in decision.ids}
        return [item for item in self._assessed((*self.decisions, *decisions)) if item.marker.id in ids]

    def _assessed(self, decisions: tuple[Decision, ...]) -> list[Assessment]:
        return assess(replace(self.context.facts, decisions=decisions))


@dataclass(frozen=True)
class Command:
    name: str
    arguments: str
    effect: str  # its help
    run: Callable[[Call], CommandResult]
    needs_rights: bool = True
    needs_write: bool = False  # triage rights are not enough
    takes_text: bool = False  # the rest of its line is free text, whatever that holds
    takes_many: bool = False  # `--path` and the like can stand in place of MARKER

    @property
    def usage(self) -> str:
        return f"/stopgap {self.name} {self.arguments}".rstrip()
