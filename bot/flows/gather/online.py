"""What a run reads from GitHub and the other trackers."""

from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial
from itertools import zip_longest
from random import Random

from bot.assess.decisions import decided_markers
from bot.assess.facts import Facts, Reached, Unread
from bot.assess.pins import PinStatus
from bot.ends import Until
from bot.evidence.pins import read_pins
from bot.evidence.upstream import Upstreams
from bot.flows.clones import pinned_clone
from bot.flows.connection import issues_of, place_of
from bot.flows.gather.branch_changes import GitBranchChanges
from bot.flows.gather.commands import Commands
from bot.flows.gather.sources import Choice
from bot.flows.gather.trackers import trackers_for
from bot.flows.targets import Options, cache_of
from bot.github.branches import is_refusal
from bot.github.client import GitHubError
from bot.github.observer import Observer
from bot.github.schedule import GitHubSchedule
from bot.github.session import Session
from bot.model import Decision, IssueRef, Marker, Scan, Ticket
from bot.plan.blocks import InferredLinks
from bot.plan.memory import remembered_in
from bot.policy import resolve_policy
from bot.scan import Target
from bot.settings import Settings
from bot.trackers import look_up
from bot.trackers.github.link_search import LinkSearch, search_links


class Online:
    """For one run. It asks nothing twice, and each write renews what it touched.

    `default_tip` is the default branch's commit, if that is known for sure. A run that is `applying` reads only its own
    account's posts, and raises GitHubError if it cannot.
    """

    def __init__(
        self,
        session: Session,
        target: Target,
        options: Options,
        settings: Settings,
        *,
        default_tip: str | None = None,
        applying: bool = False,
        hinted: Sequence[int] = (),  # threads where a webhook saw what may be a command
    ) -> None:
        self.place = place_of(session, settings)
        self.issues = issues_of(session, target)
        self.observer = Observer(self.issues)
        self.branch_changes = GitBranchChanges(session, self.issues, self.observer, target)
        self.commands = Commands(self.issues, self.observer, target, self.place, self.branch_changes, hinted)
        self.pulls_unread = ""  # why
        self._target = target
        self._applying = applying
        self._trackers = trackers_for(
            self.issues, target, options, settings, default_tip=default_tip, observer=self.observer
        )
        self._schedule = GitHubSchedule(self.issues)
        clone = partial(pinned_clone, settings=settings, token=session.token)
        self._upstreams = Upstreams(session, settings, cache_of(options, settings), clone)
        self._cited: set[str] = set()
        self._posts_are_read = False
        self._unread: Unread | None = None
        self._search: LinkSearch | None = None

    @property
    def inferred_links(self) -> InferredLinks:
        if self._search:
            return self._search.twins
        return self.observer.observed.dashboard_record.twins

    @property
    def warnings(self) -> list[str]:
        searching = self._search.warnings if self._search else ()
        return [*searching, *self._upstreams.warnings, *filter(None, [self.pulls_unread])]

    def with_posts(self, facts: Facts, only: Choice | None) -> Facts:
        if not self._posts_are_read and not self.issues.repository.read_only:
            self._posts_are_read = True
            try:
                self._read_posts(facts, only)
            except GitHubError as error:
                if self._applying:
                    raise
                self._unread = Unread(str(error))
        return self._as_posted(facts)

    def first_unanswered(self, now: datetime) -> int | None:
        return self.commands.first_unanswered(now)

    def decisions(self, facts: Facts) -> tuple[Decision, ...]:
        return self.commands.answers(facts).decisions

    def tickets(self, refs: Iterable[str]) -> dict[str, Ticket]:
        refs = set(refs)
        with self.issues.sparingly():
            found = look_up(refs, self._trackers)
        if self.issues.client.limit:  # one that only a command names gets no turn, so it cannot be spared
            found |= look_up(refs - self._cited, self._trackers)
        return found

    def reached(self, end: Until) -> Reached | Unread:
        return self._schedule(end) or Unread(f"GitHub did not list the {end.kind}s")

    def pin_statuses(self, tickets: Mapping[str, Ticket], pinning: Target) -> dict[str, tuple[PinStatus, ...]]:
        return self._upstreams.statuses(tickets, read_pins(pinning))

    def is_reopened(self, ticket: Ticket) -> bool:
        """Whether it counts as closed only because Stopgap was the one to reopen it."""
        ref = IssueRef.parse(ticket.ref)
        return ref is not None and ticket.state == "closed" and self.issues.issue(ref).open

    def _read_posts(self, facts: Facts, only: Choice | None) -> None:
        observer = self.observer
        observer.find_own_issues(adopt_rivals=not self._applying)
        self._prepare_batches(facts, only)
        if resolve_policy(self._target.config.policy).pull_requests != "never":
            self._read_pulls()
        observer.read_decisions()
        # Should the limit run out: these tickets first, then the other threads, and the TODOs' tickets last.
        self._read_tickets(self._chosen(facts, only), facts.now)
        if not only:
            observer.read_threads(resolve_policy(self._target.config.policy))
        self.commands.read(facts.now, with_old=not only and self._may_lack_decisions(facts.scan))
        observer.read_decisions()  # should the dashboard have turned up only now
        self._search_links(replace(facts.scan, markers=self._chosen(facts, only)), facts.now, is_whole=not only)

    def _read_tickets(self, markers: Sequence[Marker], now: datetime) -> None:
        self._cited = {ref for marker in markers for ref in marker.tracking}
        refs = {ref for marker in markers if marker.kind != "todo" for ref in marker.tracking}
        if self._applying:
            self.issues.keep_room_to_write()
        if self.issues.may_run_short(len(refs)):
            index = self.observer.observed.dashboard_record.index
            for ref in _in_turns(refs, {f"{self.issues.repository.name}#{number}".lower() for number in index}, now):
                self.tickets([ref])  # each with its thread, since nothing is written for half of one
        self.tickets(refs)

    def _prepare_batches(self, facts: Facts, only: Choice | None) -> None:
        """All that is known to be needed shares queries, whichever step asks first."""
        record = self.observer.observed.dashboard_record
        self.issues.recall_missing(record.missing, facts.now)
        self.issues.expect_here(record.decided)
        cited = (IssueRef.parse(ref) for marker in self._chosen(facts, only) for ref in marker.tracking)
        self.issues.expect(filter(None, cited))
        if not only:
            self.issues.expect_here(record.index)

    def _read_pulls(self) -> None:
        try:
            self.branch_changes.read_latest()
        except GitHubError as error:
            if not is_refusal(error):
                raise
            self.pulls_unread = (
                f"No pull request is opened or updated: they could not be listed ({error}). "
                "Give Stopgap write access to pull requests and to contents."
            )

    def _chosen(self, facts: Facts, only: Choice | None) -> tuple[Marker, ...]:
        """As the scan has them."""
        if not only:
            return facts.scan.markers
        ids = {one.marker.id for one in decided_markers(self._as_posted(facts)) if only(one)}
        return tuple(marker for marker in facts.scan.markers if marker.id in ids)

    def _may_lack_decisions(self, scan: Scan) -> bool:
        """The dashboard lists the threads that hold decisions, unless it is gone, damaged or cannot be updated."""
        if dashboard := self.observer.observed.dashboard:
            return dashboard.locked or dashboard.has_lost_its_record
        return any(not marker.gate for marker in scan.markers)

    def _search_links(self, scan: Scan, now: datetime, *, is_whole: bool) -> None:
        before = self.inferred_links
        search = search_links(scan, self._target, self.issues, self.observer, self.commands.recent, now)
        if not is_whole:  # the other macros keep what was found for them
            search = replace(search, twins=replace(before, found=before.found | search.twins.found))
        self._search = search

    def _as_posted(self, facts: Facts) -> Facts:
        observed = self.observer.observed
        remembered = replace(remembered_in(observed, self.inferred_links, facts.scan), unread=self._unread)
        return replace(facts, decisions=tuple(observed.decisions), remembered=remembered)


def _in_turns(refs: Iterable[str], served: Container[str], now: datetime) -> list[str]:
    """Those on GitHub, in another order each time. Every second one is new to the dashboard, while any is."""
    shuffled = sorted(filter(IssueRef.parse, refs))
    Random(now.isoformat()).shuffle(shuffled)
    new = [ref for ref in shuffled if ref.lower() not in served]
    old = [ref for ref in shuffled if ref.lower() in served]
    return [ref for pair in zip_longest(new, old) for ref in pair if ref]
