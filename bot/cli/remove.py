"""`stopgap remove`."""

import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import click

from bot.cli import options as common
from bot.cli.output import say_json, warn, warn_about
from bot.cli.patches import at_site, rewrite_json, say_rewrite
from bot.cli.progress import Meter
from bot.errors import Refused
from bot.flows.targets import Options
from bot.render.words import count, printable
from bot.rewrite.diff import patch_of
from bot.rewrite.edits import CannotRewrite, Rewrite
from bot.selection import Selection

if TYPE_CHECKING:
    from bot.flows.patching.groups import GroupRemoval
    from bot.model import Marker


@click.command()
@click.argument("marker", required=False, help="An id, a name or PATH:LINE. A skip's name means all its calls.")
@click.argument(
    "path", type=common.FOLDER, required=False, help="A work tree, a bare repository or any folder. [default: .]"
)
@click.option("--all", "everything", is_flag=True, help="Remove all that is proven, and name no MARKER.")
@click.option("--keep", is_flag=True, help="Keep the workaround's code, and drop only its switch.")
@common.write
@common.patch_file
@click.option(
    "--kind",
    "kinds",
    type=click.Choice(["workaround", "skip", "version"]),
    multiple=True,
    help="With --all: only this kind. Repeatable.",
)
@click.option(
    "--verdict",
    "verdicts",
    type=click.Choice(["removable", "narrowable"]),
    multiple=True,
    help="With --all: only this verdict. Repeatable.",
)
@click.option(
    "--path",
    "paths",
    type=common.FOLDER,
    metavar="GLOB",
    multiple=True,
    help="With --all: only this folder, file or .gitignore pattern. Repeatable.",
)
@click.option(
    "--owner", "owners", metavar="OWNER", multiple=True, help="With --all: only this code owner's. Repeatable."
)
@click.option("--ticket", "tickets", metavar="REF", multiple=True, help="With --all: only this ticket's. Repeatable.")
@common.minimums
@common.rev
@common.repo
@common.config
@common.output_format
@click.option("--offline", is_flag=True, help="With --all: read no tickets and no decisions.")
@common.no_history
@common.no_cache
def remove(
    marker: str | None,
    path: str | None,
    everything: bool,
    keep: bool,
    write: bool,
    file: Path | None,
    kinds: tuple[str, ...],
    verdicts: tuple[str, ...],
    paths: tuple[str, ...],
    owners: tuple[str, ...],
    tickets: tuple[str, ...],
    minimums: tuple[str, ...],
    rev: str | None,
    repo: str | None,
    config: Path | None,
    output: str,
    offline: bool,
    no_history: bool,
    no_cache: bool,
) -> None:
    """Print the patch that retires a workaround, a skip or a dead version test.

    With --all, one patch takes out all that is proven. What it cannot do safely is listed, and the rest still goes.

    With a MARKER, it does not ask whether that may go: `stopgap explain` says so. What it cannot do safely it refuses
    with exit 1, naming each site and changing nothing.

    Example: stopgap remove --all --write
    """
    options = Options(rev, repo, config, not no_history, not no_cache, minimums=minimums)
    selection = Selection(kinds, verdicts, paths, owners, tickets)
    delivery = _Delivery(output, write, file)
    if everything:
        if path is not None or (marker and not Path(marker).exists()):
            raise click.UsageError(
                "--all takes no MARKER, only a folder that exists. Check the path, or leave out --all."
            )
        if keep:
            raise click.UsageError("--keep is for one workaround. Name it, and leave out --all.")
        _remove_all(marker or ".", options, selection, delivery, offline=offline)
        return
    if marker is None:
        raise click.UsageError("Missing argument 'MARKER'. Name one, or give --all for all that is proven.")
    if selection:
        raise click.UsageError(
            "--kind, --verdict, --path, --owner and --ticket choose what --all removes. Leave them out, or give --all."
        )
    _remove_one(marker, path or ".", options, delivery, keep=keep)


class _Delivery(NamedTuple):
    output: str
    write: bool
    file: Path | None


def _remove_one(marker: str, path: str, options: Options, delivery: _Delivery, *, keep: bool) -> None:
    from bot.flows.remove_one import remove as run_remove

    try:
        with Meter() as meter:
            options = replace(options, progress=meter)
            rewrite = run_remove(
                marker, path, options, common.settings(), common.now(), keep=keep, write=delivery.write
            )
    except CannotRewrite as refusal:
        for obstacle in refusal.obstacles:
            print(at_site(obstacle), file=sys.stderr)
        if delivery.output == "json":
            say_json(_as_json(Rewrite(), [obstacle._asdict() for obstacle in refusal.obstacles]))
        sites = count(len(refusal.obstacles), "site")
        raise Refused(f"{marker} cannot be removed safely, so nothing was changed. See to {sites} by hand.") from None
    _deliver(rewrite, _as_json(rewrite, []), delivery)


def _remove_all(path: str, options: Options, selection: Selection, delivery: _Delivery, *, offline: bool) -> None:
    from bot.flows.remove_all import remove_proven
    from bot.flows.sweeping.report import Request

    with Meter() as meter:
        request = Request(path, replace(options, progress=meter), offline=offline)
        found = remove_proven(request, selection, common.settings(), common.now(), write=delivery.write)
    warn_about(found.scan)
    for warning in found.warnings:
        warn(warning)
    group = found.removal
    refused = [{**obstacle._asdict(), "id": one.item.marker.id} for one in group.refused for obstacle in one.obstacles]
    removed = [{**_named(item.marker), "verdict": item.verdict, "reason": item.reason.text} for item in group.removed]
    _deliver(group.rewrite, {**_as_json(group.rewrite, refused), "removed": removed}, delivery)
    for line in _account(group, written=delivery.write):
        print(printable(line), file=sys.stderr)
    if found.left_to_narrow:
        print(f"To narrow {count(found.left_to_narrow, 'skip')}, add --verdict narrowable.", file=sys.stderr)


def _deliver(rewrite: Rewrite, as_json: dict[str, object], delivery: _Delivery) -> None:
    if delivery.file:
        delivery.file.write_bytes(patch_of(rewrite))
    if delivery.output == "json":
        say_json(as_json)
    else:
        say_rewrite(rewrite, delivery.output, written=delivery.write, file=delivery.file)
    for obstacle in rewrite.manual:
        warn(at_site(obstacle), "manual work")


def _account(group: "GroupRemoval", *, written: bool) -> Iterator[str]:
    for item in group.removed:
        verb = "removed" if item.verdict == "removable" else "narrowed"
        yield f"{verb}: {_label(item.marker)}"
    for refusal in group.refused:
        yield f"refused: {_label(refusal.item.marker)}"
        yield from (f"  {at_site(obstacle)}" for obstacle in refusal.obstacles)
    left = ""
    if group.refused:
        left = f" See to {count(len(group.refused), 'refused marker')} by hand."
    if group.removed:
        done = "Took out" if written else "The patch takes out"
        yield f"{done} {count(len(group.removed), 'marker')} in {count(len(group.rewrite.files), 'file')}.{left}"
    elif group.refused:
        yield f"Nothing to remove safely.{left}"
    else:
        yield "Nothing to remove: no marker here is proven removable."


def _label(marker: "Marker") -> str:
    site = marker.sites[0]
    if marker.is_macro:
        return f"{site.path}:{site.line}: {marker.id}"
    return f"{site.path}:{site.line}: {marker.id} ({site.test or marker.name})"


def _named(marker: "Marker") -> dict[str, object]:
    site = marker.sites[0]
    return {"id": marker.id, "kind": marker.kind, "name": marker.name, "path": site.path, "line": site.line}


def _as_json(rewrite: Rewrite, refused: list[dict[str, object]]) -> dict[str, object]:
    return {**rewrite_json(rewrite), "manual": [obstacle._asdict() for obstacle in rewrite.manual], "refused": refused}
