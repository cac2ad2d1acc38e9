"""Proof: every supported version has the fix that a maintainer recorded with `/stopgap fixed-in`.

With fixes in several dependencies, the marker needs them all.

- removable: Every supported version has the fix that a maintainer recorded. See docs/expiry.md#fixed-in.
- unknown: A fix was recorded, but the oldest supported version is not known.
- waiting: A fix was recorded, but a supported version lacks it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.assess.decisions import DecidedMarker, author_of, dependency_of
from bot.assess.facts import Facts
from bot.assess.floors import Floor
from bot.model import Decision
from bot.verdicts import Basis, Proof, Reason, Unproven


@dataclass(frozen=True)
class RecordedFix:
    decision: Decision
    floor: Floor

    @property
    def is_supported(self) -> bool | None:
        """Whether every supported version has it. None if that is not known."""
        return self.floor.reaches(self.decision.text.partition(" ")[2])


@dataclass(frozen=True)
class FixedIn(Proof):
    fixes: tuple[RecordedFix, ...]

    @property
    def reason(self) -> Reason:
        return _reason(self.fixes, "and the oldest supported version is {oldest}")


def answer(decided: DecidedMarker, facts: Facts) -> Basis | None:
    fixes = tuple(RecordedFix(one, facts.floors.of(dependency_of(one), decided.marker)) for one in decided.fixed_in)
    if not fixes:
        return None
    if awaited := [fix for fix in fixes if fix.is_supported is False]:
        return Unproven("waiting", _reason(awaited, "but {oldest} is still supported"))
    if unknown := [fix for fix in fixes if fix.is_supported is None]:
        return Unproven("unknown", _reason(unknown, "but the oldest supported version is not known"))
    return FixedIn(fixes)


def _reason(fixes: Sequence[RecordedFix], outcome: str) -> Reason:
    sentences = []
    shown = []
    for fix in fixes:
        decision = fix.decision
        oldest = f"{dependency_of(decision)} {fix.floor.minimum}"
        said = f"On {decision.at:%Y-%m-%d}, {author_of(decision)} recorded that it is fixed in {decision.text}"
        sentences.append(f"{said}, {outcome.format(oldest=oldest)}.")
        shown.append(decision.text)
        if fix.floor.minimum:
            shown.append(oldest)
    return Reason(" ".join(sentences), tuple(shown))
