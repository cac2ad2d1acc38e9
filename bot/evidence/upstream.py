"""Reads whether a pinned dependency has the fix for a ticket.

GitHub says which commit the fix is, and a clone says what the pin holds. Neither answer can change, so both are kept.
The clone is read only for a ticket that the tracker could read, so a private upstream stays as hidden as its tickets.

A tag is looked up on every run, and a mirror on disk is read in place.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from bot.assess.pins import Fix, PinStatus
from bot.assess.reverts import Commit, RevertStatus, fate_of, is_copy
from bot.evidence.pins import Pinned
from bot.git import GitError, Repository
from bot.github.client import GitHubError
from bot.github.history import pinned_commit, read_fate
from bot.github.session import Session
from bot.model import IssueRef, Ticket
from bot.scan.cache import Cache
from bot.settings import Settings
from bot.trackers.github.fixes import read_fix

# Given a repository and a commit or a tag: a clone with the history up to there, and that commit.
Clone = Callable[[str, str], tuple[Repository, str]]


class Upstreams:
    """For one run. It asks nothing twice, not even what failed."""

    def __init__(self, session: Session, settings: Settings, cache: Cache, clone: Clone) -> None:
        self._session = session
        self._settings = settings
        self._cache = cache
        self._clone = clone
        self._fixes: dict[str, Fix | GitHubError | None] = {}
        self._histories: dict[tuple[str, str], tuple[Repository | None, str] | None] = {}
        self._revert_statuses: dict[tuple[Fix, str, str], RevertStatus | None] = {}
        self.warnings: dict[str, None] = {}  # for the operator alone: they may name a mirror

    def statuses(self, tickets: Mapping[str, Ticket], pins: Sequence[Pinned]) -> dict[str, tuple[PinStatus, ...]]:
        """Both are by the ref that a link has."""
        self.warnings |= {pin.warning: None for pin in pins if pin.fault}
        found = {}
        for ref, ticket in tickets.items():
            if own := [pin for pin in pins if _is_about(pin, ref, ticket)]:
                found[ref] = tuple(self._statuses(ticket, own))
        return found

    def _statuses(self, ticket: Ticket, pins: Sequence[Pinned]) -> list[PinStatus]:
        if ticket.state == "unreadable" and not ticket.deleted:
            return [PinStatus(ticket.ref, pin.path, why=ticket.why) for pin in pins]
        if not _may_be_fixed(ticket) or not (fix := self._fix(ticket)):
            return []
        if isinstance(fix, GitHubError):
            return [PinStatus(ticket.ref, pin.path, why="GitHub did not say which commit that is") for pin in pins]
        return [self._status(ticket, fix, pin) for pin in pins]

    def _status(self, ticket: Ticket, fix: Fix, pin: Pinned) -> PinStatus:
        if pin.fault:
            return PinStatus(ticket.ref, pin.path, why=pin.fault)
        if reverts := self._reverts(fix, pin):
            return PinStatus(ticket.ref, pin.path, fix, reverts)
        return PinStatus(ticket.ref, pin.path, why="the history of that commit or tag could not be read")

    def _fix(self, ticket: Ticket) -> Fix | GitHubError | None:
        if ticket.ref not in self._fixes:
            client, hosts = self._session.client, self._settings.hosts
            key = ("fix", client.api_url, ticket.ref, ticket.closed_at)
            try:
                self._fixes[ticket.ref] = self._cache.through(key, lambda: read_fix(client, ticket, hosts), bool)
            except GitHubError as error:
                self._fixes[ticket.ref] = error
                self.warnings[f"The fix for {ticket.ref} could not be read: {error}."] = None
        return self._fixes[ticket.ref]

    def _reverts(self, fix: Fix, pin: Pinned) -> RevertStatus | None:
        key = fix, pin.repository, pin.revision
        if key not in self._revert_statuses:
            self._revert_statuses[key] = None
            try:
                if history := self._history(pin):
                    self._revert_statuses[key] = self._cache.through(
                        ("reverts", fix, history), lambda: self._read(fix, *history)
                    )
            except (GitError, GitHubError) as error:
                self.warnings[f"The history of {pin.repository} could not be read: {error}."] = None
        return self._revert_statuses[key]

    def _read(self, fix: Fix, git: Repository | None, tip: str) -> RevertStatus:
        if git:
            return _read_in_clone(git, fix, tip)
        return read_fate(self._session.client, fix, tip)

    def _history(self, pin: Pinned) -> tuple[Repository | None, str] | None:
        """The clone, unless the API has to stand in for it, and the pinned commit."""
        source = pin.repository, pin.revision
        if source not in self._histories:
            self._histories[source] = None
            try:
                self._histories[source] = self._clone(*source)
            except GitError as error:
                try:
                    self._histories[source] = None, pinned_commit(self._session.client, *source)
                except GitHubError:
                    raise error from None
        return self._histories[source]


def _may_be_fixed(ticket: Ticket) -> bool:
    if ticket.declined:
        return False
    return ticket.state == "merged" or (ticket.state == "closed" and not ticket.is_pull and not ticket.migrated)


def _is_about(pin: Pinned, cited: str, ticket: Ticket) -> bool:
    """The config and the marker may both know a repository by the name that it had before."""
    was = IssueRef.parse(cited)
    now = IssueRef.parse(ticket.ref)
    if not now:
        return False
    return now.is_in(pin.repository) or (was is not None and was.is_in(pin.repository) and was.number == now.number)


def _read_in_clone(git: Repository, fix: Fix, tip: str) -> RevertStatus:
    def log(*revisions: str) -> list[Commit]:
        return [Commit(*row) for row in git.log(*revisions)]

    found, copy = fix.commit, ""
    # The clone has all that the pin descends from, so a commit that it lacks is not among them.
    if not git.commit(found) or git.log("-1", found, f"^{tip}"):
        if not fix.number:
            return RevertStatus(False)
        named = log("--fixed-strings", f"--grep=#{fix.number}", tip)
        found = copy = next((commit.id for commit in named if is_copy(commit, fix.number, fix.title)), "")
        if not found:
            return RevertStatus(False)
    (merge,) = own = log("-1", found)
    if len(merge.parents) > 1:
        own = log(merge.id, f"^{merge.parents[0]}")
    elif merge.number != fix.number:
        own = log("--first-parent", f"-{fix.rebased}", merge.id)
    if copy:  # a revert that was copied too names the original
        own.append(Commit(fix.commit, (), ""))
    return replace(fate_of(fix.repository, fix.number or merge.number, own, log(tip, f"^{merge.id}")), copy=copy)
