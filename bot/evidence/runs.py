"""Joins the stored test results to a scan's markers."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from bot.assess.evidence import Tested, trial_of, with_trial
from bot.errors import StopgapError
from bot.evidence.governed_tests import Finder
from bot.model import Marker, RunSummary, Scan
from bot.plan.run_summaries import kept
from bot.results.records import ReportEntry, Result
from bot.scan import Target
from bot.settings import Settings
from bot.syntax.selectors import WORD, Hit, Selector

if TYPE_CHECKING:
    from bot.store.evidence import EvidenceStore

_Found = dict[str, dict[str, list[tuple[Selector, Hit, Result]]]]  # by marker id, then by the results' digest


@dataclass(frozen=True)
class Trials:
    by_id: Mapping[str, RunSummary] = field(default_factory=dict)
    begun: datetime | None = None  # when the first report was stored; None if there is none, or no database
    entries: Sequence[ReportEntry] = ()  # the recent ones
    warnings: tuple[str, ...] = ()

    def ruled(self, scan: Scan, remembered: str = "") -> Scan:
        """`remembered` is the dashboard's. It stands for the results that this database never had."""
        if not any(marker.kind != "todo" for marker in scan.markers):
            return scan
        unseen = {id: t for id, t in kept(remembered).items() if not self.begun or t.added_at < self.begun}
        return replace(scan, markers=tuple(self._ruled(marker, unseen) for marker in scan.markers))

    def _ruled(self, marker: Marker, unseen: Mapping[str, RunSummary]) -> Marker:
        if marker.gate or marker.kind == "todo":
            return marker
        trial = self.by_id.get(marker.id) or unseen.get(marker.id)
        return with_trial(marker, trial) if trial else marker if self.begun else replace(marker, untried=True)


def store_name(target: Target) -> str:
    """A project with no home on GitHub is known by its folder. No OWNER/NAME has a colon."""
    return target.repository or f"folder:{str(target.git.root if target.git else getattr(target.tree, 'root', ''))!a}"


def read_trials(target: Target, scan: Scan, settings: Settings, now: datetime, only: Marker | None = None) -> Trials:
    if not settings.has_database:
        return Trials()
    from bot.store.evidence import evidence_of  # SQLAlchemy takes longer to load than most sweeps to run

    try:
        with evidence_of(store_name(target), settings.database_url) as store:
            return _read(store, target, scan, [only] if only else scan.markers, now)
    except StopgapError as error:
        return Trials(warnings=(f"No test results were read, so what rests on them is left alone. {error}",))


def _read(store: "EvidenceStore", target: Target, scan: Scan, markers: Sequence[Marker], now: datetime) -> Trials:
    config = target.config.evidence
    since = now - timedelta(config.days)
    entries = store.entries(since)
    if not entries:
        return Trials(begun=store.begun())
    runs: dict[str, list[ReportEntry]] = defaultdict(list)
    probed: dict[str, Sequence[str]] = {}  # the latest, as a reproducer may have been corrected
    for entry in sorted(entries, key=lambda entry: entry.added_at):
        runs[entry.run].append(entry)
        probed |= {id: tests or probed.get(id, ()) for id, tests in entry.probed.items()}
    finder = Finder(target, scan)
    markers = [m for m in markers if m.kind != "todo" and m.in_code and (m.id in probed or m.kind == "skip")]
    selectors = {marker.id: finder.selectors(marker, probed.get(marker.id, ())) for marker in markers}
    # A platform that has gone quiet has not shown that a skip is needless there.
    seen = [*entries, *store.last_before(since)]
    found = _join(selectors, ((digest, store.results(digest)) for digest in {e.results for e in seen} - {""}))
    trials = {}
    for marker in (marker for marker in markers if marker.id in found or marker.id in probed):
        tested = Tested(marker, selectors[marker.id], finder.where(marker), finder.xfails(marker))
        own = found.get(marker.id, {})
        known = {*config.platforms, *(e.platform for e in seen if e.results in own or marker.id in e.probed)}
        trial = trial_of(tested, list(runs.values()), own, sorted(known), config.passes, config.days)
        if trial and not finder.is_placeholder(marker):
            trials[marker.id] = trial
    return Trials(trials, store.begun(), entries)


def _join(selectors: Mapping[str, Sequence[Selector]], reports: Iterable[tuple[str, list[Result]]]) -> _Found:
    by_word: dict[str, list[tuple[str, Selector]]] = defaultdict(list)
    for id, own in selectors.items():
        for selector in own:
            by_word[selector.word].append((id, selector))
    found: _Found = defaultdict(lambda: defaultdict(list))
    hits: dict[Result, list[tuple[str, Selector, Hit]]] = {}
    for digest, results in reports:
        for result in results:
            if result not in hits:
                words = {"", *WORD.findall(f"{result.suite} {result.name}")} & by_word.keys()
                tried = ((id, selector, selector.match(result)) for word in words for id, selector in by_word[word])
                hits[result] = [(id, selector, hit) for id, selector, hit in tried if hit]
            for id, selector, hit in hits[result]:
                found[id][digest].append((selector, hit, result))
    return found
