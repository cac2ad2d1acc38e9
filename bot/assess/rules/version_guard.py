"""Proof: the conditions around a macro's definitions keep it off with every supported version.

Not if anything else can switch it on, or in an incomplete scan. A condition that cannot be read is taken to hold.

- removable: The `#if` around the macro keeps it off on every supported version. See docs/expiry.md#version-guards.
- unknown: The `#if` around the macro tests a version, and the oldest supported one could not be read.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from bot.assess.builds import all_of, builds, floors_cited
from bot.assess.decisions import DecidedMarker
from bot.assess.facts import Facts
from bot.assess.floors import Floor, Floors
from bot.assess.rules.dead_code import nothing_switches_it_on
from bot.model import GuardedDefinition, Guards, Marker
from bot.render.words import listed
from bot.syntax.expressions import parse
from bot.verdicts import Basis, Proof, Reason, Unproven

_LONGEST_SHOWN = 80  # characters of a condition


@dataclass(frozen=True)
class VersionGuard(Proof):
    conditions: tuple[str, ...]  # those that test a version
    minimums: tuple[str, ...]  # such as "rocm 6.2"
    overridable: bool

    @property
    def reason(self) -> Reason:
        guard = "Its version guard"
        shown = self.minimums
        if len(self.conditions) == 1 and len(self.conditions[0]) <= _LONGEST_SHOWN:
            guard += f", {self.conditions[0]},"
            shown = (*self.conditions, *shown)
        versions = "every supported version"
        if self.minimums:
            versions += f" (from {listed(self.minimums)})"
        return Reason(f"{guard} keeps it off on {versions}, and {nothing_switches_it_on(self.overridable)}.", shown)


def answer(decided: DecidedMarker, facts: Facts) -> Basis | None:
    marker = decided.marker
    if not marker.macro or not (guards := marker.macro.guards) or not guards.decisive:
        return None
    # An area that uses it and does not define it gets it from here, and may support older versions.
    areas = [facts.floors.in_area(area) for area in (marker.area, *guards.borrowers)]
    cited = _floors_cited(guards, areas)
    if not cited or always_holds(marker, facts.floors):
        return None
    if any(_may_hold(conditions, floors) for conditions in _turning_on(guards) for floors in areas):
        return next((_unknown(floor) for floor in cited if floor.fault), None)
    if not facts.scan.complete:
        return None
    minimums = tuple(f"{floor.name} {floor.minimum}" for floor in cited if not floor.fault)
    return VersionGuard(_version_tests(guards.own, areas), minimums, marker.macro.overridable)


def always_holds(marker: Marker, floors: Floors) -> bool:
    """Whether a version guard switches the macro on with every supported version."""
    own_floors = floors.in_area(marker.area)
    if not own_floors or not marker.macro or not marker.macro.guards:
        return False
    return any(_always_on(definition, own_floors) for definition in marker.macro.guards.own)


def _floors_cited(guards: Guards, areas: Sequence[Mapping[str, Floor]]) -> list[Floor]:
    parts = [part for definition in guards.everywhere for part in (*_reached(definition), _value(definition))]
    distinct = {(floor.name, floor.minimum): floor for floors in areas for floor in floors_cited(parts, floors)}
    return list(distinct.values())


def _turning_on(guards: Guards) -> list[list[str]]:
    """For each definition, the conditions under which it switches the macro on."""
    if guards.by_presence:
        return [_reached(definition) for definition in guards.everywhere]
    return [[*_reached(definition), _value(definition)] for definition in guards.everywhere]


def _reached(definition: GuardedDefinition) -> list[str]:
    return [condition.expression for condition in definition.under if parse(condition.text)]


def _value(definition: GuardedDefinition) -> str:
    if definition.sets == "off":
        return "0"
    if parse(definition.value):
        return definition.value
    return "1"


def _may_hold(conditions: Sequence[str], floors: Mapping[str, Floor]) -> bool:
    return any(build.may_pass(conditions) for build in builds(conditions, floors))


def _always_on(definition: GuardedDefinition, floors: Mapping[str, Floor]) -> bool:
    """As far as versions go: an include guard or a platform's `#ifdef` may stand around it too."""
    if definition.sets != "on" and not parse(definition.value):
        return False
    parts = [text for text in _reached(definition) if floors_cited([text], floors)]
    parts.append(_value(definition))
    return bool(floors_cited(parts, floors)) and all(build.truth(all_of(parts)) for build in builds(parts, floors))


def _version_tests(definitions: Iterable[GuardedDefinition], areas: Sequence[Mapping[str, Floor]]) -> tuple[str, ...]:
    texts = []
    for definition in definitions:
        texts += [definition.value, *(condition.text for condition in definition.under)]
    return tuple(text for text in dict.fromkeys(texts) if any(floors_cited([text], floors) for floors in areas))


def _unknown(floor: Floor) -> Unproven:
    text = f"Its version guard cannot be evaluated, as the oldest supported {floor.name} is not known: {floor.fault}."
    return Unproven("unknown", Reason(text, (floor.name, floor.fault)))
