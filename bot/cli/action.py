"""What `action.yml` runs. The event is read from its file, so none of its text passes through a shell."""

import json
import re
import sys
from pathlib import Path

from bot.cli import job, plans
from bot.cli import options as common
from bot.cli.action_trial import trial
from bot.cli.output import say, warn, warn_about
from bot.cli.progress import Meter
from bot.errors import StopgapError
from bot.flows.checking.pulls import review_pull
from bot.flows.connection import place_of
from bot.flows.evidence import trials
from bot.flows.sweeping.report import Request
from bot.flows.sweeping.sweep import open_to_read, sweep
from bot.flows.targets import Options
from bot.github.checks import read_pull
from bot.github.client import GitHubError
from bot.github.session import sign_in
from bot.model import is_repository
from bot.render import job_summary
from bot.render.check_run import check_run
from bot.render.findings import as_workflow_commands, workflow_message
from bot.render.reports import headline
from bot.render.verdicts import as_text
from bot.settings import Settings


def run() -> int:
    settings = common.settings()
    name, event = settings.env.get("GITHUB_REPOSITORY", ""), settings.env.get("GITHUB_EVENT_NAME", "")
    try:
        if not is_repository(name):
            raise StopgapError("GITHUB_REPOSITORY is not set. Outside a workflow, run `stopgap sweep`.")
        if job.given("command", settings):
            return trial(name, settings)
        if job.given("platform", settings):
            raise StopgapError("The input `platform` is for a trial, and `command` is empty. Give the tests' command.")
        if event.startswith("pull_request"):
            return _check(name, settings)
        return _sweep(name, settings)
    except StopgapError as error:
        say([workflow_message("error", str(error))])
        return error.exit_code
    except OSError as error:
        fault = f"{error.filename or 'The system'}: {error.strerror or error}. Mend that and run the job again."
        say([workflow_message("error", fault)])
        return StopgapError.exit_code


def _sweep(name: str, settings: Settings) -> int:
    apply = settings.env.get("INPUT_APPLY", "true").lower()
    if apply not in ("true", "false"):
        raise StopgapError(f"The input `apply` is {apply!r}. Set it to true or false.")
    has_trials = _read_trials(name, settings)
    with job.commands_stopped():
        with Meter() as meter:
            report = sweep(Request(name, Options(progress=meter), apply == "true", clone=True), settings, common.now())
        warn_about(report.scan)
        for warning in report.warnings:
            warn(warning)
        scan, total = report.scan, len(report.assessments)
        say([*as_text(scan, report.assessments, total, ()), *plans.as_text(report)])
    results = job_summary.of_results(report.assessments, report.place, scan.commit)
    job.write_summary([f"## {headline(scan, total)}", *results, *plans.as_markdown(report, posts=False)], settings)
    if any(step.error for step in report.steps):
        say([workflow_message("error", plans.failure(report))])
        return 1
    return int(not has_trials)


def _read_trials(name: str, settings: Settings) -> bool:
    """False if they could not all be read. The sweep then goes by the results that the dashboard remembers."""
    workflows = {Path(word).name for word in re.findall(r"[^\s,]+", job.given("trials", settings))}
    if not workflows:
        return True
    target, session, why = open_to_read(Request(name, Options(), clone=True), settings)
    own_run, now = int(settings.env.get("GITHUB_RUN_ID") or 0), common.now()
    try:
        if not session:
            raise StopgapError(why)
        total = trials.add_up(session, sorted(workflows), own_run, target.config.evidence.days, now)
        for warning in total.warnings:
            say([workflow_message("warning", warning)])
        job.offer_for_upload(trials.SUM, total.bundle, settings)  # even a part, from which the next sweep goes on
        if total.unread:
            raise StopgapError(total.unread)
        trials.store(total.bundle, session.repository.name, settings, now)
    except StopgapError as error:
        say([workflow_message("error", f"This sweep counts no new trial: {error}")])
        return False
    return True


def _check(name: str, settings: Settings) -> int:
    """The App's review, shown as the job's own annotations: a fork's token cannot write a check run."""
    number = json.loads(Path(settings.env["GITHUB_EVENT_PATH"]).read_bytes())["pull_request"]["number"]
    try:
        session = sign_in(settings, name)
        pull = read_pull(session, number)
    except GitHubError as error:
        advice = "Run the job again." if error.passing else "Check that the job has `pull-requests: read`."
        raise StopgapError(f"#{number} could not be read: {error}. {advice}") from None
    if not pull.open:
        say([f"#{number} is closed, so there is nothing to check."])
        return 0
    review = review_pull(pull, session, settings, common.now())
    say(as_workflow_commands(review, review.warnings, rest_in="summary"))
    shown = check_run(review, place_of(session, settings))
    job.write_summary([f"## {shown.title}", "", shown.summary], settings)
    return int(review.failed)


if __name__ == "__main__":
    sys.exit(run())
