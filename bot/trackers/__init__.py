"""Looks tickets up in whichever tracker knows them, and follows duplicates and migrations to what lives on."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Protocol

from bot.model import IssueRef, Ticket, is_jira_key

_MAX_HOPS = 5


class Tracker(Protocol):
    def handles(self, ref: str) -> bool: ...

    def fetch(self, refs: Sequence[str]) -> dict[str, Ticket]:
        """An entry for every ref. A look-up that fails gives an unreadable ticket, not an exception."""


class Unavailable:
    """Stands in for GitHub when it is not asked."""

    def __init__(self, why: str) -> None:
        self._why = why

    def handles(self, ref: str) -> bool:
        return IssueRef.parse(ref) is not None

    def fetch(self, refs: Sequence[str]) -> dict[str, Ticket]:
        return {ref: Ticket(ref, "unreadable", self._why) for ref in refs}


class LackingJira:
    """Stands in for Jira where other runs have it. Were its keys left out, a closed issue would decide alone."""

    def __init__(self, is_expected: Callable[[], bool]) -> None:
        self._is_expected = is_expected

    def handles(self, ref: str) -> bool:
        return is_jira_key(ref) and self._is_expected()

    def fetch(self, refs: Sequence[str]) -> dict[str, Ticket]:
        why = "earlier runs had Jira, and this one has not (set STOPGAP_JIRA_URL, to `off` if it is gone for good)"
        return {ref: Ticket(ref, "unreadable", why) for ref in refs}


def look_up(refs: Iterable[str], trackers: Sequence[Tracker]) -> dict[str, Ticket]:
    cited = sorted(set(refs))
    found: dict[str, Ticket] = {}
    pending = cited
    for _ in range(_MAX_HOPS + 1):
        for tracker in trackers:
            found |= tracker.fetch([ref for ref in pending if ref not in found and tracker.handles(ref)])
        found |= {ref: Ticket(ref, "no-tracker", "its tracker is not set up") for ref in pending if ref not in found}
        pending = sorted({ticket.duplicate_of for ticket in found.values() if ticket.duplicate_of} - found.keys())
    return {ref: replace(_follow(found[ref], found), filing=found[ref].filing) for ref in cited}


def unfollowed(duplicate: str, *, migrated: bool = False) -> Ticket:
    """A duplicate's own state must not be judged. The original goes unnamed: it may be in a private repository."""
    how = "was migrated to" if migrated else "is a duplicate of"
    return Ticket(duplicate, "unreadable", f"it {how} an issue that could not be read")


def _follow(first: Ticket, found: dict[str, Ticket]) -> Ticket:
    ticket = first
    for _ in range(_MAX_HOPS + 1):
        if not ticket.duplicate_of:
            return ticket if ticket is first or ticket.known else unfollowed(first.ref, migrated=first.migrated)
        ticket = found.get(ticket.duplicate_of, ticket)
    return Ticket(first.ref, "unreadable", "it is one of a chain of duplicates or migrations with no end")
