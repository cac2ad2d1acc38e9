"""Decisions that no post has any more, and the markers that they may have been about."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

from bot.assess.facts import unresumed
from bot.assess.following import Follower
from bot.model import Scan
from bot.plan import blocks
from bot.plan.observed import Observed, Thread
from bot.verdicts import RECEIPTS, Loss

_MOST = 200  # the dashboard's size is limited
_DECIDING = re.compile(
    r"(?i)/stopgap:?\s+`?(?:link|unlink|track|permanent|snooze|until|fixed-in|note|adopt|reset)\b`?(.*)"
)
_LIKE_A_MARKER = re.compile(r"[_:]|[a-z][-.][0-9a-z]")
_CHOOSING = re.compile("[-\N{EN DASH}\N{EM DASH}\N{MINUS SIGN}](?:path|ticket|verdict|owner|kind)[ =:]")


def receipts_of(observed: Observed) -> dict[int, tuple[int, ...]]:
    """By thread, the last digits of each comment that decided something. They show a loss that has no copy."""
    before = observed.dashboard_record
    unread = set(before.decided) - observed.threads.keys() - observed.lost
    if before.damage == "severe":  # a number may be a slip of the hand
        unread &= observed.unread | {decision.issue for decision in before.decisions}
    stored = before.receipts_by_thread
    read = {number: receipts for number, receipts in _on_record(observed).items() if number in observed.threads}
    return read | {number: stored.get(number, ()) for number in unread}


def losses_in(observed: Observed, scan: Scan) -> tuple[Loss, ...]:
    """Those that the dashboard lists and those that it is yet to, unless they were mended or resumed from."""
    found: dict[str, Loss] = {}
    for loss in (*observed.dashboard_record.losses, *_unanswered_receipts(observed), *_damaged_replies(observed)):
        found.setdefault(loss.key, loss)
    for loss in (*_of_the_dashboard(observed, scan), *_renames(observed, scan)):
        found.setdefault(loss.key, loss)
    recorded = {(decision.issue, decision.comment) for decision in observed.decisions}
    left = [loss for loss in found.values() if loss.cause != "reply" or (loss.issue, loss.comment) not in recorded]
    return tuple(_with_its_markers(loss, observed, scan) for loss in unresumed(left, observed.decisions))


def to_store(losses: tuple[Loss, ...], observed: Observed) -> tuple[Loss, ...]:
    """What can be worked out again is left out. With too many to list, one stands for every marker."""
    kept = [
        loss
        for loss in losses
        if loss.cause != "rename" and (loss.cause != "thread" or not _may_return(loss, observed))
    ]
    kept = [replace(loss, markers=(), everything=False) if loss.cause == "reply" else loss for loss in kept]
    if len(kept) > _MOST:
        return (*kept[: _MOST - 1], Loss("thread", kept[_MOST].issue, kept[_MOST].comment, everything=True))
    return tuple(kept)


def _may_return(loss: Loss, observed: Observed) -> bool:
    """Its thread is only unread, so its receipts stay, and it ends by itself."""
    unread = loss.issue not in observed.threads and loss.issue not in observed.lost
    return unread and loss.issue in observed.dashboard_record.decided


def _on_record(observed: Observed) -> dict[int, tuple[int, ...]]:
    comments = defaultdict(set)
    for decision in observed.decisions:
        comments[decision.issue].add(decision.comment)
        if decision.origin:
            comments[decision.origin].add(decision.comment)
    return {number: tuple(id % RECEIPTS for id in sorted(ids)) for number, ids in comments.items()}


def _unanswered_receipts(observed: Observed) -> Iterator[Loss]:
    on_record = _on_record(observed)
    recorded = {decision.comment for decision in observed.decisions}
    for number, receipts in observed.dashboard_record.receipts_by_thread.items():
        thread = observed.threads.get(number)
        for receipt in Counter(receipts) - Counter(on_record.get(number, ())):
            if not thread:
                yield Loss("thread", number, receipt, everything=True)
                continue
            ids = [post.id or 0 for post in thread.comments if "/stopgap" in post.body.lower()]
            ids += thread.replies_by_comment
            if comment := next((id for id in ids if id % RECEIPTS == receipt and id not in recorded), None):
                yield Loss("reply", number, comment)
            elif thread.has_an_erased_post:
                yield Loss("reply", number, receipt)


def _damaged_replies(observed: Observed) -> Iterator[Loss]:
    for number, thread in observed.threads.items():
        for comment, reply in thread.replies_by_comment.items():
            if reply.damage == "severe" and not reply.outsider and _arguments(thread, comment) != []:
                yield Loss("reply", number, comment)


def _of_the_dashboard(observed: Observed, scan: Scan) -> Iterator[Loss]:
    """Its comments went with it, or its copies. A status shows which markers had been held by a decision."""
    number = observed.dashboard_number
    if number and observed.dashboard_record.damage != "severe":
        return
    records = [record for thread in observed.threads.values() for record in thread.records.values()]
    number = number or max((record.first_run.dashboard or 0 for record in records if record.first_run), default=0)
    if not number:
        return
    shown = (pair for record in records if record.status for pair in record.status.markers.items())
    follower = Follower(scan)
    holds = [decision for decision in observed.decisions if decision.action in ("permanent", "snooze")]
    known: set[str | None] = {seen.id or id for decision in holds for id, seen in decision.seen.items()}
    known |= {found for decision in holds for id in decision.markers for found in (id, follower.today(id, decision))}
    ids = sorted({id for id, verdict in shown if verdict in ("permanent", "snoozed")} - known)
    latest = max((decision.comment for decision in observed.decisions), default=0)
    yield Loss("record" if observed.dashboard else "dashboard", number, latest, tuple(ids[:_MOST]), len(ids) > _MOST)


def _renames(observed: Observed, scan: Scan) -> Iterator[Loss]:
    follower = Follower(scan)
    for decision in observed.decisions:
        if decision.action in ("note", "adopt", "reset"):  # these forbid nothing
            continue
        unsettled = (id for id, seen in decision.seen.items() if seen.may_live_on or not seen.gone)
        if all(follower.today(id, decision) for id in unsettled):
            continue
        decision = follower.renewed(decision)
        for id, seen in decision.seen.items():
            if seen.may_live_on and (peers := follower.peers(id, decision)):
                yield Loss("rename", decision.issue, markers=tuple(peer.id for peer in peers), gone=seen.id or id)


def _with_its_markers(loss: Loss, observed: Observed, scan: Scan) -> Loss:
    """As far as the command still shows them. One that named a marker which has gone may be about any."""
    if loss.cause != "reply":
        return loss
    thread = observed.threads.get(loss.issue)
    arguments = _arguments(thread, loss.comment) if thread else None
    if not thread or not arguments:
        return replace(loss, everything=True)
    ids = set(thread.status.markers)
    for text in arguments:
        if _CHOOSING.search(text):  # nothing shows what it chose then
            return replace(loss, everything=True)
        word = text.partition(" ")[0].strip("`'\"().,:")
        named = {marker.id for marker in scan.markers if word in (marker.id.lower(), marker.name.lower())}
        if not named and (_LIKE_A_MARKER.search(word) or ":" in text or thread.issue.key == blocks.DASHBOARD):
            return replace(loss, everything=True)
        ids |= named
    return replace(loss, markers=tuple(sorted(ids)))


def _arguments(thread: Thread, comment: int) -> list[str] | None:
    """Of each command in that comment that decides something. None if the comment is gone, or was edited."""
    post = next((post for post in thread.comments if post.id == comment), None)
    if not post or post.updated_after.total_seconds() >= 1:
        return None
    return [text.strip().lower() for text in _DECIDING.findall(post.body)]
