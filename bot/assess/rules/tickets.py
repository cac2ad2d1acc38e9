"""The state of the marker's tracking tickets. A closed one asks for a decision, and is no proof.

- tracked: One of its tickets is open, and a person has touched it within `remind_after_days`.
- overdue: One of its tickets is open, and no person has touched it for that long.
- unknown: One of its tickets could not be read, or a file that may cite another. A ticket in a tracker that is not set
  up is left out if the marker also has a readable one. So is a private, missing or deleted one, once `/stopgap track`
  or `/stopgap link` has given it another.
- undecided: A person closed one of its tickets as not planned. If a bot did, it is `outlived`.
- outlived: All its tickets are closed or merged.
"""

from collections.abc import Mapping, Sequence

from bot.assess.decisions import DecidedMarker
from bot.assess.facts import Facts
from bot.model import Marker, Ticket
from bot.verdicts import Reason, Unproven, UnprovenVerdict, distinct_tickets


def answer(decided: DecidedMarker, facts: Facts) -> Unproven | None:
    marker = decided.marker
    followed = facts.followed(marker)
    tickets = distinct_tickets(followed)
    if not tickets:
        return None
    if opened := [ticket for ticket in tickets if ticket.state == "open"]:
        return _while_open(opened, facts)
    if unread := holding_up(marker, followed):
        return Unproven("unknown", _why_unknown(marker, unread))
    known = [ticket for ticket in tickets if ticket.known]
    declined = [ticket for ticket in known if ticket.declined]
    closings = "; ".join(map(_closing, declined or known))
    if not facts.scan.complete and _may_cite_more(marker):
        return Unproven("unknown", Reason(f"{closings}. A file that could not be read may cite a ticket that is open."))
    verdict: UnprovenVerdict = "undecided" if declined else "outlived"
    if has_a_stand_in(marker, followed) and (others := [ticket.ref for ticket in tickets if not ticket.known]):
        return Unproven(verdict, Reason(f"{closings}. {' and '.join(others)} cannot be read, and may still be open."))
    return Unproven(verdict, Reason(f"{closings}."))


def has_a_stand_in(marker: Marker, followed: Mapping[str, Ticket]) -> bool:
    """A maintainer has linked it to a ticket that can be read. That one decides in place of those out of reach."""
    named = (link.ref for link in marker.links if link.source == "command")
    return any(ref in followed and followed[ref].known for ref in named)


def holding_up(marker: Marker, followed: Mapping[str, Ticket]) -> list[Ticket]:
    """The unread tickets that keep the others from deciding. A passing fault always does."""
    tickets = distinct_tickets(followed)
    if any(ticket.state == "open" for ticket in tickets):
        return []
    if not any(ticket.known for ticket in tickets):
        return list(tickets)
    # A tracker that is not set up must not hide what a readable issue says.
    unread = [ticket for ticket in tickets if ticket.state == "unreadable"]
    if has_a_stand_in(marker, followed):
        return [ticket for ticket in unread if not ticket.out_of_reach]
    return unread


def _why_unknown(marker: Marker, unread: Sequence[Ticket]) -> Reason:
    causes = "; ".join(f"{ticket.ref} could not be read: {ticket.why}" for ticket in unread)
    if marker.kind == "todo" or not all(ticket.out_of_reach for ticket in unread):
        return Reason(f"{causes}.")
    command = f"/stopgap track {marker.id}"
    return Reason(f"{causes}. Comment {command} for an issue that stands in.", (command,))


def _while_open(tickets: Sequence[Ticket], facts: Facts) -> Unproven:
    active = [one for one in tickets if not one.touched_at or facts.now - one.touched_at < facts.idle_after]
    if active:
        return Unproven("tracked", Reason(f"{_are_open(active)}."))
    touched = max(ticket.touched_at for ticket in tickets if ticket.touched_at)
    return Unproven("overdue", Reason(f"{_are_open(tickets)}, with no activity by a person since {touched:%Y-%m-%d}."))


def _may_cite_more(marker: Marker) -> bool:
    """A name outranks every comment, and only a macro has comments in many files."""
    settled = {"name", "command"}
    if not marker.is_macro:
        settled.add("comment")
    return any(link.role == "tracks" and link.source not in settled for link in marker.links)


def _are_open(tickets: Sequence[Ticket]) -> str:
    if len(tickets) == 1:
        return f"{tickets[0].ref} is open"
    return f"{' and '.join(ticket.ref for ticket in tickets)} are open"


def _closing(ticket: Ticket) -> str:
    when = f" on {ticket.closed_at:%Y-%m-%d}" if ticket.closed_at else ""
    if ticket.migrated:
        return f"{ticket.ref} was closed by migration{when}, not fixed, and names no new issue"
    return f"{ticket.ref} was {_how_closed(ticket)}{when}"


def _how_closed(ticket: Ticket) -> str:
    if ticket.is_pull and ticket.state == "merged":
        return "merged"
    if ticket.is_pull:
        return "closed without being merged"
    if ticket.declined:
        return "closed as not planned"
    if ticket.closed_by_bot:
        return "closed by a bot"
    return "closed"
