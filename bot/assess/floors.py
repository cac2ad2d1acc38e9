"""The oldest versions that a repository supports."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from bot.model import Marker
from bot.syntax.compilers import version_macros

if TYPE_CHECKING:
    from packaging.version import Version

    from bot.syntax.evaluation import Ranges

Release = tuple[tuple[int, int], ...]  # the lowest and the highest major, minor and patch

_LONGEST = 40
_LARGEST_PART = 2**31 - 1  # low enough for `MAJOR * 1000000000` not to overflow
_MSC_VER = re.compile(r"(1\d)(\d\d)\.?(\d{5})?")
_FIRST_ODD_MAJOR = 100  # from here, a compiler's number is a year or a macro's value


@dataclass(frozen=True)
class Floor:
    """The oldest supported version of one dependency."""

    name: str
    macros: frozenset[str] = frozenset()  # that hold its version
    minimum: str = ""
    fault: str = ""  # why there is no minimum, as a clause
    releases: "tuple[Ranges, ...]" = field(default=(), hash=False)  # the macros' values from the minimum upwards
    path: str = ""  # of the file that gives it
    line: int = 0
    wrappers: tuple[tuple[str, str], ...] = ()  # what the project's own macros mean

    @property
    def parts(self) -> tuple[int, int, int] | None:
        """As a compiler's own macros count them."""
        minimum = self.version(self.minimum)
        if minimum is None or self._is_odd(minimum) or max(minimum.release) > _LARGEST_PART:
            return None
        return minimum.major, minimum.minor, minimum.micro

    def version(self, text: str) -> "Version | None":
        """MSVC's 19.29 may be written as its macro has it, 1929."""
        if self.name.lower() == "msvc" and (match := _MSC_VER.fullmatch(text)):
            return parse_version(".".join(filter(None, match.groups())))
        return parse_version(text)

    @property
    def place(self) -> str:
        if not self.line:
            return self.path
        return f"{self.path}:{self.line}"

    def reaches(self, version: str, *, beyond: bool = False) -> bool | None:
        """Whether every supported version is `version` or later; with `beyond`, later. None if either is not known."""
        minimum = self.version(self.minimum)
        wanted = self.version(version)
        if minimum is None or wanted is None or self._is_odd(minimum) != self._is_odd(wanted):
            return None
        if beyond:
            return minimum > wanted
        return minimum >= wanted

    def _is_odd(self, version: "Version") -> bool:
        return version.major >= _FIRST_ODD_MAJOR and self.name.lower() in version_macros()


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
        for one in self.everywhere.values():
            if one.minimum and not one.parts and not one.macros:
                faults.append(
                    f"{one.place}: {one.name} {one.minimum} is no version that the compiler gives itself, so it "
                    "settles no `#if`. Write it as in gcc 9.3, cuda 12.0 or msvc 19.29."
                )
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


def releases_from(major: int, minor: int, patch: int) -> list[Release]:
    """Every version from one upwards: its later patches, later minor releases and later major ones."""

    def upwards(low: int) -> tuple[int, int]:
        return low, max(low, _LARGEST_PART)

    return [
        ((major, major), (minor, minor), upwards(patch)),
        ((major, major), upwards(minor + 1), upwards(0)),
        (upwards(major + 1), upwards(0), upwards(0)),
    ]


def parse_version(text: str) -> "Version | None":
    from packaging.version import InvalidVersion, Version  # most runs compare none

    if len(text) > _LONGEST:
        return None
    try:
        return Version(text)
    except InvalidVersion:
        return None
