"""Proof: every pin of a dependency has the upstream fix that the marker cites, and no revert of it.

Not while another of its outside tickets is unsettled, or may not have been seen. A reason names the file with the pin
and not the pinned commit, so that a move which changes nothing edits nothing.

- removable: Every pinned version of a dependency has the fix that it cites. See docs/expiry.md#upstream-pins.
- unknown: The history of that dependency, or a file or ticket that may ask for another fix, could not be read.
- waiting: A pinned version of that dependency lacks the fix.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.assess.decisions import DecidedMarker
from bot.assess.facts import Facts
from bot.assess.pins import Fix, PinStatus
from bot.assess.reverts import Landing, RevertStatus
from bot.assess.rules.tickets import has_a_stand_in
from bot.model import IssueRef, Ticket, local_number
from bot.verdicts import Basis, Proof, Reason, Unproven

_MOST_SENTENCES = 3


@dataclass(frozen=True)
class PinHasFix(Proof):
    statuses: tuple[PinStatus, ...]

    @property
    def reason(self) -> Reason:
        return _reason(self.statuses)


def answer(decided: DecidedMarker, facts: Facts) -> Basis | None:
    marker = decided.marker
    statuses = _without_replaced([status for ref in marker.tracking for status in facts.pins.get(ref, ())])
    if marker.gate or not statuses:
        return None
    if lacking := [status for status in statuses if status.reverts and not status.reverts.holds]:
        return Unproven("waiting", _reason(lacking))
    if unread := [status for status in statuses if not status.reverts]:
        return Unproven("unknown", _reason(unread))
    unpinned = [ticket for ref, ticket in facts.followed(marker).items() if not facts.pins.get(ref)]
    others = [ticket for ticket in unpinned if not local_number(ticket.ref, facts.scan.repository)]
    if any(map(_is_unsettled, others)):
        return None
    unreadable = [ticket for ticket in others if ticket.state == "unreadable"]
    if any(ticket.out_of_reach for ticket in unreadable) and has_a_stand_in(marker, facts.followed(marker)):
        return None  # it may ask for more, so there is no proof, and the issue that stands in for it decides
    may_cite_more = marker.is_macro and not facts.scan.complete
    if may_cite_more or unreadable:
        text = "The pin has a fix for it, but a file or a ticket that may ask for more was not read."
        return Unproven("unknown", Reason(text))
    return PinHasFix(tuple(statuses))


def _is_unsettled(ticket: Ticket) -> bool:
    """A merged one is a fix that no pin is known to have."""
    return ticket.state in ("open", "merged") or ticket.declined or ticket.migrated


def _without_replaced(statuses: list[PinStatus]) -> list[PinStatus]:
    """A person who cites the second landing of a reverted fix too has said that it is the fix."""
    held = set()
    for status in statuses:
        if status.fix and status.fix.number and status.reverts and status.reverts.holds:
            held.add((status.path, status.fix.repository, status.fix.number))

    def is_replaced(status: PinStatus) -> bool:
        if not (status.fix and status.reverts and status.reverts.again):
            return False
        return (status.path, status.fix.repository, status.reverts.again.number) in held

    return [status for status in statuses if not is_replaced(status)]


def _reason(statuses: Sequence[PinStatus]) -> Reason:
    statuses = statuses[:_MOST_SENTENCES]
    text = " ".join(dict.fromkeys(map(_sentence, statuses)))
    paths = dict.fromkeys(status.path for status in statuses)
    refs = dict.fromkeys(ref for status in statuses for ref in _refs(status))
    return Reason(text, tuple(paths), tuple(refs))


def _refs(status: PinStatus) -> list[str]:
    fix, reverts = status.fix, status.reverts
    if not (fix and reverts):
        return [status.ticket]
    landings = [landing for landing in (reverts.revert, reverts.restored, reverts.again) if landing]
    numbers = [fix.number, *(landing.number for landing in landings)]
    return [status.ticket, *(str(IssueRef(fix.repository, number)) for number in numbers if number)]


def _sentence(status: PinStatus) -> str:
    fix, reverts = status.fix, status.reverts
    pin = f"the pin in {status.path}"
    if not (fix and reverts):
        return f"Whether {pin} has a fix for {status.ticket} is not known: {status.why}."
    fixed = _fixed(status.ticket, fix, reverts)
    if not reverts.contained:
        return f"{fixed}, which {pin} does not contain."
    if not reverts.revert:
        return f"{fixed}, and {pin} contains that and no revert of it."
    revert = _named(reverts.revert, fix)
    if reverts.restored:
        restored = _named(reverts.restored, fix)
        return f"{fixed}, and {pin} contains that: {revert} reverted it, and {restored} reverted the revert."
    what = "its revert" if reverts.sure else "what reads as its revert"
    text = f"{fixed}, but {pin} also contains {what}, {revert}."
    if again := reverts.again:
        text += f" Later, {_named(again, fix)} brought a change with the same title, which may be a second landing."
        if again.number:
            text += " If it is, cite that pull request."
    return text


def _fixed(ticket: str, fix: Fix, reverts: RevertStatus) -> str:
    if str(IssueRef(fix.repository, fix.number or 0)) == ticket:
        text = f"{ticket} was merged as {fix.commit[:9]}"
    else:
        text = f"{ticket} was fixed by {_named(Landing(fix.commit, fix.number), fix)}"
    if reverts.copy:
        text += f" and copied as {reverts.copy[:9]}"
    return text


def _named(landing: Landing, fix: Fix) -> str:
    if landing.number:
        return f"{landing.commit[:9]} ({IssueRef(fix.repository, landing.number)})"
    return landing.commit[:9]
