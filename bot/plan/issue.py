"""The writes that bring one issue to its wanted state."""

from collections.abc import Iterator
from dataclasses import replace

from bot.plan import blocks, posts
from bot.plan.actions import Action
from bot.plan.context import Context
from bot.plan.news import still_holds
from bot.plan.observed import OWN_LABEL, Thread
from bot.plan.pacing import Turn
from bot.plan.subjects import Subject
from bot.render import comments, notices
from bot.render.markdown import MAX_BODY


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
        actions.append(Action("comment", number, summary, turn.news.key, body=posts.new_post(turn, context)))
    actions += _edits(turn, thread, context)
    if turn.news.reopen:
        actions.append(Action("reopen", number, "Reopen it. Closed once more, it stays closed."))
    actions += _label_changes(turn, thread, context)
    if why := _why_close(subject, thread):
        actions.append(Action("close", number, f"Close it: Stopgap opened or reopened it, and {why}."))
    return actions


def _why_close(subject: Subject, thread: Thread) -> str:
    if subject.excluded or not thread.open_by_stopgap:
        return ""
    left = [item for item in subject.markers if item.verdict != "permanent"]
    if not left:
        return "all its markers are permanent" if subject.markers else "its last marker is gone"
    if thread.reopened_by_stopgap and all(map(subject.root_causes, left)):
        return "its markers are now linked to their root cause"
    return ""


def _is_blind(subject: Subject) -> bool:
    """It has a marker that this run cannot see into, which may be the reason for a label or a notice."""
    return bool(subject.excluded) or any(item.verdict == "unknown" for item in subject.markers)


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
    blind = _is_blind(subject)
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
    return Action("open_follow_up", None, summary, turn.news.key, None, title, posts.new_post(turn, context), labels)


def _edits(turn: Turn, thread: Thread, context: Context) -> Iterator[Action]:
    subject = turn.subject
    for post, record in thread.records.items():
        body = post.body
        summary = ""
        if post == thread.first_notice and turn.news.reopen and not turn.news.key:
            record = replace(record, reopened=posts.reopening_time(thread, context))
            body = blocks.with_record(body, record)
            summary = "Record the reopening in the notice."
        # Once it says that the markers are gone, there is nothing more to say.
        if post == thread.status_post and (subject.markers or subject.status.markers):
            refreshed = posts.refreshed(post, record, turn, context)
            if refreshed != body:
                body = refreshed
                summary = summary or "Update the status."
                if not subject.markers and not subject.excluded:
                    summary = "Update the status: no marker is left."
        elif post != thread.status_post and record.key.startswith(blocks.NOTICE) and not _is_blind(subject):
            marked = blocks.with_notice(body, "" if still_holds(record, subject.lapsed) else notices.OVERTAKEN)
            if marked != body and len(marked.encode()) <= MAX_BODY:
                body = marked
                summary = summary or "Say in the notice whether it still holds."
        if summary:
            yield Action("edit", thread.issue.ref.number, summary, record.key, post.id, body=body)
