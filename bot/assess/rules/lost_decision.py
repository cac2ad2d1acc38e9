"""A decision on the marker may be lost. Until a maintainer has looked, Stopgap does nothing that it might forbid.

- unknown: A maintainer's decision on it may have been lost. This overrules every verdict but `permanent` and `snoozed`.
  See docs/commands.md#accidents.
"""

from bot.assess.decisions import DecidedMarker
from bot.assess.facts import Facts
from bot.model import LAPSED, Marker, local_number
from bot.verdicts import Basis, Loss, Reason, Unproven, verdict_of

NAME = "lost_decision"


def instead_of(basis: Basis, decided: DecidedMarker, facts: Facts) -> Unproven | None:
    verdict = verdict_of(basis)
    if decided.marker.gate or verdict in ("permanent", "snoozed"):
        return None
    if not any(_may_be_about(loss, decided.marker, verdict in LAPSED, facts) for loss in facts.losses):
        return None
    return Unproven(
        "unknown", Reason("A decision on it may be lost, so it is held until a maintainer comments /stopgap resume.")
    )


def _may_be_about(loss: Loss, marker: Marker, has_lapsed: bool, facts: Facts) -> bool:
    if loss.cause == "rename":
        return has_lapsed and marker.id in loss.markers
    if loss.everything or marker.id in loss.markers:
        return True
    issues = (local_number(ticket.ref, facts.scan.repository) for ticket in facts.followed(marker).values())
    if loss.cause == "dashboard":  # no status shows what was decided there about a marker with no issue here
        return has_lapsed and not any(issues)
    return loss.issue in issues
