"""`stopgap sweep`."""

from dataclasses import replace
from typing import Annotated

import typer

from bot.cli import options as common
from bot.cli.options import (
    ConfigFile,
    Kinds,
    NoCache,
    NoHistory,
    Offline,
    Paths,
    Repo,
    ReportFormat,
    ReportOutput,
    Rev,
    Verdicts,
)
from bot.cli.output import say, say_json, warn, warn_about
from bot.cli.progress import Meter
from bot.errors import Refused
from bot.flows.selection import Selection
from bot.flows.targets import Options
from bot.render.words import count


def sweep(
    where: Annotated[
        str, typer.Argument(metavar="PATH|OWNER/NAME", help="A clone or a folder; or a repository on GitHub to clone.")
    ] = ".",
    apply: Annotated[bool, typer.Option("--apply", help="Carry the plan out.")] = False,
    backlog: Annotated[
        bool, typer.Option("--backlog", help="Take up the whole backlog, within the daily cap.")
    ] = False,
    offline: Offline = False,
    kinds: Kinds = None,
    verdicts: Verdicts = None,
    paths: Paths = None,
    rev: Rev = None,
    repo: Repo = None,
    config: ConfigFile = None,
    output: ReportOutput = ReportFormat.table,
    no_history: NoHistory = False,
    no_cache: NoCache = False,
) -> None:
    """Judge each marker, and show what Stopgap would write on GitHub.

    Nothing is written without --apply. --format markdown shows the text of each post.

    Example: stopgap sweep acme/widget
    """
    from bot.cli import plans  # these load the planner and the GitHub client, which `scan` does without
    from bot.flows.sweeping.report import Request
    from bot.flows.sweeping.sweep import sweep as run_sweep
    from bot.render import document, reports
    from bot.render.verdicts import as_text

    selection = Selection(kinds or (), verdicts or (), paths or ())
    if apply and selection:
        raise Refused("--apply acts on every marker, and takes no filter. Leave out --kind, --verdict and --path.")
    with Meter() as meter:
        options = Options(rev, repo, config, not no_history, not no_cache, meter)
        report = run_sweep(Request(where, options, apply, backlog, offline), common.settings(), common.now())
    warn_about(report.scan)
    for warning in report.warnings:
        warn(warning)
    assessments, total = list(filter(selection.has, report.assessments)), len(report.assessments)
    shown = replace(report.scan, markers=tuple(item.marker for item in assessments))
    whole = ["", "The filters do not narrow the plan, which covers every marker."] if selection and report.steps else []
    if output == ReportFormat.json:
        say_json(reports.as_json(shown, assessments) | plans.as_json(report))
    elif output == ReportFormat.html:
        from bot.flows.page import html_report

        plan = [*plans.as_text(report), *whole] if report.plan else []
        with Meter() as meter:
            page = html_report(
                report, assessments, replace(options, progress=meter), common.settings(), common.now(), plan
            )
        say([page])
    elif output == ReportFormat.markdown:
        say([*document.as_markdown(shown, report.place, total, assessments), *whole, *plans.as_markdown(report)])
    else:
        say([*as_text(shown, assessments, total, selection.in_full), *whole, *plans.as_text(report)])

    if failures := [outcome for outcome in report.steps if outcome.error]:
        when = f" after {report.limit.until:%H:%M} UTC" if report.limit else ""
        advice = f"Run it again{when}; nothing will be repeated."
        if not (report.retry or report.limit):
            advice = "Check that the credentials may write issues, then run it again."
            if failures[0].action.proposal:
                advice = "The reply to the command says what to do."
        warn(f"{count(len(failures), 'action')} failed: {failures[0].error}. {advice}", "error")
        raise typer.Exit(1)
