"""The options and the output that commands share."""

import json
import os
import sys
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from bot.model import Scan
from bot.render.words import count, printable
from bot.settings import Settings


class Format(StrEnum):
    table = "table"
    json = "json"
    markdown = "markdown"


Rev = Annotated[str | None, typer.Option(metavar="REV", help="Read this commit, not the files on disk.")]
Repo = Annotated[
    str | None, typer.Option(metavar="OWNER/NAME", help="The repository that bare numbers mean. [default: from origin]")
]
ConfigFile = Annotated[Path | None, typer.Option(metavar="FILE", help="Use this file, not .github/stopgap.yml.")]
OutputFormat = Annotated[Format, typer.Option("--format", help="How to print the result.")]
NoHistory = Annotated[bool, typer.Option("--no-history", help="Do not date the markers. Much faster.")]
NoCache = Annotated[bool, typer.Option("--no-cache", help="Neither read nor write cached scans.")]


def settings() -> Settings:
    return Settings(dict(os.environ))


def say(lines: Iterable[str]) -> None:
    print("\n".join(lines), flush=True)


def say_json(data: object) -> None:
    say([json.dumps(data, indent=2)])


def warn(message: str, level: str = "warning") -> None:
    print(f"{level}: {printable(message)}", file=sys.stderr)


def warn_about(scan: Scan) -> None:
    for problem in scan.problems[:10]:
        warn(f"{problem.path} was not scanned: {problem.message}.")
    if scan.problems:
        paths = count(len(scan.problems), "path")
        warn(
            f"The scan is incomplete ({paths}), so nothing counts as gone or dead. Restore or `exclude` what it missed."
        )
    for note in scan.notes:
        warn(note)
