"""The writes that bring one issue to its wanted state."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from bot.model import Marker
from bot.plan import blocks
from bot.plan.actions import Action
from bot.plan.blocks import MacroScope, Record, Status
from bot.plan.context import Context
from bot.plan.news import own_topics
from bot.plan.observed import OWN_LABEL, Post, Thread
from bot.plan.pacing import Turn
from bot.plan.scope import renewed
from bot.plan.subjects import Subject
from bot.render import comments
from bot.render.markdown import Permalinks, fit

_IDS_PER_ROW = 4  # a status records this many times more markers than it shows


def plan_issue(turn: Turn, context: Context) -> list[Action]:
    subject = turn.subject
    thread = subject.thread
    if turn.held in ("locked", "upgrade"):
        return []
    if not thread:
        if turn.news:
            return [_follow_up(turn, context)]
        return []
    number = thread.issue.ref.number
    actions = [Action("retire", number, "Delete a repeated comment.", post=post.id) for post in thread.repeats]
    if turn.news.key:
        about = subject.lapsed if turn.news.verdicts else subject.markers
        summary = comments.summary(turn.news.verdicts, about)
        actions.append(Action("comment", number, summary, turn.news.key, body=_new_post(turn, context)))
    actions += _edits(turn, thread, context)
    if turn.news.reopen:
        actions.append(Action("reopen", number, "Reopen it. Closed once more, it stays closed."))
    actions += _label_changes(turn, thread, context)
    if all(item.verdict == "permanent" for item in subject.markers) and not subject.excluded and thread.open_by_stopgap:
        why = "all its markers are permanent" if subject.markers else "its last marker is gone"
        actions.append(Action("close", number, f"Close it: Stopgap opened or reopened it, and {why}."))
    return actions


def wanted_labels(turn: Turn, context: Context) -> list[str]:
    subject = turn.subject
    thread = subject.thread
    policy = context.policy
    if turn.held == "upgrade":
        return []
    unannounced = turn.backlog or (turn.held is not None and not (thread and thread.first_notice))
    announced = bool(subject.raised) and not unannounced
    ours = announced or bool(thread and thread.records)
    labels: list[str] = []
    for item in subject.markers:
        if ours or (thread and thread.issue.open and not (turn.backlog and subject.raises(item))):
            labels += policy.labels.get(item.marker.kind, ())
            if (announced and subject.raises(item)) or item.verdict == "tracked":
                labels += policy.rule(item).add
    return list({label.lower(): label for label in labels}.values())


def _label_changes(turn: Turn, thread: Thread, context: Context) -> Iterator[Action]:
    subject = turn.subject
    policy = context.policy
    number = thread.issue.ref.number
    wanted = wanted_labels(turn, context)
    present = {label.lower() for label in thread.issue.labels}
    unwanted: set[str] = set()
    # A marker that this run cannot see into may be the reason for a label.
    blind = subject.excluded or any(item.verdict == "unknown" for item in subject.markers)
    if not blind and not turn.backlog and not turn.held and (thread.records or wanted or subject.entry is not None):
        unwanted |= policy.owned_labels
    if wanted and not turn.backlog and not turn.held:
        ruled = (item for item in subject.markers if subject.raises(item) or item.verdict == "tracked")
        named = {label.lower() for item in ruled for label in policy.rule(item).remove}
        unwanted |= named - _put_back(thread)
    unwanted -= {label.lower() for label in wanted}
    for label in thread.issue.labels:
        if label.lower() in unwanted:
            yield Action("remove_label", number, f"Remove the label {label}.", labels=(label,))
    for label in wanted:
        if label.lower() not in present:
            yield Action("add_label", number, f"Add the label {label}.", labels=(label,))


def _put_back(thread: Thread) -> set[str]:
    """Labels that Stopgap took off once. If one is there again a person wants it, and Stopgap does not argue."""
    events = (event for event in thread.events if event.name == "unlabeled" and event.actor.login in thread.accounts)
    return {event.label.lower() for event in events}


def _follow_up(turn: Turn, context: Context) -> Action:
    title = comments.follow_up_title(turn.subject.lapsed)
    labels = (OWN_LABEL, *wanted_labels(turn, context))
    summary = f'Open a follow-up issue: "{title}".'
    return Action("open_follow_up", None, summary, turn.news.key, None, title, _new_post(turn, context), labels)


def _new_post(turn: Turn, context: Context) -> str:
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
        record = replace(record, reopened=_reopening_time(thread, context))
    occasion = comments.Occasion(
        closed=record.closed,
        declined=bool(thread and thread.issue.declined),
        migrated=subject.migrated,
        ours=not thread or thread.is_follow_up,
        reopen_on=news.reopen_on,
        reopens_now=news.reopen,
        would_reopen=news.would_reopen,
        idle_since=thread.touched_at(context.policy.all_labels) if thread else None,
        in_review={
            item.marker.id: context.in_review[item.marker.id]
            for item in subject.lapsed
            if item.marker.id in context.in_review
        },
    )

    def compose(rows: int) -> str:
        listing, status = _listing(subject, context, rows)
        if thread and thread.status_post:
            return blocks.with_record(comments.post(news.verdicts, subject.lapsed, listing, occasion), record)
        # The first post serves as the status too, and is edited from now on.
        text = comments.post(news.verdicts, subject.lapsed, blocks.section(listing), occasion)
        return blocks.with_record(text, replace(record, status=status))

    return fit(compose)


def _reopening_time(thread: Thread, context: Context) -> datetime:
    """Never before the closing, even if our clock is behind GitHub's: a later closing counts as the second."""
    return max(context.now, thread.issue.closed_at or context.now)


def _edits(turn: Turn, thread: Thread, context: Context) -> Iterator[Action]:
    subject = turn.subject
    for post, record in thread.records.items():
        body = post.body
        summary = ""
        if post == thread.first_notice and turn.news.reopen and not turn.news.key:
            record = replace(record, reopened=_reopening_time(thread, context))
            body = blocks.with_record(body, record)
            summary = "Record the reopening in the notice."
        # Once it says that the markers are gone, there is nothing more to say.
        if post == thread.status_post and (subject.markers or subject.status.markers):
            refreshed = _refreshed(post, record, subject, context)
            if refreshed != body:
                body = refreshed
                summary = "Update the status."
                if not subject.markers and not subject.excluded:
                    summary = "Update the status: no marker is left."
        if summary:
            yield Action("edit", thread.issue.ref.number, summary, record.key, post.id, body=body)


def _refreshed(post: Post, record: Record, subject: Subject, context: Context) -> str:
    def compose(rows: int) -> str:
        listing, status = _listing(subject, context, rows)
        return blocks.with_record(blocks.with_section(post.body, listing), replace(record, status=status))

    return fit(compose)


def _listing(subject: Subject, context: Context, rows: int) -> tuple[str, Status]:
    before = subject.status
    markers = comments.in_order(subject.markers)
    shown = [item.marker for item in markers[:rows]]
    links = Permalinks(context.place, context.scan.commit, context.living(before.pins))
    dates = _dates(shown, before)
    scopes = _scopes(shown, before, context)
    elsewhere = not markers and any(id in context.ids for id in before.markers)
    changes = {id: comments.scope_change(s.change, s.had, s.digests[0], s.commit, s.exact) for id, s in scopes.items()}
    merged = sorted({context.merged[id] for id in before.markers if id in context.merged})
    text = comments.listing(
        markers, rows, links, dates, subject.excluded, elsewhere=elsewhere, changes=changes, merged=merged
    )

    recorded = markers[: rows * _IDS_PER_ROW]
    verdicts: dict[str, str] = {item.marker.id: item.verdict for item in recorded}
    verdicts |= {id: before.markers[id] for id in subject.excluded}
    tested = tuple(item.marker.id for item in recorded if item.tested)
    return text, Status(verdicts, links.used, dates, scopes, tested)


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
