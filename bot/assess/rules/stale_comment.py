"""Proof: only comments still name a macro whose definition the history shows to be deleted.

Not in an incomplete scan, since a file that it missed may define the macro.

- removable: Only comments still name the macro, and its last definition was deleted.
"""

from dataclasses import dataclass

from bot.assess.decisions import DecidedMarker
from bot.assess.facts import Facts
from bot.model import Introduced
from bot.verdicts import Proof, Reason


@dataclass(frozen=True)
class StaleComment(Proof):
    deleted: Introduced

    @property
    def reason(self) -> Reason:
        when = f"in {self.deleted.commit[:9]} on {self.deleted.date}"
        return Reason(f"It is a stale comment: the macro's last definition was deleted {when}.")


def answer(decided: DecidedMarker, facts: Facts) -> StaleComment | None:
    deleted = decided.marker.deleted
    if not deleted or not facts.scan.complete:
        return None
    return StaleComment(deleted)
