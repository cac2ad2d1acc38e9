"""What only a post needs. It is looked up for the markers that the post shows, and what is slow is looked up once."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from bot.model import Excerpt, Marker, Origin, Ticket
from bot.plan.blocks import Status
from bot.verdicts import Assessment


@dataclass(frozen=True)
class Lookups:
    """None says that it cannot be had just now."""

    excerpt: Callable[[Assessment], Excerpt | None] = lambda item: None
    origin: Callable[[Marker], Origin | None] = lambda marker: None
    closer: Callable[[Ticket], str | None] = lambda ticket: None
    refusal: Callable[[str, Sequence[Marker]], str] = lambda command, markers: ""
    can_narrow: Callable[[Assessment], bool] = lambda item: False


class Recall:
    """Answers from what the post stored where it can, and collects what the post is to store now."""

    def __init__(self, lookups: Lookups, before: Status, *, complete: bool = True) -> None:
        self._lookups = lookups
        self._before = before
        self._complete = complete  # the scan is. If not, it refuses more.
        self.origins: dict[str, Origin] = {}
        self.closers: dict[str, str] = {}
        self.refusals: dict[str, str] = {}

    def excerpt(self, item: Assessment) -> Excerpt | None:
        return self._lookups.excerpt(item)

    def can_narrow(self, item: Assessment) -> bool:
        return self._lookups.can_narrow(item)

    def origin(self, marker: Marker) -> Origin | None:
        origin = self._before.origins.get(marker.id)
        if not origin or (marker.introduced and origin.commit != marker.introduced.commit):
            origin = self._lookups.origin(marker)
        if origin:
            self.origins[marker.id] = origin
        return origin

    def closer(self, ticket: Ticket) -> str:
        if ticket.state != "closed" or ticket.is_pull or not ticket.closed_at:
            return ""
        key = f"{ticket.ref} {ticket.closed_at:%Y-%m-%dT%H:%M}"
        closer = self._before.closers.get(key)
        if closer is None:
            closer = self._lookups.closer(ticket)
        if closer is not None:
            self.closers[key] = closer
        return closer or ""

    def refusal(self, command: str, markers: Sequence[Marker]) -> str:
        sites = sorted((m.id, site.path, site.code, site.guarded) for m in markers for site in m.sites)
        key = f"{zlib.crc32(ascii((command, sites, self._complete)).encode()):08x}"
        why = self._before.refusals.get(key)
        if why is None:
            why = self._lookups.refusal(command, markers)[:300]
        self.refusals[key] = why
        return why
