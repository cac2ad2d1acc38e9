"""Verdicts are per marker and the plan is per issue: this assigns each marker to its issues."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

from bot.model import LAPSED, Scan, Ticket, local_number
from bot.plan import blocks
from bot.plan.blocks import IndexEntry, Status
from bot.plan.observed import Observed, Thread
from bot.policy import Policy
from bot.verdicts import Assessment

_HELD = ("snoozed", "permanent")
_NEVER = datetime.min.replace(tzinfo=UTC)


@dataclass(eq=False)
class Subject:
    """An issue, or a follow-up issue that is yet to be opened."""

    thread: Thread | None
    follow_up: str = ""  # the outside ticket, the minimum version or the macro's id that an unopened one is for
    markers: list[Assessment] = field(default_factory=list)
    raised: dict[str, Assessment] = field(default_factory=dict)  # by id: those whose lapse is raised here
    excluded: list[str] = field(default_factory=list)  # ids that it listed before and that are now excluded or silenced
    entry: IndexEntry | None = None  # in the index of the issues that Stopgap has written to

    @property
    def lapsed(self) -> list[Assessment]:
        return list(self.raised.values())

    def raises(self, item: Assessment) -> bool:
        return item.marker.id in self.raised

    @property
    def number(self) -> int | None:
        if not self.thread:
            return None
        return self.thread.issue.ref.number

    @property
    def migrated(self) -> bool:
        """It was closed because the tracker moved, so no one would see it reopened."""
        if not self.thread:
            return False
        ref = str(self.thread.issue.ref)
        return any(ticket.migrated and ticket.ref == ref for item in self.markers for ticket in item.tickets)

    def root_causes(self, item: Assessment) -> list[str]:
        """The tickets that a maintainer has moved it to, which makes this issue a symptom. One must be readable."""
        causes = _causes(item)
        if not self.thread or any(ticket.ref == str(self.thread.issue.ref) for ticket in causes):
            return []
        return [ticket.ref for ticket in causes if ticket.known]

    @property
    def status(self) -> Status:
        if not self.thread:
            return Status()
        return self.thread.status


@dataclass
class _FollowUps:
    """The numbers of the follow-up issues that have been opened."""

    by_key: dict[str, int]
    by_marker: dict[str, int] = field(default_factory=dict)  # by the ids that they list
    for_dead_code: set[int] = field(default_factory=set)  # those that are about nothing else


def follow_up_key(about: str) -> str:
    return blocks.FOLLOW_UP + about.lower()


def gather(scan: Scan, assessments: Sequence[Assessment], observed: Observed, policy: Policy) -> list[Subject]:
    """The issues to plan for. One that rests on something this run could not see is left out, and so left alone."""
    repeats = {issue.ref.number for issue in observed.opened if observed.by_key.get(issue.key, issue) is not issue}
    dashboards = {issue.ref.number for issue in observed.opened if issue.key == blocks.DASHBOARD}
    others = repeats | dashboards | {number for number, thread in observed.threads.items() if thread.issue.is_pull}
    subjects = {number: Subject(thread) for number, thread in sorted(observed.threads.items()) if number not in others}
    opened = _follow_ups(observed)
    unopened: dict[str, Subject] = {}
    calls: dict[str, list[Assessment]] = defaultdict(list)
    for item in assessments:
        if item.marker.gate or item.marker.kind == "todo":
            continue
        here = (ticket for ticket in item.tickets if not ticket.is_pull and not (ticket.deleted or ticket.missing))
        local = {number: ticket for ticket in here if (number := local_number(ticket.ref, scan.repository))}
        shared = _shared_topic(item, opened)
        topics = [shared] if shared else _topics(item)
        follow_ups = [opened.by_key[key] for key in map(follow_up_key, topics) if key in opened.by_key]
        if shared:  # its issue lists every call, and so stays open until the last is gone
            calls[shared.lower()].append(item)
        elif item.verdict not in (*LAPSED, *_HELD):  # it is in use again
            follow_ups = [number for number in follow_ups if number not in opened.for_dead_code]
        elif (item.basis.group or not follow_ups) and not local and item.marker.id in opened.by_marker:
            follow_ups = [opened.by_marker[item.marker.id]]  # its ticket has moved since, or its minimum has
        for number in {*local, *follow_ups} & subjects.keys():
            subjects[number].markers.append(item)
        if item.verdict not in LAPSED:
            continue
        if causes := {ticket.ref for ticket in _causes(item)}:
            local = {number: ticket for number, ticket in local.items() if ticket.ref in causes}
            topics = [ticket.ref for ticket in _latest_first(item.tickets) if ticket.ref in causes]
        for number in _homes(item, local, follow_ups):
            if number in subjects:
                subjects[number].raised[item.marker.id] = item
        if not local and not follow_ups and policy.rule(item).follow_up:
            subject = unopened.setdefault(topics[0].lower(), Subject(None, topics[0]))
            subject.markers.append(item)
            subject.raised[item.marker.id] = item
    for topic in calls.keys() & unopened.keys():
        unopened[topic].markers = calls[topic]

    by_id = {item.marker.id: item for item in assessments}
    for subject in subjects.values():
        missing = subject.status.markers.keys() - {item.marker.id for item in subject.markers}
        subject.excluded = sorted(scan.excluded & missing)
        subject.entry = observed.dashboard_record.index.get(subject.number or 0)
    return [*(s for s in subjects.values() if not _in_doubt(s, scan, by_id)), *unopened.values()]


def _causes(item: Assessment) -> list[Ticket]:
    """A ticket that a maintainer named is the root cause. The issue in the code may be only a symptom."""
    named = {link.ref for link in item.marker.links if link.source == "command"}
    return [ticket for ref, ticket in item.followed.items() if ref in named]


def _shared_topic(item: Assessment, opened: _FollowUps) -> str:
    """That of all the calls of a skip macro. Empty for a call with a ticket, or with a follow-up issue already."""
    marker = item.marker
    if not marker.calls_a_macro or item.tickets or marker.tracking or item.basis.group:
        return ""
    topic = ":".join(filter(None, ["skip", marker.area, marker.name]))
    listed_in = opened.by_marker.get(marker.id)
    if follow_up_key(marker.id) in opened.by_key or listed_in not in (None, opened.by_key.get(follow_up_key(topic))):
        return ""
    return topic


def _topics(item: Assessment) -> list[str]:
    """What a follow-up issue for it may be about. A new one is about the first."""
    topics = [*(ticket.ref for ticket in _latest_first(item.tickets)), *item.marker.tracking, item.marker.id]
    if item.basis.group:
        return [item.basis.group, *topics]
    return topics


def _follow_ups(observed: Observed) -> _FollowUps:
    # The index also has those that a person deleted or moved away, which must not be opened again.
    index = observed.dashboard_record.index
    found = _FollowUps({entry.follow_up: number for number, entry in index.items() if entry.follow_up})
    for key, issue in observed.by_key.items():
        record = issue.description.block
        if not record or not key.startswith(blocks.FOLLOW_UP):
            continue
        found.by_key[key] = issue.ref.number
        if record.status:
            found.by_marker |= dict.fromkeys(record.status.markers, issue.ref.number)
        if record.verdicts == ("removable",):
            found.for_dead_code.add(issue.ref.number)
    return found


def _latest_first(tickets: Sequence[Ticket]) -> list[Ticket]:
    return sorted(tickets, key=lambda ticket: ticket.closed_at or _NEVER, reverse=True)


def _homes(item: Assessment, local: dict[int, Ticket], follow_ups: list[int]) -> list[int]:
    """Where a lapsed marker is raised: an open issue if it has one, or else the one closed last, or a follow-up."""
    if not local:
        return follow_ups[:1]
    opened = [number for number, ticket in local.items() if ticket.state == "open"]
    if item.verdict == "overdue":
        return opened
    if not all(ticket.known for ticket in local.values()):
        return []  # the unread one may be where it was raised before
    if opened:
        return opened[:1]
    return [max(local, key=lambda number: local[number].closed_at or _NEVER)]


def _needs_history(item: Assessment, said: str, missing: bool) -> bool:
    """Whether only the history could bear out what an issue was told of this marker."""
    marker = item.marker
    if said == "removable" and marker.state == "mentioned" and not marker.deleted:
        return True
    return missing and any(link.is_guess and link.role == "doubtful" for link in marker.links)


def _needs_results(item: Assessment) -> bool:
    return item.runs_unread and not item.marker.gate and item.verdict not in (*_HELD, "removable")


def _in_doubt(subject: Subject, scan: Scan, by_id: dict[str, Assessment]) -> bool:
    listed = subject.status.markers
    missing = listed.keys() - {item.marker.id for item in subject.markers}
    if not scan.complete and (missing or not subject.markers or "removable" in listed.values()):
        return True
    # A failed look-up can hide the duplicate or the move that led a marker here.
    if any(ticket.state == "unreadable" for id in missing & by_id.keys() for ticket in by_id[id].tickets):
        return True
    if not scan.dated and any(_needs_history(by_id[id], listed[id], id in missing) for id in listed if id in by_id):
        return True
    # What the dashboard had no room to remember.
    if any(_needs_results(by_id[id]) for id in subject.status.tested if id in by_id):
        return True
    if subject.markers:
        return all(item.verdict == "unknown" for item in subject.markers)
    return bool(subject.excluded) and len(subject.excluded) == len(listed)
