"""`stopgap init`."""

import os
import sys

import click

from bot.cli import options as common
from bot.cli.output import say, warn_about
from bot.cli.progress import Meter
from bot.flows.targets import Options, locate
from bot.render.words import printable


@click.command()
@click.argument("path", type=common.FOLDER, default=".", help="A work tree, or any folder. [default: .]")
@click.option("--print", "show", is_flag=True, help="Print the config, and write nothing.")
@click.option("--schema", is_flag=True, help="Print the config's JSON Schema, and write nothing.")
@common.repo
@common.no_history
@common.no_cache
def init(path: str, show: bool, schema: bool, repo: str | None, no_history: bool, no_cache: bool) -> None:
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
