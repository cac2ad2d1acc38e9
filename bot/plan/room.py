"""Makes the dashboard's record fit into an issue. What the other posts can show again goes first."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from bot.model import Decision
from bot.plan import blocks
from bot.plan.blocks import IndexEntry, InferredLinks, Record
from bot.plan.observed import Observed

_ROOM = 48_000  # characters; the rest is for the text
_ROOM_FOR_COPIES = 100_000  # before they are compressed
_LARGE = 5_000


def copies_of(decisions: Sequence[Decision], observed: Observed, room: int = _ROOM_FOR_COPIES) -> tuple[Decision, ...]:
    """Those that no reply holds, then the latest, each comment's whole. They stand in for a reply that is lost."""

    def has_its_reply(decision: Decision) -> bool:
        thread = observed.threads.get(decision.issue)
        reply = thread and thread.replies_by_comment.get(decision.comment)
        return bool(thread and reply and reply.decisions and not thread.issue.locked)

    comments = [tuple(made) for _, made in groupby(decisions, key=lambda decision: decision.comment)]
    kept: list[Decision] = []
    for made in sorted(comments, key=lambda made: (has_its_reply(made[0]), -made[0].comment)):
        size = len(blocks.with_record("", Record("", decisions=made)))
        if size <= room:
            room -= size
            kept += made
        elif size < _LARGE:  # one on many markers must not keep the earlier ones out
            break
    return tuple(sorted(kept, key=lambda decision: decision.comment))


def fitted(record: Record, observed: Observed) -> Record:
    for smaller in _ever_smaller(record, observed):
        if len(blocks.with_record("", smaller)) <= _ROOM:
            break
    return smaller


def _ever_smaller(record: Record, observed: Observed) -> Iterator[Record]:
    yield record
    # A follow-up's key is there for the day when its issue is deleted.
    living = {issue.ref.number for issue in observed.opened}
    index = {n: replace(entry, follow_up="") if n in living else entry for n, entry in record.index.items()}
    yield (record := replace(record, index=index))
    for share in (2, 4, 8):
        yield (record := replace(record, decisions=copies_of(record.decisions, observed, _ROOM_FOR_COPIES // share)))
    yield (record := replace(record, index={n: e for n, e in index.items() if n not in living or e != IndexEntry()}))
    yield (record := replace(record, trials="", history={}, relapses={}, missing={}))
    yield (record := replace(record, twins=InferredLinks(record.twins.found)))
    while record.index:
        yield (record := replace(record, index=dict(sorted(record.index.items())[len(record.index) // 2 + 1 :])))
    yield replace(record, receipts=(), expired=(), twins=InferredLinks())
