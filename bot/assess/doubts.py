"""A number in a name is a guess. The ticket that has that number can show the guess to be wrong."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import timedelta

from bot.model import Filing, Link, Marker, Ticket

# A commit can be dated weeks before it is merged, and its ticket filed during the review.
_GRACE = timedelta(days=60)


def with_doubts(marker: Marker, tickets: Mapping[str, Ticket]) -> Marker:
    """`tickets` are by the ref that a link has."""
    links = tuple(_weighed(link, marker, tickets.get(link.ref)) for link in marker.links)
    if links == marker.links:
        return marker
    return replace(marker, links=links)


def doubts_in_words(links: Iterable[Link]) -> str:
    """Clauses, or nothing."""
    doubtful = [link for link in links if link.role == "doubtful" and link.doubt]
    return "; ".join(f"the link to {link.ref} is doubtful, because {link.doubt}" for link in doubtful[:3])


def _weighed(link: Link, marker: Marker, ticket: Ticket | None) -> Link:
    if link.role != "tracks" or not link.is_guess or not ticket or not ticket.filing:
        return link
    if doubt := _doubt(link, marker, ticket.filing):
        return replace(link, role="doubtful", doubt=doubt)
    return link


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
