"""Keeps the replies that record decisions whole, and their sightings of markers up to date."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.model import Decision
from bot.plan import blocks
from bot.plan.actions import Action
from bot.plan.blocks import Record
from bot.plan.observed import Observed
from bot.render import replies
from bot.render.markdown import MAX_BODY


def plan_replies(renewed: Sequence[Decision], observed: Observed) -> Iterator[Action]:
    """`renewed` has the decisions on record, with their markers as they are today."""
    by_comment = defaultdict(list)
    just_lost = observed.lost.intersection(observed.dashboard_record.decided)
    for decision in renewed:
        # Or the copy would be the only one. A stopgap outside the code goes with its issue.
        if decision.issue in just_lost and observed.dashboard_number and decision.ids == list(decision.markers):
            decision = replace(decision, issue=observed.dashboard_number, origin=decision.issue)
        by_comment[decision.issue, decision.comment].append(decision)
    for (number, comment), decisions in by_comment.items():
        thread = observed.threads.get(number)
        if not thread or thread.issue.locked:
            continue
        record = thread.replies_by_comment.get(comment)
        if record and not record.damage and record.decisions == tuple(decisions):
            continue
        wanted = Record(f"{blocks.REPLY}{comment}", asked=decisions[0].at, decisions=tuple(decisions))
        post = thread.post_with(wanted.key)
        if not post or not record:
            body = blocks.with_record(replies.restored(decisions), wanted)
            yield Action("reply", number, "Record a decision again, whose reply is gone.", wanted.key, body=body)
            continue
        summary = "Note in a reply what has become of its markers."
        if record.damage or not record.decisions:
            summary = "Mend the record in a reply."
        body = blocks.with_record(post.body, replace(wanted, asked=record.asked or wanted.asked))
        if len(body.encode()) <= MAX_BODY:
            yield Action("edit", number, summary, wanted.key, post.id, body=body)
