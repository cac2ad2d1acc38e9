"""All that is known of one marker, for the terminal, as Markdown and as JSON."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from bot.model import Link, Marker, Scan, Site
from bot.render import reports, runs
from bot.render.markdown import Permalinks, Place, cited, code, note, reason
from bot.render.terminal import WIDTH, shortened, whole, wrapped
from bot.verdicts import Assessment

_STATES = {
    "on": "that is on at every definition",
    "off": "that is off at every definition",
    "conditional": "that may be on in some builds",
    "mentioned": "that only comments name",
}
_SOURCES = {
    "name": "its name",
    "comment": "its comment",
    "definition": "the comment at its definition",
    "commit": "the message of the commit that introduced it",
    "command": "a maintainer's command",
    "thread": "a mention of the macro or its key there",
    "pull": "the pull request that introduced it",
}


@dataclass(frozen=True)
class Explanation:
    scan: Scan
    item: Assessment
    place: Place
    undated: str  # why its introduction is not known, as a clause; "" if it is known
    warnings: tuple[str, ...] = ()


def as_json(found: Explanation) -> dict[str, Any]:
    marker = found.item.marker
    data = reports.as_json(found.scan, [found.item])
    entry = data["markers"][0]
    entry["sites"] = [shown | {"code": site.code} for shown, site in zip(entry["sites"], marker.sites, strict=True)]
    entry |= {"why": marker.why or None, "undated": found.undated or None}
    return data | {"warnings": list(found.warnings)}


def as_text(found: Explanation) -> Iterator[str]:
    item = found.item
    marker = item.marker
    yield from (whole(marker.id, 0), wrapped(nature(marker, str), 2))
    if marker.owners:
        yield wrapped(f"Owned by {', '.join(marker.owners)}.", 2)
    yield from ("", f"VERDICT: {item.verdict}", wrapped(item.reason.text, 2))
    if made := item.note:
        yield wrapped(f"Note by {made.by} on {made.at:%Y-%m-%d}: {made.text}", 2)
    if item.runs:
        yield from ("", "TEST RESULTS", *runs.as_text(item.runs, 2, with_words=not item.tested))
    yield from ("", f"SITES ({len(marker.sites):,})")
    for site in marker.sites:
        yield wrapped(f"{site.path}:{site.line} {_role(site, str)}", 2)
        if site.code:
            yield wrapped(shortened(site.code, 5 * WIDTH), 6)
    yield from ("", f"LINKS ({len(marker.links):,})")
    for link in marker.links:
        yield wrapped(f"{link.ref}: {standing(link)}", 2)
    if not marker.links:
        yield "  None."
    yield from ("", "HISTORY", *(wrapped(line, 2) for line in _history(found)))


def as_markdown(found: Explanation) -> Iterator[str]:
    item = found.item
    marker = item.marker
    place = found.place
    permalinks = Permalinks(place, found.scan.commit, {})
    yield from (
        f"## {code(marker.id)}",
        "",
        nature(marker, code),
        "",
        f"**{item.verdict}**. {reason(item.reason, place)}",
    )
    if marker.owners:
        yield from ("", f"Owned by {', '.join(map(code, marker.owners))}.")
    if item.note:
        yield from ("", note(item.note))
    if item.runs:
        yield from ("", "### Test results", "", *runs.as_markdown(item.runs, with_words=not item.tested))
    yield from ("", "### Sites", "")
    for site in marker.sites:
        line = f"- {permalinks.link(marker, site)} {_role(site, code)}"
        if site.code:
            line += f": {code(site.code)}"
        yield line
    yield from ("", "### Links", "")
    for link in marker.links:
        yield f"- {cited(link, place)}: {standing(link)}"
    if not marker.links:
        yield "None."
    yield from ("", "### History", "", *(f"- {line}" for line in _history(found, code)))


def nature(marker: Marker, shown: Callable[[str], str]) -> str:
    if marker.is_macro:
        return f"A workaround macro {_STATES[marker.state]}."
    if marker.kind == "skip":
        category = "a gate" if marker.gate else "debt"
        text = f"A skip ({shown(marker.name)}). It is {category}"
        if marker.why:
            text += f", because {marker.why}"
        return f"{text}."
    if marker.kind == "version":
        return "A test of a version."
    if marker.kind == "todo":
        return f"A {shown(marker.name)} comment. Whatever its verdict, it is only listed on the dashboard."
    if marker.from_prose:
        return "A workaround, guessed from the words around its ticket. It reopens no issue."
    return "A workaround that a comment describes."


def _role(site: Site, shown: Callable[[str], str]) -> str:
    if site.test:
        return f"({site.role}, in {shown(site.test)})"
    return f"({site.role})"


def standing(link: Link) -> str:
    text = f"{link.role}, from {_SOURCES.get(link.source, link.source)}."
    if link.doubt:
        return f"{text} The doubt: {link.doubt}."
    if link.assumed:
        return f"{text} The number is bare, so its repository is assumed."
    return text


def _history(found: Explanation, shown: Callable[[str], str] = str) -> Iterator[str]:
    if born := found.item.marker.introduced:
        yield f"Introduced in {born.commit[:9]} on {born.date}."
    else:
        yield f"When it was introduced is not known: {found.undated}."
    if branches := found.item.branches:
        yield f"Watched branches that have it too: {', '.join(map(shown, branches))}."
    if deleted := found.item.marker.deleted:
        yield f"Its last definition was deleted in {deleted.commit[:9]} on {deleted.date}."
