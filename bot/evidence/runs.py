"""Reads what the stored test results say of a scan's markers."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from bot.assess.facts import Remembered, Unread
from bot.errors import StopgapError
from bot.model import Marker, Scan
from bot.results.records import ReportEntry
from bot.runs import RunSummary
from bot.scan import Target
from bot.settings import Settings
from bot.verdicts import Relapse

_NONE_STORED = Unread("this run has no test results")


@dataclass(frozen=True)
class StoredRuns:
    summaries: Mapping[str, RunSummary] = field(default_factory=dict)  # by marker id
    begun: datetime | None = None  # when the first report was stored; None if there is none, or no database
    entries: Sequence[ReportEntry] = ()  # the recent ones
    warnings: tuple[str, ...] = ()
    relapses: Mapping[str, Relapse] = field(default_factory=dict)  # by marker id

    def by_marker(
        self, markers: Iterable[Marker], remembered: Mapping[str, RunSummary]
    ) -> dict[str, RunSummary | Unread]:
        """`remembered` is the dashboard's. It stands for the results that this database never had."""
        found: dict[str, RunSummary | Unread] = {}
        for marker in markers:
            earlier = remembered.get(marker.id)
            relapse = self.relapses.get(marker.id)
            if earlier and relapse and (earlier.needed < relapse.needed or earlier.added_at <= relapse.at):
                earlier = None  # it was summed up before the relapse was known
            if marker.id in self.summaries:
                found[marker.id] = self.summaries[marker.id]
            elif earlier and (not self.begun or earlier.added_at < self.begun):
                found[marker.id] = earlier
            elif not self.begun:
                found[marker.id] = _NONE_STORED
        return found


class RunReader:
    """For one run. It reads the database once for the same markers."""

    def __init__(self, target: Target, settings: Settings) -> None:
        self._target = target
        self._settings = settings
        self._read: dict[object, StoredRuns] = {}

    def read(self, scan: Scan, markers: Sequence[Marker], now: datetime, remembered: Remembered) -> StoredRuns:
        ids = frozenset(marker.id for marker in markers if marker.kind in ("skip", "workaround"))
        key = ids, remembered.removals
        if key not in self._read:
            self._read[key] = self._read_anew(scan, markers, now, remembered)
        return self._read[key]

    def _read_anew(self, scan: Scan, markers: Sequence[Marker], now: datetime, remembered: Remembered) -> StoredRuns:
        warnings: tuple[str, ...] = ()
        if self._settings.has_database:
            try:
                return self._from_database(scan, markers, now, remembered)
            except StopgapError as error:
                warnings = (f"No test results were read, so what rests on them is left alone. {error}",)
        return StoredRuns(warnings=warnings, relapses=self._relapses(markers, remembered, {}, ()))

    def _from_database(
        self, scan: Scan, markers: Sequence[Marker], now: datetime, remembered: Remembered
    ) -> StoredRuns:
        from bot.evidence.relapses import made_since
        from bot.evidence.summaries import summarise
        from bot.store.evidence import evidence_of  # SQLAlchemy takes longer to load than most sweeps to run

        target = self._target
        since = now - timedelta(target.config.evidence.days)
        with evidence_of(store_name(target), self._settings.database_url) as store:
            entries = store.entries(since)
            summaries = summarise(store, entries, since, target, scan, markers)
            relapses = self._relapses(markers, remembered, summaries, store.commits())
            for relapse in {relapses[id] for id in summaries.keys() & relapses.keys()}:
                own = [marker for marker in markers if relapses.get(marker.id) == relapse]
                later, earlier = made_since(relapse, entries, target.git)
                anew = summarise(store, later, since, target, scan, own, earlier)
                summaries = {id: summary for id, summary in summaries.items() if relapses.get(id) != relapse}
                summaries |= {id: replace(summary, needed=relapse.needed) for id, summary in anew.items()}
            return StoredRuns(summaries, store.begun(), entries, relapses=relapses)

    def _relapses(
        self,
        markers: Sequence[Marker],
        remembered: Remembered,
        summaries: Mapping[str, RunSummary],
        tested: Sequence[str],
    ) -> dict[str, Relapse]:
        passing = {id for id, summary in summaries.items() if any(runs.passes for runs in summary.tallies)}
        if not (passing or remembered.removals or remembered.relapses):
            return {}
        from bot.evidence.relapses import find_relapses

        skips = [marker for marker in markers if marker.kind == "skip" and not marker.gate]
        return find_relapses(self._target, skips, remembered, passing, tested)


def store_name(target: Target) -> str:
    """A project with no home on GitHub is known by its folder. No OWNER/NAME has a colon."""
    if target.repository:
        return target.repository
    folder = target.git.root if target.git else getattr(target.tree, "root", "")
    return f"folder:{str(folder)!a}"
