"""The oldest versions that a repository supports."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from bot.model import Marker

if TYPE_CHECKING:
    from packaging.version import Version

    from bot.syntax.evaluation import Ranges

_LONGEST = 40


@dataclass(frozen=True)
class Floor:
    """The oldest supported version of one dependency."""

    name: str
    macros: frozenset[str] = frozenset()  # that hold its version
    minimum: str = ""
    fault: str = ""  # why there is no minimum, as a clause
    releases: "tuple[Ranges, ...]" = ()  # the macros' values in all versions from the minimum upwards
    path: str = ""  # of the file that gives it
    line: int = 0

    @property
    def place(self) -> str:
        if not self.line:
            return self.path
        return f"{self.path}:{self.line}"

    def reaches(self, version: str, *, beyond: bool = False) -> bool | None:
        """Whether every supported version is `version` or later; with `beyond`, later. None if either is not known."""
        minimum = parse_version(self.minimum)
        wanted = parse_version(version)
        if minimum is None or wanted is None:
            return None
        if beyond:
            return minimum > wanted
        return minimum >= wanted


@dataclass(frozen=True)
class Package:
    """What the manifests of one folder say. It holds for the files below that no other package has."""

    ecosystem: str
    folder: str  # "" for the root
    floors: Mapping[str, Floor] = field(default_factory=dict)
    fault: str = ""  # a sentence on why it has none


@dataclass(frozen=True)
class Floors:
    """Each is under its name in lower case. Those of the config overrule those of the manifests."""

    everywhere: Mapping[str, Floor] = field(default_factory=dict)
    by_area: Mapping[str, Mapping[str, Floor]] = field(default_factory=dict)  # with those that the area inherits
    packages: Sequence[Package] = ()

    def in_area(self, area: str) -> Mapping[str, Floor]:
        """Those of the config."""
        return self.by_area.get(area, self.everywhere)

    def at(self, path: str, area: str, ecosystem: str | None = None) -> Mapping[str, Floor]:
        """For one file: from the nearest package of an ecosystem, or with None of each."""
        nearest: dict[str, Package] = {}
        folder = path
        while folder:
            folder = folder.rpartition("/")[0]
            for package in self._by_folder.get(folder, ()):
                nearest.setdefault(package.ecosystem, package)
        packages = [package for package in nearest.values() if ecosystem in (None, package.ecosystem)]
        return {**lowest(floor for package in packages for floor in package.floors.values()), **self.in_area(area)}

    def for_marker(self, marker: Marker) -> Mapping[str, Floor]:
        """A macro's files may be in several packages, and only what all of them require holds for it."""
        by_file = [self.at(path, marker.area) for path in {site.path for site in marker.sites}]
        shared = (floor for floors in by_file for floor in floors.values())
        return {name: floor for name, floor in lowest(shared).items() if all(name in floors for floors in by_file)}

    def of(self, name: str, marker: Marker) -> Floor:
        return self.for_marker(marker).get(name.lower()) or Floor(name, fault="nothing gives one")

    @property
    def all(self) -> list[Floor]:
        groups = (self.everywhere, *self.by_area.values(), *(package.floors for package in self.packages))
        distinct = {(floor.name, floor.minimum, floor.place): floor for group in groups for floor in group.values()}
        return list(distinct.values())

    @property
    def names(self) -> list[str]:
        return sorted({floor.name.lower() for floor in self.all})

    @property
    def warnings(self) -> list[str]:
        faults = [f"The oldest supported {one.name} is not known: {one.fault}." for one in self.all if one.fault]
        return list(dict.fromkeys(faults))

    @cached_property
    def _by_folder(self) -> dict[str, list[Package]]:
        found = defaultdict(list)
        for package in self.packages:
            found[package.folder].append(package)
        return found


def lowest(floors: Iterable[Floor]) -> dict[str, Floor]:
    """By name. Where two differ, the older version is supported too."""
    found: dict[str, Floor] = {}
    for floor in sorted(floors, key=lambda floor: floor.place):
        other = found.setdefault(floor.name.lower(), floor)
        if other.reaches(floor.minimum, beyond=True):
            found[floor.name.lower()] = floor
    return found


def parse_version(text: str) -> "Version | None":
    from packaging.version import InvalidVersion, Version  # most runs compare none

    if len(text) > _LONGEST:
        return None
    try:
        return Version(text)
    except InvalidVersion:
        return None
