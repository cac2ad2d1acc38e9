"""A scan's or a sweep's markers as a Markdown document."""

from collections.abc import Iterator, Sequence

from bot.model import Link, Marker, Scan
from bot.render.comments import in_order
from bot.render.markdown import Permalinks, Place, code, label, reason, reference
from bot.render.reports import headline
from bot.verdicts import Assessment


def as_markdown(scan: Scan, place: Place, total: int, assessments: Sequence[Assessment] | None = None) -> Iterator[str]:
    links = Permalinks(place, scan.commit, {})
    yield from (f"## {headline(scan, total)}", "")
    rows: list[tuple[Marker, str, str]]
    if assessments is None:
        markers = sorted(scan.markers, key=lambda marker: (marker.kind == "todo", marker.gate))
        rows = [
            (m, "gate" if m.gate else m.state, ", ".join(_ticket(link, place) for link in m.links)) for m in markers
        ]
        yield "| Marker | State | Tickets | Where |"
    else:
        rows = [(item.marker, item.verdict, reason(item.reason, place)) for item in in_order(assessments)]
        yield "| Marker | Verdict | Why | Where |"
    yield "|---|---|---|---|"
    for marker, second, third in rows:
        name = label(marker) + ("" if marker.is_macro else f" ({code(marker.id)})")
        yield f"| {name} | {second} | {third} | {links.link(marker, marker.sites[0])} |"


def _ticket(link: Link, place: Place) -> str:
    shown = code(link.ref) if link.role == "doubtful" else reference(link.ref, place)
    return shown if link.role == "tracks" else f"{shown} ({link.role})"
