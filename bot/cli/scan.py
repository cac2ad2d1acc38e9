"""`stopgap scan`."""

from pathlib import Path

import click

from bot.cli import options as common
from bot.cli.listing import list_markers
from bot.flows.targets import Options
from bot.selection import Selection


@click.command()
@common.path
@common.kinds
@common.verdicts
@common.paths
@common.owners
@common.tickets
@common.rev
@common.repo
@common.config
@common.report_format
@common.no_history
@common.no_cache
def scan(
    path: str,
    kinds: tuple[str, ...],
    verdicts: tuple[str, ...],
    paths: tuple[str, ...],
    owners: tuple[str, ...],
    tickets: tuple[str, ...],
    rev: str | None,
    repo: str | None,
    config: Path | None,
    output: str,
    no_history: bool,
    no_cache: bool,
) -> None:
    """List the markers and their tickets. Never uses the network.

    --verdict judges from the code and the stored test results, as `sweep --offline` does.

    Example: stopgap scan . --kind skip --path test/
    """
    options = Options(rev, repo, config, not no_history, not no_cache)
    list_markers(path, options, Selection(kinds, verdicts, paths, owners, tickets), output)
