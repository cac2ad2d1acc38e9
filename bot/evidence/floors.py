"""The supported versions: each minimum, from the config or the tree, and the values that its macros can have."""

import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import islice

from bot import config
from bot.assess.floors import Floor, Floors, Release, parse_version, releases_from
from bot.config import VERSION_PARTS, PlacedVersion, Version
from bot.evidence.manifests import read_packages
from bot.git import GitError
from bot.scan import Target
from bot.syntax.evaluation import LARGEST, value_of
from bot.syntax.expressions import parse
from bot.text import decode

_MOST_MATCHES = 1000
# A macro with such a name starts again from 0 with each release above it.
_PART_NAMES = (
    re.compile(r"(?i)MAJOR"),
    re.compile(r"(?i)(?<!SUB)MINOR"),
    re.compile(r"(?i)PATCH|MICRO(?![A-Z])|SUBMINOR"),
    re.compile(r"(?i)(?<![A-Z])(?:REV|REVISION|BUILD|TWEAK|UPDATE)_*$"),
)


class _NoMinimum(Exception):
    pass


def read_floors(target: Target) -> Floors:
    return replace(configured_floors(target), packages=tuple(read_packages(target)))


def configured_floors(target: Target) -> Floors:
    everywhere = _floors(target.config.versions, target)
    by_area = {
        name.strip("/"): everywhere | _floors(area.versions, target) for name, area in target.config.areas.items()
    }
    return Floors(everywhere, by_area)


def _floors(versions: Mapping[str, Version], target: Target) -> dict[str, Floor]:
    return {name.lower(): _floor(name, version, target) for name, version in versions.items()}


def _floor(name: str, version: Version, target: Target) -> Floor:
    floor = Floor(name, frozenset(version.macros), version.minimum, wrappers=tuple(version.wrappers.items()))
    if isinstance(version, PlacedVersion):
        floor = replace(floor, path=version.path, line=version.line)
    try:
        if version.file:
            floor = _from_file(floor, version, target)
        minimum = parse_version(floor.minimum)
        if minimum is None:
            raise _NoMinimum(f"what the pattern finds in {version.file} is not a version")
        parts = (minimum.major, minimum.minor, minimum.micro)
        releases = tuple(
            {macro: _range(macro, value, parts, release) for macro, value in version.macros.items()}
            for release in releases_from(*parts)
        )
    except _NoMinimum as fault:
        return replace(floor, minimum="", fault=str(fault))
    return replace(floor, minimum=str(minimum), releases=releases)


def _from_file(floor: Floor, version: Version, target: Target) -> Floor:
    try:
        # The listing has nothing that a link leads to, so no path leaves the tree.
        files = [file for file in target.tree.files() if file.path == target.project + version.file]
        data = next(iter(list(target.tree.contents(files))), None)
    except GitError:
        data = OSError()
    if data is None:
        raise _NoMinimum(f"{version.file} is not in the tree")
    if not isinstance(data, bytes):
        raise _NoMinimum(f"{version.file} could not be read")
    text = decode(data)
    matches = list(islice(config.pattern(version.pattern).finditer(text), _MOST_MATCHES))
    found = {".".join(filter(None, match.groups())) for match in matches}
    if not found:
        raise _NoMinimum(f"the pattern finds nothing in {version.file}")
    if len(found) > 1 or len(matches) == _MOST_MATCHES:
        raise _NoMinimum(f"the pattern finds more than one version in {version.file}")
    line = text.count("\n", 0, max(matches[0].start(1), matches[0].start())) + 1
    return replace(floor, minimum=found.pop(), path=files[0].path, line=line)


def _range(macro: str, value: str, parts: tuple[int, ...], release: Release) -> tuple[int, int]:
    if value in VERSION_PARTS:
        return release[VERSION_PARTS.index(value)]
    tree = parse(value)
    lowest = value_of(tree, dict(zip(VERSION_PARTS, parts, strict=True))) if tree else None
    if lowest is None or not 0 <= lowest <= LARGEST:
        raise _NoMinimum(f"the value of {macro} does not come to a number from 0 to 2^63")
    named = [index for index, pattern in enumerate(_PART_NAMES) if pattern.search(macro)]
    if "major" in value:
        return lowest, LARGEST
    if not named and lowest in parts[1:]:  # `MPI_SUBVERSION: 1` at 3.1 is a part too, though only its value shows that
        return 0, LARGEST
    if len(named) == 1 and parts[named[0] : named[0] + 1] == (lowest,):
        return release[named[0]]
    if named in ([], [0]):
        return lowest, LARGEST
    return 0, LARGEST
