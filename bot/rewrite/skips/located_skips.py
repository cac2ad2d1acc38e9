"""From a marker back to its place in the file."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from bot.languages import languages_in
from bot.model import Marker
from bot.rewrite.edits import Obstacle
from bot.syntax.braces import call_end
from bot.syntax.findings import Skip
from bot.syntax.positions import after
from bot.syntax.skips.cuts import LocatedSkip
from bot.syntax.source import Source


class Located(NamedTuple):
    skips: list[LocatedSkip]  # in the file's order
    lost: dict[str, Obstacle]  # by id, the markers that cannot be placed


def locate(source: Source, markers: Sequence[Marker]) -> Located:
    alike: dict[tuple[int, str, str], list[Marker]] = defaultdict(list)
    for marker in {marker.id: marker for marker in markers}.values():
        alike[marker.sites[0].line, marker.name, marker.sites[0].code].append(marker)
    skips: list[LocatedSkip] = []
    lost: dict[str, Obstacle] = {}
    for (line, name, code), group in alike.items():
        named = _calls(source, line, name) if group[0].helper else _named(source, line, name)
        found = [skip for skip in named if skip.code(source) == code]
        if len(found) == len(group):
            skips += map(LocatedSkip, group, found)
            continue
        why = "its line holds the same skip twice" if found else "the file has changed since the scan"
        lost |= {marker.id: Obstacle(source.path, line, why) for marker in group}
    return Located(sorted(skips, key=lambda located: located.skip.start), lost)


def _named(source: Source, line: int, name: str) -> list[Skip]:
    if own := [skip for skip in source.once(_by_line).get(line, ()) if skip.name == name]:
        return own
    return list(_macros(source, line, name))


def _calls(source: Source, line: int, name: str) -> list[Skip]:
    """Of a project's own helper."""
    word = re.compile(rf"(?<!\w){re.findall(r'[A-Za-z0-9_]+', name)[-1]}(?!\w)")
    calls = (
        source.language.helpers.call(source, *at.span()) for at in word.finditer(source.code, *source.bounds(line))
    )
    return [replace(call, name=name, is_of_helper=True) for call in calls if call]


def _by_line(source: Source) -> dict[int, list[Skip]]:
    lines = defaultdict(list)
    for language in languages_in(source.language):
        for skip in language.reader.skips(source):
            lines[source.line_of(skip.start)].append(skip)
    return lines


def _macros(source: Source, line: int, name: str) -> Iterator[Skip]:
    for match in re.compile(rf"(?<!\w){re.escape(name)}(?!\w)").finditer(source.code, *source.bounds(line)):
        start, end = match.start(), call_end(source, match.end())
        if source.code.startswith("<<", after(source, end)):
            end = max(source.code.find(";", end), end)
        decorates = re.fullmatch(r"\s*@[\w.]*", source.around(*match.span())[0]) is not None
        yield Skip(name, start, end, source.reader.scope(source, start), decorates=decorates)
