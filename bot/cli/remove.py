"""`stopgap remove`."""

import sys
from typing import Annotated

import typer

from bot.cli import options as common
from bot.cli.options import AlwaysOffline, ConfigFile, Format, NoCache, NoHistory, OutputFormat, PatchFile, Repo, Rev
from bot.cli.output import say_json, warn
from bot.cli.patches import at_site, rewrite_json, say_rewrite
from bot.cli.progress import Meter
from bot.errors import Refused
from bot.flows.targets import Options
from bot.render.words import count
from bot.rewrite.diff import patch_of
from bot.rewrite.edits import CannotRewrite, Obstacle, Rewrite


def remove(
    marker: Annotated[
        str, typer.Argument(metavar="MARKER", help="An id, a name or PATH:LINE. A skip's name means all its calls.")
    ],
    path: Annotated[str, typer.Argument(metavar="PATH", help="A work tree, a bare repository or any folder.")] = ".",
    keep: Annotated[bool, typer.Option("--keep", help="Keep the workaround's code, and drop only its switch.")] = False,
    write: Annotated[bool, typer.Option("--write", help="Edit the files, and print no patch.")] = False,
    file: PatchFile = None,
    rev: Rev = None,
    repo: Repo = None,
    config: ConfigFile = None,
    output: OutputFormat = Format.table,
    offline: AlwaysOffline = False,
    no_history: NoHistory = False,
    no_cache: NoCache = False,
) -> None:
    """Print the patch that retires a workaround or a skip.

    It does not ask whether the marker may go: `stopgap explain` says that. What it cannot do safely it refuses with
    exit 1, naming each site and changing nothing.

    Example: stopgap remove WORKAROUND_ISSUE_7 | git apply
    """
    from bot.flows.patching.removing import remove as run_remove

    try:
        with Meter() as meter:
            options = Options(rev, repo, config, not no_history, not no_cache, meter)
            rewrite = run_remove(marker, path, options, common.settings(), keep=keep, write=write)
    except CannotRewrite as refusal:
        for obstacle in refusal.obstacles:
            print(at_site(obstacle), file=sys.stderr)
        if output == Format.json:
            say_json(_as_json(Rewrite(), refusal.obstacles))
        sites = count(len(refusal.obstacles), "site")
        raise Refused(f"{marker} cannot be removed safely, so nothing was changed. See to {sites} by hand.") from None
    if file:
        file.write_bytes(patch_of(rewrite))
    if output == Format.json:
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
