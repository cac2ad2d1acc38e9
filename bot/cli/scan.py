"""`stopgap scan`."""

from typing import Annotated

import typer

from bot.cli import options as common
from bot.cli.options import ConfigFile, Format, NoCache, NoHistory, OutputFormat, Repo, Rev
from bot.flows.scan import run_scan
from bot.flows.targets import Options, locate, target_of
from bot.render import reports
from bot.render.markdown import Place


def scan(
    path: Annotated[str, typer.Argument(metavar="PATH", help="A work tree, a bare repository or any folder.")] = ".",
    rev: Rev = None,
    repo: Repo = None,
    config: ConfigFile = None,
    output: OutputFormat = Format.table,
    no_history: NoHistory = False,
    no_cache: NoCache = False,
) -> None:
    """List the markers and their tickets. Never uses the network.

    Example: stopgap scan . --format json
    """
    settings, options = common.settings(), Options(rev, repo, config, not no_history, not no_cache)
    result = run_scan(target_of(locate(path, options, settings), options), options, settings)
    common.warn_about(result)
    if output == Format.json:
        common.say_json(reports.as_json(result))
    elif output == Format.markdown:
        common.say(reports.as_markdown(result, Place(result.repository, enterprise=settings.enterprise)))
    else:
        common.say(reports.as_text(result))
