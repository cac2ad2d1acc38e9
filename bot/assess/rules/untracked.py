"""The last rule, which always answers: nothing says why the marker is there, or for how long.

- untracked: No ticket tracks it.
"""

from bot.assess.decisions import DecidedMarker
from bot.assess.doubts import doubts_in_words
from bot.assess.facts import Facts
from bot.verdicts import Reason, Unproven


def answer(decided: DecidedMarker, facts: Facts) -> Unproven:
    marker = decided.marker
    if doubts := doubts_in_words(marker.links):
        return Unproven("untracked", Reason(f"It has no tracking ticket: {doubts}."))
    if marker.is_macro or marker.kind == "skip":
        return Unproven("untracked", Reason("Neither its name nor its comment leads to a tracking ticket."))
    return Unproven("untracked", Reason("It cites no tracking ticket."))
