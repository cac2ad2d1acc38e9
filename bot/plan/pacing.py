"""Keeps Stopgap quiet: the backlog, and the cap on notifications."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from bot.model import LAPSED
from bot.plan import blocks
from bot.plan.blocks import IndexEntry
from bot.plan.context import Context
from bot.plan.news import News, news_for, untold
from bot.plan.observed import Observed
from bot.plan.subjects import Subject
from bot.verdicts import Assessment

DAY = timedelta(days=1)
WEEK = timedelta(days=7)


@dataclass(frozen=True)
class Turn:
    """What may happen to one subject in this run."""

    subject: Subject
    news: News  # empty unless it may be sent
    backlog: bool = False  # its lapsed markers stay on the dashboard for now
    adopted: bool = False  # it leaves the backlog now, as one of the week's share
    held: Literal["cap", "locked"] | None = None


def index_of(observed: Observed, also: Iterable[int] = ()) -> dict[int, IndexEntry]:
    """The dashboard's index, brought up to date with the threads that were read."""
    index = dict.fromkeys(also, IndexEntry()) | observed.dashboard_record.index
    for number, thread in observed.threads.items():
        if thread.records and thread.issue.key != blocks.DASHBOARD:
            known = index.get(number, IndexEntry())
            adopted = (record.at for record in thread.records.values() if record.backlog)
            index[number] = IndexEntry(
                _latest(known.notified, thread.notified_at),
                _latest(known.adopted, *adopted),
                known.reopened or thread.reopened_by_stopgap,
                thread.issue.key if thread.is_follow_up else "",
            )
    return index


def take_turns(subjects: Sequence[Subject], observed: Observed, context: Context, *, released: bool) -> list[Turn]:
    policy = context.policy
    now = context.now
    index = index_of(observed)
    recent = {number for number, entry in index.items() if within(entry.notified, DAY, now)}
    recent |= observed.unread  # the run that notified one may have ended before it updated the index
    room = policy.max_notifications - len(recent)
    if not observed.dashboard or within(observed.dashboard_record.at, DAY, now):
        room -= 1  # opening the dashboard notifies too
    first_week = now < context.first_run.at + WEEK
    share = 0
    if not first_week:
        share = policy.backlog_per_week - sum(within(entry.adopted, WEEK, now) for entry in index.values())

    old = {subject for subject in subjects if _is_backlog(subject, observed.dashboard_record.seen_open, context)}
    wanted = {subject: news_for(subject, subject.lapsed, context) for subject in subjects}

    def urgency(subject: Subject) -> tuple[object, ...]:
        """Fresh lapses and reopenings, then the backlog with the proven first, then status comments."""
        rank = min((LAPSED.index(item.verdict) for item in subject.lapsed), default=len(LAPSED))
        return not subject.lapsed, subject in old, rank, subject.number is None, subject.number or 0, subject.follow_up

    turns = []
    for subject in sorted(subjects, key=urgency):
        news = wanted[subject]
        backlog = subject in old and not released
        adopted = False
        if subject.thread and subject.thread.issue.locked:
            turns.append(Turn(subject, News(), backlog, held="locked"))
            continue
        fits = subject.number in recent or room > 0
        if backlog and not news.verdicts:
            backlog = first_week  # labels alone notify no one, so they need no share
        elif backlog and share > 0 and fits:
            backlog = False
            adopted = True
            share -= 1
        if backlog:
            news = news_for(subject, [], context)
        if news and not fits:
            turns.append(Turn(subject, News(), backlog, held="cap"))
            continue
        if news and subject.number not in recent:
            room -= 1
        turns.append(Turn(subject, news, backlog, adopted))
    return turns


def _is_backlog(subject: Subject, open_keys: Sequence[str], context: Context) -> bool:
    thread = subject.thread
    if any(item.adopted for item in subject.lapsed):
        return False
    if not subject.lapsed:
        return False
    if thread and thread.posts(blocks.NOTICE, blocks.REMINDER, blocks.FOLLOW_UP):
        # It has been taken up. Only a further notice, of what an upgrade has found, has to wait.
        spoken = [item for item in subject.lapsed if context.policy.rule(item).comment and not thread.closed_again]
        news = untold(spoken, thread)
        return bool(news) and all(item.by_signal and item.lapse_key in context.expired for item in news)
    seen_open = bool(thread and thread.posts(blocks.STATUS))
    return all(
        _lapsed_before_first_run(item, seen_open or any(t.ref in open_keys for t in item.tickets), context)
        for item in subject.lapsed
    )


def _lapsed_before_first_run(item: Assessment, seen_open: bool, context: Context) -> bool:
    """Where the first run's code cannot be seen any more, the quiet answer is yes."""
    marker = item.marker
    start = context.first_run.at
    if item.by_signal:
        return item.lapse_key in context.expired
    then = context.at_first_run(marker)
    if marker.deleted and item.verdict == "removable":
        # The baseline has no history, but its code tells what a date cannot: a commit may be merged long after its day.
        same = next((old for old in then if old.id == marker.id), None)
        if same and (same.state == "mentioned" or any(site.role == "definition" for site in same.sites)):
            return same.state in ("mentioned", "off")
        return marker.deleted.date <= start.date()
    # Whoever cites a closed issue has just made a lapse. An issue that Stopgap found by itself is old news.
    is_new = not then and not any(link.role == "tracks" and link.is_inferred for link in marker.links)
    if context.baseline and (is_new or item.verdict == "removable"):
        return any(old.state == "off" for old in then)
    if item.verdict == "overdue":
        touched = _latest(*(ticket.touched_at for ticket in item.tickets if ticket.state == "open"))
        return touched is not None and touched + context.policy.remind_after <= start
    # GitHub's times are whole seconds and its clock is not ours, so a status comment is the better witness.
    closed = _latest(*(ticket.closed_at for ticket in item.tickets))
    return item.verdict == "removable" or (not seen_open and (closed is None or closed <= start))


def _latest(*times: datetime | None) -> datetime | None:
    return max((time for time in times if time), default=None)


def within(time: datetime | None, span: timedelta, now: datetime) -> bool:
    return time is not None and now - time < span
