"""Which minimums a marker's verdict rests on, and the higher ones that could change it."""

from collections.abc import Iterable, Iterator

from packaging.version import Version

from bot.assess.builds import floors_cited, has_macros
from bot.assess.facts import Facts
from bot.assess.floors import Floor, parse_version
from bot.assess.rules.until import end_of
from bot.assess.settling import floors_named, names_in
from bot.formulas import Below, walk
from bot.model import Marker

# The preprocessor's numbers do not say which release they are, so these many later ones are tried.
_MAJOR_STEPS = 12
_MINOR_STEPS = 30


def floors_behind(marker: Marker, facts: Facts) -> list[Floor]:
    found: list[Floor] = []
    if test := marker.version_test:
        found += floors_named([test.condition], facts.floors.at(marker.sites[0].path, marker.area, test.ecosystem))
    if marker.macro and marker.macro.guards:
        definitions = marker.macro.guards.everywhere
        texts = [one.value for one in definitions] + [branch.text for one in definitions for branch in one.under]
        found += floors_cited(texts, facts.floors.in_area(marker.area))
    if (end := end_of(marker, facts)) and end.kind == "version":
        found.append(facts.floors.of(end.name, marker))
    return list({floor.name: floor for floor in found}.values())


def names_lacking(marker: Marker, facts: Facts) -> list[str]:
    """Those whose versions it tests, and that have no minimum."""
    test = marker.version_test
    if not test or test.stays:
        return []
    floors = facts.floors.at(marker.sites[0].path, marker.area, test.ecosystem)
    return [name for name in names_in(test) if name not in floors]


def higher_versions(floor: Floor, markers: Iterable[Marker], facts: Facts) -> list[str]:
    """Lowest first."""
    minimum = floor.version(floor.minimum)
    assert minimum
    found = {version for marker in markers for version in _thresholds(marker, floor.name.lower(), facts)}
    if has_macros(floor):
        found.update(Version(str(minimum.major + step)) for step in range(1, _MAJOR_STEPS + 1))
        found.update(Version(f"{minimum.major}.{minimum.minor + step}") for step in range(1, _MINOR_STEPS + 1))
    return [str(version) for version in sorted(found) if version > minimum]


def _thresholds(marker: Marker, name: str, facts: Facts) -> Iterator[Version]:
    if (end := end_of(marker, facts)) and end.name == name and (version := parse_version(end.value)):
        yield version
    for part in walk(marker.version_test.condition) if marker.version_test else ():
        if isinstance(part, Below) and part.name == name and (version := parse_version(part.version)):
            yield _next_after(version) if part.or_equal else version


def _next_after(version: Version) -> Version:
    *first, last = version.release
    return Version(".".join(map(str, [*first, last + 1])))
