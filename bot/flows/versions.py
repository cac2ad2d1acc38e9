"""`stopgap versions`: what each minimum version has made dead, and what a higher one would."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import cache, partial

from bot.assess import assess
from bot.assess.facts import Facts
from bot.assess.floors import Floor, Floors
from bot.assess.next_versions import floors_behind, higher_versions, names_lacking
from bot.config.supposed import with_minimums
from bot.errors import StopgapError
from bot.evidence.floors import configured_floors
from bot.flows.gather import gather_facts
from bot.flows.gather.sources import Offline, sources_for
from bot.flows.scan import run_scan
from bot.flows.targets import Options, locate, target_of
from bot.model import Marker
from bot.render.versions import MinimumReport, Step, VersionsReport
from bot.scan import Target
from bot.settings import Settings
from bot.verdicts import Assessment

_RULES = ("version_test", "version_guard", "until")  # those that a minimum decides, with no decision on GitHub
_FREED = ("removable", "outlived")


def report_versions(path: str, options: Options, settings: Settings, now: datetime) -> VersionsReport:
    target = target_of(locate(path, options, settings), options)
    scan = run_scan(target, options, settings)
    facts = gather_facts(scan, sources_for(target, settings, Offline("offline")), now)
    assessments = assess(facts)
    resting: dict[str, list[Assessment]] = defaultdict(list)
    lacking: dict[str, int] = defaultdict(int)
    for item in assessments:
        for floor in floors_behind(item.marker, facts):
            resting[_key(floor)].append(item)
        for name in names_lacking(item.marker, facts):
            lacking[name] += 1
    floors = [floor for floor in facts.floors.all if floor.minimum]
    minimums = [_report(floor, resting[_key(floor)], facts, target) for floor in floors]
    never_run = [item for item in assessments if item.never_runs]
    faults = [package.fault for package in facts.floors.packages if package.fault]
    return VersionsReport(scan, minimums, never_run, dict(lacking), (*facts.warnings, *faults))


def _key(floor: Floor) -> str:
    return f"{floor.name} {floor.minimum} {floor.place}"


def _report(floor: Floor, resting: Sequence[Assessment], facts: Facts, target: Target) -> MinimumReport:
    lapsed = [item for item in resting if item.rule in _RULES and item.verdict in (*_FREED, "narrowable")]
    needed = [item.marker for item in resting if item.verdict not in _FREED]
    steps: list[Step] = []
    with suppress(StopgapError):  # the config's macros cannot follow another minimum
        steps = _steps(floor, needed, facts, target)
    return MinimumReport(floor.name, floor.minimum, floor.path, floor.line, lapsed, steps)


def _steps(floor: Floor, markers: Sequence[Marker], facts: Facts, target: Target) -> list[Step]:
    @cache
    def floors_at(version: str) -> Floors:
        supposed = replace(target, config=with_minimums(target.config, [f"{floor.name}={version}"]))
        return replace(configured_floors(supposed), packages=facts.floors.packages)

    def is_freed(marker: Marker, version: str) -> bool:
        (item,) = assess(replace(facts, scan=replace(facts.scan, markers=(marker,)), floors=floors_at(version)))
        return item.rule in _RULES and item.verdict in _FREED

    versions = higher_versions(floor, markers, facts)
    freed: dict[str, list[Marker]] = defaultdict(list)
    for marker in markers:
        if versions and is_freed(marker, versions[-1]):
            # What one minimum frees, every higher one does.
            first = bisect_left(versions, True, hi=len(versions) - 1, key=partial(is_freed, marker))
            freed[versions[first]].append(marker)
    return [Step(version, freed[version]) for version in versions if version in freed]
