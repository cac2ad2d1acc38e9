"""`stopgap scan`."""

from typing import Annotated

import typer

from bot.cli.listing import list_markers
from bot.cli.options import (
    ConfigFile,
    Kinds,
    NoCache,
    NoHistory,
    Paths,
    Repo,
    ReportFormat,
    ReportOutput,
    Rev,
    Verdicts,
)
from bot.flows.selection import Selection
from bot.flows.targets import Options


def scan(
    path: Annotated[str, typer.Argument(metavar="PATH", help="A work tree, a bare repository or any folder.")] = ".",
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
    """List the markers and their tickets. Never uses the network.

    --verdict judges from the code alone.

    Example: stopgap scan . --kind skip --path test/
    """
    options = Options(rev, repo, config, not no_history, not no_cache)
    list_markers(path, options, Selection(kinds or (), verdicts or (), paths or ()), output)
