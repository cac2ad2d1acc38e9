"""`stopgap probe`."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bot.cli import options as common
from bot.cli.output import say_json, warn, warn_about
from bot.cli.patches import at_site, rewrite_json, say_rewrite
from bot.cli.progress import Meter
from bot.errors import Refused, StopgapError
from bot.flows.scan import run_scan
from bot.flows.targets import Options, locate, target_of
from bot.model import Marker, Scan
from bot.render.words import count, printable
from bot.rewrite.diff import patch_of
from bot.rewrite.edits import CannotRewrite, Obstacle, Rewrite
from bot.scan.tree import DiskTree

if TYPE_CHECKING:
    from bot.flows.patching.probing import Probe


@click.command()
@click.argument(
    "words",
    metavar="[MARKER]... [PATH]",
    nargs=-1,
    help="Ids, names or PATH:LINE; with none, every skip that is debt. A folder at the end is the repository.",
)
@click.option("--tests", metavar="FILTER", default="", help="The tests that reproduce a workaround's bug.")
@common.write
@click.option(
    "--manifest", type=common.FILE, metavar="FILE", help="Record what was probed, for `stopgap evidence add`."
)
@common.patch_file
@common.rev
@common.repo
@common.config
@common.output_format
@common.always_offline
@click.option("--no-history", is_flag=True, hidden=True, expose_value=False)  # it never reads the history
@common.no_cache
def probe(
    words: tuple[str, ...],
    tests: str,
    write: bool,
    manifest: Path | None,
    file: Path | None,
    rev: str | None,
    repo: str | None,
    config: Path | None,
    output: str,
    no_cache: bool,
) -> None:
    """Print the patch that lifts skips or switches a workaround off, for a trial run.

    The patch goes to standard output, and each runner's filter to standard error. Gates stay. A skip that cannot be
    lifted safely is listed and left; if it was asked for by itself, nothing is changed and the exit code is 1.

    Example: stopgap probe SKIP_IF_ASAN | git apply
    """
    from bot.flows.patching import probing
    from bot.flows.patching.files import write_files
    from bot.results.manifest import Manifest, write_manifest

    settings = common.settings()
    wanted, path = list(words), "."
    if wanted and is_a_path(wanted[-1]):
        path = wanted.pop()
    with Meter() as meter:
        options = Options(rev, repo, config, False, not no_cache, meter)
        checkout = locate(path, options, settings)
        target = target_of(checkout, options)
        if write and not isinstance(target.tree, DiskTree):
            raise StopgapError("--write edits a work tree, not a commit or a bare repository. Leave it out.")
        scan = run_scan(target, options, settings)
    warn_about(replace(scan, notes=()))  # those are about links and dates, which a probe does without
    markers = probing.to_probe(wanted, scan)
    try:
        made = probing.probe(target, scan, markers, tests.strip())
        _refuse_if_left(wanted, made, scan)
    except CannotRewrite as refusal:
        for obstacle in refusal.obstacles:
            print(at_site(obstacle), file=sys.stderr)
        if output == "json":
            say_json(_as_json(probing.Probe(Rewrite(), {}, {}, {}), refusal.obstacles))
        sites = count(len(refusal.obstacles), "site")
        raise Refused(f"That cannot be probed safely, so nothing was changed. See to {sites} by hand.") from None

    if manifest:
        manifest.parent.mkdir(parents=True, exist_ok=True)
        manifest.write_bytes(write_manifest(Manifest(made.tests)))
    if file:
        file.write_bytes(patch_of(made.rewrite))
    if write:
        write_files(checkout.root, made.rewrite)
    if output == "json":
        say_json(_as_json(made, ()))
    else:
        say_rewrite(made.rewrite, output, written=write, file=file)
        _advise(made, markers, tests.strip())


def is_a_path(word: str) -> bool:
    """A marker's name has a slash only before a colon, so a mistyped folder gets the error that it needs."""
    return ("/" in word and ":" not in word) or (len(word) < 250 and Path(word).is_dir())


def _refuse_if_left(wanted: list[str], made: "Probe", scan: Scan) -> None:
    """A skip that was asked for by itself must be lifted. One of a group may be left."""
    from bot.flows.patching.probing import to_probe

    obstacles = []
    for word in wanted:
        meant = to_probe([word], scan)
        if len(meant) == 1 and meant[0].id in made.left:
            obstacles.append(made.left[meant[0].id])
    if obstacles:
        raise CannotRewrite(obstacles)


def _advise(made: "Probe", markers: list[Marker], reproducer: str) -> None:
    from bot.rewrite.skips.filters import command, takes_everything

    for id, obstacle in made.left.items():
        warn(f"{id} at {at_site(obstacle)}", "left")
    macros = [marker for marker in markers if marker.is_macro]
    lines = [f"Switched {marker.id} off." for marker in macros]
    if macros and reproducer:
        lines.append(f"  reproducer: {reproducer}")
    elif macros:
        lines.append("Name its reproducer with --tests FILTER.")
    if lifted := len(made.tests) - len(macros):
        left = f", and left {len(made.left):,}" if made.left else ""
        lines.append(f"Lifted {count(lifted, 'skip')} in {count(len(made.rewrite.files), 'file')}{left}.")
    lines += (f"  {runner}: {command(runner, filter)}" for runner, filter in made.filters.items())
    if any(takes_everything(*filter) for filter in made.filters.items()):
        lines.append("That is every test: a skip stands in shared code, so its tests are not known.")
    for line in lines or ["No skip here is debt, so there is nothing to probe."]:
        print(printable(line), file=sys.stderr)


def _as_json(made: "Probe", refused: tuple[Obstacle, ...]) -> dict[str, object]:
    return {
        **rewrite_json(made.rewrite),
        "markers": [{"id": id, "tests": list(tests)} for id, tests in made.tests.items()],
        "filters": made.filters,
        "left": [{"id": id, **obstacle._asdict()} for id, obstacle in made.left.items()],
        "refused": [obstacle._asdict() for obstacle in refused],
    }
