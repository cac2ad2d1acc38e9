"""`stopgap remove`."""

import sys
from pathlib import Path

import click

from bot.cli import options as common
from bot.cli.output import say_json, warn
from bot.cli.patches import at_site, rewrite_json, say_rewrite
from bot.cli.progress import Meter
from bot.errors import Refused
from bot.flows.targets import Options
from bot.render.words import count
from bot.rewrite.diff import patch_of
from bot.rewrite.edits import CannotRewrite, Obstacle, Rewrite


@click.command()
@click.argument("marker", help="An id, a name or PATH:LINE. A skip's name means all its calls.")
@common.path
@click.option("--keep", is_flag=True, help="Keep the workaround's code, and drop only its switch.")
@common.write
@common.patch_file
@common.minimums
@common.rev
@common.repo
@common.config
@common.output_format
@common.always_offline
@common.no_history
@common.no_cache
def remove(
    marker: str,
    path: str,
    keep: bool,
    write: bool,
    file: Path | None,
    minimums: tuple[str, ...],
    rev: str | None,
    repo: str | None,
    config: Path | None,
    output: str,
    no_history: bool,
    no_cache: bool,
) -> None:
    """Print the patch that retires a workaround, a skip or a dead version test.

    It does not ask whether the marker may go: `stopgap explain` says that. What it cannot do safely it refuses with
    exit 1, naming each site and changing nothing.

    Example: stopgap remove WORKAROUND_ISSUE_7 | git apply
    """
    from bot.flows.patching.removing import remove as run_remove

    try:
        with Meter() as meter:
            options = Options(rev, repo, config, not no_history, not no_cache, meter, minimums)
            rewrite = run_remove(marker, path, options, common.settings(), keep=keep, write=write)
    except CannotRewrite as refusal:
        for obstacle in refusal.obstacles:
            print(at_site(obstacle), file=sys.stderr)
        if output == "json":
            say_json(_as_json(Rewrite(), refusal.obstacles))
        sites = count(len(refusal.obstacles), "site")
        raise Refused(f"{marker} cannot be removed safely, so nothing was changed. See to {sites} by hand.") from None
    if file:
        file.write_bytes(patch_of(rewrite))
    if output == "json":
        say_json(_as_json(rewrite, ()))
    else:
        say_rewrite(rewrite, output, written=write, file=file)
    for obstacle in rewrite.manual:
        warn(at_site(obstacle), "manual work")


def _as_json(rewrite: Rewrite, refused: tuple[Obstacle, ...]) -> dict[str, object]:
    return {
        **rewrite_json(rewrite),
        "manual": [obstacle._asdict() for obstacle in rewrite.manual],
        "refused": [obstacle._asdict() for obstacle in refused],
    }
