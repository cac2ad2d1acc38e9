"""Counts the passes and failures of a marker's tests on each platform. It keeps counts, and never a report."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import NamedTuple

from bot.assess.platforms import Where, platform_key
from bot.model import Marker
from bot.results.records import Outcome, ReportEntry, Result
from bot.runs import PlatformRuns, RunSummary
from bot.syntax.selectors import Hit, Selector

_NAMED = 3  # tests or toolchains in a sentence
_PASSES = ("passed", "xpassed")
_SKIPS = ("skipped", "disabled")
_ADD_THE_PROBE = "Add the reports with the probe's manifest, or with --probed."


class Match(NamedTuple):
    """A result that belongs to one of a marker's tests."""

    selector: Selector
    hit: Hit
    result: Result
    outcome: Outcome  # the result's, unless an expected failure hides the truth


@dataclass(frozen=True)
class Tested:
    """What the code and the config say of a marker."""

    marker: Marker
    selectors: Sequence[Selector]
    where: Where | None

    @property
    def why_a_probe(self) -> str:
        """Why a pass in an ordinary run shows nothing, if it does not."""
        if self.marker.is_listed:
            return "Another job may run a test that its list leaves out, so only a probe shows that the entry can go."
        if self.marker.helper:
            return "Its helper may hide a failure, or skip only at times, so only a probe shows that its call can go."
        if self.where and self.where.picks_variants:
            return "Its condition picks some of the test's variants, so only a probe shows that those ran."
        return ""


@dataclass
class _Counts:
    """On one platform. CTest's view counts apart, as it may be of the same execution."""

    name: str
    passes: dict[tuple[bool, Selector], Counter[Hit]] = field(default_factory=lambda: defaultdict(Counter))
    tried: set[Hit] = field(default_factory=set)  # passed or failed
    failures: int = 0
    skipped: int = 0
    missing: int = 0
    masked: int = 0
    failing_nodes: set[str] = field(default_factory=set)
    passing_nodes: set[str] = field(default_factory=set)
    toolchains: set[str] = field(default_factory=set)
    last: date | None = None


@dataclass
class _Run:
    """What the reports of the current run have said so far. The counters are by whether CTest said it."""

    present: set[Selector] = field(default_factory=set)
    failures: Counter[bool] = field(default_factory=Counter)
    skipped: Counter[bool] = field(default_factory=Counter)


class Ledger:
    """Of one marker. Give it each report of a run, and then end the run."""

    def __init__(self, tested: Tested) -> None:
        self._tested = tested
        self._platforms: dict[frozenset[str], _Counts] = {}
        self._run = _Run()
        self._added_at: datetime | None = None
        self._has_news = False
        self._has_unprobed_passes = False
        self._absent: dict[str, None] = {}  # the names of the tests that a probe's reports lacked
        self.last_run: Sequence[ReportEntry] = ()  # the one in which to look for names like those that were not found

    def add_report(self, entry: ReportEntry, matches: Sequence[Match], *, probed: bool, masked: bool) -> None:
        """`masked` says that its own expected failure was standing, and has turned passes into failures."""
        if self._tested.marker.kind != "skip" and not probed:
            return  # the workaround was on, so a pass shows only that it works
        matches = _without_namesakes(matches)
        counts = self._counts_of(entry)
        self._count_passes(counts, matches, probed=probed)
        self._run.present.update(match.selector for match in matches)
        outcomes = {match.outcome for match in matches}
        by_ctest = any(match.result.ctest for match in matches)
        if "failed" in outcomes:
            self._run.failures[by_ctest] += 1
            counts.failing_nodes.add(entry.node)
        elif outcomes.intersection(_SKIPS):
            self._run.skipped[by_ctest] += 1
        if outcomes.intersection(_PASSES):
            counts.passing_nodes.add(entry.node)
        counts.masked += masked
        if outcomes.difference(_SKIPS):  # an ordinary run, with the skip in place, is no news
            self._has_news = True

    def _count_passes(self, counts: _Counts, matches: Sequence[Match], *, probed: bool) -> None:
        needs_a_probe = not probed and bool(self._tested.why_a_probe)
        for selector, hit, result, outcome in matches:
            is_a_pass = outcome in _PASSES
            if is_a_pass and needs_a_probe:
                self._has_unprobed_passes = True
                is_a_pass = False
            counts.passes[result.ctest, selector][hit] += is_a_pass
            if outcome not in _SKIPS:
                counts.tried.add(hit)

    def end_run(self, run: Sequence[ReportEntry], lost: Sequence[ReportEntry], *, probed: bool) -> None:
        """`lost` are its reports that were never written. Each may have been any test's."""
        ended, self._run = self._run, _Run()
        if counts := self._platforms.get(platform_key(run[0].platform)):
            counts.failures += max(ended.failures.values(), default=0)
            counts.skipped += max(ended.skipped.values(), default=0)
        if not self._absent:
            self.last_run = run
        if not probed or not self._tested.selectors:
            return
        absent = _absent(self._tested.selectors, ended.present)
        if absent and not lost:
            lost = [run[-1]]
            self._absent |= dict.fromkeys(absent)
            self.last_run = run
        for entry in lost:
            self.note_lost(entry)

    def note_lost(self, entry: ReportEntry) -> None:
        self._counts_of(entry).missing += 1
        self._has_news = True

    def _counts_of(self, entry: ReportEntry) -> _Counts:
        key = platform_key(entry.platform)
        if key not in self._platforms:
            self._platforms[key] = _Counts(entry.platform)
        counts = self._platforms[key]
        counts.toolchains.add(entry.toolchain)
        counts.last = max(entry.at.date(), counts.last or date.min)
        self._added_at = max(entry.added_at, self._added_at or entry.added_at)
        return counts

    def summary(self, platforms: Sequence[str], needed: int, days: int) -> RunSummary | None:
        """`platforms` are all that are known."""
        if not self._has_news or not self._added_at:
            return None
        selectors, where = self._tested.selectors, self._tested.where
        wanted = self._wanted(platforms)
        every = {key: _Counts(name) for key, name in wanted.items()} | self._platforms
        tallies = [_tally(wanted.get(key), counts, selectors) for key, counts in every.items()]
        tallies.sort(key=lambda tally: (not tally.applies, tally.platform))
        counted = [counts for key, counts in self._platforms.items() if key in wanted and counts.tried]
        unfound = {name for counts in counted for name in _unfound(counts, selectors)}
        never_tried = {name for counts in counted for name in _never_tried(counts)}
        doubts = [selector.doubt for selector in selectors if selector.doubt]
        if self._has_unprobed_passes and not any(tally.passes for tally in tallies):
            doubts.append(f"{self._tested.why_a_probe} {_ADD_THE_PROBE}")
        return RunSummary(
            tuple(tallies),
            needed,
            days,
            placed=where is not None,
            added_at=self._added_at,
            doubts=tuple(dict.fromkeys(doubts))[:_NAMED],
            unfound=tuple(sorted(unfound.union(self._absent))[:_NAMED]),
            never_tried=tuple(sorted(never_tried)[:_NAMED]),
        )

    def _wanted(self, known: Sequence[str]) -> dict[frozenset[str], str]:
        where = self._tested.where
        if not where:
            return {}
        # Where a name leaves it open whether the skip applies, a pass is no proof, but a failure may be the skip's.
        open_and_failing = [
            counts.name for counts in self._platforms.values() if counts.failures and where.may_hold_on(counts.name)
        ]
        return {platform_key(name): name for name in (*open_and_failing, *where.wanted(known))}


def unmasked(matches: Sequence[Match], hidden: Collection[Result], *, is_own: bool) -> list[Match]:
    """Under an expected failure that was left standing, what is reported as a pass is none."""
    truth: Outcome = "failed" if is_own else "skipped"
    found = []
    for match in matches:
        if match.outcome == "passed" and match.result in hidden:
            match = match._replace(outcome=truth)
        found.append(match)
    return found


def _without_namesakes(matches: Sequence[Match]) -> list[Match]:
    """If one report has a test both as skipped and as passed, those are two tests that it names alike."""
    skipped = {(match.hit, match.result.ctest) for match in matches if match.outcome in _SKIPS}
    return [match for match in matches if match.outcome != "passed" or (match.hit, match.result.ctest) not in skipped]


def _absent(selectors: Sequence[Selector], present: Collection[Selector]) -> list[str]:
    absent = [selector.name for selector in selectors if selector.required and selector not in present]
    if absent or present:
        return absent
    return [selectors[0].name]


def _tally(wanted_as: str | None, counts: _Counts, selectors: Sequence[Selector]) -> PlatformRuns:
    node = ""
    if len(counts.failing_nodes) == 1 and counts.passing_nodes - counts.failing_nodes - {""}:
        (node,) = counts.failing_nodes
    return PlatformRuns(
        wanted_as or counts.name,
        applies=wanted_as is not None,
        passes=max(_passes(counts, selectors, by_ctest) for by_ctest in (False, True)),
        failures=counts.failures,
        skipped=counts.skipped,
        missing=counts.missing,
        masked=counts.masked,
        node=node,
        toolchains=tuple(sorted(counts.toolchains - {""})[:_NAMED]),
        last=counts.last,
    )


def _passes(counts: _Counts, selectors: Sequence[Selector], by_ctest: bool) -> int:
    """Those of the test and variant that has fewest."""
    tests: list[tuple[Hit, int]] = []
    for selector in selectors:
        own = counts.passes.get((by_ctest, selector), Counter())
        if selector.required and len(own) < selector.variants:
            return 0
        tests += own.items()
    # While a parameterised test is skipped, some runners report it once, with no parameter.
    varied = {hit.test for hit, _ in tests if hit.variant}
    return min((passes for hit, passes in tests if passes or hit.variant or hit.test not in varied), default=0)


def _unfound(counts: _Counts, selectors: Sequence[Selector]) -> list[str]:
    names = []
    for selector in selectors:
        found = max(len(counts.passes.get((by_ctest, selector), ())) for by_ctest in (False, True))
        if selector.required and not found:
            names.append(selector.name)
        elif selector.required and found < selector.variants:
            names.append(f"{selector.name} ({selector.variants - found} of its {selector.variants} variants)")
    return names


def _never_tried(counts: _Counts) -> list[str]:
    reported = {hit for own in counts.passes.values() for hit in own}
    varied = {hit.test for hit in reported if hit.variant}
    return [str(hit) for hit in reported - counts.tried if hit.variant or hit.test not in varied]
