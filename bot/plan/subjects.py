"""Verdicts are per marker and the plan is per issue: this assigns each marker to its issues."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

from bot.model import LAPSED, Judged, Scan, Ticket, local_number
from bot.plan import blocks
from bot.plan.blocks import Status
from bot.plan.observed import Observed, Thread
from bot.policy import Policy

_NEVER = datetime.min.replace(tzinfo=UTC)


@dataclass(eq=False)
class Subject:
    """An issue, or a follow-up issue that is yet to be opened."""

    thread: Thread | None
    follow_up: str = ""  # the outside ticket or the macro that an unopened one is for
    markers: list[Judged] = field(default_factory=list)
    lapsed: list[Judged] = field(default_factory=list)  # those whose verdict is to be raised here, not elsewhere
    excluded: list[str] = field(default_factory=list)  # ids that it listed before and that the config now hides
    indexed: bool = False  # the dashboard lists it as one that Stopgap has written to

    @property
    def number(self) -> int | None:
        return self.thread.issue.ref.number if self.thread else None

    @property
    def status(self) -> Status:
        post = self.thread.status_post if self.thread else None
        return (post.block.status if post and post.block else None) or Status()


def follow_up_key(about: str) -> str:
    return blocks.FOLLOW_UP + about.lower()


def gather(scan: Scan, judged: Sequence[Judged], observed: Observed, policy: Policy) -> list[Subject]:
    """The issues to plan for. One that rests on something this run could not see is left out, and so left alone."""
    repeats = {issue.ref.number for issue in observed.opened if observed.by_key.get(issue.key, issue) is not issue}
    dashboards = {issue.ref.number for issue in observed.opened if issue.key == blocks.DASHBOARD}
    subjects = {n: Subject(thread) for n, thread in sorted(observed.threads.items()) if n not in repeats | dashboards}
    unopened: dict[str, Subject] = {}
    for item in judged:
        if item.marker.gate or item.marker.kind == "todo":
            continue
        local = {n: t for t in item.tickets if (n := local_number(t.ref, scan.repository)) and not t.is_pull}
        topics = [*(ticket.ref for ticket in _latest_first(item.tickets)), *item.marker.tracking, _macro(item)]
        follow_ups = [issue.ref.number for t in topics if (issue := observed.by_key.get(follow_up_key(t)))]
        for number in {*local, *follow_ups} & subjects.keys():
            subjects[number].markers.append(item)
        if item.verdict not in LAPSED:
            continue
        for number in _homes(item, local) if local else follow_ups[:1]:
            if number in subjects:
                subjects[number].lapsed.append(item)
        if not local and not follow_ups and policy.rule(item).follow_up:
            subject = unopened.setdefault(topics[0].lower(), Subject(None, topics[0]))
            subject.markers.append(item)
            subject.lapsed.append(item)

    by_id = {item.marker.id: item for item in judged}
    for subject in subjects.values():
        subject.excluded = sorted(scan.excluded.intersection(subject.status.markers))
        subject.indexed = subject.number in observed.dashboard_record.index
    return [*(s for s in subjects.values() if not _in_doubt(s, scan, by_id)), *unopened.values()]


def _macro(item: Judged) -> str:
    return item.marker.id if item.marker.kind == "workaround" else item.marker.name


def _latest_first(tickets: Sequence[Ticket]) -> list[Ticket]:
    return sorted(tickets, key=lambda ticket: ticket.closed_at or _NEVER, reverse=True)


def _homes(item: Judged, local: dict[int, Ticket]) -> list[int]:
    """Where a lapsed marker is raised: an open issue if it has one, or else the one closed last."""
    opened = [number for number, ticket in local.items() if ticket.state == "open"]
    if item.verdict == "overdue":
        return opened
    if not all(ticket.known for ticket in local.values()):
        return []  # the unread one may be where it was raised before
    return opened[:1] or [max(local, key=lambda number: local[number].closed_at or _NEVER)]


def _in_doubt(subject: Subject, scan: Scan, by_id: dict[str, Judged]) -> bool:
    listed = subject.status.markers
    missing = listed.keys() - {item.marker.id for item in subject.markers}
    if not scan.complete and (missing or not subject.markers or "removable" in listed.values()):
        return True
    # A failed look-up can hide the duplicate or the move that led a marker here.
    if any(ticket.state == "unreadable" for id in missing & by_id.keys() for ticket in by_id[id].tickets):
        return True
    if subject.markers:
        return all(item.verdict == "unknown" for item in subject.markers)
    return bool(subject.excluded) and len(subject.excluded) == len(listed)
