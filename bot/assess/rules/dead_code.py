"""Proof: a macro is off at every definition, and nothing in the tree switches it on.

Not in an incomplete scan, since a file that it missed may switch the macro on.

- removable: The macro is off at every definition, and nothing in the repository switches it on.
"""

from dataclasses import dataclass

from bot.assess.decisions import DecidedMarker
from bot.assess.facts import Facts
from bot.model import Site
from bot.verdicts import Proof, Reason


@dataclass(frozen=True)
class DeadCode(Proof):
    definitions: tuple[Site, ...]
    overridable: bool

    @property
    def reason(self) -> Reason:
        where = f"each of its {len(self.definitions)} definitions"
        if len(self.definitions) == 1:
            where = "its only definition"
        return Reason(f"It is dead code: off at {where}, and {nothing_switches_it_on(self.overridable)}.")


def answer(decided: DecidedMarker, facts: Facts) -> DeadCode | None:
    marker = decided.marker
    if not marker.macro or marker.state != "off" or not facts.scan.complete:
        return None
    return DeadCode(tuple(site for site in marker.sites if site.role == "definition"), marker.macro.overridable)


def nothing_switches_it_on(overridable: bool) -> str:
    clause = "nothing in the tree switches it on"
    if overridable:
        return f"{clause}, though a build elsewhere could override the default"
    return clause
