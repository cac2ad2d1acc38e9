"""`stopgap remove --all`: finds what is proven, and removes it until nothing more is."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from bot.assess import assess
from bot.assess.decisions import DecidedMarker, decided_markers
from bot.assess.facts import Facts
from bot.assess.rules import hold
from bot.flows.gather import gather_facts
from bot.flows.gather.online import Online
from bot.flows.gather.sources import Offline, Sources, sources_for
from bot.flows.gather.unread import unread_decisions, unread_tickets
from bot.flows.patching.files import write_files
from bot.flows.patching.groups import GroupRemoval, Refusal, remove_group
from bot.flows.patching.narrowing import runs_to_narrow_by
from bot.flows.patching.patched_tree import PatchedTree
from bot.flows.patching.removing import require_work_tree
from bot.flows.scan import run_scan
from bot.flows.selection import for_target
from bot.flows.sweeping.report import Request
from bot.flows.sweeping.sweep import open_to_read
from bot.flows.targets import Options, cache_of, locate
from bot.model import Marker, Scan
from bot.rewrite.edits import Rewrite
from bot.rewrite.stacking import lines_before, obstacle_before, stacked
from bot.scan import Target
from bot.selection import Selection
from bot.settings import Settings
from bot.verdicts import Assessment

_MOST_NAMED = 5  # tickets in a warning


@dataclass(frozen=True)
class ProvenRemoval:
    scan: Scan
    removal: GroupRemoval  # its lines are those of the files before the patch
    warnings: tuple[str, ...]
    left_to_narrow: int  # skips that pass on only some platforms, and were not asked for


def remove_proven(
    request: Request, selection: Selection, settings: Settings, now: datetime, *, write: bool
) -> ProvenRemoval:
    options = request.options
    root = locate(request.where, options, settings).root
    target, session, why = open_to_read(request, settings)
    selection = for_target(selection, target, settings)
    by_code = replace(selection, tickets=())  # a command on GitHub may have linked a marker to the ticket
    if write:
        require_work_tree(target)
    scan = run_scan(target, replace(options, history=False), settings)
    reads_pins = bool(session and target.config.pins)
    if options.history and any(_needs_history(one, reads_pins) for one in filter(by_code.has_marker, scan.markers)):
        scan = run_scan(target, options, settings)

    sources = sources_for(target, settings, Offline(why))
    facts = gather_facts(scan, sources, now, lambda one: by_code.has_marker(one.marker))
    left_to_narrow = 0
    if not selection.verdicts:
        skips = [item for item in assess(facts) if item.marker.kind == "skip" and selection.has(item)]
        left_to_narrow = len(runs_to_narrow_by(skips))
    warnings = []
    if session:
        facts = _with_github(facts, replace(sources, github=Online(session, target, options, settings)), by_code)
        warnings += [*unread_decisions(facts), *unread_tickets(assess(facts), _MOST_NAMED)]
    elif not request.offline:
        warnings.append(f"No ticket and no decision, such as `/stopgap permanent`, was read: {why}.")

    removal = remove_group(target, scan, _proven(facts, selection), cache_of(options, settings))
    patched = Rewrite()
    while removal.rewrite.files != patched.files:
        patched = removal.rewrite
        removal = _further(removal, facts, target, selection, options, settings)
    if write:
        write_files(root, removal.rewrite)
    return ProvenRemoval(scan, removal, (*warnings, *facts.warnings), left_to_narrow)


def _needs_history(marker: Marker, reads_pins: bool) -> bool:
    """Only history shows that a comment is stale, or that a marker cannot have meant the ticket of an upstream fix."""
    return (marker.is_macro and marker.state == "mentioned") or (reads_pins and bool(marker.tracking))


def _proven(facts: Facts, selection: Selection) -> list[Assessment]:
    """A skip is narrowed only on request, since that writes a condition where the others take code out."""
    chosen = (item for item in assess(facts) if item.marker.in_code and selection.has(item))
    return [item for item in chosen if selection.verdicts or item.has_proven_patch]


def _with_github(offline: Facts, sources: Sources, selection: Selection) -> Facts:
    """Reads the decisions, and the tickets of only those markers that are proven or that GitHub may prove."""
    ids = {item.marker.id for item in _proven(offline, selection)}
    facts = gather_facts(offline.scan, sources, offline.now, lambda one: one.marker.id in ids)
    wider = ids | facts.remembered.runs.keys()

    def may_be_proven(one: DecidedMarker) -> bool:
        marker = one.marker
        is_pinned = bool(sources.target.config.pins and marker.tracking)
        return selection.has_marker(marker) and bool(marker.id in wider or one.fixed_in or marker.until or is_pinned)

    return gather_facts(offline.scan, sources, offline.now, may_be_proven)


def _further(
    done: GroupRemoval, first: Facts, target: Target, selection: Selection, options: Options, settings: Settings
) -> GroupRemoval:
    """Scans the tree as the patch leaves it. More may be dead there, and what was refused may now go."""
    changed = {path: change.after for path, change in done.rewrite.files.items()}
    target = replace(target, tree=PatchedTree(target.tree, changed))
    scan = run_scan(target, replace(options, history=False), settings)
    sources = sources_for(target, settings, Offline("they were read before the patch"))
    facts = gather_facts(scan, sources, first.now, lambda one: selection.has_marker(one.marker))

    # Ids can pass to a look-alike when a marker goes, so what is known by id is matched by place.
    held = [one.marker for one in decided_markers(first) if _is_held(one, first)]
    items = {item.marker.id: item for item in _proven(facts, selection) if not item.tested}
    items = {id: item for id, item in items.items() if not _is_among(item.marker, held, done.rewrite)}
    shown = {id: replace(item, marker=_as_before(item.marker, done.rewrite)) for id, item in items.items()}
    unmatched = []
    for refusal in done.refused:
        old = refusal.item
        same = [marker for marker in scan.markers if _is_among(marker, [old.marker], done.rewrite)]
        if len(same) == 1 and old.marker.is_mechanical:
            items[same[0].id], shown[same[0].id] = replace(old, marker=same[0]), old
        elif same:
            unmatched.append(refusal)

    more = remove_group(target, scan, list(items.values()), cache_of(options, settings))
    refused = (
        Refusal(shown[one.item.marker.id], tuple(obstacle_before(done.rewrite, at) for at in one.obstacles))
        for one in more.refused
    )
    removed = (shown[item.marker.id] for item in more.removed)
    return GroupRemoval(stacked(done.rewrite, more.rewrite), (*done.removed, *removed), (*unmatched, *refused))


def _is_held(decided: DecidedMarker, facts: Facts) -> bool:
    """A version test that is still needed is a gate, and the patch may change that."""
    return hold.answer(replace(decided, marker=replace(decided.marker, gate=False)), facts) is not None


def _is_among(marker: Marker, earlier: Sequence[Marker], rewrite: Rewrite) -> bool:
    """Whether a marker of the patched tree is one of these, which are from before the patch."""
    if marker.is_macro:
        return any(marker.id == other.id for other in earlier)
    site = marker.sites[0]
    lines = lines_before(rewrite, site.path, site.line)
    alike = (other.sites[0] for other in earlier if (other.kind, other.name) == (marker.kind, marker.name))
    return any(other.path == site.path and other.line in lines for other in alike)


def _as_before(marker: Marker, rewrite: Rewrite) -> Marker:
    sites = (replace(site, line=lines_before(rewrite, site.path, site.line)[0]) for site in marker.sites)
    return replace(marker, sites=tuple(sites))
