"""A skip for a missing capability is no debt, and nor is a version test that is still needed.

- permanent: It is a gate, or a version test that is meant to stay. See docs/versions.md#verdicts.
- waiting: It is a version test that is still needed.
"""

from bot.assess.decisions import DecidedMarker
from bot.assess.facts import Facts
from bot.assess.rules import version_test
from bot.verdicts import Reason, Unproven


def answer(decided: DecidedMarker, facts: Facts) -> Unproven | None:
    if not decided.marker.gate:
        return None
    if (test := decided.marker.version_test) and decided.marker.kind == "version":
        reason = version_test.why_it_stays(decided.marker, facts)
        assert reason
        return Unproven("permanent" if test.stays else "waiting", reason)
    return Unproven("permanent", Reason("It is a gate: it skips for a missing capability, not for a defect."))
