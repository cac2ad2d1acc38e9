"""What an issue's followers have yet to be told. Whether there is room to tell them is `pacing`'s question."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from bot.model import LAPSED, Verdict
from bot.plan import blocks
from bot.plan.context import Context
from bot.plan.observed import Thread
from bot.plan.subjects import Subject, follow_up_key
from bot.verdicts import Assessment

# One notice a topic: an issue that goes from completed to not planned has had its notice.
_TOPICS = {"removable": "removable", "narrowable": "narrowable", "outlived": "closed", "undecided": "closed"}
_CLOCK_ERROR = timedelta(minutes=5)  # an upgrade may be dated by GitHub's clock, and a notice is by ours


@dataclass(frozen=True)
class News:
    key: str = ""  # of the post to make, if any
    verdicts: tuple[Verdict, ...] = ()  # that it announces
    reopen: bool = False
    reopen_on: datetime | None = None  # when a reopening is or will be due
    would_reopen: bool = False  # the issue is open, and no second notice would come before a reopening

    def __bool__(self) -> bool:
        return bool(self.key or self.reopen)


def news_for(subject: Subject, lapsed: list[Assessment], context: Context) -> News:
    """`lapsed` is `subject.lapsed`, or nothing while that is in the backlog."""
    thread = subject.thread
    policy = context.policy
    spoken = [item for item in lapsed if policy.rule(item).comment or not thread]
    verdicts = tuple(verdict for verdict in LAPSED if any(item.verdict == verdict for item in spoken))
    if not thread:
        if not verdicts or all(item.marker.id in context.covered for item in spoken):
            return News()
        return News(follow_up_key(subject.follow_up), verdicts)
    if thread.closed_again or (not thread.issue.open and subject.entry and subject.entry.reopened):
        return News()

    topics = sorted(set(map(_topic, untold(spoken, thread))))
    unattended = [item for item in spoken if item.marker.id not in context.in_review]
    may_reopen = not subject.migrated and any(_may_reopen(item, thread, context) for item in unattended)
    reopen_on = _reopen_on(thread, context) if may_reopen else None
    reopen = reopen_on is not None and reopen_on <= context.now and bool(topics or thread.first_notice)
    was_reopened = thread.open_by_stopgap or thread.reopened_since_notice
    would_reopen = may_reopen and policy.reopen_after is not None and thread.issue.open and not was_reopened
    if topics:
        return News(blocks.NOTICE + "+".join(topics[:4]), verdicts, reopen, reopen_on, would_reopen)
    if not thread.issue.open:
        return News(reopen=reopen, reopen_on=reopen_on)
    if _reminder_is_due(thread, lapsed, context):
        key = f"{blocks.REMINDER}{len(thread.posts(blocks.REMINDER)) + 1}"
        return News(key, ("overdue",), would_reopen=would_reopen)
    watched = (item for item in subject.markers if item.verdict not in ("snoozed", "permanent"))
    others = (item for item in watched if lapsed or not subject.raises(item))
    if not thread.status_post and any(policy.rules[item.marker.kind, "tracked"].comment for item in others):
        return News(blocks.STATUS)
    return News(would_reopen=would_reopen)


def _may_reopen(item: Assessment, thread: Thread, context: Context) -> bool:
    """A notice from before the upgrade that brought a marker to light gave no warning of that marker."""
    upgrade, notice = context.upgrade_of(item.marker), thread.first_notice
    if upgrade and notice and (thread.records[notice].at or notice.created_at) < upgrade.at - _CLOCK_ERROR:
        return False
    return context.policy.rule(item).reopen


def untold(lapsed: Sequence[Assessment], thread: Thread) -> list[Assessment]:
    """Those whose kind of lapse no post on the issue has announced."""
    told = {_TOPICS.get(verdict) for record in thread.records.values() for verdict in record.verdicts}
    told |= {topic for record in thread.records.values() for topic in record.topics}
    for record in thread.records.values():
        if record.damage and record.key.startswith(blocks.NOTICE):
            told.update(record.key.removeprefix(blocks.NOTICE).split("+"))
    return [item for item in lapsed if item.verdict in _TOPICS and _topic(item) not in told]


def still_holds(notice: blocks.Record, lapsed: Sequence[Assessment]) -> bool:
    """Whether each kind of lapse that it announced is still there."""
    today = {_TOPICS.get(item.verdict) for item in lapsed}
    return all(_TOPICS[verdict] in today for verdict in notice.verdicts if verdict in _TOPICS)


def _topic(item: Assessment) -> str:
    if item.topic:
        return f"{zlib.crc32(item.topic.encode(errors='replace')):08x}"
    return _TOPICS.get(item.verdict, "")


def own_topics(lapsed: list[Assessment]) -> tuple[str, ...]:
    """Those that a post's verdicts do not tell."""
    return tuple(sorted({_topic(item) for item in lapsed if item.topic})[:100])


def _reopen_on(thread: Thread, context: Context) -> datetime | None:
    delay = context.policy.reopen_after
    if delay is None or thread.issue.open or thread.issue.declined:
        return None
    if not delay:
        return context.now
    noticed = context.now
    if notice := thread.first_notice:
        noticed = thread.records[notice].at or notice.created_at
    return max(noticed, thread.issue.closed_at or noticed) + delay


def _reminder_is_due(thread: Thread, lapsed: list[Assessment], context: Context) -> bool:
    policy = context.policy
    idle = [item for item in lapsed if item.verdict == "overdue" or thread.open_by_stopgap]
    if not any(policy.rules[item.marker.kind, "overdue"].comment for item in idle):
        return False
    told = [record for record in thread.records.values() if record.key != blocks.STATUS]
    times = [thread.touched_at(policy.all_labels), *(time for r in told for time in (r.at, r.reopened) if time)]
    return max(times) + policy.remind_after <= context.now
