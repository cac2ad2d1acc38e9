"""The text of a post on an issue, when it is made and when it is brought up to date."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from bot.model import Marker
from bot.plan import blocks
from bot.plan.blocks import MacroScope, Record, Status
from bot.plan.context import Context
from bot.plan.first_wording import without_fixed_words
from bot.plan.lookups import Recall
from bot.plan.news import news_for, own_topics
from bot.plan.observed import Post, Thread
from bot.plan.pacing import Turn
from bot.plan.scope import renewed
from bot.render import comments, entries, notices
from bot.render.markdown import Permalinks, fit, template
from bot.render.notices import Form, Occasion, Reopening

_IDS_PER_ROW = 4  # a status records this many times more markers than it shows


def new_post(turn: Turn, context: Context) -> str:
    subject = turn.subject
    thread = subject.thread
    news = turn.news
    record = Record(
        news.key,
        at=context.now,
        first_run=context.first_run,
        verdicts=news.verdicts,
        closed=bool(thread and not thread.issue.open),
        backlog=turn.adopted,
    )
    if news.verdicts:
        record = replace(record, topics=own_topics(subject.lapsed))
    if thread and news.reopen:
        record = replace(record, reopened=reopening_time(thread, context))
    form = _form_of(news.key)

    def compose(rows: int) -> str:
        if thread and thread.status_post:
            once = "reminder" if news.key.startswith(blocks.REMINDER) else form
            return blocks.with_record(_text(once, turn, context, rows)[0], record)
        # The first post serves as the status too, and is edited from now on.
        text, status = _text(form, turn, context, rows)
        text = blocks.section(text)
        if form == "status":
            text = template("status", listing=text)
        return blocks.with_record(text, replace(record, status=status))

    return fit(compose)


def refreshed(post: Post, record: Record, turn: Turn, context: Context) -> str:
    """All of a notice is written anew, so that no part of it outlasts the facts. What a person added stays."""
    form = _form_of(record.key)
    body = without_fixed_words(post.body) if form == "notice" else post.body

    def compose(rows: int) -> str:
        text, status = _text(form, turn, context, rows)
        return blocks.with_record(blocks.with_section(body, text), replace(record, status=status))

    return fit(compose)


def reopening_time(thread: Thread, context: Context) -> datetime:
    """Never before the closing, even if our clock is behind GitHub's: a later closing counts as the second."""
    return max(context.now, thread.issue.closed_at or context.now)


def _form_of(key: str) -> Form:
    if key.startswith((blocks.NOTICE, blocks.FOLLOW_UP, blocks.REMINDER)):
        return "notice"
    if key.startswith(blocks.TRACKING):
        return "tracking"
    return "status"


def _text(form: Form, turn: Turn, context: Context, rows: int) -> tuple[str, Status]:
    subject = turn.subject
    before = subject.status
    markers = comments.in_order(subject.markers)
    shown = [item.marker for item in markers[:rows]]
    links = Permalinks(context.place, context.scan.commit, context.living(before.pins))
    dates = _dates(shown, before)
    scopes = _scopes(shown, before, context)
    changes = {id: entries.scope_change(s.change, s.had, s.digests[0], s.commit, s.exact) for id, s in scopes.items()}
    recall = Recall(context.lookups, before, complete=context.scan.complete)
    is_detailed = form == "tracking" or (form != "status" and bool(subject.raised))
    listing = entries.listing(markers, rows, links, dates, changes, recall if is_detailed else None, subject.number)
    text = notices.post(form, markers, subject.lapsed, listing, _occasion(turn, context), recall)

    recorded = markers[: rows * _IDS_PER_ROW]
    verdicts: dict[str, str] = {item.marker.id: item.verdict for item in recorded}
    verdicts |= {id: before.markers[id] for id in subject.excluded}
    tested = tuple(item.marker.id for item in recorded if item.tested)
    return text, Status(verdicts, links.used, dates, scopes, tested, recall.origins, recall.closers, recall.refusals)


def _occasion(turn: Turn, context: Context) -> Occasion:
    subject = turn.subject
    thread = subject.thread
    listed = subject.status.markers
    reopening, reopen_on = _reopening(turn, context)
    occasion = Occasion(
        context.place,
        reopening=reopening,
        reopen_on=reopen_on,
        in_review={id: context.in_review[id] for id in subject.raised if id in context.in_review},
        mentions=context.policy.mention_owners,
        root_causes={item.marker.id: causes for item in subject.markers if (causes := subject.root_causes(item))},
        excluded=subject.excluded,
        elsewhere=any(id in context.ids for id in listed),
        merged=sorted({context.merged[id] for id in listed if id in context.merged}),
    )
    if not thread:
        return occasion
    labels = context.policy.all_labels
    is_closed = not thread.issue.open or thread.unanswered_closing(labels) is not None
    return replace(
        occasion,
        closed=is_closed and not thread.is_follow_up,
        declined=thread.issue.declined,
        migrated=subject.migrated,
        ours=thread.is_follow_up,
        idle_since=thread.touched_at(labels),
    )


def _reopening(turn: Turn, context: Context) -> tuple[Reopening, datetime | None]:
    """The same just before a write and just after it, or each post would be edited at once."""
    subject = turn.subject
    thread = subject.thread
    if not thread or (thread.is_follow_up and (thread.open_by_stopgap or not thread.issue.open)):
        return "ours", None
    if turn.news.reopen or (thread.open_by_stopgap and thread.reopened_by_stopgap):
        return "done", None
    news = news_for(subject, subject.lapsed, context)  # the turn's is empty while the cap holds it back
    if thread.issue.open:
        return "if closed" if news.would_reopen else "", None
    if news.reopen:
        return "due", None
    if news.reopen_on:
        return "planned", news.reopen_on
    return "never", None


def _dates(markers: Sequence[Marker], before: Status) -> dict[str, str]:
    dates = {}
    for marker in markers:
        if marker.introduced:
            dates[marker.id] = marker.introduced.date.isoformat()
        elif remembered := before.dates.get(marker.id):
            dates[marker.id] = remembered
    return dates


def _scopes(markers: Sequence[Marker], before: Status, context: Context) -> dict[str, MacroScope]:
    scan = context.scan
    scopes = {}
    for marker in markers:
        if not marker.is_macro:
            continue
        if scan.complete and scan.commit and marker.id not in scan.excluded:
            scope = renewed(marker, before.scopes.get(marker.id), scan.commit, context.changed_at)
            if context.is_lost(scope.commit):
                scope = replace(scope, commit=scan.commit, exact=False)
            scopes[marker.id] = scope
        elif marker.id in before.scopes:  # a site that cannot be seen is not gone
            scopes[marker.id] = before.scopes[marker.id]
    return scopes
