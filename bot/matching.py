"""From what the user typed to the one marker that they mean."""

import difflib
from collections.abc import Sequence

from bot.errors import StopgapError
from bot.model import Marker, Scan
from bot.render.words import count, listed

_NAMED = 5  # in an error


def find_marker(wanted: str, scan: Scan) -> Marker:
    """Here the start of an id will do too."""
    found = exact_matches(wanted, scan.markers)
    found = found or [marker for marker in scan.markers if wanted and marker.id.lower().startswith(wanted.lower())]
    if len(found) == 1:
        return found[0]
    if found:
        choices = listed([described(marker) for marker in found[:_NAMED]], len(found))
        raise StopgapError(f"{wanted!r} matches {count(len(found), 'marker')}: {choices}. Give one of the ids.")
    if wanted.lower() in {id.lower() for id in scan.excluded}:
        raise StopgapError(
            f"{wanted} is outside PATH, excluded by the config or silenced by a `stopgap: ignore` comment. "
            "Lift that to have it explained."
        )
    near = [described(marker) for marker in nearest(wanted, scan.markers)[:_NAMED]]
    hint = f" The nearest: {listed(near)}." if near else ""
    caveat = "" if scan.complete else " in the files that could be read"
    raise StopgapError(f"No marker matches {wanted!r}{caveat}.{hint} `stopgap scan` lists the ids.")


def exact_matches(wanted: str, markers: Sequence[Marker]) -> list[Marker]:
    """By id, name or PATH:LINE. The first reading that matches anything decides."""
    folded = wanted.lower()
    return (
        [marker for marker in markers if marker.id == wanted]
        or [marker for marker in markers if folded in (marker.id.lower(), marker.name.lower())]
        or [marker for distance, marker in _in_file(wanted, markers) if distance == 0]
    )


def _in_file(wanted: str, markers: Sequence[Marker]) -> list[tuple[int, Marker]]:
    """For PATH:LINE, that file's markers with their distance from the line, nearest first. PATH's end will do."""
    path, _, line = wanted.removeprefix("./").rpartition(":")
    if not (line.isdecimal() and len(line) < 10):
        return []
    paths = {site.path for marker in markers for site in marker.sites}
    meant = {path} & paths or {other for other in paths if other.endswith(f"/{path}")}
    distances = ([abs(site.line - int(line)) for site in marker.sites if site.path in meant] for marker in markers)
    found = [(min(own), marker) for own, marker in zip(distances, markers, strict=True) if own]
    return sorted(found, key=lambda pair: pair[0])


def nearest(wanted: str, markers: Sequence[Marker], closeness: float = 0.6) -> list[Marker]:
    if in_file := _in_file(wanted, markers):
        return [marker for _, marker in in_file]
    folded = wanted.lower()
    texts = ((m, m.id if closeness > 0.6 else f"{m.id}\n{m.sites[0].test}\n{m.sites[0].path}") for m in markers)
    if holding := [marker for marker, text in texts if folded and folded in text.lower()]:
        return sorted(holding, key=lambda marker: len(marker.id))
    by_word = {word.lower(): marker for marker in reversed(markers) for word in (marker.name, marker.id)}
    return list(dict.fromkeys(by_word[word] for word in difflib.get_close_matches(folded, by_word, _NAMED, closeness)))


def described(marker: Marker) -> str:
    return marker.id if marker.is_macro else f"{marker.id} ({marker.sites[0].path}:{marker.sites[0].line})"
