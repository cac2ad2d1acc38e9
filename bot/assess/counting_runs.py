"""Counts the passes and failures of a marker's tests on each platform."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bot.assess.platforms import Where, platform_key
from bot.model import Marker, PlatformRuns, RunSummary
from bot.results.records import Outcome, ReportEntry
from bot.syntax.selectors import Hit, Selector


class Match(NamedTuple):
    """A result that belongs to one of a marker's tests."""

    selector: Selector
    hit: Hit
    by_ctest: bool
    outcome: Outcome


@dataclass(frozen=True)
class Tested:
    """What the code and the config say of a marker."""

    marker: Marker
    selectors: Sequence[Selector]
    where: Where | None
    xfails: Mapping[str, Where | None]  # of a lit test, by id: under one of these, lit reports a failure as a pass


@dataclass(frozen=True)
class _Seen:
    entry: ReportEntry
    matches: Sequence[Match]
    missing: bool = False
    masked: bool = False

    @property
    def failed(self) -> bool:
        return self.missing or self.has("failed")

    def has(self, *wanted: Outcome) -> bool:
        return any(match.outcome in wanted for match in self.matches)


def summary_of(
    tested: Tested,
    runs: Sequence[Sequence[ReportEntry]],
    found: Mapping[str, Sequence[Match]],
    platforms: Sequence[str],
    needed: int,
    days: int,
) -> RunSummary | None:
    """`runs` are the recent ones, `found` is by the digest of a report's results, and `platforms` are all known."""
    by_platform: dict[frozenset[str], list[_Seen]] = defaultdict(list)
    for run in runs:
        by_platform[platform_key(run[0].platform)] += _seen(tested, run, found)
    every = [seen for group in by_platform.values() for seen in group]
    # An ordinary run, with the skip in place, is no news.
    if not any(seen.failed or seen.has("passed", "xpassed") for seen in every):
        return None
    where = tested.where
    wanted = {}
    if where:
        wanted = {platform_key(name): name for name in where.wanted(platforms)}
    names = {key: group[0].entry.platform for key, group in by_platform.items() if group} | wanted
    tallies = [_tally(name, key in wanted, by_platform[key], tested) for key, name in names.items()]
    tallies.sort(key=lambda tally: (not tally.applies, tally.platform))
    added_at = max(seen.entry.added_at for seen in every)
    doubts = tuple(dict.fromkeys(selector.doubt for selector in tested.selectors if selector.doubt))
    return RunSummary(tuple(tallies), needed, days, where is not None, added_at, doubts)


def _seen(tested: Tested, run: Sequence[ReportEntry], found: Mapping[str, Sequence[Match]]) -> list[_Seen]:
    marker = tested.marker
    probed = any(marker.id in entry.probed for entry in run)
    if marker.kind != "skip" and not probed:
        return []  # the workaround was on, so a pass shows only that it works
    seen = []
    for entry in run:
        if matches := _without_namesakes(found.get(entry.results, ())):
            seen.append(_unmasked(tested, run, entry, matches))
    if not probed or not tested.selectors:
        return seen
    present = {match.selector for one in seen for match in one.matches}
    is_absent = not present or any(selector.required and selector not in present for selector in tested.selectors)
    # A report that was never written may have been any test's.
    lost = [entry for entry in run if not entry.results]
    if is_absent and not lost:
        lost = [run[-1]]
    return [*seen, *(_Seen(entry, (), missing=True) for entry in lost)]


def _unmasked(tested: Tested, run: Sequence[ReportEntry], entry: ReportEntry, matches: Sequence[Match]) -> _Seen:
    """Under an expected failure that was left standing, what is reported as a pass is none."""
    standing = {
        id
        for id, where in tested.xfails.items()
        if id not in entry.lifted and not any(id in other.probed for other in run)
        if not where or where.holds_on(entry.platform)
    }
    passed = [match for match in matches if match.outcome == "passed"]
    if not standing or not passed:
        return _Seen(entry, matches)
    is_own = tested.marker.id in standing
    truth: Outcome = "failed" if is_own else "skipped"
    others = [match for match in matches if match.outcome != "passed"]
    return _Seen(entry, [*others, *(match._replace(outcome=truth) for match in passed)], masked=is_own)


def _without_namesakes(matches: Sequence[Match]) -> list[Match]:
    """If one report has a test both as skipped and as passed, those are two tests that it names alike."""
    skipped = {(match.hit, match.by_ctest) for match in matches if match.outcome in ("skipped", "disabled")}
    return [match for match in matches if match.outcome != "passed" or (match.hit, match.by_ctest) not in skipped]


def _tally(platform: str, applies: bool, seen: Sequence[_Seen], tested: Tested) -> PlatformRuns:
    failed = [one for one in seen if one.failed]
    failing = {one.entry.node for one in failed}
    passing = {one.entry.node for one in seen if one.has("passed", "xpassed")}
    return PlatformRuns(
        platform,
        applies,
        passes=max(_passes(seen, tested.selectors, ctest) for ctest in (False, True)),
        failures=_reports(failed),
        skipped=_reports([one for one in seen if not one.failed and one.has("skipped", "disabled")]),
        missing=sum(one.missing for one in seen),
        masked=sum(one.masked for one in seen),
        node=min(failing) if len(failing) == 1 and passing - failing - {""} else "",
        toolchains=tuple(sorted({one.entry.toolchain for one in seen} - {""})[:3]),
        last=max((one.entry.at.date() for one in seen), default=None),
    )


def _reports(seen: Sequence[_Seen]) -> int:
    """How many there are, less those in which CTest repeats what a runner said in the same run."""
    views = Counter((one.entry.run, any(match.by_ctest for match in one.matches)) for one in seen)
    return sum(max(views[run, False], views[run, True]) for run in {run for run, _ in views})


def _passes(seen: Sequence[_Seen], selectors: Sequence[Selector], ctest: bool) -> int:
    """Those of the test and variant that has fewest. CTest's view counts apart, as it may be of the same execution."""
    counts: dict[Selector, Counter[Hit]] = defaultdict(Counter)
    for one in seen:
        for selector, hit, by_ctest, outcome in one.matches:
            if by_ctest == ctest:
                counts[selector][hit] += outcome in ("passed", "xpassed")
    if any(selector.required and selector not in counts for selector in selectors):
        return 0
    tests = [(hit, passes) for counter in counts.values() for hit, passes in counter.items()]
    # While a parameterised test is skipped, some runners report it once, with no parameter.
    varied = {hit.test for hit, _ in tests if hit.variant}
    return min((passes for hit, passes in tests if passes or hit.variant or hit.test not in varied), default=0)
