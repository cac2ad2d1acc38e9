"""What holds for the whole of one plan."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property

from bot.model import Marker, Scan
from bot.plan.blocks import FirstRun, Upgrade
from bot.plan.lookups import Lookups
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
    expired: frozenset[str] = frozenset()  # the keys of what a signal had already made lapse at the first run
    changed_at: ChangedAt = lambda marker, since: None
    upgrades: dict[int, Upgrade] = field(default_factory=dict)  # by edition
    in_review: Mapping[str, int | None] = field(default_factory=dict)  # by id, its pull request; None if yet to open
    merged: Mapping[str, int] = field(default_factory=dict)  # by id, the last pull request that removed it
    covered: frozenset[str] = frozenset()  # ids for which the policy's pull requests stand in for a follow-up issue
    is_lost: Callable[[str], bool] = lambda commit: False  # the branch surely does not have it any more
    lookups: Lookups = field(default_factory=Lookups)

    def living(self, pins: Mapping[str, dict[str, int]]) -> dict[str, dict[str, int]]:
        """Less the permalinks that a forced push has left pointing at nothing."""
        return {commit: lines for commit, lines in pins.items() if not self.is_lost(commit)}

    def upgrade_of(self, marker: Marker) -> Upgrade | None:
        """The one that brought it to light: it was in the code, and earlier sweeps could not see it."""
        upgrade = self.upgrades.get(marker.edition)
        if not upgrade or upgrade.at <= self.first_run.at:
            return None
        # A commit's day is in its committer's time zone, which may be a day ahead.
        if marker.introduced and marker.introduced.date > upgrade.at.date() + timedelta(days=1):
            return None
        return upgrade

    def start_of(self, markers: Iterable[Marker]) -> datetime:
        """The first run, or the last upgrade that brought one of them to light."""
        return max((upgrade.at for upgrade in map(self.upgrade_of, markers) if upgrade), default=self.first_run.at)

    @cached_property
    def ids(self) -> frozenset[str]:
        return frozenset(marker.id for marker in self.scan.markers)

    def at_first_run(self, marker: Marker) -> list[Marker]:
        """What it was in the baseline: itself, or if it has been renamed since, those that had its tickets."""
        if marker.id in self._baseline_by_id:
            return [self._baseline_by_id[marker.id]]
        return [old for ref in marker.tracking for old in self._baseline_by_ticket.get(ref, {}).values()]

    @cached_property
    def _baseline_by_id(self) -> dict[str, Marker]:
        if not self.baseline:
            return {}
        return {old.id: old for old in self.baseline.markers if old.kind != "todo"}

    @cached_property
    def _baseline_by_ticket(self) -> dict[str, dict[str, Marker]]:
        """One in each state, since a thousand skips may share a ticket."""
        by_ticket: dict[str, dict[str, Marker]] = {}
        for old in self._baseline_by_id.values():
            for ref in old.tracking:
                by_ticket.setdefault(ref, {})[old.state] = old
        return by_ticket
