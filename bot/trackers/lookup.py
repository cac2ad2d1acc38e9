"""Looks tickets up in whichever tracker knows them, and follows duplicates and migrations to what lives on."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from bot.model import Ticket
from bot.trackers.protocol import Tracker

_MAX_HOPS = 5


def look_up(refs: Iterable[str], trackers: Sequence[Tracker]) -> dict[str, Ticket]:
    cited = sorted(set(refs))
    found: dict[str, Ticket] = {}
    pending = cited
    for _ in range(_MAX_HOPS + 1):
        for tracker in trackers:
            found |= tracker.fetch([ref for ref in pending if ref not in found and tracker.handles(ref)])
        for ref in pending:
            found.setdefault(ref, Ticket(ref, "no-tracker", "its tracker is not set up"))
        originals = {ticket.duplicate_of for ticket in found.values() if ticket.duplicate_of}
        pending = sorted(originals - found.keys())
    return {ref: replace(_follow(found[ref], found), filing=found[ref].filing) for ref in cited}


def unfollowed(duplicate: str, *, migrated: bool = False) -> Ticket:
    """A duplicate's own state must not be judged. The original goes unnamed: it may be in a private repository."""
    if migrated:
        return Ticket(duplicate, "unreadable", "it was migrated to an issue that could not be read")
    return Ticket(duplicate, "unreadable", "it is a duplicate of an issue that could not be read")


def _follow(first: Ticket, found: Mapping[str, Ticket]) -> Ticket:
    ticket = first
    for _ in range(_MAX_HOPS + 1):
        if ticket.duplicate_of:
            ticket = found.get(ticket.duplicate_of, ticket)
        elif ticket is first or ticket.known:
            return ticket
        else:
            return replace(unfollowed(first.ref, migrated=first.migrated), denied=ticket.out_of_reach)
    return Ticket(first.ref, "unreadable", "it is one of a chain of duplicates or migrations with no end", denied=True)
