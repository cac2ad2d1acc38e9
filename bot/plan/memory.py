"""What Stopgap's posts remember for later runs, which may have no history and no database."""

import re
from collections.abc import Mapping, Sequence
from datetime import date, datetime

from bot.assess.facts import History, MergedRemoval, Remembered
from bot.model import Introduced, Marker, Scan
from bot.plan.blocks import InferredLinks, RememberedHistory
from bot.plan.inferred_links import links_by_marker
from bot.plan.losses import losses_in
from bot.plan.observed import Observed, Thread
from bot.plan.run_summaries import kept
from bot.verdicts import Assessment

_MOST = 100  # the dashboard's size is limited


def to_remember(
    scan: Scan, assessments: Sequence[Assessment], before: Mapping[str, RememberedHistory]
) -> dict[str, RememberedHistory]:
    if not scan.dated:
        return dict(before)
    # Doubts first: to forget one is to write to a stranger's issue.
    doubted = [item.marker for item in assessments if _guess_rests_on_history(item, before)]
    dangling = [item.marker for item in assessments if item.marker.deleted]
    found = {marker.id: _past(marker) for marker in (*doubted, *dangling)}
    if not scan.complete:
        for id, history in before.items():
            found.setdefault(id, history)
    return dict(list(found.items())[:_MOST])


def remembered_in(observed: Observed, inferred: InferredLinks, scan: Scan) -> Remembered:
    record = observed.dashboard_record
    history = {
        id: History(_commit(one.introduced), _commit(one.deleted), one.cited) for id, one in record.history.items()
    }
    ends = {number: time for number, thread in observed.threads.items() if (time := _end_announced(thread))}
    merged = (pull for pull in observed.removals if pull.merged and _is_hash(pull.record.base))
    return Remembered(
        history,
        links_by_marker(inferred, scan),
        kept(record.trials),
        ends,
        removals=tuple(MergedRemoval(pull.number, pull.record.base, pull.record.unskips) for pull in merged),
        losses=losses_in(observed, scan),
        relapses={id: one for id, one in record.relapses.items() if _is_hash(one.removed) and _is_hash(one.commit)},
    )


def _end_announced(thread: Thread) -> datetime | None:
    closed_at = thread.issue.closed_at
    if thread.issue.open or not closed_at:
        return None
    notices = [post.created_at for post, record in thread.records.items() if record.topics]
    return max((time for time in notices if time <= closed_at), default=None)


def _guess_rests_on_history(item: Assessment, before: Mapping[str, RememberedHistory]) -> bool:
    guesses = [link for link in item.marker.links if link.is_guess]
    # A ticket that cannot be read just now may be doubted again tomorrow.
    unsettled = any(ticket.is_pull or (not ticket.known and item.marker.id in before) for ticket in item.tickets)
    return any(link.role == "doubtful" or unsettled for link in guesses)


def _past(marker: Marker) -> RememberedHistory:
    guessed = {link.ref.lower() for link in marker.links if link.is_guess}
    cited = tuple(link.ref for link in marker.links if link.source == "commit" and link.ref.lower() in guessed)
    return RememberedHistory(_stored(marker.introduced), _stored(marker.deleted), cited)


def _stored(commit: Introduced | None) -> tuple[str, date] | None:
    if not commit:
        return None
    return commit.commit, commit.date


def _commit(stored: tuple[str, date] | None) -> Introduced | None:
    if stored and _is_hash(stored[0]):
        return Introduced(*stored)
    return None


def _is_hash(text: str) -> bool:
    """Maintainers can edit a hidden block, and the hash goes to git, and into posts as Stopgap's own words."""
    return re.fullmatch("[0-9a-f]+", text) is not None
