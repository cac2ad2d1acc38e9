"""Proof: a test of versions has the same result on every supported version, so one side of it is dead.

Not for a test that is meant to stay, such as one that tells the user to upgrade, and not in an incomplete scan. A skip
that always applies is no dead code, but a test that never runs. If only some operands are dead, the test is narrowable.

- removable: Its version test has the same result on every supported version. See docs/versions.md.
- narrowable: A part of its version test has the same result on every supported version.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.assess.decisions import DecidedMarker
from bot.assess.facts import Facts
from bot.assess.floors import Floor
from bot.assess.settling import Settled, names_in, settle
from bot.model import Marker
from bot.render.words import listed
from bot.verdicts import Basis, Proof, Reason, Unproven

_LONGEST_SHOWN = 100  # characters of a condition
_MOST_SHOWN = 3  # operands


@dataclass(frozen=True)
class SameOnEveryVersion(Proof):
    condition: str
    result: bool
    floors: tuple[Floor, ...]

    @property
    def reason(self) -> Reason:
        return _on_every_version({self.condition: self.result}, self.floors)

    @property
    def group(self) -> str:
        return group_of(self.floors)


def answer(decided: DecidedMarker, facts: Facts) -> Basis | None:
    return dead_side(decided.marker, facts)


def dead_side(marker: Marker, facts: Facts) -> Basis | None:
    """None unless all or part of its test can go."""
    test = marker.version_test
    if not test or test.stays or not facts.scan.complete:
        return None
    settled = settled_of(marker, facts)
    if not settled.parts or never_runs(marker, facts):
        return None
    if settled.always is not None:
        return SameOnEveryVersion(test.condition.text, settled.always, settled.floors)
    reason = _on_every_version(dict(settled.parts), settled.floors)
    narrower = Reason(f"{reason.text} The rest of the condition is still needed.", reason.shown)
    return Unproven("narrowable", narrower, group=group_of(settled.floors))


def why_it_stays(marker: Marker, facts: Facts) -> Reason | None:
    """Of a version test with no dead side. None if there is nothing to say."""
    test = marker.version_test
    if not test:
        return None
    if test.stays:
        return Reason(f"It tests a version, and stays because {test.stays}.")
    settled = settled_of(marker, facts)
    if never_runs(marker, facts):
        reason = _on_every_version(dict(settled.parts), settled.floors)
        return Reason(f"Its test never runs. {reason.text}", reason.shown)
    if not settled.is_reached:
        return Reason("It stands in a branch that no supported version takes, and goes with that branch.")
    if settled.parts:
        return Reason("Its version test may be dead, but the scan is incomplete.")
    if known := [floor for floor in settled.floors if floor.minimum]:
        minimums = _minimums(known)
        return Reason(f"Its version test may still go either way, {minimums.text}.", minimums.shown)
    if marker.kind != "version":
        return None
    names = names_in(test) or [floor.name for floor in settled.floors]
    if not names:
        return Reason("It tests a version, and no minimum settles it.")
    return Reason(f"It tests the version of {listed(names)}, and no oldest supported one is known.", tuple(names))


def settled_of(marker: Marker, facts: Facts) -> Settled:
    test = marker.version_test
    if not test:
        return Settled()
    return settle(test, facts.floors.at(marker.sites[0].path, marker.area, test.ecosystem))


def never_runs(marker: Marker, facts: Facts) -> bool:
    if marker.version_test and marker.version_test.skips_if is not None:
        return settled_of(marker, facts).always is marker.version_test.skips_if
    return marker.kind == "skip" and settled_of(marker, facts).always is True


def group_of(floors: Sequence[Floor]) -> str:
    """One follow-up issue covers all that a minimum has made dead."""
    return f"{floors[0].name} {floors[0].minimum}"


def _on_every_version(results: dict[str, bool], floors: Sequence[Floor]) -> Reason:
    conditions = {_shortened(text): result for text, result in list(results.items())[:_MOST_SHOWN]}
    clauses = [f"{text} is {str(result).lower()}" for text, result in conditions.items()]
    if more := len(results) - len(conditions):
        clauses.append(f"{more} more cannot change")
    minimums = _minimums(floors)
    return Reason(f"On every supported version, {listed(clauses)}, {minimums.text}.", (*conditions, *minimums.shown))


def _minimums(floors: Sequence[Floor]) -> Reason:
    """A clause."""
    named = [(f"{floor.name} {floor.minimum}", floor.place) for floor in floors]
    text = listed([f"{minimum} ({place})" for minimum, place in named])
    verb = "is" if len(named) == 1 else "are"
    return Reason(f"as the oldest {verb} {text}", tuple(piece for pair in named for piece in pair))


def _shortened(text: str) -> str:
    if len(text) <= _LONGEST_SHOWN:
        return text
    return text[: _LONGEST_SHOWN - 1] + "…"
