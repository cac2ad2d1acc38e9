"""`stopgap sweep`."""

import sys
from dataclasses import replace
from pathlib import Path

import click

from bot.cli import options as common
from bot.cli.given import given
from bot.cli.output import say, say_json, warn, warn_about
from bot.cli.progress import Meter
from bot.errors import Refused
from bot.flows.selection import for_target
from bot.flows.targets import Options
from bot.render.next_command import after_verdicts
from bot.selection import Selection


@click.command()
@click.argument(
    "where",
    metavar="[PATH|OWNER/NAME]",
    type=common.FOLDER,
    default=".",
    help="A clone or a folder; or a repository on GitHub to clone. [default: .]",
)
@click.option("--apply", is_flag=True, help="Carry the plan out.")
@click.option("--backlog", is_flag=True, help="Take up the whole backlog, within the daily cap.")
@common.offline
@common.kinds
@common.verdicts
@common.paths
@common.owners
@common.tickets
@common.minimums
@common.rev
@common.repo
@common.config
@common.report_format
@common.no_history
@common.no_cache
def sweep(
    where: str,
    apply: bool,
    backlog: bool,
    offline: bool,
    kinds: tuple[str, ...],
    verdicts: tuple[str, ...],
    paths: tuple[str, ...],
    owners: tuple[str, ...],
    tickets: tuple[str, ...],
    minimums: tuple[str, ...],
    rev: str | None,
    repo: str | None,
    config: Path | None,
    output: str,
    no_history: bool,
    no_cache: bool,
) -> None:
    """Judge each marker, and show what Stopgap would write on GitHub.

    Nothing is written without --apply. --format markdown shows the text of each post.

    Example: stopgap sweep acme/widget
    """
    from bot.cli import plans  # these load the planner and the GitHub client, which `scan` does without
    from bot.flows.sweeping.report import Request
    from bot.flows.sweeping.sweep import sweep as run_sweep
    from bot.flows.sweeping.version_dates import with_version_dates
    from bot.render import document, reports
    from bot.render.verdicts import as_text

    selection = Selection(kinds, verdicts, paths, owners, tickets)
    if apply and selection:
        raise Refused(
            "--apply acts on every marker, and takes no filter. "
            "Leave out --kind, --verdict, --path, --owner and --ticket."
        )
    if apply and minimums:
        raise Refused("--minimum only supposes, so it cannot go with --apply. Raise the minimum in the code instead.")
    with Meter() as meter:
        options = Options(rev, repo, config, not no_history, not no_cache, meter, minimums)
        report = run_sweep(Request(where, options, apply, backlog, offline), common.settings(), common.now())
    warn_about(report.scan)
    for warning in report.warnings:
        warn(warning)
    typed = given(where, options, selection, offline=offline)
    selection = for_target(selection, report.target, common.settings())
    assessments = list(filter(selection.has, report.assessments))
    if output != "json" and options.history:
        assessments = with_version_dates(report.target, report.scan, assessments)
    total = len(report.assessments)
    shown = replace(report.scan, markers=tuple(item.marker for item in assessments))
    caveat = []
    if selection and report.steps:
        caveat = ["", "The filters do not narrow the plan, which covers every marker."]
    step = after_verdicts(assessments, typed)
    if output == "json":
        say_json(reports.as_json(shown, assessments) | plans.as_json(report))
    elif output == "html":
        from bot.flows.page import html_report

        plan = []
        if report.plan:
            plan = [*plans.as_text(report), *caveat]
        with Meter() as meter:
            request = Request(where, replace(options, progress=meter), offline=offline)
            page = html_report(report, assessments, request, common.settings(), common.now(), plan)
        say([page])
    elif output == "markdown":
        table = document.as_markdown(shown, report.place, total, assessments)
        say([*table, *caveat, *plans.as_markdown(report), *(step.as_markdown() if step else ())])
    else:
        table = as_text(shown, assessments, total, selection.in_full)
        say([*table, *caveat, *plans.as_text(report), *(step.as_text() if step else ())])

    if any(outcome.error for outcome in report.steps):
        warn(plans.failure(report), "error")
        sys.exit(1)
