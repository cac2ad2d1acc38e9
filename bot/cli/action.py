"""What `action.yml` runs. The event is read from its file, so none of its text passes through a shell."""

import json
import secrets
import sys
from contextlib import chdir, redirect_stderr
from pathlib import Path
from tempfile import TemporaryDirectory

from bot import cli
from bot.cli import options as common
from bot.cli.output import say
from bot.errors import StopgapError
from bot.flows.checking.pulls import review_pull
from bot.flows.connection import place_of
from bot.github.checks import read_pull
from bot.github.client import GitHubError
from bot.github.session import sign_in
from bot.model import is_repository
from bot.render.check_run import check_run
from bot.render.findings import as_workflow_commands, workflow_message
from bot.settings import Settings


def run() -> int:
    settings = common.settings()
    name, event = settings.env.get("GITHUB_REPOSITORY", ""), settings.env.get("GITHUB_EVENT_NAME", "")
    try:
        if not is_repository(name):
            raise StopgapError("GITHUB_REPOSITORY is not set. Outside a workflow, run `stopgap sweep`.")
        if event.startswith("pull_request"):
            return _check(name, settings)
        return _sweep(name, settings)
    except StopgapError as error:
        say([workflow_message("error", str(error))])
        return error.exit_code


def _sweep(name: str, settings: Settings) -> int:
    apply = settings.env.get("INPUT_APPLY", "true").lower()
    if apply not in ("true", "false"):
        raise StopgapError(f"The input `apply` is {apply!r}. Set it to true or false.")
    args = ["sweep", name]
    if apply == "true":
        args.append("--apply")
    resume = secrets.token_hex(16)
    say([f"::stop-commands::{resume}"])  # the report quotes code, which the runner must not obey
    try:
        # In an empty folder, OWNER/NAME cannot be taken for a path.
        with TemporaryDirectory() as empty, chdir(empty), redirect_stderr(sys.stdout):
            cli.main(args)
    except SystemExit as exit:
        return int(exit.code or 0)
    finally:
        say([f"::{resume}::"])
    return 0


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
    if summary := settings.env.get("GITHUB_STEP_SUMMARY"):
        shown = check_run(review, place_of(session, settings))
        Path(summary).write_text(f"## {shown.title}\n\n{shown.summary}\n", "utf-8")
    return int(review.failed)


if __name__ == "__main__":
    sys.exit(run())
