"""A sweep's markers for the terminal, in order of worth."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from bot.model import LAPSED, Scan
from bot.render.reports import gate_counts, headline
from bot.render.rows import title_of
from bot.render.table import TODOS_SHOWN
from bot.render.terminal import WIDTH, shortened, whole, width, wrapped
from bot.render.words import count, listed, printable
from bot.render.worth import by_worth, stage_of
from bot.verdicts import Assessment


def as_text(scan: Scan, assessments: Sequence[Assessment], total: int, in_full: Collection[str]) -> Iterator[str]:
    """Gates are only counted, and so are most TODOs, unless `in_full` names them."""
    yield wrapped(headline(scan, total))
    ordered = by_worth(assessments)
    for heading, items in groupby((item for item in ordered if item.marker.kind != "todo"), key=_heading):
        group = list(items)
        yield from ("", f"{heading} ({len(group):,})")
        yield from _group(group, in_full)
    if todos := [item for item in ordered if item.marker.kind == "todo"]:
        yield from ("", f"TODOS ({len(todos):,}), for the dashboard only")
        yield from _todos(todos, list_all="todo" in in_full)


def _heading(item: Assessment) -> str:
    if stage_of(item) == "failing":
        return "TRIED, AND STILL FAILS"
    return item.verdict.upper()


def _group(items: Sequence[Assessment], in_full: Collection[str]) -> Iterator[str]:
    counted = []
    for item in items:
        if item.marker.gate and item.marker.category not in in_full and not item.never_runs:
            counted.append(item.marker)
        else:
            yield from _entry(item)
    if gates := [marker for marker in counted if marker.kind == "skip"]:
        yield wrapped(gate_counts(gates), 2)
    if needed := len(counted) - len(gates):
        yield wrapped(f"Not shown: {count(needed, 'version test')} to keep. Add --kind=version to list them.", 2)


def _todos(todos: Sequence[Assessment], *, list_all: bool) -> Iterator[str]:
    shown = todos
    if not list_all:
        shown = [item for item in todos if item.verdict in LAPSED][:TODOS_SHOWN]
    for item in shown:
        yield from _entry(item)
    if rest := Counter(item.verdict for item in todos[len(shown) :]):
        counts = listed([f"{number:,} {verdict}" for verdict, number in rest.items()])
        yield wrapped(f"Not shown: {counts}. Add --kind=todo to list them.", 2)


def _title(item: Assessment) -> list[str]:
    """Its id and a few facts, on one line if they fit."""
    marker = item.marker
    facts: list[str] = []
    if marker.is_macro:
        facts.append(marker.state)
    if marker.kind == "todo" or stage_of(item) == "failing":
        facts.append(item.verdict)
    if marker.introduced:
        facts.append(f"added {marker.introduced.date}")
    if marker.owners:
        facts.append(printable(" ".join(marker.owners)))
    id = whole(marker.id, 2)
    if not facts:
        return [id]
    aside = f"  [{', '.join(facts)}]"
    if width(id + aside) <= WIDTH:
        return [id + aside]
    return [id, wrapped(aside.lstrip(), 6)]


def _entry(item: Assessment) -> Iterator[str]:
    marker = item.marker
    site = marker.sites[0]
    yield from _title(item)
    if marker.kind == "skip":
        yield wrapped(" in ".join(filter(None, [marker.name, site.test])), 6)
    elif not marker.is_macro and marker.in_code:
        yield " " * 6 + shortened(site.code, WIDTH - 6)
    if marker.in_code:
        where = f"{site.path}:{site.line}"
        if more := len(marker.sites) - 1:
            where += f" and {count(more, 'more site')}"
        yield wrapped(where, 6)
    for ticket in item.tickets:
        if title := title_of(ticket):
            yield wrapped(f"{ticket.ref}: {title}", 6)
    # The heading says all that there is to say of a gate, or of a marker with no ticket.
    is_plain = (marker.gate or item.verdict == "untracked") and not marker.version_test
    if not is_plain or any(link.doubt for link in marker.links):
        yield wrapped(item.reason.text, 6)
    if item.runs and not item.tested:
        yield wrapped(item.runs.words.text, 6)
