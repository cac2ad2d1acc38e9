"""A number in a name is a guess. The ticket that has that number can show the guess to be wrong."""

import re
from collections.abc import Mapping
from dataclasses import replace
from datetime import timedelta

from bot.model import Filing, Link, Marker, Ticket

# A commit can be dated weeks before it is merged, and its ticket filed during the review.
_GRACE = timedelta(days=60)


def with_doubts(marker: Marker, tickets: Mapping[str, Ticket]) -> Marker:
    """`tickets` has an entry for every tracking link, by its ref."""
    links = tuple(_weighed(link, marker, tickets) for link in marker.links)
    return marker if links == marker.links else replace(marker, links=links)


def _weighed(link: Link, marker: Marker, tickets: Mapping[str, Ticket]) -> Link:
    filing = tickets[link.ref].filing if link.role == "tracks" and link.is_guess else None
    doubt = _doubt(link, marker, filing) if filing else ""
    return replace(link, role="doubtful", doubt=doubt) if doubt else link


def _doubt(link: Link, marker: Marker, filing: Filing) -> str:
    born = marker.introduced
    if born and filing.at.date() - born.date > _GRACE:
        return f"it was opened on {filing.at:%Y-%m-%d}, long after the marker was added on {born.date}"
    if filing.is_pull and not _is_tied(link, marker, filing):
        return "it is a pull request that nothing ties to the marker"
    return ""


def _is_tied(link: Link, marker: Marker, pull: Filing) -> bool:
    if any(other.source == "commit" and other.ref.lower() == link.ref.lower() for other in marker.links):
        return True
    return re.search(rf"(?<!\w){re.escape(marker.name)}(?!\w)", pull.text) is not None
