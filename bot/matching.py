"""From what the user typed to the one marker that they mean."""

import difflib
from collections.abc import Sequence

from bot.errors import StopgapError
from bot.model import Marker, Scan
from bot.render.words import count, listed

_NAMED = 5  # in an error
_LOOSE = 0.6  # a closeness at which a test's name or a path will do too


def find_marker(wanted: str, scan: Scan) -> Marker:
    """Here the start of an id will do too, or the name of a skipped test."""
    found = exact_matches(wanted, scan.markers)
    if wanted and not found:
        found = [marker for marker in scan.markers if marker.id.lower().startswith(wanted.lower())]
    if wanted and not found:
        found = [marker for marker in scan.markers if _skips(marker, wanted)]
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
    fault = f"No marker matches {wanted!r}"
    if not scan.complete:
        fault += " in the files that could be read"
    if near:
        fault += f". The nearest: {listed(near)}"
    raise StopgapError(f"{fault}. `stopgap scan` lists the ids.")


def _skips(marker: Marker, test: str) -> bool:
    """By the test's whole name, or by its end."""
    name = marker.sites[0].test or ""
    is_its_end = name.endswith(tuple(joint + test for joint in (".", "::", "#", " > ")))
    return marker.kind == "skip" and (name == test or is_its_end)


def exact_matches(wanted: str, markers: Sequence[Marker]) -> list[Marker]:
    """By id, name or PATH:LINE. The first reading that matches anything decides."""
    if by_id := [marker for marker in markers if marker.id == wanted]:
        return by_id
    folded = wanted.lower()
    if in_any_case := [marker for marker in markers if folded in (marker.id.lower(), marker.name.lower())]:
        return in_any_case
    return [marker for distance, marker in _in_file(wanted, markers) if distance == 0]


def _in_file(wanted: str, markers: Sequence[Marker]) -> list[tuple[int, Marker]]:
    """For PATH:LINE, that file's markers with their distance from the line, nearest first. PATH's end will do."""
    path, _, line = wanted.removeprefix("./").rpartition(":")
    if not (line.isdecimal() and len(line) < 10):
        return []
    paths = {site.path for marker in markers for site in marker.sites}
    meant = {path}
    if path not in paths:
        meant = {other for other in paths if other.endswith(f"/{path}")}
    found = []
    for marker in markers:
        if distances := [abs(site.line - int(line)) for site in marker.sites if site.path in meant]:
            found.append((min(distances), marker))
    return sorted(found, key=lambda pair: pair[0])


def nearest(wanted: str, markers: Sequence[Marker], closeness: float = _LOOSE) -> list[Marker]:
    if in_file := _in_file(wanted, markers):
        return [marker for _, marker in in_file]
    folded = wanted.lower()
    holding = [marker for marker in markers if folded in _searched_text(marker, closeness).lower()]
    if wanted and holding:
        return sorted(holding, key=lambda marker: len(marker.id))
    by_word = {word.lower(): marker for marker in reversed(markers) for word in (marker.name, marker.id)}
    return list(dict.fromkeys(by_word[word] for word in difflib.get_close_matches(folded, by_word, _NAMED, closeness)))


def _searched_text(marker: Marker, closeness: float) -> str:
    if closeness > _LOOSE:
        return marker.id
    return f"{marker.id}\n{marker.sites[0].test}\n{marker.sites[0].path}"


def described(marker: Marker) -> str:
    if marker.is_macro:
        return marker.id
    return f"{marker.id} ({marker.sites[0].path}:{marker.sites[0].line})"
