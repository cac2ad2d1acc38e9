"""A marker's test results by platform. The names of platforms, nodes and toolchains are users' text."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from bot.model import Marker, PlatformRuns, RunSummary
from bot.render.markdown import code, with_shown
from bot.render.names import names
from bot.render.terminal import padded, shortened, width, wrapped
from bot.render.words import count, listed, printable
from bot.verdicts import Assessment, RunReport, verdict_of

_ROWS = 12
_NAME_THEM = "If its tests ran, name them: `stopgap evidence add --probed MARKER --tests FILTER`."
_HEADS = ("Platform", "Passes", "Failures", "Skipped", "Last run")


def as_markdown(report: RunReport, *, with_words: bool) -> Iterator[str]:
    """Leave the words out where a verdict's reason has them already."""
    trial = report.summary
    if with_words:
        yield from (with_shown(report.words.text, report.words.shown, {}), "")
    yield from (f"| {' | '.join(_HEADS)} | Notes |", "|---|--:|--:|--:|---|---|")
    for tally in trial.tallies[:_ROWS]:
        yield f"| {' | '.join([code(tally.platform), *_figures(tally), _notes(tally, trial, code)])} |"
    if more := len(trial.tallies[_ROWS:]):
        yield f"| {more} more | | | | | `stopgap evidence show` lists them all. |"


def as_text(report: RunReport, indent: int, *, with_words: bool) -> Iterator[str]:
    trial = report.summary
    if with_words:
        yield wrapped(report.words.text, indent)
    platforms = [shortened(tally.platform, 34) for tally in trial.tallies]
    room = max(map(width, [_HEADS[0], *platforms]))

    def row(name: str, *figures: str) -> str:
        return " " * indent + padded(name, room) + "".join(f"{text:>10}" for text in figures[:-1]) + f"  {figures[-1]}"

    yield row(*_HEADS)
    for name, tally in zip(platforms, trial.tallies, strict=True):
        yield row(name, *_figures(tally))
        if notes := _notes(tally, trial, str):
            yield wrapped(notes, indent + 2)


def as_rows(trial: RunSummary) -> list[list[str]]:
    """The cells of a table, with the headings first."""
    rows = ([tally.platform, *_figures(tally), _notes(tally, trial, str)] for tally in trial.tallies)
    return [[*_HEADS, "Notes"], *rows]


def overview(
    assessments: Sequence[Assessment], reports: Mapping[str, int], days: int, *, markdown: bool
) -> Iterator[str]:
    """All that `stopgap evidence show` prints. `reports` counts the recent ones by platform."""
    shown: Callable[[str], str] = code if markdown else str
    line: Callable[[str], str] = str if markdown else wrapped
    if reports:
        where = listed([f"{number:,} on {shown(platform)}" for platform, number in reports.items()])
        yield line(f"Reports of the last {days} days: {where}.")
    else:
        yield line(f"No report of the last {days} days is stored. Add some with `stopgap evidence add`.")
    if reports and not assessments:
        yield line("No skipped test ran in them. `stopgap probe` lifts the skips for a trial run.")
    for item in assessments:
        signal = item.signals.get("passing_runs")
        heading = f"{shown(printable(item.marker.id))}: {verdict_of(signal) if signal else 'not proven'}"
        if markdown:
            yield from ("", f"### {heading}", "", _call(item.marker, code), "", *_results_as_markdown(item))
        else:
            yield from ("", heading, wrapped(_call(item.marker, str), 2), *_results_as_text(item))


def _results_as_markdown(item: Assessment) -> Iterable[str]:
    if item.runs:
        return as_markdown(item.runs, with_words=True)
    return [_no_results(item.marker)]


def _results_as_text(item: Assessment) -> Iterable[str]:
    if item.runs:
        return as_text(item.runs, 2, with_words=True)
    return [wrapped(_no_results(item.marker), 2)]


def _no_results(marker: Marker) -> str:
    if marker.sites[0].test:
        return "No recent results."
    return f"No recent results. {_NAME_THEM}"


def named(assessments: Sequence[Assessment]) -> str:
    """By test, since one file's skips often have different fates."""
    tests = sorted({item.marker.sites[0].test or "" for item in assessments})
    if not assessments:
        return ""
    if "" in tests:
        return names((item.marker for item in assessments), code)
    return f"the skip{'s' * (len(assessments) > 1)} in {listed([code(test) for test in tests[:3]], len(tests))}"


def to_narrow(item: Assessment) -> str:
    assert item.runs
    keep = _platforms(item.runs.summary.unproven)
    lift = _platforms(item.runs.summary.proven)
    return f"{_call(item.marker, code)}: keep it on {keep}, lift it on {lift}."


def _platforms(group: Sequence[PlatformRuns]) -> str:
    return listed([code(runs.platform) for runs in group[:4]], len(group))


def _call(marker: Marker, shown: Callable[[str], str]) -> str:
    site = marker.sites[0]
    test = f" in {shown(site.test)}" if site.test and site.test != site.path else ""
    return f"{shown(marker.name)}{test} at {shown(f'{site.path}:{site.line}')}"


def _figures(tally: PlatformRuns) -> list[str]:
    return [f"{tally.passes:,}", f"{tally.failures:,}", f"{tally.skipped:,}", str(tally.last or "never")]


def _notes(tally: PlatformRuns, trial: RunSummary, shown: Callable[[str], str]) -> str:
    notes = ["Not counted: it does not apply here."] if trial.placed and not tally.applies else []
    notes += [f"Only the node {shown(tally.node)} failed."] if tally.node else []
    notes += [f"{count(tally.missing, 'probe')} left no result for it."] if tally.missing else []
    if tally.masked:
        notes.append(
            f"{count(tally.masked, 'expected failure')}, which lit reports as it does a pass. If the XFAIL was lifted, "
            f"add those reports again with {shown('--probed')}."
        )
    notes += [f"Built with {listed([shown(name) for name in tally.toolchains])}."] if tally.toolchains else []
    return " ".join(notes)
