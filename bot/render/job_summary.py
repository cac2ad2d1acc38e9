"""What the Action shows on its job's page, after a trial and after a sweep."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from bot.render.markdown import Permalinks, Place, code, label
from bot.render.trial import Group, Line, Outcome
from bot.render.words import count
from bot.render.worth import by_worth
from bot.runs import PlatformRuns
from bot.verdicts import Assessment

TITLES: Mapping[Group, str] = {
    "unproven": "Passed",
    "still_fails": "Still fails",
    "flaky": "Flaky",
    "not_tried": "Not tried",
}
_MOST_ROWS = 200  # of a table. GitHub drops a summary of over 1 MB.
_MOST_PLATFORMS = 12


def as_one_of_many(outcome: Outcome) -> Outcome:
    """A job sees neither the other platforms nor the other nights, so it cannot say what can go."""
    return replace(outcome, lines=list(map(_as_seen_here, outcome.lines)))


def _as_seen_here(line: Line) -> Line:
    if line.group not in ("can_go", "unproven"):
        return line
    if line.failure:
        return replace(line, group="still_fails", why=line.failure)
    if line.passes:
        return replace(line, group="unproven", why=f"Passed {count(line.passes, 'time')}.")
    return replace(line, group="not_tried")


def fate(why_not_kept: str) -> str:
    if why_not_kept:
        return f"No results are kept from this trial, as {why_not_kept}."
    return "Once these results are uploaded, a sweep adds them to those of the other platforms and nights."


def of_trial(outcome: Outcome, why_not_kept: str) -> Iterator[str]:
    outcome = as_one_of_many(outcome)
    yield from (f"## Trial on {code(outcome.platform)}", "", fate(why_not_kept))
    for group, title in TITLES.items():
        lines = outcome.of(group)
        yield from ("", f"### {title}: {len(lines):,}")
        yield from _table("| Test | Where | Result |", list(map(_trial_row, lines)))


def _trial_row(line: Line) -> str:
    site = line.marker.sites[0]
    return f"| {code(site.test or line.marker.id)} | {code(f'{site.path}:{site.line}')} | {code(line.why, 400)} |"


def of_results(assessments: Sequence[Assessment], place: Place, commit: str | None) -> Iterator[str]:
    """The markers that have test results."""
    links, rows = Permalinks(place, commit, {}), []
    for item in by_worth(assessments):
        if item.runs and item.marker.in_code:
            site, summary = item.marker.sites[0], item.runs.summary
            name = label(item.marker)
            if item.marker.kind == "skip" and site.test:
                name = code(site.test)
            tallies = "<br>".join(_tally(runs, summary.needed) for runs in summary.tallies[:_MOST_PLATFORMS])
            rows.append(f"| {name} | {item.verdict} | {tallies} | {links.link(item.marker, site)} |")
    if rows:
        yield from ("", "### Test results")
    yield from _table("| Marker | Verdict | Results | Where |", rows)


def _tally(runs: PlatformRuns, needed: int) -> str:
    parts = [f"{runs.passes:,} passed ({needed:,} needed)"]
    if runs.failures:
        parts.append(f"{runs.failures:,} failed")
    if runs.missing:
        parts.append(f"{runs.missing:,} with no result")
    if not runs.applies:
        parts.append("not counted")
    return f"{code(runs.platform)}: {', '.join(parts)}"


def _table(head: str, rows: Sequence[str]) -> Iterator[str]:
    if rows:
        yield from ("", head, "|---" * (head.count("|") - 1) + "|", *rows[:_MOST_ROWS])
    if len(rows) > _MOST_ROWS:
        yield from ("", f"The log has the other {len(rows) - _MOST_ROWS:,}.")
