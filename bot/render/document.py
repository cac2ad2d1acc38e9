"""A scan's or a sweep's markers as a Markdown document."""

from collections.abc import Iterator, Sequence

from bot.model import Link, Marker, Scan
from bot.render.markdown import Permalinks, Place, cited, code, reason
from bot.render.reports import headline
from bot.render.rows import WHOLE, added_cell, as_lines, name_of, owner_cell, ticket_cell
from bot.render.worth import by_worth
from bot.verdicts import Assessment


def as_markdown(scan: Scan, place: Place, total: int, assessments: Sequence[Assessment] | None = None) -> Iterator[str]:
    links = Permalinks(place, scan.commit, {})
    yield from (f"## {headline(scan, total)}", "")
    if assessments is None:
        markers = sorted(scan.markers, key=lambda marker: (marker.kind == "todo", marker.gate))
        rows = [_scanned(marker, links) for marker in markers]
        yield from as_lines(("Marker", "State", "Tickets", "Where", "Added", "Owner"), rows, always=4)
    else:
        rows = [_assessed(item, links) for item in by_worth(assessments)]
        yield from as_lines(("Marker", "Verdict", "Why", "Where", "Ticket", "Added", "Owner"), rows, always=4)


def _scanned(marker: Marker, links: Permalinks) -> tuple[str, ...]:
    state = "gate" if marker.gate else marker.state
    tickets = ", ".join(_ticket(link, links.place) for link in marker.links)
    where = links.link(marker, marker.sites[0])
    return _name(marker), state, tickets, where, added_cell([marker]), owner_cell(marker)


def _assessed(item: Assessment, links: Permalinks) -> tuple[str, ...]:
    marker, place = item.marker, links.place
    said = _name(marker), item.verdict, reason(item.reason, place), links.link(marker, marker.sites[0])
    return *said, ticket_cell(item, place), added_cell([marker]), owner_cell(marker)


def _name(marker: Marker) -> str:
    if marker.is_macro:
        return name_of(marker)
    return f"{name_of(marker)} ({code(marker.id, WHOLE)})"


def _ticket(link: Link, place: Place) -> str:
    if link.role == "tracks":
        return cited(link, place)
    return f"{cited(link, place)} ({link.role})"
