"""Reads what the stored test results say of a scan's markers."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from bot.assess.facts import Unread
from bot.errors import StopgapError
from bot.model import Marker, RunSummary, Scan
from bot.results.records import ReportEntry
from bot.scan import Target
from bot.settings import Settings

_NONE_STORED = Unread("this run has no test results")


@dataclass(frozen=True)
class StoredRuns:
    summaries: Mapping[str, RunSummary] = field(default_factory=dict)  # by marker id
    begun: datetime | None = None  # when the first report was stored; None if there is none, or no database
    entries: Sequence[ReportEntry] = ()  # the recent ones
    warnings: tuple[str, ...] = ()

    def by_marker(
        self, markers: Iterable[Marker], remembered: Mapping[str, RunSummary]
    ) -> dict[str, RunSummary | Unread]:
        """`remembered` is the dashboard's. It stands for the results that this database never had."""
        found: dict[str, RunSummary | Unread] = {}
        for marker in markers:
            earlier = remembered.get(marker.id)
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
        self._read: dict[frozenset[str], StoredRuns] = {}

    def read(self, scan: Scan, markers: Sequence[Marker], now: datetime) -> StoredRuns:
        if not self._settings.has_database:
            return StoredRuns()
        ids = frozenset(marker.id for marker in markers if marker.kind in ("skip", "workaround"))
        if ids not in self._read:
            self._read[ids] = self._from_database(scan, markers, now)
        return self._read[ids]

    def _from_database(self, scan: Scan, markers: Sequence[Marker], now: datetime) -> StoredRuns:
        from bot.evidence.summaries import summarise
        from bot.store.evidence import evidence_of  # SQLAlchemy takes longer to load than most sweeps to run

        since = now - timedelta(self._target.config.evidence.days)
        try:
            with evidence_of(store_name(self._target), self._settings.database_url) as store:
                entries = store.entries(since)
                summaries = summarise(store, entries, since, self._target, scan, markers)
                return StoredRuns(summaries, store.begun(), entries)
        except StopgapError as error:
            return StoredRuns(warnings=(f"No test results were read, so what rests on them is left alone. {error}",))


def store_name(target: Target) -> str:
    """A project with no home on GitHub is known by its folder. No OWNER/NAME has a colon."""
    if target.repository:
        return target.repository
    folder = target.git.root if target.git else getattr(target.tree, "root", "")
    return f"folder:{str(folder)!a}"
