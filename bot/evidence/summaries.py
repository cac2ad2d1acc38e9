"""Sums up the stored test results for the markers whose tests they are. It holds a few reports at a time."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cache, lru_cache

from bot import languages
from bot.assess.counting_runs import Ledger, Match, Tested, unmasked
from bot.evidence.governed_tests import Finder
from bot.evidence.joining import Index
from bot.evidence.nearest_names import ReportedNames
from bot.evidence.retries import HiddenRetries
from bot.evidence.skip_presence import SkipPresence
from bot.model import Marker, Scan
from bot.results.cases import FIRST_TRIES
from bot.results.records import ReportEntry, Result
from bot.runs import RunSummary
from bot.scan import Target
from bot.store.evidence import EvidenceStore

_HELD = 4  # reports. Many have the same results.


def summarise(
    store: EvidenceStore,
    entries: Sequence[ReportEntry],
    since: datetime,
    target: Target,
    scan: Scan,
    markers: Sequence[Marker],
    earlier: Sequence[ReportEntry] = (),
) -> dict[str, RunSummary]:
    """By marker id. `entries` are the reports that count, of those made after `since`; `earlier` are the others."""
    if not entries:
        return {}
    runs: dict[str, list[ReportEntry]] = defaultdict(list)
    probed: dict[str, Sequence[str]] = {}  # the latest, as a reproducer may have been corrected
    for entry in sorted(entries, key=lambda entry: entry.added_at):
        runs[entry.run].append(entry)
        probed |= {id: tests or probed.get(id, ()) for id, tests in entry.probed.items()}
    markers = [m for m in markers if m.kind != "todo" and m.in_code and (m.id in probed or m.kind == "skip")]
    finder = Finder(target)
    books = _Books(store, finder, [*markers, *_masking_near(markers, scan)], probed, SkipPresence(target))
    for run in runs.values():
        books.add_run(run)
    books.note_lost_reports(entries)
    # A platform that has gone quiet has not shown that a skip is needless there.
    for entry in (*store.last_before(since), *earlier):
        books.note_platform(entry)
    config = target.config.evidence
    retries = HiddenRetries(target)
    summaries = {}
    for marker in markers:
        if marker.id not in books.ledgers:
            continue
        known = sorted(books.platforms[marker.id].union(config.platforms))
        summary = books.ledgers[marker.id].summary(known, config.passes, config.days)
        if summary and not finder.is_placeholder(marker):
            summaries[marker.id] = retries.doubting(summary, marker, list(books.passed_at[marker.id]))
    return summaries | dict(_with_nearest_names(summaries, books.ledgers, store))


def _masking_near(markers: Sequence[Marker], scan: Scan) -> list[Marker]:
    """The skips in their files under which a failure is reported as a pass."""
    paths = {marker.sites[0].path for marker in markers}
    return [marker for marker in scan.markers if marker.sites[0].path in paths and _masks_failures(marker)]


def _masks_failures(marker: Marker) -> bool:
    return marker.kind == "skip" and languages.masks_failures(marker.name)


class _Books:
    """A ledger for each marker that a report or a manifest has named."""

    def __init__(
        self,
        store: EvidenceStore,
        finder: Finder,
        markers: Sequence[Marker],
        probed: Mapping[str, Sequence[str]],
        presence: SkipPresence,
    ) -> None:
        self.ledgers: dict[str, Ledger] = {}
        self.platforms: dict[str, set[str]] = defaultdict(set)  # by id, those that have reported its tests
        self.passed_at: dict[str, dict[str, None]] = defaultdict(dict)  # by id, the commits in their order
        self._freed_by_others: set[str] = set()  # the ids whose tests passed in a probe that did not name them
        self._first_tries: set[str] = set()  # the digests of results that can hide no retry
        self._store = store
        self._presence = presence
        self._markers = {marker.id: marker for marker in markers}
        self._masking = {marker.id for marker in markers if _masks_failures(marker)}
        self._selectors = {id: finder.selectors(marker, probed.get(id, ())) for id, marker in self._markers.items()}
        self._index = Index(self._selectors)
        self._where = cache(lambda id: finder.where(self._markers[id]))
        self._matches = lru_cache(_HELD)(self._read)

    def _read(self, digest: str) -> dict[str, list[Match]]:
        if not digest:
            return {}
        results = self._store.results(digest)
        if Result(FIRST_TRIES.suite, FIRST_TRIES.name, FIRST_TRIES.outcome) in results:
            self._first_tries.add(digest)
        return self._index.join(results)

    def _ledger(self, id: str) -> Ledger:
        if id not in self.ledgers:
            self.ledgers[id] = Ledger(Tested(self._markers[id], self._selectors[id], self._where(id)))
        return self.ledgers[id]

    def note_platform(self, entry: ReportEntry) -> None:
        for id in (*self._matches(entry.results), *entry.probed):
            self.platforms[id].add(entry.platform)

    def add_run(self, run: Sequence[ReportEntry]) -> None:
        probed = {id for entry in run for id in entry.probed if id in self._markers}
        named = set(probed)
        for entry in sorted(run, key=lambda entry: entry.results):
            self.note_platform(entry)
            self._add_report(entry, probed)
            named.update(self._matches(entry.results))
        lost = [entry for entry in run if not entry.results]
        for id in named:
            self._ledger(id).end_run(run, lost, probed=id in probed)

    def note_lost_reports(self, entries: Sequence[ReportEntry]) -> None:
        """To lift a mark's uses frees the mark's own tests, and one of those may be what crashed."""
        for entry in entries:
            if entry.probed and not entry.results:
                for id in self._freed_by_others.difference(entry.probed):
                    self._ledger(id).note_lost(entry)

    def _add_report(self, entry: ReportEntry, probed: Collection[str]) -> None:
        found = self._matches(entry.results)
        unlifted = self._masking.intersection(found).difference(probed, entry.lifted)
        standing = {id for id in unlifted if self._may_apply(id, entry.platform)}
        hidden: set[Result] = {match.result for id in standing for match in found[id]}
        for id, matches in found.items():
            masked = id in standing and any(match.outcome == "passed" for match in matches)
            if hidden:
                matches = unmasked(matches, hidden, is_own=id in standing)
            if id not in probed and self._passed_before_the_skip(id, entry, matches):
                matches = [match for match in matches if match.outcome != "passed"]
            has_passed = any(match.outcome in ("passed", "xpassed") for match in matches)
            if has_passed and probed and id not in probed:
                self._freed_by_others.add(id)
            if has_passed and entry.results not in self._first_tries:
                self.passed_at[id][entry.commit] = None
            self._ledger(id).add_report(entry, matches, probed=id in probed, masked=masked)

    def _passed_before_the_skip(self, id: str, entry: ReportEntry, matches: Sequence[Match]) -> bool:
        """It reads the history, so it first rules out the passes that count for nothing anyway."""
        marker, where = self._markers[id], self._where(id)
        if marker.gate or not where or not where.may_hold_on(entry.platform):
            return False
        return any(match.outcome == "passed" for match in matches) and not self._presence.was_there(marker, entry)

    def _may_apply(self, id: str, platform: str) -> bool:
        where = self._where(id)
        return where is None or where.may_hold_on(platform)


def _with_nearest_names(
    summaries: Mapping[str, RunSummary], ledgers: Mapping[str, Ledger], store: EvidenceStore
) -> Iterator[tuple[str, RunSummary]]:
    """Those in which a test has no result."""
    by_run = defaultdict(list)
    for id, summary in summaries.items():
        if summary.unfound:
            by_run[ledgers[id].last_run[0].run].append(id)
    for ids in by_run.values():
        digests = {entry.results for entry in ledgers[ids[0]].last_run if entry.results}
        names = ReportedNames(result for digest in digests for result in store.results(digest))
        for id in ids:
            yield id, replace(summaries[id], nearest=names.nearest(summaries[id].unfound[0]))
