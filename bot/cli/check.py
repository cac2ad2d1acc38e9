"""`stopgap check`."""

import re
import sys
from pathlib import Path

import click

from bot.cli import options as common
from bot.cli.output import say, say_json, warn
from bot.cli.progress import Meter
from bot.errors import StopgapError
from bot.flows.targets import Options
from bot.text import decode


@click.command()
@click.argument(
    "path", type=common.FOLDER, default=".", help="A work tree, a folder in one, or a bare repository. [default: .]"
)
@click.option(
    "--base", metavar="REV", required=True, help="The branch that the change is for. HEAD checks what is not committed."
)
@click.option(
    "--description", type=common.FILE, metavar="FILE", help="A pull request's description; - is standard input."
)
@click.option("--message-file", type=common.FILE, metavar="FILE", help="The message of the commit that is being made.")
@click.option("--no-untracked", is_flag=True, help="Leave out files that git does not track.")
@click.option("--offline", is_flag=True, help="Read no ticket.")
@common.rev
@common.repo
@common.config
@click.option(
    "--format",
    "output",
    type=click.Choice(["text", "table", "github", "sarif", "json", "markdown"]),  # other commands call text `table`
    default="text",
    show_default=True,
    help="`github` prints annotations for GitHub Actions.",
)
@click.option("--no-history", is_flag=True, help="Never read the history.")
@common.no_cache
def check(
    path: str,
    base: str,
    description: Path | None,
    message_file: Path | None,
    no_untracked: bool,
    offline: bool,
    rev: str | None,
    repo: str | None,
    config: Path | None,
    output: str,
    no_history: bool,
    no_cache: bool,
) -> None:
    """Show what a change does to the markers, since it left the base.

    It advises, and exits with 1 only for a finding that `check` in the base's config sets to `fail`.

    Example: stopgap check --base origin/main
    """
    from bot.changes.closings import Message  # these load the GitHub client, which `scan` does without
    from bot.flows.checking.check import CheckRequest
    from bot.flows.checking.check import check as run_check
    from bot.render import check_run, findings, sarif
    from bot.render.markdown import Place

    messages = []
    if description:
        messages.append(Message("the description", _read(description), markdown=True))
    if message_file:
        messages.append(Message("the commit message", _without_comments(_read(message_file))))
    settings = common.settings()
    with Meter() as meter:
        options = Options(rev, repo, config, not no_history, not no_cache, meter)
        request = CheckRequest(path, base, options, offline, not no_untracked, tuple(messages))
        review = run_check(request, settings, common.now())
    for warning in review.warnings:
        warn(warning)
    if output == "json":
        say_json(findings.as_json(review))
    elif output == "sarif":
        say_json(sarif.as_sarif(review))
    elif output == "github":
        say(findings.as_workflow_commands(review))
    elif output == "markdown":
        run = check_run.check_run(review, Place(review.head.repository, enterprise=settings.enterprise))
        say([f"## {run.title}", "", run.summary])
    else:
        say(findings.as_text(review))
    if review.failed:
        sys.exit(1)


def _read(file: Path) -> str:
    try:
        with click.open_file(file, "rb") as stream:
            return decode(stream.read())
    except OSError as error:
        raise StopgapError(f"{file} cannot be read: {error.strerror}. Give the path of a file, or -.") from None


def _without_comments(message: str) -> str:
    """A commit-msg hook gets the file before git strips its hints, and the diff that `commit -v` appends."""
    return re.sub(r"(?m)^#.*", "", re.split(r"(?m)^. -+ >8 -+", message)[0])
