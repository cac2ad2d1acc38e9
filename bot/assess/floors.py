"""The oldest versions that a repository supports."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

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

    def reaches(self, version: str) -> bool | None:
        """Whether every supported version is `version` or later. None if either is not known."""
        minimum = parse_version(self.minimum)
        wanted = parse_version(version)
        if minimum is None or wanted is None:
            return None
        return minimum >= wanted


@dataclass(frozen=True)
class Floors:
    """Each is under its name in lower case."""

    everywhere: Mapping[str, Floor] = field(default_factory=dict)
    by_area: Mapping[str, Mapping[str, Floor]] = field(default_factory=dict)  # with those that the area inherits

    def in_area(self, area: str) -> Mapping[str, Floor]:
        return self.by_area.get(area, self.everywhere)

    def of(self, name: str, area: str) -> Floor:
        return self.in_area(area).get(name.lower()) or Floor(name, fault="the config gives none")

    @property
    def names(self) -> list[str]:
        """In any area."""
        return sorted(set(self.everywhere).union(*self.by_area.values()))

    @property
    def warnings(self) -> list[str]:
        floors = [floor for area in (self.everywhere, *self.by_area.values()) for floor in area.values()]
        faults = [f"The oldest supported {floor.name} is not known: {floor.fault}." for floor in floors if floor.fault]
        return list(dict.fromkeys(faults))


def parse_version(text: str) -> "Version | None":
    from packaging.version import InvalidVersion, Version  # most runs compare none

    if len(text) > _LONGEST:
        return None
    try:
        return Version(text)
    except InvalidVersion:
        return None
