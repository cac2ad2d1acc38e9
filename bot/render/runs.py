"""A marker's test results by platform. The names of platforms, nodes and toolchains are users' text."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from bot.model import Marker
from bot.render.markdown import code, with_shown
from bot.render.names import names
from bot.render.terminal import padded, shortened, width, wrapped
from bot.render.words import count, listed, plural, printable
from bot.runs import PlatformRuns, RunSummary
from bot.verdicts import Assessment, RunReport, verdict_of

_ROWS = 12
_NAME_THEM = "If its tests ran, name them: `stopgap evidence add --probed MARKER --tests FILTER`."
_HEADS = ("Platform", "Passes", "Failures", "Skipped", "Last run")


def as_markdown(report: RunReport, *, with_words: bool) -> Iterator[str]:
    """Leave the words out where a verdict's reason has them already."""
    summary = report.summary
    if with_words:
        yield from (with_shown(report.words.text, report.words.shown, {}), "")
    yield from (f"| {' | '.join(_HEADS)} | Notes |", "|---|--:|--:|--:|---|---|")
    for runs in summary.tallies[:_ROWS]:
        yield f"| {' | '.join([code(runs.platform), *_figures(runs), _notes(runs, summary, code)])} |"
    if more := len(summary.tallies[_ROWS:]):
        yield f"| {more} more | | | | | `stopgap evidence show` lists them all. |"


def as_text(report: RunReport, indent: int, *, with_words: bool) -> Iterator[str]:
    summary = report.summary
    if with_words:
        yield wrapped(report.words.text, indent)
    platforms = [shortened(runs.platform, 34) for runs in summary.tallies]
    room = max(map(width, [_HEADS[0], *platforms]))

    def row(name: str, *figures: str) -> str:
        return " " * indent + padded(name, room) + "".join(f"{text:>10}" for text in figures[:-1]) + f"  {figures[-1]}"

    yield row(*_HEADS)
    for name, runs in zip(platforms, summary.tallies, strict=True):
        yield row(name, *_figures(runs))
        if notes := _notes(runs, summary, str):
            yield wrapped(notes, indent + 2)


def as_rows(summary: RunSummary) -> list[list[str]]:
    """The cells of a table, with the headings first."""
    rows = ([runs.platform, *_figures(runs), _notes(runs, summary, str)] for runs in summary.tallies)
    return [[*_HEADS, "Notes"], *rows]


def overview(
    assessments: Sequence[Assessment], reports: Mapping[str, int], days: int, *, markdown: bool
) -> Iterator[str]:
    """All that `stopgap evidence show` prints. `reports` counts the recent ones by platform."""
    if markdown:
        yield from _preamble(assessments, reports, days, code)
        for item in assessments:
            yield from ("", f"### {_heading(item, code)}", "", _call(item.marker, code), "")
            yield from _results_as_markdown(item)
    else:
        yield from map(wrapped, _preamble(assessments, reports, days, str))
        for item in assessments:
            yield from ("", _heading(item, str), wrapped(_call(item.marker, str), 2))
            yield from _results_as_text(item)


def _preamble(
    assessments: Sequence[Assessment], reports: Mapping[str, int], days: int, shown: Callable[[str], str]
) -> Iterator[str]:
    if not reports:
        yield f"No report of the last {days} days is stored. Add some with `stopgap evidence add`."
        return
    where = listed([f"{number:,} on {shown(platform)}" for platform, number in reports.items()])
    yield f"Reports of the last {days} days: {where}."
    if not assessments:
        yield "No skipped test ran in them. `stopgap probe` lifts the skips for a trial run."


def _heading(item: Assessment, shown: Callable[[str], str]) -> str:
    name = shown(printable(item.marker.id))
    if signal := item.signals.get("passing_runs"):
        return f"{name}: {verdict_of(signal)}"
    return f"{name}: not proven"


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
    return f"the {plural('skip', len(assessments))} in {listed([code(test) for test in tests[:3]], len(tests))}"


def to_narrow(item: Assessment) -> str:
    assert item.runs
    keep = _platforms(item.runs.summary.unproven)
    lift = _platforms(item.runs.summary.proven)
    site = item.marker.sites[0]  # its line is left out, or the post would be edited whenever that moves
    return f"{code(item.marker.name)} in {code(site.test or site.path)}: keep it on {keep}, lift it on {lift}."


def _platforms(group: Sequence[PlatformRuns]) -> str:
    return listed([code(runs.platform) for runs in group[:4]], len(group))


def _call(marker: Marker, shown: Callable[[str], str]) -> str:
    site = marker.sites[0]
    text = shown(marker.name)
    if site.test and site.test != site.path:
        text += f" in {shown(site.test)}"
    return f"{text} at {shown(f'{site.path}:{site.line}')}"


def _figures(runs: PlatformRuns) -> list[str]:
    return [f"{runs.passes:,}", f"{runs.failures:,}", f"{runs.skipped:,}", str(runs.last or "never")]


def _notes(runs: PlatformRuns, summary: RunSummary, shown: Callable[[str], str]) -> str:
    notes = []
    if summary.placed and not runs.applies:
        notes.append("Not counted: it does not apply here.")
    if runs.node:
        notes.append(f"Only the node {shown(runs.node)} failed.")
    if runs.missing:
        notes.append(f"{count(runs.missing, 'probe')} left no result for it.")
    if runs.masked:
        notes.append(
            f"{count(runs.masked, 'expected failure')}, which the runner reports as it does a pass. "
            f"If the skip was lifted, add those reports again with {shown('--probed')}."
        )
    if runs.toolchains:
        notes.append(f"Built with {listed([shown(name) for name in runs.toolchains])}.")
    return " ".join(notes)
