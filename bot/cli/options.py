"""What commands share: options, the settings and the clock."""

import os
from datetime import UTC, datetime
from pathlib import Path

import click

from bot.model import VERDICTS
from bot.selection import KINDS
from bot.settings import Settings

FILE = click.Path(path_type=Path)
FOLDER = click.Path(readable=False)  # so that shells complete it. The flows say what is wrong with one.

path = click.argument(
    "path", type=FOLDER, default=".", help="A work tree, a bare repository or any folder. [default: .]"
)
rev = click.option("--rev", metavar="REV", help="Read this commit, not the files on disk.")
repo = click.option(
    "--repo", metavar="OWNER/NAME", help="The repository that bare numbers mean. [default: from origin]"
)
config = click.option("--config", type=FILE, metavar="FILE", help="Use this file, not .github/stopgap.yml.")
output_format = click.option(
    "--format",
    "output",
    type=click.Choice(["table", "json", "markdown"]),
    default="table",
    show_default=True,
    help="How to print the result.",
)
report_format = click.option(
    "--format",
    "output",
    type=click.Choice(["table", "json", "markdown", "html"]),
    default="table",
    show_default=True,
    help="How to print the result. `html` is a report to open in a browser.",
)
no_history = click.option("--no-history", is_flag=True, help="Do not date the markers. Much faster.")
no_cache = click.option("--no-cache", is_flag=True, help="Neither read nor write cached scans.")
offline = click.option("--offline", is_flag=True, help="Judge from the code alone.")
# Accepted and ignored, so that scripts can pass it to every command.
always_offline = click.option("--offline", is_flag=True, hidden=True, expose_value=False)
write = click.option("--write", is_flag=True, help="Edit the files, and print no patch.")
patch_file = click.option("-o", "--output", "file", type=FILE, metavar="FILE", help="Write the patch to this file.")
kinds = click.option(
    "--kind",
    "kinds",
    type=click.Choice(KINDS),
    multiple=True,
    help="Show only this kind; `skip` includes gates. Repeatable.",
)
verdicts = click.option(
    "--verdict",
    "verdicts",
    type=click.Choice(VERDICTS),
    metavar="VERDICT",
    multiple=True,
    help=f"Show only this verdict: {', '.join(VERDICTS)}. Repeatable.",
)
paths = click.option(
    "--path",
    "paths",
    type=FOLDER,
    metavar="GLOB",
    multiple=True,
    help="Show only this folder, file or .gitignore pattern. Repeatable.",
)
owners = click.option(
    "--owner",
    "owners",
    metavar="OWNER",
    multiple=True,
    help="Only the markers in files that CODEOWNERS gives to this user or team. Repeatable.",
)
tickets = click.option(
    "--ticket",
    "tickets",
    metavar="REF",
    multiple=True,
    help="Show only the markers that this ticket tracks: 7, owner/repo#7, a Jira key or a URL. Repeatable.",
)
minimums = click.option(
    "--minimum",
    "minimums",
    metavar="NAME=VERSION",
    multiple=True,
    help="Suppose that this is the oldest supported version, as in python=3.12. Repeatable.",
)


def settings() -> Settings:
    return Settings(dict(os.environ))


def now() -> datetime:
    return datetime.now(UTC)
