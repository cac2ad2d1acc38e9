"""Keeps Stopgap quiet: the backlog, and the cap on notifications."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from bot.model import Marker
from bot.plan import blocks
from bot.plan.blocks import IndexEntry
from bot.plan.context import Context
from bot.plan.news import News, news_for, untold
from bot.plan.observed import Observed
from bot.plan.subjects import Subject
from bot.policy import Policy
from bot.render.worth import worth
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
    held: Literal["cap", "locked", "upgrade"] | None = None  # `upgrade`: its first status waits, as backlog does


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


@dataclass
class Allowance:
    """What is left of the limits while one plan is made."""

    room: int  # for notifications today
    share: int  # of the backlog this week
    recent: set[int]  # the issues that have been notified today, and so need no room

    def fits(self, number: int | None) -> bool:
        return number in self.recent or self.room > 0

    def take(self, number: int | None) -> bool:
        """Whether that issue, or a new one, may be notified. If so, it counts from now on."""
        if not self.fits(number):
            return False
        if number not in self.recent:
            self.room -= 1
        if number:
            self.recent.add(number)
        return True


def allowance_of(observed: Observed, policy: Policy, now: datetime) -> Allowance:
    index = index_of(observed)
    pulls = [pull for pull in observed.removals if pull.is_automatic]
    recent = {number for number, entry in index.items() if within(entry.notified, DAY, now)}
    recent |= observed.unread  # the run that notified one may have ended before it updated the index
    recent |= {pull.number for pull in pulls if within(pull.record.asked, DAY, now)}
    room = policy.max_notifications - len(recent)
    if not observed.dashboard or within(observed.dashboard_record.at, DAY, now):
        room -= 1  # opening the dashboard notifies too
    adoptions = [entry.adopted for entry in index.values()]
    adoptions += [pull.record.asked for pull in pulls if pull.record.backlog]
    return Allowance(room, policy.backlog_per_week - sum(within(time, WEEK, now) for time in adoptions), recent)


def markers_in_backlog(
    subjects: Sequence[Subject],
    assessments: Sequence[Assessment],
    observed: Observed,
    context: Context,
    *,
    released: bool,
) -> set[str]:
    """The ids of the removable ones that had lapsed at the first run, and that no issue has taken up."""
    open_keys = observed.dashboard_record.seen_open
    taken_up = {id for one in subjects if one.thread and not _is_backlog(one, open_keys, context) for id in one.raised}
    waiting = (item for item in assessments if item.verdict == "removable" and item.marker.id not in taken_up)
    old = (item.marker for item in waiting if not item.adopted and _lapsed_before_first_run(item, False, context))
    return {marker.id for marker in old if not _is_released([marker], context, released=released)}


def take_turns(
    subjects: Sequence[Subject], observed: Observed, context: Context, allowance: Allowance, *, released: bool
) -> list[Turn]:
    now = context.now
    old = {subject for subject in subjects if _is_backlog(subject, observed.dashboard_record.seen_open, context)}
    wanted = {subject: news_for(subject, subject.lapsed, context) for subject in subjects}

    def urgency(subject: Subject) -> tuple[object, ...]:
        """Fresh lapses and reopenings, then the backlog, each in order of worth; then status comments."""
        rank = worth(subject.lapsed) if subject.lapsed else ()
        return not subject.lapsed, subject in old, rank, subject.number is None, subject.number or 0, subject.follow_up

    turns = []
    for subject in sorted(subjects, key=urgency):
        news = wanted[subject]
        lapsed = [item.marker for item in subject.lapsed]
        backlog = subject in old and not _is_released(lapsed, context, released=released)
        first_week = now < context.start_of(lapsed) + WEEK
        adopted = False
        if subject.thread and subject.thread.issue.locked:
            turns.append(Turn(subject, News(), backlog, held="locked"))
            continue
        if backlog and not news.verdicts:
            backlog = first_week  # labels alone notify no one, so they need no share
        elif backlog and not first_week and allowance.share > 0 and allowance.fits(subject.number):
            backlog = False
            adopted = True
            allowance.share -= 1
        if backlog:
            news = news_for(subject, [], context)
        if not adopted and _has_only_an_upgrades_markers(subject, context) and (backlog or not lapsed):
            is_due = now >= context.start_of(item.marker for item in subject.markers) + WEEK
            if backlog or not is_due or (news and allowance.share <= 0):
                turns.append(Turn(subject, News(), backlog, held="upgrade"))
                continue
            adopted = bool(news) and allowance.fits(subject.number)
            allowance.share -= adopted
        if news and not allowance.take(subject.number):
            turns.append(Turn(subject, News(), backlog, held="cap"))
            continue
        turns.append(Turn(subject, news, backlog, adopted))
    return turns


def backlog_from(turns: Sequence[Turn], context: Context) -> datetime:
    """When the last of it may be taken up."""
    return context.start_of(item.marker for turn in turns if turn.backlog for item in turn.subject.lapsed) + WEEK


def _is_released(markers: Sequence[Marker], context: Context, *, released: bool) -> bool:
    """Whoever took up the whole backlog had not seen what a later upgrade brought."""
    return any(upgrade.released if upgrade else released for upgrade in map(context.upgrade_of, markers))


def _has_only_an_upgrades_markers(subject: Subject, context: Context) -> bool:
    """On an issue that Stopgap has never written to."""
    if not subject.thread or subject.thread.records or not subject.markers:
        return False
    upgrades = (context.upgrade_of(item.marker) for item in subject.markers if not item.adopted)
    held = [upgrade for upgrade in upgrades if upgrade and not upgrade.released]
    return len(held) == len(subject.markers)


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
        if news:
            return all(_was_found_by_an_upgrade(item, context) for item in news)
        start = context.start_of(item.marker for item in subject.lapsed)
        is_untold = all(record.at and record.at < start and not record.backlog for record in thread.records.values())
        return is_untold and all(_lapsed_before_its_upgrade(item, context) for item in subject.lapsed)
    seen_open = bool(thread and thread.posts(blocks.STATUS))
    return all(
        _lapsed_before_first_run(item, seen_open or any(t.ref in open_keys for t in item.tickets), context)
        for item in subject.lapsed
    )


def _was_found_by_an_upgrade(item: Assessment, context: Context) -> bool:
    if item.by_signal:
        return item.lapse_key in context.expired
    return _lapsed_before_its_upgrade(item, context)


def _lapsed_before_its_upgrade(item: Assessment, context: Context) -> bool:
    upgrade = context.upgrade_of(item.marker)
    return upgrade is not None and _lapsed_by(item, upgrade.at, context, seen_open=False)


def _lapsed_before_first_run(item: Assessment, seen_open: bool, context: Context) -> bool:
    """Where the first run's code cannot be seen any more, the quiet answer is yes."""
    marker = item.marker
    start = context.first_run.at
    if item.by_signal:
        return item.lapse_key in context.expired
    if context.upgrade_of(marker):
        return _lapsed_before_its_upgrade(item, context)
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
    return _lapsed_by(item, start, context, seen_open=seen_open)


def _lapsed_by(item: Assessment, start: datetime, context: Context, *, seen_open: bool) -> bool:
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
