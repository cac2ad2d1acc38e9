"""`stopgap versions`."""

from dataclasses import replace
from pathlib import Path

import click

from bot.cli import options as common
from bot.cli.given import given
from bot.cli.output import say, say_json, warn, warn_about
from bot.cli.progress import Meter
from bot.flows.targets import Options
from bot.selection import Selection


@click.command()
@common.path
@common.minimums
@common.rev
@common.repo
@common.config
@common.output_format
@common.always_offline
@common.no_cache
def versions(
    path: str,
    minimums: tuple[str, ...],
    rev: str | None,
    repo: str | None,
    config: Path | None,
    output: str,
    no_cache: bool,
) -> None:
    """List the oldest supported versions, and the code that each has made dead.

    It also says what each higher minimum would free. It never uses the network.

    Example: stopgap versions --minimum python=3.12
    """
    from bot.flows.versions import report_versions
    from bot.render.versions import as_json, as_lines

    with Meter() as meter:
        options = Options(rev, repo, config, False, not no_cache, meter, minimums)
        report = report_versions(path, options, common.settings(), common.now())
    warn_about(report.scan)
    for warning in report.warnings:
        warn(warning)
    if output == "json":
        say_json(as_json(report))
    else:
        typed = given(path, replace(options, history=True), Selection(), offline=True)
        say(as_lines(report, typed, markdown=output == "markdown"))
