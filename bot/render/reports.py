"""A scan's markers for the terminal, as Markdown and as JSON. With verdicts, it is the first half of a sweep's."""

import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from bot.model import VERDICTS, Judged, Marker, Scan
from bot.render.comments import in_order
from bot.render.markdown import Permalinks, Place, code, reason, reference
from bot.render.words import count, listed, printable

WIDTH = 80


def as_json(scan: Scan, judged: Sequence[Judged] | None = None) -> dict[str, Any]:
    verdicts = {item.marker.id: {"verdict": item.verdict, "reason": item.reason} for item in judged or ()}
    return {
        "schema": 1,
        "repository": scan.repository,
        "commit": scan.commit,
        "complete": scan.complete,
        "problems": [{"path": problem.path, "message": problem.message} for problem in scan.problems],
        "markers": [_marker_json(marker) | verdicts.get(marker.id, {}) for marker in scan.markers],
    }


def _marker_json(marker: Marker) -> dict[str, Any]:
    born = marker.introduced
    return {
        "id": marker.id,
        "kind": marker.kind,
        "name": marker.name,
        "state": marker.state,
        "gate": marker.gate,
        "sites": [{"path": s.path, "line": s.line, "role": s.role, "test": s.test} for s in marker.sites],
        "links": [{"ref": link.ref, "role": link.role, "source": link.source} for link in marker.links],
        "introduced": {"commit": born.commit, "date": born.date.isoformat()} if born else None,
    }


def headline(scan: Scan) -> str:
    kinds = Counter("gate" if marker.gate else marker.kind for marker in scan.markers)
    found = listed([count(kinds[kind], kind) for kind in ("workaround", "skip", "gate") if kinds[kind]])
    where = " at ".join(filter(None, [scan.repository, scan.commit and scan.commit[:9]]))
    text = f"{found or 'no markers'}{'' if scan.complete else ' (incomplete scan)'}"
    return f"{where}: {text}" if scan.repository else text[0].upper() + text[1:]


def wrapped(text: str, indent: int = 0) -> str:
    """Never inside a word, so that a name or a path can be copied whole."""
    pad = " " * indent
    return textwrap.fill(
        printable(text),
        WIDTH,
        initial_indent=pad,
        subsequent_indent=pad,
        break_long_words=False,
        break_on_hyphens=False,
    )


def as_text(scan: Scan, judged: Sequence[Judged] | None = None) -> Iterator[str]:
    yield headline(scan)
    if judged is None:
        for marker in scan.markers:
            yield from ("", *_marker_text(marker, _tickets(marker)))
        return
    ordered = in_order(item for item in judged if not item.marker.gate)
    for verdict in VERDICTS:
        if group := [item for item in ordered if item.verdict == verdict]:
            yield from ("", f"{verdict.upper()} ({len(group)})")
            for item in group:
                yield from _marker_text(item.marker, "" if verdict == "untracked" else item.reason)
    if gates := Counter(item.marker.name for item in judged if item.marker.gate):
        names = listed([f"{name} ({calls})" for name, calls in gates.most_common(5)], len(gates))
        yield from ("", f"PERMANENT ({gates.total()})", wrapped(f"Gates, for a missing capability: {names}.", 2))


def _marker_text(marker: Marker, detail: str) -> Iterator[str]:
    site, more = marker.sites[0], len(marker.sites) - 1
    facts = [marker.state] if marker.kind == "workaround" else ["gate" if marker.gate else "debt", marker.id]
    facts += [f"added {marker.introduced.date}"] if marker.introduced else []
    name = marker.id if marker.kind == "workaround" else " in ".join(filter(None, [marker.name, site.test]))
    yield wrapped(f"{name}  [{', '.join(facts)}]", 2)
    yield wrapped(f"{site.path}:{site.line}" + (f" and {count(more, 'more site')}" if more else ""), 6)
    if detail:
        yield wrapped(detail, 6)


def _tickets(marker: Marker) -> str:
    return ", ".join(link.ref + ("" if link.role == "tracks" else f" ({link.role})") for link in marker.links)


def as_markdown(scan: Scan, place: Place, judged: Sequence[Judged] | None = None) -> Iterator[str]:
    links = Permalinks(place, scan.commit, {})
    yield from (f"## {headline(scan)}", "")
    rows: list[tuple[Marker, str, str]]
    if judged is None:
        rows = [(m, m.state, ", ".join(reference(link.ref, place) for link in m.links)) for m in scan.markers]
        yield "| Marker | State | Tickets | Where |"
    else:
        rows = [(item.marker, item.verdict, reason(item, place)) for item in in_order(judged)]
        yield "| Marker | Verdict | Why | Where |"
    yield "|---|---|---|---|"
    for marker, second, third in rows:
        yield f"| {code(marker.name)} | {second} | {third} | {links.link(marker, marker.sites[0])} |"
