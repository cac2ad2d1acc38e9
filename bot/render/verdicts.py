"""A sweep's markers for the terminal, by verdict."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from bot.model import LAPSED, VERDICTS, Scan
from bot.render.comments import in_order
from bot.render.reports import gate_counts, headline
from bot.render.table import TODOS_SHOWN
from bot.render.terminal import WIDTH, shortened, whole, width, wrapped
from bot.render.words import count, listed
from bot.verdicts import Assessment


def as_text(scan: Scan, assessments: Sequence[Assessment], total: int, in_full: Collection[str]) -> Iterator[str]:
    """Gates are only counted, and so are most TODOs, unless `in_full` names them."""
    yield wrapped(headline(scan, total))
    ordered = in_order(assessments)
    for verdict in VERDICTS:
        if group := [item for item in ordered if item.verdict == verdict and item.marker.kind != "todo"]:
            yield from ("", f"{verdict.upper()} ({len(group):,})")
            gates = [] if "gate" in in_full else [item.marker for item in group if item.marker.gate]
            yield from (line for item in group if not (gates and item.marker.gate) for line in _entry(item))
            if gates:
                yield wrapped(gate_counts(gates), 2)
    if todos := [item for item in ordered if item.marker.kind == "todo"]:
        yield from ("", f"TODOS ({len(todos):,}), for the dashboard only")
        shown = todos if "todo" in in_full else [item for item in todos if item.verdict in LAPSED][:TODOS_SHOWN]
        yield from (line for item in shown for line in _entry(item))
        if rest := Counter(item.verdict for item in todos[len(shown) :]):
            counts = listed([f"{number:,} {verdict}" for verdict, number in rest.items()])
            yield wrapped(f"Not shown: {counts}. Add --kind=todo to list them.", 2)


def _entry(item: Assessment) -> Iterator[str]:
    marker, site, more = item.marker, item.marker.sites[0], len(item.marker.sites) - 1
    facts: list[str] = [marker.state] if marker.is_macro else [item.verdict] if marker.kind == "todo" else []
    facts += [f"added {marker.introduced.date}"] if marker.introduced else []
    first, aside = whole(marker.id, 2), f"  [{', '.join(facts)}]" if facts else ""
    yield from [first + aside] if width(first + aside) <= WIDTH else filter(None, [first, aside and f"    {aside}"])
    if marker.kind == "skip":
        yield " " * 6 + shortened(" in ".join(filter(None, [marker.name, site.test])), WIDTH - 6)
    elif not marker.is_macro and marker.in_code:
        yield " " * 6 + shortened(site.code, WIDTH - 6)
    if marker.in_code:
        yield wrapped(f"{site.path}:{site.line}" + (f" and {count(more, 'more site')}" if more else ""), 6)
    # The heading says all that there is to say of a gate, or of a marker with no ticket.
    if any(link.doubt for link in marker.links) or not (marker.gate or item.verdict == "untracked"):
        yield wrapped(item.reason.text, 6)
    if item.runs and not item.tested:
        yield wrapped(item.runs.words.text, 6)
