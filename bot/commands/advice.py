"""What a maintainer can do next about a marker, as commands that run as they are printed."""

from bot.assess.rules import lost_decision
from bot.assess.rules.tickets import holding_up
from bot.model import LAPSED, Marker
from bot.render.markdown import code
from bot.verdicts import Assessment


def offer(command: str) -> str:
    return code(f"/stopgap {command}", 1000)


def can_be_probed(marker: Marker) -> bool:
    return marker.kind == "skip" or (marker.is_macro and marker.state != "mentioned")


def needs_a_stand_in(item: Assessment) -> bool:
    """Only tickets that no sweep will ever read hold it up."""
    unread = holding_up(item.marker, item.followed)
    return bool(unread) and all(ticket.out_of_reach for ticket in unread)


def next_step(item: Assessment) -> str:
    """Empty if its reason gives it."""
    marker = item.marker
    id = marker.id
    later = f"To decide later: {offer(f'snooze {id} 90d')}."
    if marker.gate:
        return _for_a_gate(item)
    if item.verdict in ("permanent", "snoozed"):
        return f"To take that back: {offer(f'reset {id}')}."
    if item.rule == lost_decision.NAME:
        return f"Give any missing command again, and then {offer('resume')}."
    if marker.kind == "todo":
        return "A TODO is only listed. Do what it says, or delete the comment."
    if item.verdict == "narrowable" and not item.has_proven_patch:
        return "For the patch, run `stopgap remove --all --verdict narrowable` in a clone."
    if item.has_proven_patch and (marker.is_mechanical or marker.deleted):
        return f"For a draft pull request: {offer(f'remove {id}')}."
    if item.verdict in LAPSED:
        return f"{how_to_try(marker)} {later}"
    if item.verdict == "untracked":
        return f"To give it an issue: {offer(f'track {id}')}."
    if item.verdict != "unknown":
        return "Nothing is due. Stopgap keeps watching it."
    if item.rule == "tickets" and needs_a_stand_in(item):
        return ""
    if needs_a_stand_in(item):
        return f"For an issue that stands in for its ticket: {offer(f'track {id}')}."
    return f"Every sweep tries again; if this lasts, `stopgap doctor` checks what Stopgap can read. {later}"


def how_to_try(marker: Marker) -> str:
    if not marker.in_code:
        return "If it is no longer needed, take it out and close its issue."
    if can_be_probed(marker):
        return f"To try your CI without it: {offer(f'probe {marker.id}')}."
    if marker.is_mechanical:
        return f"For a draft pull request: {offer(f'remove {marker.id}')}."
    return "If it is no longer needed, change the code and delete the comment by hand."


def _for_a_gate(item: Assessment) -> str:
    if item.marker.kind == "version":
        return "Nothing is due until the oldest supported version makes it dead."
    if item.marker.tracking:
        return f"If it hides a defect: {offer(f'link {item.marker.id} {item.marker.tracking[0]}')}."
    return f"If it hides a defect: {offer(f'track {item.marker.id}')}."
