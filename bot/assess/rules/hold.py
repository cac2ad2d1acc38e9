"""A maintainer has said that the marker is to stay, for good or for a time.

- permanent: A maintainer has declared it part of the design. See docs/commands.md.
- snoozed: A maintainer has put it off, and that time has not come yet.
"""

from bot.assess.decisions import DecidedMarker, author_of
from bot.assess.facts import Facts
from bot.verdicts import Reason, Unproven


def answer(decided: DecidedMarker, facts: Facts) -> Unproven | None:
    hold = decided.hold
    if not hold or decided.marker.gate:
        return None
    said = f"On {hold.at:%Y-%m-%d}, {author_of(hold)}"
    if not hold.until:
        return Unproven("permanent", Reason(f"{said} declared it part of the design: {hold.text}", quote=hold.text))
    if hold.until <= facts.now:
        return None
    return Unproven("snoozed", Reason(f"{said} put it off until {hold.until:%Y-%m-%d}."))
