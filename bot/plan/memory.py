"""What the history showed, where a verdict rests on it. The dashboard keeps it for runs that have no history."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date

from bot.model import Assessment, Introduced, Link, Marker, Scan
from bot.plan.blocks import RememberedHistory

_MOST = 100  # the dashboard's size is limited


def to_remember(
    scan: Scan, assessments: Sequence[Assessment], before: Mapping[str, RememberedHistory]
) -> dict[str, RememberedHistory]:
    if not scan.dated:
        return dict(before)
    # Doubts first: to forget one is to write to a stranger's issue.
    doubted = [item.marker for item in assessments if _guess_rests_on_history(item, before)]
    dangling = [item.marker for item in assessments if item.marker.deleted]
    unseen = {} if scan.complete else before
    found = {marker.id: _past(marker) for marker in (*doubted, *dangling)}
    return dict(list(({**found, **unseen} | found).items())[:_MOST])


def recall(scan: Scan, remembered: Mapping[str, RememberedHistory]) -> Scan:
    if scan.dated or not remembered:
        return scan
    markers = (
        _recalled(marker, remembered[marker.id]) if marker.id in remembered else marker for marker in scan.markers
    )
    return replace(scan, markers=tuple(markers))


def _guess_rests_on_history(item: Assessment, before: Mapping[str, RememberedHistory]) -> bool:
    guesses = [link for link in item.marker.links if link.is_guess]
    # A ticket that cannot be read just now may be doubted again tomorrow.
    unsettled = any(ticket.is_pull or (not ticket.known and item.marker.id in before) for ticket in item.tickets)
    return any(link.role == "doubtful" or unsettled for link in guesses)


def _past(marker: Marker) -> RememberedHistory:
    born, deleted = marker.introduced, marker.deleted
    guessed = {link.ref.lower() for link in marker.links if link.is_guess}
    cited = tuple(link.ref for link in marker.links if link.source == "commit" and link.ref.lower() in guessed)
    return RememberedHistory(
        (born.commit, born.date) if born else None, (deleted.commit, deleted.date) if deleted else None, cited
    )


def _recalled(marker: Marker, past: RememberedHistory) -> Marker:
    return replace(
        marker,
        introduced=marker.introduced or _commit(past.introduced),
        deleted=marker.deleted or (_commit(past.deleted) if marker.state == "mentioned" else None),
        links=tuple(dict.fromkeys([*marker.links, *(Link(ref, "related", "commit") for ref in past.cited)])),
    )


def _commit(stored: tuple[str, date] | None) -> Introduced | None:
    """Maintainers can edit the dashboard, and the hash goes into posts as Stopgap's own words."""
    return Introduced(*stored) if stored and re.fullmatch("[0-9a-f]+", stored[0]) else None
