"""`stopgap explain`."""

from pathlib import Path

import click

from bot.cli import options as common
from bot.cli.output import say, say_json, warn, warn_about
from bot.cli.progress import Meter
from bot.flows.targets import Options


@click.command()
@click.argument("marker", help="An id or the start of one, a name, a skipped test, or PATH:LINE.")
@common.path
@common.offline
@common.minimums
@common.rev
@common.repo
@common.config
@common.output_format
@common.no_history
@common.no_cache
def explain(
    marker: str,
    path: str,
    offline: bool,
    minimums: tuple[str, ...],
    rev: str | None,
    repo: str | None,
    config: Path | None,
    output: str,
    no_history: bool,
    no_cache: bool,
) -> None:
    """Show one marker's sites, links and history, and why it has its verdict.

    Reads only that marker's tickets, and writes nothing.

    Example: stopgap explain src/conv.cpp:12
    """
    from bot.flows.explain import explain as run_explain  # loads the GitHub client, which `scan` does without
    from bot.flows.sweeping.report import Request
    from bot.render import explanation

    with Meter() as meter:
        options = Options(rev, repo, config, not no_history, not no_cache, meter, minimums)
        found = run_explain(marker, Request(path, options, offline=offline), common.settings(), common.now())
    warn_about(found.scan)
    for warning in found.warnings:
        warn(warning)
    if output == "json":
        say_json(explanation.as_json(found))
    elif output == "markdown":
        say(explanation.as_markdown(found))
    else:
        say(explanation.as_text(found))
