"""Rules on the markers that wait for a fix in a pinned dependency.

GitHub says which commit the fix is, and a clone says what the pin holds. Neither answer can change, so both are kept.
The clone is read only for a ticket that the tracker could read, so a private upstream stays as hidden as its tickets.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from urllib.parse import urlsplit

from bot.assess.doubts import with_doubts
from bot.assess.pins import Fix, PinStatus, rule
from bot.assess.reverts import Commit, RevertStatus, fate_of, is_copy
from bot.evidence.pins import Pinned
from bot.flows.clones import pinned_clone
from bot.git import GitError, Repository
from bot.github.client import GitHubError
from bot.github.history import pinned_commit, read_fate
from bot.github.session import Session
from bot.model import IssueRef, Marker, Scan, Ticket, local_number
from bot.scan.cache import Cache
from bot.settings import Settings
from bot.trackers.github.fixes import read_fix


class Upstreams:
    """For one run. It asks nothing twice, not even what failed."""

    def __init__(self, session: Session, settings: Settings, cache: Cache) -> None:
        self._session, self._settings, self._cache = session, settings, cache
        self._fixes: dict[str, Fix | GitHubError | None] = {}
        self._histories: dict[tuple[str, str], tuple[Repository | None, str] | None] = {}
        self._fates: dict[tuple[Fix, str, str], RevertStatus | None] = {}
        self.warnings: dict[str, None] = {}  # for the operator alone: they may name a mirror

    def ruled(self, scan: Scan, pins: Sequence[Pinned], tickets: Mapping[str, Ticket]) -> Scan:
        """`tickets` has an entry for every tracking link."""
        if not pins:
            return scan
        self.warnings |= {pin.warning: None for pin in pins if pin.fault}
        return replace(scan, markers=tuple(self._ruled(marker, scan, pins, tickets) for marker in scan.markers))

    def _ruled(self, marker: Marker, scan: Scan, pins: Sequence[Pinned], tickets: Mapping[str, Ticket]) -> Marker:
        standings, others = [], []
        for ref in () if marker.gate else with_doubts(marker, tickets).tracking:
            ticket = tickets[ref]
            found = list(self._standings(ticket, [pin for pin in pins if _is_about(pin, ref, ticket)]))
            standings += found
            if not found and not local_number(ticket.ref, scan.repository):
                others.append(ticket)
        ruling = rule(standings, others, sure=scan.complete or not marker.is_macro)
        return marker.with_ruling(ruling)

    def _standings(self, ticket: Ticket, pins: Sequence[Pinned]) -> Iterator[PinStatus]:
        if ticket.state == "unreadable" and not ticket.deleted:
            yield from (PinStatus(ticket.ref, pin.path, why=ticket.why) for pin in pins)
        may_be_fixed = ticket.state == "merged" or (
            ticket.state == "closed" and not (ticket.is_pull or ticket.migrated)
        )
        if not (pins and may_be_fixed and not ticket.declined and (fix := self._fix(ticket))):
            return
        for pin in pins:
            if isinstance(fix, GitHubError):
                yield PinStatus(ticket.ref, pin.path, why="GitHub did not say which commit that is")
            elif fate := None if pin.fault else self._fate(fix, pin):
                yield PinStatus(ticket.ref, pin.path, fix, fate)
            else:
                yield PinStatus(
                    ticket.ref, pin.path, why=pin.fault or "the history of that commit or tag could not be read"
                )

    def _fix(self, ticket: Ticket) -> Fix | GitHubError | None:
        if ticket.ref not in self._fixes:
            client, host = self._session.client, urlsplit(self._settings.web_url).netloc
            key = ("fix", client.api_url, ticket.ref, ticket.closed_at)
            try:
                self._fixes[ticket.ref] = self._cache.through(key, lambda: read_fix(client, ticket, host), bool)
            except GitHubError as error:
                self._fixes[ticket.ref] = error
                self.warnings[f"The fix for {ticket.ref} could not be read: {error}."] = None
        return self._fixes[ticket.ref]

    def _fate(self, fix: Fix, pin: Pinned) -> RevertStatus | None:
        key = fix, pin.repository, pin.revision
        if key not in self._fates:
            self._fates[key] = None
            try:
                if history := self._history(pin):
                    self._fates[key] = self._cache.through(("fate", fix, history), lambda: self._read(fix, *history))
            except (GitError, GitHubError) as error:
                self.warnings[f"The history of {pin.repository} could not be read: {error}."] = None
        return self._fates[key]

    def _read(self, fix: Fix, git: Repository | None, tip: str) -> RevertStatus:
        return _read_fate(git, fix, tip) if git else read_fate(self._session.client, fix, tip)

    def _history(self, pin: Pinned) -> tuple[Repository | None, str] | None:
        """The clone, unless the API has to stand in for it, and the pinned commit."""
        source = pin.repository, pin.revision
        if source not in self._histories:
            self._histories[source] = None
            try:
                self._histories[source] = pinned_clone(*source, self._settings, self._session.token)
            except GitError as error:
                try:
                    self._histories[source] = None, pinned_commit(self._session.client, *source)
                except GitHubError:
                    raise error from None
        return self._histories[source]


def _is_about(pin: Pinned, cited: str, ticket: Ticket) -> bool:
    """The config and the marker may both know a repository by the name that it had before."""
    was, now = IssueRef.parse(cited), IssueRef.parse(ticket.ref)
    return bool(now and (now.is_in(pin.repository) or (was and was.is_in(pin.repository) and was[1] == now[1])))


def _read_fate(git: Repository, fix: Fix, tip: str) -> RevertStatus:
    def log(*revisions: str) -> list[Commit]:
        return [Commit(*row) for row in git.log(*revisions)]

    found, copy = fix.commit, ""
    # The clone has all that the pin descends from, so a commit that it lacks is not among them.
    if not git.commit(found) or git.log("-1", found, f"^{tip}"):
        named = log("--fixed-strings", f"--grep=#{fix.number}", tip) if fix.number else []
        found = copy = next((commit.id for commit in named if is_copy(commit, fix.number, fix.title)), "")
        if not found:
            return RevertStatus(False)
    (merge,) = own = log("-1", found)
    if len(merge.parents) > 1:
        own = log(merge.id, f"^{merge.parents[0]}")
    elif merge.number != fix.number:
        own = log("--first-parent", f"-{fix.rebased}", merge.id)
    own += [Commit(fix.commit, (), "")] if copy else []  # a revert that was copied too names the original
    return replace(fate_of(fix.repository, fix.number or merge.number, own, log(tip, f"^{merge.id}")), copy=copy)
