"""Which patch the report offers for a marker, and whether its command would refuse. No patch is kept."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import partial
from typing import Literal, NamedTuple

from bot.flows.patching.files import TreeFiles
from bot.flows.patching.probing import refused_alone
from bot.flows.patching.rewriting import Remover
from bot.flows.remove_one import stored_narrowings
from bot.flows.targets import Options, cache_of
from bot.model import Marker, Progress, Scan
from bot.render.page.facts import Patch
from bot.rewrite.edits import Obstacle
from bot.runs import RunSummary
from bot.scan import Target
from bot.scan.cache import Cache
from bot.scan.parallel import in_batches
from bot.settings import Settings
from bot.verdicts import Assessment

_Verb = Literal["remove", "probe"]
_WORTH_A_TRIAL = ("narrowable", "outlived", "overdue")  # to try every skip would take longer than the scan
_BATCH = 16  # jobs. Fewer are done by the time that a worker has loaded the rewriters.


class _Job(NamedTuple):
    """The markers of one file, so that one worker reads it."""

    verb: _Verb
    markers: list[Marker]


def patches_for(
    shown: Sequence[Assessment], target: Target, scan: Scan, options: Options, settings: Settings, now: datetime
) -> dict[str, Patch]:
    narrowable = [item.marker for item in shown if item.verdict == "narrowable"]
    narrow_by = stored_narrowings(narrowable, target, scan, settings, now)
    if not (jobs := _jobs(shown, scan, narrow_by)):
        return {}
    cache = cache_of(options, settings)
    try_all = partial(_refusals, jobs, narrow_by, target, scan, cache, options.progress)
    if scan.complete and cache.folder and (version := target.tree.version):
        refusals = cache.through(("offered patches", version, target, jobs, narrow_by), try_all)
    else:
        refusals = try_all()
    return {marker.id: Patch(job.verb, refusals.get(marker.id, ())) for job in jobs for marker in job.markers}


def _jobs(shown: Sequence[Assessment], scan: Scan, narrow_by: Mapping[str, RunSummary]) -> list[_Job]:
    scanned = {marker.id: marker for marker in scan.markers}  # as the commands see them
    by_file: dict[tuple[str, _Verb], list[Marker]] = defaultdict(list)
    for item in shown:
        if (marker := scanned.get(item.marker.id)) and (verb := _next_patch(item, marker, narrow_by)):
            by_file[marker.sites[0].path, verb].append(marker)
    return [_Job(verb, by_file[path, verb]) for path, verb in sorted(by_file)]


def _next_patch(item: Assessment, scanned: Marker, narrow_by: Mapping[str, RunSummary]) -> _Verb | None:
    if item.has_proven_patch or scanned.id in narrow_by:
        return "remove"
    if scanned.kind == "skip" and not scanned.gate and item.verdict in _WORTH_A_TRIAL:
        return "probe"
    if scanned.is_macro and scanned.is_mechanical and item.verdict == "outlived":
        return "remove"
    return None


def _refusals(
    jobs: Sequence[_Job],
    narrow_by: Mapping[str, RunSummary],
    target: Target,
    scan: Scan,
    cache: Cache,
    progress: Progress | None,
) -> dict[str, tuple[str, ...]]:
    files = TreeFiles(target)
    remover = Remover(target, scan, cache, files)
    remover.read_for([marker for job in jobs for marker in job.markers])

    def try_each(batch: Sequence[_Job]) -> dict[str, Sequence[Obstacle]]:
        found: dict[str, Sequence[Obstacle]] = {}
        for verb, markers in batch:
            if verb == "probe":
                found |= {id: [obstacle] for id, obstacle in refused_alone(markers, files).items()}
            else:
                found |= {marker.id: remover.obstacles(marker, narrow_by) for marker in markers}
        return found

    batches = in_batches(try_each, jobs, _BATCH, "Trying patches", progress)
    return {id: tuple(map(_in_words, obstacles)) for batch in batches for id, obstacles in batch.items()}


def _in_words(obstacle: Obstacle) -> str:
    return f"{obstacle.path}:{obstacle.line}: {obstacle.why}."
