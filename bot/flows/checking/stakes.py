"""Which markers a change can make a difference to. Only their facts need be read."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from bot.assess import signals_of
from bot.assess.decisions import DecidedMarker
from bot.assess.facts import Facts
from bot.assess.floors import Floor
from bot.changes.closings import Closing
from bot.changes.findings import cites_any
from bot.changes.pairs import MarkerChange
from bot.evidence.floors import read_floors
from bot.evidence.pins import Pinned, read_pins, waits_on
from bot.flows.checking.compared_trees import ComparedTrees
from bot.flows.gather.sources import GitHub
from bot.model import Marker, Scan, Site
from bot.scan import Target
from bot.verdicts import verdict_of


@dataclass(frozen=True)
class Stakes:
    added: frozenset[str]  # ids
    closings: Sequence[Closing]
    before: Target  # the tree with the old minimums and pins
    after: Target
    moved_pins: frozenset[Pinned]  # as they were and as they are
    with_old_floors: Facts  # the head's scan, and nothing else
    with_new_floors: Facts
    warnings: tuple[str, ...]

    def __bool__(self) -> bool:
        return bool(self.added or self.closings or self.may_free)

    @property
    def may_free(self) -> bool:
        return bool(self.moved_pins) or self._changes_floors

    @property
    def raised(self) -> dict[str, Site]:
        """Where each new minimum stands, by its name and version."""
        old = {(floor.name, floor.minimum, floor.path) for floor in self.with_old_floors.floors.all}
        new = [floor for floor in self.with_new_floors.floors.all if (floor.name, floor.minimum, floor.path) not in old]
        return {f"{floor.name} {floor.minimum}": Site(floor.path, floor.line or 1, "definition") for floor in new}

    def include(self, decided: DecidedMarker) -> bool:
        marker = decided.marker
        if not marker.in_code:
            return False
        if marker.gate:  # a higher minimum can make its version test dead
            return marker.version_test is not None and self._rests_on_floors(decided)
        return self._is_named(marker) or waits_on(marker, self.moved_pins) or self._rests_on_floors(decided)

    def needs_history(self, head: Scan, github: GitHub) -> bool:
        """The history can show an old marker to be older than its issue, or tie a new one to a pull request."""
        named = [marker for marker in head.markers if not marker.gate and self._is_named(marker)]
        guesses = {(marker.id, link.ref) for marker in named for link in marker.links if link.is_guess}
        if any(id not in self.added for id, _ in guesses):
            return True
        return any(ticket.is_pull for ticket in github.tickets(ref for _, ref in guesses).values())

    @cached_property
    def _changes_floors(self) -> bool:
        return _minimums(self.with_old_floors) != _minimums(self.with_new_floors)

    def _is_named(self, marker: Marker) -> bool:
        return marker.id in self.added or cites_any(marker, self.closings)

    def _rests_on_floors(self, decided: DecidedMarker) -> bool:
        if not self._changes_floors:
            return False
        return _signalled(decided, self.with_old_floors) != _signalled(decided, self.with_new_floors)


def stakes_of(
    trees: ComparedTrees, head: Scan, changes: Sequence[MarkerChange], closings: Sequence[Closing], now: datetime
) -> Stakes:
    before = trees.base or trees.head
    after = replace(trees.head, config=trees.proposed or trees.head.config)
    old_pins = read_pins(before)
    new_pins = read_pins(after)
    return Stakes(
        added=frozenset(change.marker.id for change in changes if change.type == "added"),
        closings=closings,
        before=before,
        after=after,
        moved_pins=frozenset(old_pins) ^ frozenset(new_pins),
        with_old_floors=Facts(head, now, floors=read_floors(before)),
        with_new_floors=Facts(head, now, floors=read_floors(after)),
        warnings=tuple(pin.warning for pin in new_pins if pin.fault and pin not in old_pins),
    )


def _minimums(facts: Facts) -> set[Floor]:
    """Less their lines, which any edit above them moves."""
    return {replace(floor, line=0, releases=()) for floor in facts.floors.all}


def _signalled(decided: DecidedMarker, facts: Facts) -> dict[str, str]:
    return {rule.name: verdict_of(basis) for rule, basis in signals_of(decided, facts).items()}
