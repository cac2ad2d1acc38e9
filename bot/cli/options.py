"""What commands share: options, the settings and the clock."""

import os
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from bot.model import VERDICTS
from bot.settings import Settings


class Format(StrEnum):
    table = "table"
    json = "json"
    markdown = "markdown"


class ReportFormat(StrEnum):
    table = "table"
    json = "json"
    markdown = "markdown"
    html = "html"


class KindChoice(StrEnum):
    workaround = "workaround"
    skip = "skip"
    todo = "todo"
    gate = "gate"


VerdictChoice = StrEnum("VerdictChoice", {verdict: verdict for verdict in VERDICTS})  # type: ignore[misc]

Rev = Annotated[str | None, typer.Option(metavar="REV", help="Read this commit, not the files on disk.")]
Repo = Annotated[
    str | None, typer.Option(metavar="OWNER/NAME", help="The repository that bare numbers mean. [default: from origin]")
]
ConfigFile = Annotated[Path | None, typer.Option(metavar="FILE", help="Use this file, not .github/stopgap.yml.")]
OutputFormat = Annotated[Format, typer.Option("--format", help="How to print the result.")]
ReportOutput = Annotated[
    ReportFormat, typer.Option("--format", help="How to print the result. `html` is a report to open in a browser.")
]
NoHistory = Annotated[bool, typer.Option("--no-history", help="Do not date the markers. Much faster.")]
NoCache = Annotated[bool, typer.Option("--no-cache", help="Neither read nor write cached scans.")]
Offline = Annotated[bool, typer.Option("--offline", help="Judge from the code alone.")]
AlwaysOffline = Annotated[bool, typer.Option("--offline", hidden=True)]  # so that scripts can pass it to every command
PatchFile = Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write the patch to this file.")]
Kinds = Annotated[
    list[KindChoice] | None, typer.Option("--kind", help="Show only this kind; `skip` includes gates. Repeatable.")
]
Verdicts = Annotated[
    list[VerdictChoice] | None,
    typer.Option("--verdict", metavar="VERDICT", help=f"Show only this verdict: {', '.join(VERDICTS)}. Repeatable."),
]
Paths = Annotated[
    list[str] | None,
    typer.Option("--path", metavar="GLOB", help="Show only this folder, file or .gitignore pattern. Repeatable."),
]


def settings() -> Settings:
    return Settings(dict(os.environ))


def now() -> datetime:
    return datetime.now(UTC)
