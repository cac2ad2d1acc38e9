"""A table of markers in Markdown. A cell holds facts. The sentence that all rows share stands above the table."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from bot.model import Marker, Ticket
from bot.render.markdown import Permalinks, Place, code, label, note, reason, reference
from bot.render.words import count, listed
from bot.runs import PlatformRuns
from bot.verdicts import Assessment

WHOLE = 600  # characters, for a name that must not be cut

_LONGEST_TITLE = 90
_MOST_LISTED = 3  # tickets, owners or platforms in a cell
_ADDED = "Date&nbsp;added"  # as wide as a date, which would otherwise break at its hyphens


def table(
    rows: Sequence[Sequence[Assessment]],
    links: Permalinks,
    *,
    most_named: int,
    tags: Callable[[Assessment], list[str]],
) -> str:
    """The markers of a row share a fate. A column that would be empty is left out."""
    said: dict[str, Marker] = {}
    cells = []
    for row in rows:
        first = row[0]
        names = [name_cell(item.marker, links) for item in row[:most_named]]
        if more := len(row[most_named:]):
            names.append(f"and {more:,} more")
        facts = " · ".join([*_facts(first), *tags(first)])
        why = filter(None, [ticket_cell(first, links.place), facts, *_said_once(first, links.place, said)])
        added = added_cell([item.marker for item in row])
        cells.append(("<br>".join(names), "<br>".join(why), added, owner_cell(first.marker)))
    about = "Ticket and status" if any(row[0].tickets for row in rows) else "Status"
    return "\n".join(as_lines(("Marker", about, _ADDED, "Owner"), cells))


def as_lines(heads: Sequence[str], cells: Sequence[Sequence[str]], always: int = 1) -> Iterator[str]:
    """After the first few, which are `always` there, an empty column is left out."""
    used = [at for at in range(len(heads)) if at < always or any(row[at] for row in cells)]
    yield f"| {' | '.join(heads[at] for at in used)} |"
    yield "|---" * len(used) + "|"
    yield from (f"| {' | '.join(row[at] for at in used)} |" for row in cells)


def name_of(marker: Marker) -> str:
    """A skip goes by its test, and a version test by its condition."""
    site = marker.sites[0]
    if marker.kind == "skip" and site.test:
        return code(site.test, WHOLE)
    if marker.kind == "version":
        return code(site.code, 120)
    if marker.in_code and not marker.is_macro and marker.kind != "skip":
        return code(_cut(site.code, 80))
    return label(marker)


def name_cell(marker: Marker, links: Permalinks) -> str:
    """With its place, and the id that a command needs."""
    small = [links.link(marker, marker.sites[0], short=True)]
    if marker.is_macro and len(marker.sites) > 1:
        small.append(count(len(marker.sites), "site"))
    if marker.id != marker.name:
        small.append(code(marker.id, WHOLE))
    if marker.area and not marker.is_macro:
        small.append(f"in {code(marker.area)}")
    return f"{name_of(marker)}<br><sub>{' · '.join(small)}</sub>"


def title_of(ticket: Ticket) -> str:
    return _cut(" ".join(ticket.title.split()), _LONGEST_TITLE)


def ticket_cell(item: Assessment, place: Place) -> str:
    lines = []
    for ticket in sorted(item.tickets, key=lambda ticket: not ticket.title)[:_MOST_LISTED]:
        title = title_of(ticket)
        lines.append(reference(ticket.ref, place) + (f" {code(title)}" if title else ""))
    if more := len(item.tickets[_MOST_LISTED:]):
        lines.append(f"and {more:,} more")
    return "<br>".join(lines)


def added_cell(markers: Sequence[Marker]) -> str:
    return min((str(marker.introduced.date) for marker in markers if marker.introduced), default="")


def owner_cell(marker: Marker) -> str:
    owners = [code(owner) for owner in marker.owners[:_MOST_LISTED]]
    if more := len(marker.owners[_MOST_LISTED:]):
        owners.append(f"and {more:,} more")
    return " ".join(owners)


def _cut(text: str, most: int) -> str:
    if len(text) <= most:
        return text
    return text[: most - 1] + "…"


def _facts(item: Assessment) -> Iterator[str]:
    if brief := _in_brief(item):
        yield brief
    if not item.runs:
        return
    summary = item.runs.summary
    if summary.proven:
        yield f"passes on {_platforms(summary.proven)}"
    if summary.failing:
        yield f"fails on {_platforms(summary.failing)}"
    if short := [runs for runs in summary.unproven if not runs.failures]:
        yield f"not proven on {_platforms(short)}"
    if summary.proven and (summary.doubts or not summary.placed):
        yield "no proof yet"


def _in_brief(item: Assessment) -> str | None:
    """For the common reasons. None if only the reason's own words will do."""
    marker = item.marker
    if item.rule == "dead_code":
        return "dead code, unless a build sets it" if marker.macro and marker.macro.overridable else "dead code"
    if item.rule == "stale_comment" and marker.deleted:
        return f"only in comments since {marker.deleted.date}"
    if item.rule == "version_test":
        return f"{'' if item.verdict == 'removable' else 'partly '}needless on {code(item.basis.group)} and later"
    if item.rule == "tickets" and item.verdict != "unknown":
        return _state(item)
    if item.rule == "tickets" and not all(ticket.known for ticket in item.tickets):
        return ""
    if item.rule == "untracked":
        doubtful = [code(link.ref) for link in marker.links if link.role == "doubtful"]
        return f"{listed(doubtful[:_MOST_LISTED], len(doubtful))} is in doubt" if doubtful else ""
    if item.rule in ("passing_runs", "lost_decision"):
        return ""
    return None


def _state(item: Assessment) -> str:
    if item.verdict == "tracked":
        return "open"
    if item.verdict == "overdue":
        touched = max(one.touched_at for one in item.tickets if one.touched_at and one.state == "open")
        return f"idle since {touched:%Y-%m-%d}"
    closed = [one for one in item.tickets if one.declined] or [one for one in item.tickets if one.known]
    last = max(closed, key=lambda one: one.closed_at.timestamp() if one.closed_at else 0)
    return _how_it_ended(last) + (f" on {last.closed_at:%Y-%m-%d}" if last.closed_at else "")


def _how_it_ended(ticket: Ticket) -> str:
    if ticket.migrated:
        return "closed by migration"
    if ticket.state == "merged":
        return "merged"
    if ticket.is_pull:
        return "closed unmerged"
    if ticket.declined:
        return "closed as not planned"
    return "closed by a bot" if ticket.closed_by_bot else "closed"


def _platforms(tallies: Sequence[PlatformRuns]) -> str:
    return listed([code(runs.platform) for runs in tallies[:_MOST_LISTED]], len(tallies))


def _said_once(item: Assessment, place: Place, said: dict[str, Marker]) -> Iterator[str]:
    """What the facts leave out of its reason, and its note. `said` has the row that first gave each text."""
    whole = item.reason
    if _in_brief(item) is not None:
        whole = replace(whole, text=whole.text.removeprefix(item.basis.reason.text).strip())
    for text in filter(None, [reason(whole, place), note(item.note)]):
        first = said.setdefault(text, item.marker)
        yield text if first is item.marker else f"as for {code(first.id)}"
