"""`stopgap explain`."""

from typing import Annotated

import typer

from bot.cli import options as common
from bot.cli.options import ConfigFile, Format, NoCache, NoHistory, Offline, OutputFormat, Repo, Rev
from bot.cli.output import say, say_json, warn, warn_about
from bot.cli.progress import Meter
from bot.flows.targets import Options


def explain(
    marker: Annotated[
        str, typer.Argument(metavar="MARKER", help="An id or the start of one, a name in any case, or PATH:LINE.")
    ],
    path: Annotated[str, typer.Argument(metavar="PATH", help="A work tree, a bare repository or any folder.")] = ".",
    offline: Offline = False,
    rev: Rev = None,
    repo: Repo = None,
    config: ConfigFile = None,
    output: OutputFormat = Format.table,
    no_history: NoHistory = False,
    no_cache: NoCache = False,
) -> None:
    """Show one marker's sites, links and history, and why it has its verdict.

    Reads only that marker's tickets, and writes nothing.

    Example: stopgap explain src/conv.cpp:12
    """
    from bot.flows.explain import explain as run_explain  # loads the GitHub client, which `scan` does without
    from bot.flows.sweeping.report import Request
    from bot.render import explanation

    with Meter() as meter:
        options = Options(rev, repo, config, not no_history, not no_cache, meter)
        found = run_explain(marker, Request(path, options, offline=offline), common.settings(), common.now())
    warn_about(found.scan)
    for warning in found.warnings:
        warn(warning)
    if output == Format.json:
        say_json(explanation.as_json(found))
    elif output == Format.markdown:
        say(explanation.as_markdown(found))
    else:
        say(explanation.as_text(found))
