"""`stopgap trial`."""

import re
import shlex
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import click

from bot.cli import options as common
from bot.cli.output import say, say_json, warn, warn_about
from bot.cli.patches import at_site
from bot.cli.probe import is_a_path
from bot.cli.progress import Meter
from bot.errors import Refused
from bot.flows.targets import Options
from bot.render.words import printable
from bot.rewrite.edits import CannotRewrite

_LINES_SHOWN = 30  # from the end of a broken command's output


class _EndsInACommand(click.Command):
    """Click drops the `--`, and so would not tell markers from the command."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        end = args.index("--") if "--" in args else len(args)
        ctx.meta["command"] = args[end + 1 :]
        return super().parse_args(ctx, args[:end])

    def collect_usage_pieces(self, ctx: click.Context) -> list[str]:
        return [*super().collect_usage_pieces(ctx), "-- COMMAND"]


@click.command(cls=_EndsInACommand)
@click.argument(
    "words",
    metavar="[MARKER]... [PATH]",
    nargs=-1,
    help="Ids, names or PATH:LINE; with none, every skip that is debt. A folder at the end is the part to try.",
)
@click.option(
    "--runs", type=click.IntRange(1), metavar="N", help="How often to run each test. [default: what proof needs]"
)
@click.option("--platform", metavar="NAME", help="Where it runs, as in gfx90a+asan. [default: this machine's]")
@click.option("--build", metavar="COMMAND", default="", help="Run this in a shell once, after the lift.")
@click.option("--tests", metavar="FILTER", default="", help="The tests that reproduce a workaround's bug.")
@click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    metavar="SECONDS",
    default=300,
    show_default=True,
    help="After this long, a run counts as hung.",
)
@click.option("--save", type=common.FILE, metavar="DIR", help="Also write the evidence to this new folder.")
@common.repo
@common.config
@click.option(
    "--format",
    "output",
    type=click.Choice(["table", "json"]),
    default="table",
    show_default=True,
    help="How to print the result.",
)
@common.always_offline
@click.option("--no-history", is_flag=True, hidden=True, expose_value=False)  # it never reads the history
@common.no_cache
def trial(
    words: tuple[str, ...],
    runs: int | None,
    platform: str | None,
    build: str,
    tests: str,
    timeout: float,
    save: Path | None,
    repo: str | None,
    config: Path | None,
    output: str,
    no_cache: bool,
) -> None:
    """Lift the skips, run their tests with your command, and say which can go.

    The results are stored as evidence, and the files are put back. It knows the common test runners; in any other
    command, write {report} for the path of its JUnit report, and {filter} for the tests to run. The exit code is 0
    whatever the tests did.

    Example: stopgap trial -- pytest
    """
    from bot.flows.trial import Order, run_trial
    from bot.flows.trial.processes import CommandFailed
    from bot.render.trial import as_json, as_text

    command = click.get_current_context().meta["command"]
    if not command:
        raise click.UsageError("Give the command that runs your tests after `--`, as in: stopgap trial -- pytest")
    wanted, path = list(words), "."
    if wanted and is_a_path(wanted[-1]):
        path = wanted.pop()
    order = Order(command, wanted, path, runs, platform, timeout, build, tests.strip(), save)
    warnings: list[str] = []
    try:
        with Meter() as meter:
            options = Options(None, repo, config, False, not no_cache, meter)
            outcome = run_trial(order, options, common.settings(), common.now, warnings.append)
    except CommandFailed as failure:
        _show_end(failure.output)
        raise
    except CannotRewrite as refusal:
        for obstacle in refusal.obstacles:
            print(at_site(obstacle), file=sys.stderr)
        raise Refused("That cannot be switched off safely, so nothing was tried. Probe it by hand.") from None
    finally:
        with suppress(OSError):  # after SIGHUP there may be no terminal
            for warning in warnings:
                warn(warning)
    warn_about(replace(outcome.scan, notes=()))  # those are about links and dates, which a trial does without
    removal = _removal(path, repo, config)
    if output == "json":
        say_json(as_json(outcome, removal))
    else:
        say(as_text(outcome, removal))


def _show_end(output: str) -> None:
    for line in re.sub(r"\x1b\[[0-9;]*[A-Za-z]", "", output).rstrip().splitlines()[-_LINES_SHOWN:]:
        print(f"  | {printable(line.expandtabs()[:500])}", file=sys.stderr)


def _removal(path: str, repo: str | None, config: Path | None) -> str:
    """With the options by which it finds the same evidence."""
    words = ["stopgap", "remove", "--all", "--write"]
    if repo:
        words += ["--repo", repo]
    if config:
        words += ["--config", str(config)]
    if path != ".":
        words.append(path)
    return shlex.join(words)
