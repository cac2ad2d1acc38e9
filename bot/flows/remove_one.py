"""`stopgap remove MARKER`: from what the user typed to a removal, and from that to the files on disk."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from bot.assess import assess
from bot.flows.gather import gather_facts
from bot.flows.gather.sources import Offline, sources_for
from bot.flows.patching.files import write_files
from bot.flows.patching.narrowing import runs_to_narrow_by
from bot.flows.patching.removing import chosen, require_work_tree
from bot.flows.patching.rewriting import Remover
from bot.flows.scan import run_scan
from bot.flows.targets import Options, locate, target_of
from bot.model import Marker, Scan
from bot.rewrite.edits import Rewrite
from bot.runs import RunSummary
from bot.scan import Target
from bot.settings import Settings


def remove(
    wanted: str, path: str, options: Options, settings: Settings, now: datetime, *, keep: bool, write: bool
) -> Rewrite:
    checkout = locate(path, options, settings)
    target = target_of(checkout, options)
    if write:
        require_work_tree(target)
    scan = run_scan(target, replace(options, history=False), settings)
    markers = chosen(wanted, scan)
    if options.history and markers[0].state == "mentioned":  # only history can show that a comment is stale
        scan = run_scan(target, options, settings)
        markers = chosen(wanted, scan)
    narrow_by = stored_narrowings(markers, target, scan, settings, now)
    rewrite = Remover(target, scan, checkout.cache).removal(markers, keep=keep, narrow_by=narrow_by)
    if write:
        write_files(checkout.root, rewrite)
    return rewrite


def stored_narrowings(
    markers: Sequence[Marker], target: Target, scan: Scan, settings: Settings, now: datetime
) -> dict[str, RunSummary]:
    """By id, the results on this machine by which a skip is narrowed, and not taken out."""
    if not (skips := {marker.id for marker in markers if marker.kind == "skip"}):
        return {}
    sources = sources_for(target, settings, Offline("one removal reads no tickets"))
    return runs_to_narrow_by(assess(gather_facts(scan, sources, now, lambda one: one.marker.id in skips)))
