"""A scan for the terminal: a table for each kind. A file heads its rows, which leaves the columns room."""

from collections.abc import Collection, Iterator, Sequence

from bot.model import IssueRef, Marker, Scan, local_number
from bot.render.reports import gate_counts, headline
from bot.render.terminal import WIDTH, padded, shortened, whole, width, wrapped

TODOS_SHOWN = 10  # unless they are asked for

_SECTIONS = {
    "workaround": ("WORKAROUNDS", "STATE"),
    "skip": ("SKIPS", "TEST"),
    "gate": ("GATES", "TEST"),
    "todo": ("TODOS", "COMMENT"),
}
_INDENT = _GAP = "  "
_ID_ROOM, _TICKET_ROOM, _DETAIL_ROOM = 14, 13, 24  # what each keeps when the line is full


def as_text(scan: Scan, total: int, in_full: Collection[str]) -> Iterator[str]:
    """Gates are only counted and TODOs are cut short, unless `in_full` names them."""
    yield wrapped(headline(scan, total))
    kinds: dict[str, list[Marker]] = {kind: [] for kind in _SECTIONS}
    for marker in scan.markers:
        kinds[marker.category].append(marker)
    for kind, markers in kinds.items():
        if not markers:
            continue
        title, detail = _SECTIONS[kind]
        yield from ("", f"{title} ({len(markers):,})")
        if kind == "gate" and kind not in in_full:
            yield wrapped(gate_counts(markers), 2)
            continue
        markers.sort(key=lambda marker: (marker.sites[0].path, _family(marker), marker.sites[0].line))
        shown = markers[:TODOS_SHOWN] if kind == "todo" and kind not in in_full else markers
        yield from _table(shown, detail, scan.repository)
        if len(shown) < len(markers):
            yield f"  And {len(markers) - len(shown):,} more. Add --kind=todo to list them."
    if scan.markers:
        yield from ("", "`stopgap explain ID` shows all of a marker's sites, links and history.")


def _table(markers: Sequence[Marker], detail: str, repository: str | None) -> Iterator[str]:
    heads = ("ID", "LINE", detail, "ADDED", "TICKET")
    rows = [_cells(marker, repository) for marker in markers]
    rooms = _rooms(heads, rows)
    yield from _row(heads, rooms)
    above = None
    for marker, cells in zip(markers, rows, strict=True):
        path, family = marker.sites[0].path, _family(marker)
        if (path, family) != above:
            suffix = f": {shortened(family, 30)}" if family else ""
            yield shortened(path, WIDTH - width(suffix)) + suffix
            above = path, family
        yield from _row(cells, rooms)


def _family(marker: Marker) -> str:
    return marker.name if marker.kind == "skip" else ""


def _cells(marker: Marker, repository: str | None) -> tuple[str, ...]:
    site, detail = marker.sites[0], ""
    if marker.kind == "workaround":
        detail = "deleted" if marker.deleted else marker.state if marker.is_macro else "comment"
    else:
        detail = (site.test or "") if marker.kind == "skip" else site.code
    added = marker.introduced.date.isoformat() if marker.introduced else ""
    return marker.id, str(site.line), detail, added, _ticket(marker, repository)


def _ticket(marker: Marker, repository: str | None) -> str:
    """The first one that tracks it, or else a doubtful one with a question mark. Related ones are for `explain`."""
    refs = marker.tracking or tuple(link.ref for link in marker.links if link.role == "doubtful")
    if not refs:
        return ""
    number = local_number(refs[0], repository)
    issue = IssueRef.parse(refs[0])
    ref = f"#{number}" if number is not None else refs[0].partition("/")[2] if issue else refs[0].rpartition("://")[2]
    return ref + ("" if marker.tracking else "?") + (f" +{len(refs) - 1}" if len(refs) > 1 else "")


def _rooms(heads: Sequence[str], rows: Sequence[Sequence[str]]) -> list[int]:
    """Each column's width, or 0 for an empty one. An id that is wider gets a line of its own."""
    longest = [max(map(width, column)) for column in zip(*rows, strict=True)]
    id, line, detail, added, ticket = rooms = [
        most and max(most, len(head)) for most, head in zip(longest, heads, strict=True)
    ]
    free = WIDTH - len(_GAP) * sum(map(bool, rooms)) - line - added
    least_ticket, least_detail = min(ticket, _TICKET_ROOM), min(detail, _DETAIL_ROOM)
    id = min(id, max(free - least_ticket - least_detail, _ID_ROOM))
    ticket = min(ticket, max(free - id - detail, least_ticket))
    return [id, line, min(detail, free - id - ticket), added, ticket]


def _row(cells: Sequence[str], rooms: Sequence[int]) -> Iterator[str]:
    id, line, *rest = cells
    if width(id) > rooms[0]:
        yield whole(id, len(_INDENT))
        id = ""
    fitted = (padded(shortened(cell, room), room) for cell, room in zip(rest, rooms[2:], strict=True) if room)
    yield _INDENT + _GAP.join([padded(whole(id, 0), rooms[0]), line.rjust(rooms[1]), *fitted]).rstrip()
