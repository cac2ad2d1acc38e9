"""`stopgap` itself, before any command."""

from typing import Annotated

import typer

from bot.cli.output import say


def _say_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        say([f"stopgap {version('stopgap')}"])
        raise typer.Exit


def root(
    version: Annotated[
        bool, typer.Option("--version", callback=_say_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Finds workarounds and skipped tests that have outlived their tickets.

    Example: stopgap sweep --offline
    """
