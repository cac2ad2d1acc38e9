"""Joins stored test results to the markers whose tests they are."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime

from bot.assess.counting_runs import Match, Tested, summary_of
from bot.evidence.governed_tests import Finder
from bot.model import Marker, RunSummary, Scan
from bot.results.records import ReportEntry, Result
from bot.scan import Target
from bot.store.evidence import EvidenceStore
from bot.syntax.selectors import WORD, Selector

_Matches = dict[str, dict[str, list[Match]]]  # by marker id, then by the digest of a report's results


def summarise(
    store: EvidenceStore,
    entries: Sequence[ReportEntry],
    since: datetime,
    target: Target,
    scan: Scan,
    markers: Sequence[Marker],
) -> dict[str, RunSummary]:
    """By marker id. `entries` are the reports made after `since`."""
    if not entries:
        return {}
    config = target.config.evidence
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
    digests = {entry.results for entry in seen if entry.results}
    matches = _join(selectors, ((digest, store.results(digest)) for digest in digests))
    summaries = {}
    for marker in markers:
        if marker.id not in matches and marker.id not in probed:
            continue
        tested = Tested(marker, selectors[marker.id], finder.where(marker), finder.xfails(marker))
        own = matches.get(marker.id, {})
        platforms = {entry.platform for entry in seen if entry.results in own or marker.id in entry.probed}
        known = sorted(platforms.union(config.platforms))
        summary = summary_of(tested, list(runs.values()), own, known, config.passes, config.days)
        if summary and not finder.is_placeholder(marker):
            summaries[marker.id] = summary
    return summaries


def _join(selectors: Mapping[str, Sequence[Selector]], reports: Iterable[tuple[str, list[Result]]]) -> _Matches:
    by_word: dict[str, list[tuple[str, Selector]]] = defaultdict(list)
    for id, own in selectors.items():
        for selector in own:
            by_word[selector.word].append((id, selector))
    found: _Matches = defaultdict(lambda: defaultdict(list))
    known: dict[Result, list[tuple[str, Match]]] = {}
    for digest, results in reports:
        for result in results:
            if result not in known:
                known[result] = _matches_of(result, by_word)
            for id, match in known[result]:
                found[id][digest].append(match)
    return found


def _matches_of(result: Result, by_word: Mapping[str, Sequence[tuple[str, Selector]]]) -> list[tuple[str, Match]]:
    found = []
    for word in {"", *WORD.findall(f"{result.suite} {result.name}")} & by_word.keys():
        for id, selector in by_word[word]:
            if hit := selector.match(result):
                found.append((id, Match(selector, hit, result.ctest, result.outcome)))
    return found
