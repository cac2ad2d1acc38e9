"""What a reason adds when its ticket was found on GitHub, where a reader of the code would not see it."""

from collections.abc import Mapping
from datetime import timedelta

from bot.model import Link, Marker, Ticket

INFERRED = ("thread", "pull")  # sources of links
_WITH_THE_MERGE = timedelta(minutes=10)  # a closing that came later was a person's


def how_linked(marker: Marker, tickets: Mapping[str, Ticket]) -> str:
    """Whole sentences, each after a space."""
    inferred = (link for link in marker.links if link.role == "tracks" and link.source in INFERRED)
    return "".join(f" {_how(link, tickets[link.ref])}" for link in inferred)


def _how(link: Link, ticket: Ticket) -> str:
    if link.source == "thread":
        return f"The link to {ticket.ref} is from a maintainer's mention of the macro or its key."
    if link.closer and ticket.closed_at and abs(ticket.closed_at - link.closer[1]) <= _WITH_THE_MERGE:
        pull = f"pull request #{link.closer[0]}"
        return f"{ticket.ref} was closed by {pull}, which added this workaround, so the cause may still be there."
    return f"The link to {ticket.ref} is from the pull request that added the macro."
