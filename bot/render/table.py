"""A scan for the terminal: a table for each kind. A file heads its rows, which leaves the columns room."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from bot.model import IssueRef, Marker, Scan, local_number
from bot.render.reports import gate_counts, headline
from bot.render.terminal import WIDTH, padded, shortened, whole, width, wrapped
from bot.render.words import count, listed

TODOS_SHOWN = 10  # unless they are asked for

_SECTIONS = {
    "workaround": ("WORKAROUNDS", "STATE"),
    "skip": ("SKIPS", "TEST"),
    "gate": ("GATES", "TEST"),
    "version": ("VERSION TESTS", "CONDITION"),
    "todo": ("TODOS", "COMMENT"),
}
_INDENT = _GAP = "  "
# What each column keeps when the line is full.
_ID_ROOM = 14
_TICKET_ROOM = 13
_DETAIL_ROOM = 24
_OWNER_ROOM = 13


def as_text(scan: Scan, total: int, in_full: Collection[str]) -> Iterator[str]:
    """Gates and version tests are only counted, and TODOs are cut short, unless `in_full` names them."""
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
        if kind == "version" and kind not in in_full:
            yield wrapped("A sweep says which are dead. Add --kind=version to list them.", 2)
            continue
        markers.sort(key=lambda marker: (marker.sites[0].path, _family(marker), marker.sites[0].line))
        shown = markers
        if kind == "todo" and kind not in in_full:
            shown = markers[:TODOS_SHOWN]
        yield from _table(shown, detail, scan.repository)
        if len(shown) < len(markers):
            yield f"  And {len(markers) - len(shown):,} more. Add --kind=todo to list them."
    if scan.unread_tests:
        yield from ("", wrapped(_unread(scan.unread_tests)))


def _unread(paths: Sequence[str]) -> str:
    endings = Counter(path.rpartition(".")[2] for path in paths)
    kinds = listed([f".{ending} ({files:,})" for ending, files in endings.most_common(4)], len(endings))
    return f"Skips were not read in {count(len(paths), 'test file')}: {kinds}. Add --format=json to list them."


def _table(markers: Sequence[Marker], detail: str, repository: str | None) -> Iterator[str]:
    heads = ("ID", "LINE", detail, "ADDED", "TICKET", "OWNER")
    rows = [_cells(marker, repository) for marker in markers]
    rooms = _rooms(heads, rows)
    yield from _row(heads, rooms)
    above = None
    for marker, cells in zip(markers, rows, strict=True):
        group = (marker.sites[0].path, _family(marker))
        if group != above:
            yield _heading(*group)
            above = group
        yield from _row(cells, rooms)


def _heading(path: str, family: str) -> str:
    if not family:
        return shortened(path, WIDTH)
    suffix = f": {shortened(family, 30)}"
    return shortened(path, WIDTH - width(suffix)) + suffix


def _family(marker: Marker) -> str:
    if marker.kind == "skip":
        return marker.name
    return ""


def _cells(marker: Marker, repository: str | None) -> tuple[str, ...]:
    added = marker.introduced.date.isoformat() if marker.introduced else ""
    return marker.id, str(marker.sites[0].line), _detail(marker), added, _ticket(marker, repository), _owner(marker)


def _owner(marker: Marker) -> str:
    """The first one, with a plus if there are more. A team goes without its organisation."""
    if not marker.owners:
        return ""
    first, *others = marker.owners
    name = first.rpartition("/")[2].removeprefix("@")
    return f"{name}+" if others else name


def _detail(marker: Marker) -> str:
    if marker.kind == "skip":
        return marker.sites[0].test or ""
    if marker.kind != "workaround":
        return marker.sites[0].code
    if marker.deleted:
        return "deleted"
    if marker.is_macro:
        return marker.state
    return "comment"


def _ticket(marker: Marker, repository: str | None) -> str:
    """The first one that tracks it, or else a doubtful one with a question mark. Related ones are for `explain`."""
    refs = marker.tracking or tuple(link.ref for link in marker.links if link.role == "doubtful")
    if not refs:
        return ""
    text = _short_ref(refs[0], repository)
    if not marker.tracking:
        text += "?"
    if len(refs) > 1:
        text += f" +{len(refs) - 1}"
    return text


def _short_ref(ref: str, repository: str | None) -> str:
    """Without this repository's name, another's owner, or a URL's scheme."""
    if (number := local_number(ref, repository)) is not None:
        return f"#{number}"
    if IssueRef.parse(ref):
        return ref.partition("/")[2]
    return ref.rpartition("://")[2]


def _rooms(heads: Sequence[str], rows: Sequence[Sequence[str]]) -> list[int]:
    """Each column's width, or 0 for an empty one. An id that is wider gets a line of its own."""
    rooms = [_widest(head, column) for head, column in zip(heads, zip(*rows, strict=True), strict=True)]
    id, line, detail, added, ticket, owner = rooms
    least_owner = min(owner, _OWNER_ROOM)
    free = WIDTH - len(_GAP) * sum(map(bool, rooms)) - line - added - least_owner
    least_ticket = min(ticket, _TICKET_ROOM)
    least_detail = min(detail, _DETAIL_ROOM)
    id = min(id, max(free - least_ticket - least_detail, _ID_ROOM))
    ticket = min(ticket, max(free - id - detail, least_ticket))
    detail = min(detail, free - id - ticket)
    return [id, line, detail, added, ticket, min(owner, least_owner + free - id - ticket - detail)]


def _widest(head: str, column: Sequence[str]) -> int:
    if not any(column):
        return 0
    return max(len(head), *map(width, column))


def _row(cells: Sequence[str], rooms: Sequence[int]) -> Iterator[str]:
    id, line, *rest = cells
    if width(id) > rooms[0]:
        yield whole(id, len(_INDENT))
        id = ""
    fitted = (padded(shortened(cell, room), room) for cell, room in zip(rest, rooms[2:], strict=True) if room)
    yield _INDENT + _GAP.join([padded(whole(id, 0), rooms[0]), line.rjust(rooms[1]), *fitted]).rstrip()
