"""A scan's or a sweep's markers as a Markdown document."""

from collections.abc import Iterator, Sequence

from bot.model import Link, Marker, Scan
from bot.render.comments import in_order
from bot.render.markdown import Permalinks, Place, cited, code, label, reason
from bot.render.reports import headline
from bot.verdicts import Assessment


def as_markdown(scan: Scan, place: Place, total: int, assessments: Sequence[Assessment] | None = None) -> Iterator[str]:
    links = Permalinks(place, scan.commit, {})
    yield from (f"## {headline(scan, total)}", "")
    if assessments is None:
        yield from ("| Marker | State | Tickets | Where |", "|---|---|---|---|")
        for marker in sorted(scan.markers, key=lambda marker: (marker.kind == "todo", marker.gate)):
            state = "gate" if marker.gate else marker.state
            tickets = ", ".join(_ticket(link, place) for link in marker.links)
            yield _row(marker, state, tickets, links)
    else:
        yield from ("| Marker | Verdict | Why | Where |", "|---|---|---|---|")
        for item in in_order(assessments):
            yield _row(item.marker, item.verdict, reason(item.reason, place), links)


def _row(marker: Marker, standing: str, detail: str, links: Permalinks) -> str:
    name = label(marker)
    if not marker.is_macro:
        name += f" ({code(marker.id)})"
    return f"| {name} | {standing} | {detail} | {links.link(marker, marker.sites[0])} |"


def _ticket(link: Link, place: Place) -> str:
    if link.role == "tracks":
        return cited(link, place)
    return f"{cited(link, place)} ({link.role})"
