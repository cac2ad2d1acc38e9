"""Compares versions with the oldest that a repository supports."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from bot.model import Marker, Scan

if TYPE_CHECKING:
    from packaging.version import Version

_LONGEST = 40


def parse_version(text: str) -> "Version | None":
    from packaging.version import InvalidVersion, Version  # most runs compare none

    try:
        return Version(text) if len(text) <= _LONGEST else None
    except InvalidVersion:
        return None


def versions_for(scan: Scan, marker: Marker) -> Mapping[str, str]:
    """The minimums that hold in the marker's area."""
    return scan.area_versions.get(marker.area, scan.versions)


def minimum_reaches(versions: Mapping[str, str], name: str, version: str) -> bool | None:
    """Whether every supported version of `name` is `version` or later. None if either is not known."""
    minimum, wanted = parse_version(versions.get(name.lower(), "")), parse_version(version)
    return None if minimum is None or wanted is None else minimum >= wanted
