"""Markers to the rewrite that retires them: all of it, or a refusal that names every site in the way."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property

from bot.assess.facts import Facts
from bot.evidence.floors import read_floors
from bot.flows.patching.files import TreeFiles, obstacles_of, rewrite_of
from bot.flows.patching.macros import Occurrences, all_occurrences, newly_on, out_of_reach, switch_of
from bot.flows.patching.narrowing import narrow, still_failing
from bot.flows.patching.version_tests import Settling, settle, settling_of, still_needed
from bot.model import Marker, Scan, Site
from bot.rewrite.draft import FileDraft
from bot.rewrite.edits import CannotRewrite, Obstacle, Rewrite
from bot.rewrite.finishing import finish
from bot.rewrite.macros import resolve
from bot.rewrite.skips import lifted
from bot.runs import RunSummary
from bot.scan import Target
from bot.scan.cache import Cache
from bot.scan.vocabulary import rule
from bot.syntax.limits import PastLimit
from bot.syntax.macros.switch import Switch

NEGATED = "by its name, 0 may be what turns the workaround on"


@dataclass
class _Work:
    """What is to go from one file."""

    skips: list[Marker] = field(default_factory=list)
    narrowings: list[tuple[Marker, RunSummary]] = field(default_factory=list)
    settlings: list[Settling] = field(default_factory=list)
    switches: list[Switch] = field(default_factory=list)


class Remover:
    """Makes any number of removals from one tree, and reads it once for all of them."""

    def __init__(self, target: Target, scan: Scan, cache: Cache | None = None, files: TreeFiles | None = None) -> None:
        self._target = target
        self._scan = scan
        self._cache = cache or Cache()
        self._files = files or TreeFiles(target)

    def removal(
        self, markers: Sequence[Marker], *, keep: bool = False, narrow_by: Mapping[str, RunSummary] | None = None
    ) -> Rewrite:
        """`keep` makes a workaround plain code. A skip in `narrow_by` is narrowed. Raises CannotRewrite."""
        return rewrite_of(self._target, *self._drafted(markers, keep, narrow_by or {}))

    def obstacles(self, marker: Marker, narrow_by: Mapping[str, RunSummary]) -> Sequence[Obstacle]:
        """Why its removal would be refused."""
        try:
            self._drafted([marker], False, narrow_by)
        except CannotRewrite as refusal:
            return refusal.obstacles
        return ()

    def read_for(self, markers: Sequence[Marker]) -> None:
        """Reads at one go what their removals need, so that each worker does not."""
        self._files.load({site.path for marker in markers for site in marker.sites})
        if any(marker.is_macro for marker in markers):
            with suppress(CannotRewrite):  # each removal says so
                _ = self._occurrences

    def _drafted(
        self, markers: Sequence[Marker], keep: bool, narrow_by: Mapping[str, RunSummary]
    ) -> tuple[list[FileDraft], list[Obstacle]]:
        """The new files, and the work that is left for a person."""
        macros = [marker for marker in markers if marker.is_macro]
        obstacles = [obstacle for marker in markers for obstacle in _not_mechanical(marker, keep)]
        for marker in macros:
            if runs := narrow_by.get(marker.id):
                obstacles.append(still_failing(marker, runs, "only a skip can be narrowed"))
        if macros:
            why = "it was not scanned, and may use the macro"
            obstacles += [Obstacle(problem.path, 1, f"{why}: {problem.message}") for problem in self._scan.problems]
        if obstacles:
            raise CannotRewrite(obstacles)

        by_path: dict[str, _Work] = defaultdict(_Work)
        for marker in markers:
            if marker.id in narrow_by:
                by_path[marker.sites[0].path].narrowings.append((marker, narrow_by[marker.id]))
            elif marker.version_test and (settling := settling_of(marker, self._facts)):
                by_path[marker.sites[0].path].settlings.append(settling)
            elif marker.kind == "version":
                obstacles.append(still_needed(marker, self._facts))
            elif marker.kind == "skip":
                by_path[marker.sites[0].path].skips.append(marker)
        manual: list[Obstacle] = []
        for marker in macros:
            seen = self._occurrences.about(marker)
            self._files.narrow_search(marker.name, self._occurrences.files_naming(marker))
            areas = {other.area for other in macros if other.name == marker.name}
            obstacles += out_of_reach(self._target, marker, seen, areas)
            switch = switch_of(self._target, marker, seen, keep=keep)
            for path in dict.fromkeys(site.path for site in marker.sites):
                by_path[path].switches.append(switch)
            if keep:
                manual += newly_on(marker, seen)
        return self._drafts(by_path, obstacles), manual

    def _drafts(self, by_path: dict[str, _Work], obstacles: list[Obstacle]) -> list[FileDraft]:
        drafts = []
        for path in sorted(by_path):
            try:
                drafts.append(draft := self._files.draft(path))
                obstacles += _rewrite(draft, by_path[path], self._target.config.evidence.platforms)
            except (CannotRewrite, UnicodeError, PastLimit) as error:
                obstacles += obstacles_of(error, path)
        if not obstacles:
            obstacles = finish(drafts, self._files)
        if obstacles:
            raise CannotRewrite(sorted(set(obstacles)))
        notes = {note for draft in drafts for note in draft.manual}
        if notes and all(draft.data == draft.before for draft in drafts):
            raise CannotRewrite(sorted(notes))
        return drafts

    @cached_property
    def _facts(self) -> Facts:
        return Facts(self._scan, datetime.now(UTC), floors=read_floors(self._target))

    @cached_property
    def _occurrences(self) -> Occurrences:
        return all_occurrences(self._target, self._cache)


def removal(
    target: Target,
    scan: Scan,
    markers: Sequence[Marker],
    *,
    keep: bool = False,
    cache: Cache | None = None,
    files: TreeFiles | None = None,
) -> Rewrite:
    """One removal. Those from one tree may share `files`. Raises CannotRewrite."""
    return Remover(target, scan, cache, files).removal(markers, keep=keep)


def _rewrite(draft: FileDraft, work: _Work, platforms: Sequence[str]) -> list[Obstacle]:
    if work.skips:  # first, since they are known by their lines
        draft.apply(lifted(draft.source, work.skips))
    obstacles = [obstacle for marker, runs in work.narrowings for obstacle in narrow(draft, marker, runs, platforms)]
    obstacles += settle(draft, work.settlings)
    return obstacles + [obstacle for switch in work.switches for obstacle in resolve(draft, switch)]


def _not_mechanical(marker: Marker, keep: bool) -> list[Obstacle]:
    if not marker.in_code:
        return [Obstacle(marker.id, 0, "it has no site in the code")]
    if marker.kind == "skip" and keep:
        return _at(marker.sites, "a skip has no code to keep; `/stopgap permanent` lets it stay")
    if marker.kind == "version" and keep:
        return _at(marker.sites, "a version test has no switch to keep; `/stopgap permanent` lets it stay")
    if marker.kind in ("skip", "version"):
        return []
    if not marker.is_macro or (marker.state == "mentioned" and not marker.deleted):
        return _at(marker.sites, "only a comment marks this code, so taking it out is manual work")
    if marker.state != "mentioned" and rule("workaround", "negated").fullmatch(marker.name):
        return _at(marker.sites[:1], NEGATED)
    return []


def _at(sites: Sequence[Site], why: str) -> list[Obstacle]:
    return [Obstacle(site.path, site.line, why) for site in sites]
