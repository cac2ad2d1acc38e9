"""`stopgap sweep`."""

from datetime import UTC, datetime
from typing import Annotated

import typer

from bot.cli import options as common
from bot.cli.options import ConfigFile, Format, NoCache, NoHistory, OutputFormat, Repo, Rev
from bot.flows.targets import Options
from bot.render import reports
from bot.render.words import count


def now() -> datetime:
    return datetime.now(UTC)


def sweep(
    where: Annotated[
        str, typer.Argument(metavar="PATH|OWNER/NAME", help="A clone or a folder; or a repository on GitHub to clone.")
    ] = ".",
    apply: Annotated[bool, typer.Option("--apply", help="Carry the plan out.")] = False,
    backlog: Annotated[
        bool, typer.Option("--backlog", help="Take up the whole backlog, within the daily cap.")
    ] = False,
    offline: Annotated[bool, typer.Option("--offline", help="Judge from the code alone.")] = False,
    rev: Rev = None,
    repo: Repo = None,
    config: ConfigFile = None,
    output: OutputFormat = Format.table,
    no_history: NoHistory = False,
    no_cache: NoCache = False,
) -> None:
    """Judge each marker, and show what Stopgap would write on GitHub.

    Nothing is written without --apply. --format markdown shows the text of each post.

    Example: stopgap sweep acme/widget
    """
    from bot.cli import plans  # these load the planner and the GitHub client, which `scan` does without
    from bot.flows.report import Request
    from bot.flows.sweep import sweep as run_sweep

    options = Options(rev, repo, config, not no_history, not no_cache)
    report = run_sweep(Request(where, options, apply, backlog, offline), common.settings(), now())
    common.warn_about(report.scan)
    for warning in report.warnings:
        common.warn(warning)
    if output == Format.json:
        common.say_json(reports.as_json(report.scan, report.judged) | plans.as_json(report))
    elif output == Format.markdown:
        common.say([*reports.as_markdown(report.scan, report.place, report.judged), *plans.as_markdown(report)])
    else:
        common.say([*reports.as_text(report.scan, report.judged), *plans.as_text(report)])

    if failures := [outcome for outcome in report.steps if outcome.error]:
        when = f" after {report.retry_at:%H:%M} UTC" if report.retry_at else ""
        advice = f"Run it again{when}; nothing will be repeated."
        if not (report.retry or report.retry_at):
            advice = "Check that the credentials may write issues, then run it again."
        common.warn(f"{count(len(failures), 'action')} failed: {failures[0].error}. {advice}", "error")
        raise typer.Exit(1)
