"""`stopgap doctor`."""

import sys
from collections import Counter

import click

from bot.cli import options as common
from bot.cli.output import say
from bot.render.words import count, printable


@click.command()
@click.argument(
    "where",
    metavar="[PATH|OWNER/NAME]",
    type=common.FOLDER,
    required=False,
    help="A repository to check too. [default: the one you are in]",
)
def doctor(where: str | None) -> None:
    """Check the credentials, the App, git, the database and a repository's config, and say what to mend.

    It writes nothing on GitHub, and exits with 1 if a check fails.

    Example: stopgap doctor acme/widget
    """
    from bot.flows.doctor import examine  # it loads the GitHub client and SQLAlchemy

    seen = Counter[str]()
    for topic, (status, text) in examine(where, common.settings()):
        seen[status] += 1
        say([f"{status:<5} {topic:<13} {printable(text)}"])
    say(["", f"{count(seen['FAIL'], 'fault')}, {count(seen['warn'], 'warning')}."])
    if seen["FAIL"]:
        sys.exit(1)
