"""What the user typed for a removal or a probe: the markers, and the tree to edit."""

from bot.errors import StopgapError
from bot.matching import exact_matches, find_marker
from bot.model import Marker, Scan
from bot.scan import Target
from bot.scan.tree import DiskTree


def require_work_tree(target: Target) -> None:
    if not isinstance(target.tree, DiskTree):
        raise StopgapError("--write edits a work tree, not a commit or a bare repository. Leave it out for a patch.")


def chosen(wanted: str, scan: Scan) -> list[Marker]:
    """One marker, or all the calls of a skip that is given by its name."""
    found = exact_matches(wanted, scan.markers)
    if found and all(marker.kind == "skip" and marker.name.lower() == wanted.lower() for marker in found):
        return found
    return [find_marker(wanted, scan)]
