"""`stopgap check`."""

import re
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from bot.cli import options as common
from bot.cli.options import ConfigFile, NoCache, Repo, Rev
from bot.cli.output import say, say_json, warn
from bot.cli.progress import Meter
from bot.errors import StopgapError
from bot.flows.targets import Options


class CheckFormat(StrEnum):
    text = "text"
    table = "table"  # what the other commands call their text
    github = "github"
    sarif = "sarif"
    json = "json"
    markdown = "markdown"


def check(
    base: Annotated[
        str, typer.Option(metavar="REV", help="The branch that the change is for. HEAD checks what is not committed.")
    ],
    path: Annotated[
        str, typer.Argument(metavar="PATH", help="A work tree, a folder in one, or a bare repository.")
    ] = ".",
    description: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A pull request's description; - is standard input.")
    ] = None,
    message_file: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The message of the commit that is being made.")
    ] = None,
    no_untracked: Annotated[
        bool, typer.Option("--no-untracked", help="Leave out files that git does not track.")
    ] = False,
    offline: Annotated[bool, typer.Option("--offline", help="Read no ticket.")] = False,
    rev: Rev = None,
    repo: Repo = None,
    config: ConfigFile = None,
    output: Annotated[
        CheckFormat, typer.Option("--format", help="`github` prints annotations for GitHub Actions.")
    ] = CheckFormat.text,
    no_history: Annotated[bool, typer.Option("--no-history", help="Never read the history.")] = False,
    no_cache: NoCache = False,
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

    messages = [Message("the description", _read(description), markdown=True)] if description else []
    messages += [Message("the commit message", _without_comments(_read(message_file)))] if message_file else []
    settings = common.settings()
    with Meter() as meter:
        options = Options(rev, repo, config, not no_history, not no_cache, meter)
        request = CheckRequest(path, base, options, offline, not no_untracked, tuple(messages))
        review = run_check(request, settings, common.now())
    for warning in review.warnings:
        warn(warning)
    if output in (CheckFormat.json, CheckFormat.sarif):
        say_json(findings.as_json(review) if output == CheckFormat.json else sarif.as_sarif(review))
    elif output == CheckFormat.markdown:
        run = check_run.check_run(review, Place(review.head.repository, enterprise=settings.enterprise))
        say([f"## {run.title}", "", run.summary])
    else:
        say(findings.as_workflow_commands(review) if output == CheckFormat.github else findings.as_text(review))
    if review.failed:
        raise typer.Exit(1)


def _read(file: Path) -> str:
    try:
        return (sys.stdin.buffer.read() if str(file) == "-" else file.read_bytes()).decode(errors="replace")
    except OSError as error:
        raise StopgapError(f"{file} cannot be read: {error.strerror}. Give the path of a file, or -.") from None


def _without_comments(message: str) -> str:
    """A commit-msg hook gets the file before git strips its hints, and the diff that `commit -v` appends."""
    return re.sub(r"(?m)^#.*", "", re.split(r"(?m)^. -+ >8 -+", message)[0])
