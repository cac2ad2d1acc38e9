"""The Action's trial. It asks GitHub nothing, and hands its results to the job's next step."""

import json
import os
import re
import secrets
import shlex
import subprocess
from collections.abc import Mapping
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.cli import job
from bot.cli import options as common
from bot.cli.output import say, warn, warn_about
from bot.cli.progress import Meter
from bot.errors import StopgapError
from bot.flows.evidence import trials
from bot.flows.targets import Options
from bot.flows.trial import Order, placeholders, run_trial
from bot.flows.trial.processes import CommandFailed
from bot.git import process as git
from bot.render import job_summary
from bot.render.trial import Outcome, as_groups
from bot.results.bundle import Bundle
from bot.settings import Settings

# Credentials, and the files through which a process could change the job's later steps.
_WITHHELD = re.compile(
    r"(?:GITHUB|GH|ACTIONS)_\w*TOKEN\w*|(?:STOPGAP|INPUT)_\w+|GITHUB_(?:OUTPUT|ENV|PATH|STATE|STEP_SUMMARY)"
)
_LINES_SHOWN = 100  # from the end of a broken command's output


def trial(name: str, settings: Settings) -> int:
    folder = Path(job.given("working-directory", settings) or ".")
    if not folder.is_dir():
        raise StopgapError(f"The input `working-directory` is {folder}, which is no folder. Check its spelling.")
    _require_a_checkout_with_no_token(folder)
    environment = {key: value for key, value in settings.env.items() if not _WITHHELD.fullmatch(key)}
    id = secrets.token_hex(8)
    # A data folder of its own: a runner that keeps one must not count these results before a sweep has trusted them.
    with TemporaryDirectory(prefix="stopgap-") as data, chdir(folder), job.commands_stopped():
        own = Settings(environment | {"STOPGAP_DATA_DIR": data})
        outcome = _run(_order(settings, environment), name, own)
        results = trials.stored_by_trial(id, name, own)
    why = _why_not_kept(outcome, results, settings)
    if not why:
        attempt = int(settings.env.get("GITHUB_RUN_ATTEMPT") or 1)
        job.offer_for_upload(trials.artifact_name(outcome.platform, attempt, id), results, settings)
    say([job_summary.fate(why)])
    job.write_summary(job_summary.of_trial(outcome, why), settings)
    return 0


def _require_a_checkout_with_no_token(folder: Path) -> None:
    if not git.answer(folder, "rev-parse", "HEAD"):
        raise StopgapError("A trial needs the repository's files and its commit. Put actions/checkout before it.")
    headers = git.answer(folder, "config", "--get-regexp", r"^http\..*extraheader$") or ""
    if "authorization:" in headers.lower():
        raise StopgapError(
            "The checkout holds the job's token, which the tests could read. "
            "Give actions/checkout `persist-credentials: false`."
        )


def _order(settings: Settings, environment: Mapping[str, str]) -> Order:
    try:
        markers = shlex.split(job.given("markers", settings))
    except ValueError:
        raise StopgapError("The input `markers` has a quote that is not closed. Close it.") from None
    return Order(
        command=_words(job.given("command", settings), environment),
        wanted=markers,
        path=".",
        runs=_number("runs", settings),
        platform=job.given("platform", settings) or None,
        timeout=_number("timeout", settings) or 300,
        build=job.given("build", settings),
        tests=job.given("tests", settings),
        save=None,
    )


def _number(name: str, settings: Settings) -> int | None:
    if not (text := job.given(name, settings)):
        return None
    if not re.fullmatch(r"[1-9][0-9]{0,8}", text):
        raise StopgapError(f"The input `{name}` is {text!r}. Set it to a whole number above 0.")
    return int(text)


def _words(command: str, environment: Mapping[str, str]) -> list[str]:
    """Bash reads it, as if it stood after `stopgap trial --`. More than one command stays a script."""
    # In a loop's list, a second command or a redirection is a syntax error, and then nothing of it is run.
    listing = f"for word in {command}\ndo printf '%s\\0' \"$word\"; done"
    if subprocess.run(["bash", "-n", "-c", listing], env=environment, capture_output=True).returncode:
        if not placeholders.are_in([command]):
            raise StopgapError(
                "The input `command` is not one plain command, so Stopgap cannot add its options. Move what comes "
                "before the tests to `build` or `working-directory`, or put {report} and {filter} in the script."
            )
        return ["bash", "-eo", "pipefail", "-c", command]
    done = subprocess.run(["bash", "-c", listing], env=environment, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE)
    words = [os.fsdecode(word) for word in done.stdout.split(b"\0")[:-1]]
    if done.returncode or not words:
        raise StopgapError("The shell made no command of the input `command`. Check the variables that it names.")
    return words


def _run(order: Order, name: str, settings: Settings) -> Outcome:
    try:
        with Meter() as meter:
            outcome = run_trial(order, Options(repo=name, history=False, progress=meter), settings, common.now, warn)
    except CommandFailed as failure:
        say(failure.output.splitlines()[-_LINES_SHOWN:])
        raise
    if outcome.scan.problems:
        warn_about(outcome.scan)
    say(as_groups(job_summary.as_one_of_many(outcome), job_summary.TITLES))
    return outcome


def _why_not_kept(outcome: Outcome, results: Bundle, settings: Settings) -> str:
    """A sweep decides this again, from what GitHub says of the run."""
    env = settings.env
    if not results.reports:
        return "no test ran"
    branch = env.get("GITHUB_REF", "").removeprefix("refs/heads/")
    event = json.loads(Path(env["GITHUB_EVENT_PATH"]).read_bytes())
    default = event.get("repository", {}).get("default_branch", branch)  # a schedule's event may not say
    if why := trials.why_not_counted(env.get("GITHUB_EVENT_NAME", ""), branch, default):
        return why
    if outcome.scan.commit != env.get("GITHUB_SHA"):
        return "the checkout is not of the run's commit"
    return ""
