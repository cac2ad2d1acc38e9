"""Rules on a marker by the runs of its tests. One green run proves nothing, and one recent failure is enough."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from bot.assess.platforms import Where, platform_key
from bot.model import Marker, PlatformRuns, Ruling, RunSummary
from bot.results.records import Outcome, ReportEntry, Result
from bot.syntax.selectors import Hit, Selector

_NAMED = 4  # platforms in a sentence

Found = Sequence[tuple[Selector, Hit, Result]]  # a marker's results in one report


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
    outcomes: Sequence[tuple[Selector, Hit, bool, Outcome]]  # the flag: CTest saw it
    missing: bool = False
    masked: bool = False

    @property
    def failed(self) -> bool:
        return self.missing or self.has("failed")

    def has(self, *wanted: Outcome) -> bool:
        return any(outcome in wanted for *_, outcome in self.outcomes)


def trial_of(
    tested: Tested,
    runs: Sequence[Sequence[ReportEntry]],
    found: Mapping[str, Found],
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
    wanted = {platform_key(name): name for name in where.wanted(platforms)} if where else {}
    names = {key: group[0].entry.platform for key, group in by_platform.items() if group} | wanted
    tallies = [_tally(name, key in wanted, by_platform[key], tested) for key, name in names.items()]
    tallies.sort(key=lambda tally: (not tally.applies, tally.platform))
    return RunSummary(tuple(tallies), needed, days, where is not None, max(seen.entry.added_at for seen in every))


def _seen(tested: Tested, run: Sequence[ReportEntry], found: Mapping[str, Found]) -> list[_Seen]:
    marker, seen = tested.marker, []
    probed = any(marker.id in entry.probed for entry in run)
    if marker.kind != "skip" and not probed:
        return []  # the workaround was on, so a pass shows only that it works
    for entry in run:
        standing = {
            id
            for id, where in tested.xfails.items()
            if id not in entry.lifted and not any(id in other.probed for other in run)
            if not where or where.holds_on(entry.platform)
        }
        if own := _without_namesakes(found.get(entry.results, ())):
            masked = marker.id in standing and any(result.outcome == "passed" for *_, result in own)
            hidden: Outcome = "failed" if marker.id in standing else "skipped" if standing else "passed"
            outcomes = [(s, hit, r.ctest, hidden if r.outcome == "passed" else r.outcome) for s, hit, r in own]
            seen.append(_Seen(entry, outcomes, masked=masked))
    if not probed or not tested.selectors:
        return seen
    present = {selector for one in seen for selector, *_ in one.outcomes}
    absent = not present or any(selector.required and selector not in present for selector in tested.selectors)
    # A report that was never written may have been any test's.
    lost = [entry for entry in run if not entry.results] or (run[-1:] if absent else [])
    return [*seen, *(_Seen(entry, (), missing=True) for entry in lost)]


def _without_namesakes(own: Found) -> Found:
    """If one report has a test both as skipped and as passed, those are two tests that it names alike."""
    skipped = {(hit, result.ctest) for _, hit, result in own if result.outcome in ("skipped", "disabled")}
    return [(s, hit, r) for s, hit, r in own if r.outcome != "passed" or (hit, r.ctest) not in skipped]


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
    views = Counter((one.entry.run, any(ctest for _, _, ctest, _ in one.outcomes)) for one in seen)
    return sum(max(views[run, False], views[run, True]) for run in {run for run, _ in views})


def _passes(seen: Sequence[_Seen], selectors: Sequence[Selector], ctest: bool) -> int:
    """Those of the test and variant that has fewest. CTest's view counts apart, as it may be of the same execution."""
    counts: dict[Selector, Counter[Hit]] = defaultdict(Counter)
    for one in seen:
        for selector, hit, by_ctest, outcome in one.outcomes:
            if by_ctest == ctest:
                counts[selector][hit] += outcome in ("passed", "xpassed")
    if any(selector.required and selector not in counts for selector in selectors):
        return 0
    tests = [(hit, passes) for counter in counts.values() for hit, passes in counter.items()]
    # While a parameterised test is skipped, some runners report it once, with no parameter.
    varied = {hit.test for hit, _ in tests if hit.variant}
    return min((passes for hit, passes in tests if passes or hit.variant or hit.test not in varied), default=0)


def with_trial(marker: Marker, trial: RunSummary) -> Marker:
    text, shown = _summary(marker, trial)
    marker = replace(marker, trial=trial, findings=(text, *shown))
    if not trial.verdict:
        return marker
    return marker.with_ruling(Ruling(trial.verdict, text, shown, source="tests"))


def _summary(marker: Marker, trial: RunSummary) -> tuple[str, tuple[str, ...]]:
    """A sentence or two, and the pieces of it that are users' text."""
    tests = "its tests" if marker.kind == "skip" else "its reproducer"
    applying = [tally for tally in trial.tallies if tally.applies]
    proven, failing = trial.proven, [tally for tally in applying if tally.failures]
    short = [tally for tally in applying if tally not in proven and not tally.failures]
    shown = [text for tally in trial.tallies for text in (tally.platform, tally.node)]
    if not trial.placed:
        line = f'evidence: {{applies: {{"{marker.id}": [PLATFORM, ...]}}}}'
        text = "It is not known which platforms it applies to, so its test results prove nothing yet."
        return f"{text} Declare them in .github/stopgap.yml: {line}", (line,)
    clauses = [f"passed {_times(trial.needed)} or more with no failure on {_names(proven)}"] if proven else []
    clauses += [f"failed on {_names(failing)}"] if failing else []
    if short:
        lack = "no pass" if trial.needed == 1 else f"fewer than the {trial.needed} passes needed"
        clauses.append(f"had {lack} on {_names(short)}")
    text = f"In the last {trial.days} days, {tests} {', and '.join(clauses)}."
    text += " It applies on no other known platform." if trial.verdict == "removable" else ""
    for tally in [tally for tally in failing if tally.node][:_NAMED]:
        text += f" On {tally.platform}, only the node {tally.node} failed."
    if not proven and (others := [tally for tally in trial.tallies if tally.passes and not tally.applies]):
        text += f" Passes on {_names(others)} count for nothing, as it does not apply there."
    return text, tuple(filter(None, shown))


def _times(number: int) -> str:
    return "once" if number == 1 else f"{number} times"


def _names(tallies: Sequence[PlatformRuns]) -> str:
    names = [tally.platform for tally in tallies[:_NAMED]]
    names += [f"{len(tallies) - _NAMED} more"] if len(tallies) > _NAMED else []
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
