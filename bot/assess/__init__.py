"""A marker and its tickets to a verdict. The first rule that fits wins. Reasons give dates, never ages."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta

from bot.assess.doubts import with_doubts
from bot.assess.twins import how_linked
from bot.model import Assessment, Link, Marker, Ruling, Scan, Ticket, Verdict


def judge(scan: Scan, tickets: Mapping[str, Ticket], remind_after: timedelta, now: datetime) -> list[Assessment]:
    """`tickets` has an entry for every tracking link, by its ref. The markers come back with their doubts."""
    assessments = []
    for scanned in scan.markers:
        marker = with_doubts(scanned, tickets)
        own = tuple({tickets[ref].ref.lower(): tickets[ref] for ref in marker.tracking}.values())
        followed = tuple((ref, tickets[ref].ref) for ref in marker.tracking)
        if held := _by_decision(marker, now):
            assessments.append(Assessment(marker, held[0], held[1], own, followed, held[2]))
            continue
        by_code = _by_code(marker, scan.complete)
        if not by_code and (ruling := _strongest(marker.rulings)):
            assessments.append(Assessment(marker, ruling.verdict, ruling.reason, own, followed, ruling=ruling))
            continue
        verdict, reason = by_code or (_by_tickets(own, now - remind_after) if own else _untracked(marker))
        if verdict in ("outlived", "undecided") and not scan.complete and _may_cite_more(marker):
            verdict, reason = "unknown", f"{reason} A file that could not be read may cite a ticket that is open."
        if marker.always_guarded:
            reason += " Its version guard holds on every supported version."
        if verdict != "untracked" and (doubts := _doubts(link for link in marker.links if link.is_guess)):
            reason += f" Note that {doubts}."
        reason += f" Note that {marker.remark}." if marker.remark else ""
        reason += how_linked(marker, tickets)
        assessments.append(Assessment(marker, verdict, reason, own, followed))
    return assessments


def _strongest(rulings: Sequence[Ruling]) -> Ruling | None:
    order = ("removable", "narrowable", "unknown", "waiting", "outlived")  # the unread might have been proof
    fixes = [ruling for ruling in rulings if ruling.source in ("pin", "fixed-in")]
    if any(fix.verdict != "removable" for fix in fixes):  # it needs every fix that it waits for
        rulings = [ruling for ruling in rulings if ruling not in fixes or ruling.verdict != "removable"]
    return min(rulings, key=lambda ruling: order.index(ruling.verdict), default=None)


def _by_decision(marker: Marker, now: datetime) -> tuple[Verdict, str, str] | None:
    hold = marker.hold
    if not hold or marker.gate or (hold.until and hold.until <= now):
        return None
    who = re.sub(r"[^\w-]", "", hold.by)
    if hold.until:
        return "snoozed", f"On {hold.at:%Y-%m-%d}, {who} put it off until {hold.until:%Y-%m-%d}.", ""
    return "permanent", f"On {hold.at:%Y-%m-%d}, {who} declared it part of the design: {hold.text}", hold.text


def _may_cite_more(marker: Marker) -> bool:
    """A name outranks every comment, and only a macro has comments in many files."""
    settled = ("name", "command") if marker.is_macro else ("name", "command", "comment")
    return any(link.role == "tracks" and link.source not in settled for link in marker.links)


def _by_code(marker: Marker, complete: bool) -> tuple[Verdict, str] | None:
    if marker.gate:
        return "permanent", "It is a gate: it skips for a missing capability, not for a defect."
    if marker.deleted and complete:
        when = f"in {marker.deleted.commit[:9]} on {marker.deleted.date}"
        return "removable", f"It is a stale comment: the macro's last definition was deleted {when}."
    if marker.state == "off" and complete:
        count = sum(site.role == "definition" for site in marker.sites)
        where = "its only definition" if count == 1 else f"each of its {count} definitions"
        caveat = ", though a build elsewhere could override the default" if marker.overridable else ""
        return "removable", f"It is dead code: off at {where}, and nothing in the tree switches it on{caveat}."
    return None


def _untracked(marker: Marker) -> tuple[Verdict, str]:
    if doubts := _doubts(marker.links):
        return "untracked", f"It has no tracking ticket: {doubts}."
    if marker.is_macro or marker.kind == "skip":
        return "untracked", "Neither its name nor its comment leads to a tracking ticket."
    return "untracked", "It cites no tracking ticket."


def _doubts(links: Iterable[Link]) -> str:
    doubtful = [link for link in links if link.role == "doubtful" and link.doubt]
    return "; ".join(f"the link to {link.ref} is doubtful, because {link.doubt}" for link in doubtful[:3])


def _by_tickets(tickets: Sequence[Ticket], idle_before: datetime) -> tuple[Verdict, str]:
    if opened := [ticket for ticket in tickets if ticket.state == "open"]:
        active = [ticket for ticket in opened if not ticket.touched_at or ticket.touched_at > idle_before]
        if active:
            return "tracked", f"{_are(active)} open."
        touched = max(ticket.touched_at for ticket in opened if ticket.touched_at)
        return "overdue", f"{_are(opened)} open, with no activity by a person since {touched:%Y-%m-%d}."
    known = [ticket for ticket in tickets if ticket.known]
    # A tracker that is not set up must not hide what a readable issue says.
    missing = [ticket for ticket in tickets if ticket.state == "unreadable" or not known]
    if missing:
        return "unknown", "; ".join(f"{ticket.ref} could not be read: {ticket.why}" for ticket in missing) + "."
    if declined := [ticket for ticket in known if ticket.declined]:
        return "undecided", "; ".join(map(_closing, declined)) + "."
    return "outlived", "; ".join(map(_closing, known)) + "."


def _closing(ticket: Ticket) -> str:
    if ticket.migrated:
        when = f" on {ticket.closed_at:%Y-%m-%d}" if ticket.closed_at else ""
        return f"{ticket.ref} was closed by migration{when}, not fixed, and names no new issue"
    how = "closed"
    if ticket.is_pull:
        how = "merged" if ticket.state == "merged" else "closed without being merged"
    elif ticket.declined or ticket.closed_by_bot:
        how = "closed as not planned" if ticket.declined else "closed by a bot"
    return f"{ticket.ref} was {how}" + (f" on {ticket.closed_at:%Y-%m-%d}" if ticket.closed_at else "")


def _are(tickets: Sequence[Ticket]) -> str:
    return " and ".join(ticket.ref for ticket in tickets) + (" is" if len(tickets) == 1 else " are")
