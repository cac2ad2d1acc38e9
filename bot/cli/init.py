"""`stopgap init`."""

import os
import sys
from typing import Annotated

import typer

from bot.cli import options as common
from bot.cli.options import NoCache, NoHistory, Repo
from bot.cli.output import say, warn_about
from bot.cli.progress import Meter
from bot.flows.targets import Options, locate
from bot.render.words import printable


def init(
    path: Annotated[str, typer.Argument(metavar="PATH", help="A work tree, or any folder.")] = ".",
    show: Annotated[bool, typer.Option("--print", help="Print the config, and write nothing.")] = False,
    schema: Annotated[
        bool, typer.Option("--schema", help="Print the config's JSON Schema, and write nothing.")
    ] = False,
    repo: Repo = None,
    no_history: NoHistory = False,
    no_cache: NoCache = False,
) -> None:
    """Write a commented config from what a scan sees.

    It makes .github/stopgap.yml, with every guess commented out, and a JSON Schema for editors beside it. It never
    overwrites a file, and never uses the network.

    Example: stopgap init --print
    """
    from bot.flows.setup import init as flow  # loads the readers and the rules, which --help does without

    if schema:
        say(flow.schema().splitlines())
        return
    settings = common.settings()
    with Meter() as meter:
        options = Options(None, repo, None, not no_history, not no_cache, meter)
        checkout = locate(path, options, settings)
        file = None if show else flow.free_place(checkout)
        scan, text = flow.draft(checkout, options, settings)
    warn_about(scan)
    if file:
        say(f"Wrote {printable(os.path.relpath(made))}" for made in flow.write(file, text))
        say(["Its settings are commented out. Keep what is right, then run `stopgap sweep`."])
    else:
        sys.stdout.buffer.write(text.encode())  # a config is UTF-8, whatever the terminal is
        sys.stdout.flush()
