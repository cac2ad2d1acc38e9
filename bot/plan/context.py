"""What holds for the whole of one plan."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from bot.model import Marker, Scan
from bot.plan.blocks import FirstRun
from bot.plan.scope import ChangedAt
from bot.policy import Policy
from bot.render.markdown import Place


@dataclass(frozen=True)
class Context:
    scan: Scan
    baseline: Scan | None  # of the first run's commit, if this clone has it
    first_run: FirstRun
    policy: Policy
    place: Place
    now: datetime
    expired: frozenset[str] = frozenset()  # ids that a ruling had already made lapse at the first run
    changed_at: ChangedAt = lambda marker, since: None

    @cached_property
    def ids(self) -> frozenset[str]:
        return frozenset(marker.id for marker in self.scan.markers)

    def at_first_run(self, marker: Marker) -> list[Marker]:
        """What it was in the baseline: itself, or if it has been renamed since, those that had its tickets."""
        by_id, by_ticket = self._baseline_index
        if marker.id in by_id:
            return [by_id[marker.id]]
        return [old for ref in marker.tracking for old in by_ticket.get(ref, {}).values()]

    @cached_property
    def _baseline_index(self) -> tuple[dict[str, Marker], dict[str, dict[str, Marker]]]:
        """By id; and by ticket, one in each state, since a thousand skips may share a ticket."""
        markers = [old for old in self.baseline.markers if old.kind != "todo"] if self.baseline else []
        by_ticket: dict[str, dict[str, Marker]] = {}
        for old in markers:
            for ref in old.tracking:
                by_ticket.setdefault(ref, {})[old.state] = old
        return {old.id: old for old in markers}, by_ticket
