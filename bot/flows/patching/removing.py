"""From what the user typed to a removal, and from that to the files on disk."""

from dataclasses import replace

from bot.errors import StopgapError
from bot.flows.patching.files import write_files
from bot.flows.patching.rewriting import removal
from bot.flows.scan import run_scan
from bot.flows.targets import Options, locate, target_of
from bot.matching import exact_matches, find_marker
from bot.model import Marker, Scan
from bot.rewrite.edits import Rewrite
from bot.scan import Target
from bot.scan.tree import DiskTree
from bot.settings import Settings


def remove(wanted: str, path: str, options: Options, settings: Settings, *, keep: bool, write: bool) -> Rewrite:
    checkout = locate(path, options, settings)
    target = target_of(checkout, options)
    if write:
        require_work_tree(target)
    scan = run_scan(target, replace(options, history=False), settings)
    markers = chosen(wanted, scan)
    if options.history and markers[0].state == "mentioned":  # only history can show that a comment is stale
        scan = run_scan(target, options, settings)
        markers = chosen(wanted, scan)
    rewrite = removal(target, scan, markers, keep=keep, cache=checkout.cache)
    if write:
        write_files(checkout.root, rewrite)
    return rewrite


def require_work_tree(target: Target) -> None:
    if not isinstance(target.tree, DiskTree):
        raise StopgapError("--write edits a work tree, not a commit or a bare repository. Leave it out for a patch.")


def chosen(wanted: str, scan: Scan) -> list[Marker]:
    """One marker, or all the calls of a skip that is given by its name."""
    found = exact_matches(wanted, scan.markers)
    if found and all(marker.kind == "skip" and marker.name.lower() == wanted.lower() for marker in found):
        return found
    return [find_marker(wanted, scan)]
