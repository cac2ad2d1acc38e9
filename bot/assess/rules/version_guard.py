"""Proof: the conditions around a macro's definitions keep it off with every supported version.

Not if anything else can switch it on, or in an incomplete scan. A condition that cannot be read is taken to hold.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product

from bot.assess.decisions import DecidedMarker
from bot.assess.facts import Facts
from bot.assess.floors import Floor, Floors
from bot.assess.rules.dead_code import nothing_switches_it_on
from bot.model import GuardedDefinition, Guards, Marker
from bot.render.words import listed
from bot.syntax.evaluation import truth_of
from bot.syntax.expressions import Binary, Expression, Number, Unary, names_in, parse
from bot.verdicts import Basis, Proof, Reason, Unproven

_MOST_NAMES = 3  # of `versions` in one condition: each triples the work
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
    areas = [list(facts.floors.in_area(area).values()) for area in (marker.area, *guards.borrowers)]
    if not any(areas):
        return None
    cited = _floors_cited(guards, areas)
    if not cited or always_holds(marker, facts.floors):
        return None
    if not all(_truth(condition, floors) is False for condition in _turning_on(guards) for floors in areas):
        return next((_unknown(floor) for floor in cited if floor.fault), None)
    if not facts.scan.complete:
        return None
    minimums = tuple(f"{floor.name} {floor.minimum}" for floor in cited if not floor.fault)
    return VersionGuard(_version_tests(guards.own, cited), minimums, marker.macro.overridable)


def always_holds(marker: Marker, floors: Floors) -> bool:
    """Whether a version guard switches the macro on with every supported version."""
    own_floors = list(floors.in_area(marker.area).values())
    if not own_floors or not marker.macro or not marker.macro.guards:
        return False
    return any(_always_on(definition, own_floors) for definition in marker.macro.guards.own)


def _floors_cited(guards: Guards, areas: Sequence[Sequence[Floor]]) -> list[Floor]:
    parts = [part for definition in guards.everywhere for part in (*_reached(definition), _value(definition))]
    distinct = {(floor.name, floor.minimum): floor for floors in areas for floor in _cited(parts, floors)}
    return list(distinct.values())


def _turning_on(guards: Guards) -> list[Expression]:
    """For each definition, the condition under which it switches the macro on."""
    if guards.by_presence:
        return [_all(_reached(definition)) for definition in guards.everywhere]
    return [_all([*_reached(definition), _value(definition)]) for definition in guards.everywhere]


def _reached(definition: GuardedDefinition) -> list[Expression]:
    found = []
    for condition in definition.under:
        if tree := parse(condition.text):
            found.append(tree if condition.holds else Unary("!", tree))
    return found


def _value(definition: GuardedDefinition) -> Expression:
    if definition.sets == "off":
        return Number(0)
    return parse(definition.value) or Number(1)


def _all(conditions: Iterable[Expression]) -> Expression:
    whole: Expression = Number(1)
    for condition in conditions:
        whole = Binary("&&", whole, condition)
    return whole


def _cited(conditions: Iterable[Expression], floors: Sequence[Floor]) -> list[Floor]:
    names = {name for condition in conditions for name in names_in(condition)}
    return [floor for floor in floors if floor.macros & names]


def _truth(condition: Expression, floors: Sequence[Floor]) -> bool | None:
    """None unless it is the same with every supported version."""
    known = [floor for floor in _cited([condition], floors) if not floor.fault][:_MOST_NAMES]
    found = set()
    for releases in product(*(floor.releases for floor in known)):
        found.add(truth_of(condition, {macro: span for release in releases for macro, span in release.items()}))
        if None in found or len(found) > 1:
            return None
    return found.pop()


def _always_on(definition: GuardedDefinition, floors: Sequence[Floor]) -> bool:
    """As far as versions go: an include guard or a platform's `#ifdef` may stand around it too."""
    if definition.sets != "on" and not parse(definition.value):
        return False
    parts = [tree for tree in _reached(definition) if _cited([tree], floors)]
    parts.append(_value(definition))
    return bool(_cited(parts, floors)) and _truth(_all(parts), floors) is True


def _version_tests(definitions: Iterable[GuardedDefinition], floors: Sequence[Floor]) -> tuple[str, ...]:
    texts = []
    for definition in definitions:
        texts += [definition.value, *(condition.text for condition in definition.under)]
    return tuple(text for text in dict.fromkeys(texts) if (tree := parse(text)) and _cited([tree], floors))


def _unknown(floor: Floor) -> Unproven:
    text = f"Its version guard cannot be evaluated, as the oldest supported {floor.name} is not known: {floor.fault}."
    return Unproven("unknown", Reason(text, (floor.name, floor.fault)))
