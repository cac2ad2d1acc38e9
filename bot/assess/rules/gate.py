"""A skip for a missing capability is no debt."""

from bot.assess.decisions import DecidedMarker
from bot.assess.facts import Facts
from bot.verdicts import Reason, Unproven


def answer(decided: DecidedMarker, facts: Facts) -> Unproven | None:
    if not decided.marker.gate:
        return None
    return Unproven("permanent", Reason("It is a gate: it skips for a missing capability, not for a defect."))
