"""Tests of versions: each is a marker of its own, or the condition of a skip."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from bot import languages
from bot.config import Config
from bot.git import GitError
from bot.model import Marker, Problem, Site
from bot.scan import Target
from bot.scan.files import source_of
from bot.scan.ids import assign_ids
from bot.scan.markers import is_vendored
from bot.scan.occurrences import Single
from bot.scan.tree import File
from bot.scan.vocabulary import rule
from bot.syntax import comments
from bot.syntax.limits import PastLimit
from bot.syntax.source import Source
from bot.syntax.versions import FoundTest, Versions, Wrapper

_QUICKER_TO_READ = 60  # files, than to have git search


@dataclass(frozen=True)
class WithVersionTests:
    markers: list[Marker]
    excluded: frozenset[str]  # ids of the version tests that are excluded or silenced


@dataclass(frozen=True)
class Found:
    tests: Sequence[FoundTest] = ()
    redefined: frozenset[str] = frozenset()  # macros that may not hold their version in this tree


def find_version_tests(target: Target) -> tuple[Found, list[Problem]]:
    try:
        return _find(target), []
    except GitError as error:
        return Found(), [Problem(target.project or ".", str(error))]


def with_version_tests(
    markers: Sequence[Marker], found: Found, target: Target, is_shown: Callable[[str], bool]
) -> WithVersionTests:
    of_skips = {(one.source.path, one.skip_line): one for one in found.tests if one.skip_line}
    skips_on_line: dict[tuple[str, int | None], int] = defaultdict(int)
    for marker in markers:
        skips_on_line[marker.sites[0].path, marker.sites[0].line] += marker.kind == "skip"
    result = []
    for marker in markers:
        place = marker.sites[0].path, marker.sites[0].line
        # Of two skips on one line, it is not known which has the condition.
        is_its_own = marker.kind == "skip" and place in of_skips and skips_on_line[place] == 1
        if is_its_own:
            result.append(_with_condition(marker, of_skips[place]))
        else:
            result.append(_doubting(marker, found.redefined))

    workarounds = {marker.name for marker in markers if marker.macro}
    apart = [one for one in found.tests if not one.skip_line and not _is_a_guard(one, workarounds)]
    apart.sort(key=lambda one: (one.source.path, one.line))
    areas = [target.config.area_of(one.source.path) for one in apart]
    singles = list(map(_single, apart))
    excluded = set()
    for one, single, area, id in zip(apart, singles, areas, assign_ids(singles, areas), strict=True):
        if single.silenced or not is_shown(one.source.path):
            excluded.add(id)
            continue
        # Until a minimum makes one side of it dead, it asks nothing of anyone, as a gate does.
        marker = Marker(id, "version", single.name, "on", (single.site,), area=area.strip("/"), gate=True)
        result.append(replace(marker, version_test=one.test))
    return WithVersionTests(result, frozenset(excluded))


def _is_a_guard(found: FoundTest, workarounds: set[str]) -> bool:
    """One that only switches workarounds on is part of their markers."""
    return bool(found.only_defines) and found.only_defines <= workarounds


def _doubting(marker: Marker, redefined: frozenset[str]) -> Marker:
    """A guard that reads a redefined macro proves nothing."""
    if not redefined or not marker.macro or not (guards := marker.macro.guards):
        return marker
    texts = [one.value for one in guards.everywhere] + [way.text for one in guards.everywhere for way in one.under]
    if redefined.isdisjoint(re.findall(r"\w+", " ".join(texts))):
        return marker
    return replace(marker, macro=replace(marker.macro, guards=replace(guards, decisive=False)))


def wrappers_in(target: Target) -> list[Wrapper]:
    try:
        return [wrapper for versions, files in _by_language(target) for wrapper in versions.wrappers(files)]
    except GitError:  # the scan reports it
        return []


def _find(target: Target) -> Found:
    tests: list[FoundTest] = []
    redefined: set[str] = set()
    for versions, files in _by_language(target):
        tests += versions.tests(files)
        redefined |= versions.redefined(files)
    return Found([_vendored_stays(one, target.config) for one in tests], frozenset(redefined))


def _by_language(target: Target) -> Iterator[tuple[Versions, "_Files"]]:
    readable = {}
    by_language: dict[languages.Language, list[File]] = defaultdict(list)
    for file in target.tree.files():
        if file.path.startswith(target.project) and not file.fault and (language := languages.language_of(file.path)):
            readable[file.path] = file
            by_language[language].append(file)
    sources = _Sources(target, readable)
    for language in languages.LANGUAGES:
        own = list(readable.values()) if language.directives else by_language[language]
        if own:
            yield language.versions, _Files(sources, own)


class _Sources:
    """It reads each file once."""

    def __init__(self, target: Target, files: dict[str, File]) -> None:
        self.target = target
        self.files = files
        self._read: dict[str, Source | None] = {}

    def of(self, files: Sequence[File]) -> list[Source]:
        unread = [file for file in files if file.path not in self._read]
        for file, data in zip(unread, self.target.tree.contents(unread) if unread else (), strict=True):
            self._read[file.path] = None
            if isinstance(data, bytes):
                with suppress(PastLimit):
                    self._read[file.path] = source_of(file.path, data)
        return [source for file in files if (source := self._read[file.path])]


class _Files:
    def __init__(self, sources: _Sources, own: Sequence[File]) -> None:
        self._sources = sources
        self._own = own
        self.config = sources.target.config
        self.paths = [file.path for file in own]
        self._found: dict[tuple[str, ...], list[Source]] = {}

    def having(self, needles: Iterable[str]) -> list[Source]:
        wanted = tuple(sorted(set(needles)))
        if wanted not in self._found:
            self._found[wanted] = self._search(wanted)
        return list(self._found[wanted])

    def _search(self, wanted: Sequence[str]) -> list[Source]:
        if not wanted:
            return []
        files = self._own
        if len(files) > _QUICKER_TO_READ:
            pathspecs = sorted({languages.files_like(path) for path in self.paths})
            hits = set(self._sources.target.tree.search([needle.encode() for needle in wanted], pathspecs))
            files = [file for file in files if file.path in hits or not file.searchable]
        found = [source for source in self._sources.of(files) if any(needle in source.text for needle in wanted)]
        return list(filter(_can_be_lexed, found))

    def get(self, path: str) -> Source | None:
        if path not in self._sources.files:
            return None
        return next(filter(_can_be_lexed, self._sources.of([self._sources.files[path]])), None)


def _can_be_lexed(source: Source) -> bool:
    try:
        source.inside(0)
    except PastLimit:
        return False
    return True


def _vendored_stays(found: FoundTest, config: Config) -> FoundTest:
    path = found.source.path
    if found.test.stays or not is_vendored(path, config.area_of(path)):
        return found
    return replace(found, test=replace(found.test, stays="it is in a copy of another project's code"))


def _with_condition(marker: Marker, found: FoundTest) -> Marker:
    """The condition's line names the skip too."""
    sites = marker.sites
    if found.line != sites[0].line:
        sites += (replace(sites[0], line=found.line, code=found.test.condition.text),)
    return replace(marker, sites=sites, version_test=found.test)


def _single(found: FoundTest) -> Single:
    source = found.source
    condition = found.test.condition.text
    start = source.bounds(found.line)[0] + source.indent_of(found.line)
    said = " ".join(source.comment_on(line) for line in (*comments.above(source, found.line), found.line))
    return Single(
        "version",
        "version test",
        Site(source.path, found.line, "use", code=condition[:400]),
        "",
        silenced=rule("comments", "silence").search(said) is not None,
        scope=source.reader.scope(source, start).stable_name,
        identity=re.sub(r"\s", "", condition),
        detail=re.sub(r"\s", "", source.code_on(found.line + 1)),
    )
