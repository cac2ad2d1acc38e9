"""`stopgap` itself, and the list of its commands."""

import importlib
from collections.abc import Iterator, Mapping
from typing import Any

import click

# Each command's module in this package. It has a function of the command's name.
_MODULES = {
    "scan": "scan",
    "sweep": "sweep",
    "explain": "explain",
    "versions": "versions",
    "init": "init",
    "check": "check",
    "trial": "trial",
    "probe": "probe",
    "remove": "remove",
    "setup": "setup",
    "doctor": "doctor",
    "serve": "serve",
    "worker": "serve",
    "evidence": "evidence",
}


class _LazyCommands(Mapping[str, click.Command]):
    """Imports a command when it is asked for, since start-up is most of a cached scan's time."""

    def __getitem__(self, name: str) -> click.Command:
        command: click.Command = getattr(importlib.import_module(f"bot.cli.{_MODULES[name]}"), name)
        command.short_help = str(command.help).partition("\n")[0]  # or the list of commands would cut it short
        return command

    def __iter__(self) -> Iterator[str]:
        return iter(_MODULES)

    def __len__(self) -> int:
        return len(_MODULES)


class _Stopgap(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)  # in the order of use, not of the alphabet

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            ctx.exit(130)  # as shells expect. Click would print "Aborted!" and exit with 1.


def _install_completion(context: click.Context, _: click.Parameter, asked: bool) -> None:
    if asked and not context.resilient_parsing:
        from bot.cli import completion

        completion.install(context.command)
        context.exit()


def _show_completion(context: click.Context, _: click.Parameter, asked: bool) -> None:
    if asked and not context.resilient_parsing:
        from bot.cli import completion

        completion.show(context.command)
        context.exit()


@click.group(cls=_Stopgap, commands=_LazyCommands())
@click.version_option(package_name="stopgap", message="stopgap %(version)s", help="Print the version.")
@click.option(
    "--install-completion",
    is_flag=True,
    expose_value=False,
    callback=_install_completion,
    help="Install completion for the current shell.",
)
@click.option(
    "--show-completion",
    is_flag=True,
    expose_value=False,
    callback=_show_completion,
    help="Show completion for the current shell, to copy it or customize the installation.",
)
def stopgap() -> None:
    """Finds workarounds and skipped tests that have outlived their tickets.

    Example: stopgap sweep --offline
    """
