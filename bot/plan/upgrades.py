"""A release that sees new forms of marker has a first run of its own: what it finds at once is backlog."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from bot.model import EDITION, Decision
from bot.plan.blocks import FirstRun, Upgrade
from bot.plan.observed import Observed
from bot.verdicts import Assessment


def moment_after(assessments: Sequence[Assessment], now: datetime) -> datetime:
    """Our clock may be behind GitHub's, and all that has lapsed by now is backlog."""
    return max([now, *(ticket.closed_at for item in assessments for ticket in item.tickets if ticket.closed_at)])


def upgrades_of(
    assessments: Sequence[Assessment],
    observed: Observed,
    decisions: Sequence[Decision],
    first_run: FirstRun,
    now: datetime,
    *,
    take_backlog: bool,
) -> dict[int, Upgrade]:
    """By edition. Those that the first run already had are dated as that is, and so are no upgrades."""
    start = moment_after(assessments, now) if observed.first_run else first_run.at
    upgrades = {edition: Upgrade(start) for edition in range(2, EDITION + 1)} | observed.dashboard_record.upgrades
    adoptions = [decision.at for decision in decisions if decision.action == "adopt" and not decision.markers]
    for edition, upgrade in upgrades.items():
        if upgrade.at > first_run.at and (take_backlog or any(at >= upgrade.at for at in adoptions)):
            upgrades[edition] = replace(upgrade, released=True)
    return upgrades
