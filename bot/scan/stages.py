"""The stages of a scan: read the files, group what they yield, date it and link it.

What the later stages need is imported late, so that it loads while git searches.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING

from bot import languages
from bot.config import path_matcher
from bot.git import GitError
from bot.model import Marker, Problem, Progress, Scan
from bot.owners import PLACES, read_owners
from bot.scan import Target
from bot.scan.cache import Cache
from bot.scan.reading import read_tree
from bot.scan.vocabulary import Vocabulary

if TYPE_CHECKING:
    from bot.scan.dates import Log
    from bot.scan.markers import MarkerDraft, Past
    from bot.scan.version_tests import Found
    from bot.syntax.findings import Helper

_UNDATED = "No marker's date is known: {}."


def run_stages(target: Target, history: bool, store: Cache, progress: Progress | None) -> Scan:
    config, matches = target.config, path_matcher(target.config.exclude)

    @cache
    def excluded(path: str) -> bool:
        return matches(path.removeprefix(target.project))

    def is_shown(path: str) -> bool:
        return path.startswith(target.folder) and not excluded(path)

    version_tests, log = cache(partial(_version_tests, target)), cache(partial(_log, target, store, progress))

    def while_git_searches() -> None:
        version_tests()
        if history:
            log()

    vocabulary = Vocabulary.of(config)
    occurrences, problems = read_tree(target.tree, target.project, vocabulary, store, progress, while_git_searches)

    from bot.scan.following import helpers_in, with_calls
    from bot.scan.guesses import learn_words, settled
    from bot.scan.markers import draft_markers
    from bot.scan.version_tests import with_version_tests

    tests, unsearched = version_tests()
    occurrences, unfollowed = with_calls(occurrences, target.tree, target.project, vocabulary, store, progress)
    problems = list(dict.fromkeys([*problems, *unfollowed])) or unsearched
    words = learn_words(occurrences, config)
    occurrences = list(settled(occurrences, words, config, target.parent or target.repository))
    drafts = draft_markers(occurrences, config, is_shown)
    shown = [draft for draft in drafts if draft.occurrences]
    pasts: dict[str, Past] = {}
    notes: list[str] = []
    if history and shown:
        pasts, notes = _history(target, shown, helpers_in(occurrences), log())
    markers = [marker for draft in shown if (marker := _marker(draft, target, pasts.get(draft.id)))]
    found = with_version_tests(markers, tests, target, is_shown)
    return Scan(
        target.repository,
        target.commit,
        tuple(_with_owners(found.markers, target)),
        tuple(problem for problem in problems if not excluded(problem.path)),
        excluded=found.excluded.union(draft.id for draft in drafts if draft.hidden),
        notes=tuple(notes),
        dated=not shown or (bool(pasts) and not notes),
        unread_tests=_unread_tests(target, is_shown),
    )


def _with_owners(markers: list[Marker], target: Target) -> list[Marker]:
    try:
        present = {file.path for file in target.tree.files()}.intersection(PLACES)
        owners = read_owners(lambda place: target.tree.read(place) if place in present else None)
    except GitError:  # which is among the problems
        return markers
    if not owners.lines:
        return markers
    of_all = cache(owners.of_all)
    return [replace(marker, owners=of_all(tuple(site.path for site in marker.sites))) for marker in markers]


def _unread_tests(target: Target, is_shown: Callable[[str], bool]) -> tuple[str, ...]:
    try:
        paths = languages.tests_with_no_reader(file.path for file in target.tree.files())
    except GitError:  # which is among the problems
        return ()
    return tuple(sorted(filter(is_shown, paths)))


def _version_tests(target: Target) -> tuple["Found", list[Problem]]:
    from bot.scan.version_tests import find_version_tests

    return find_version_tests(target)


def _marker(draft: "MarkerDraft", target: Target, past: "Past | None") -> Marker | None:
    from bot.scan.guards import guards_of
    from bot.scan.markers import finish

    marker = finish(draft, target.config, target.parent or target.repository, past, target.hosts)
    if draft.needs_an_end and not marker.until:
        return None
    if marker.macro and (guards := guards_of(marker, draft, target.config)):
        return replace(marker, macro=replace(marker.macro, guards=guards))
    return marker


def _log(target: Target, store: Cache, progress: Progress | None) -> "Log | list[str]":
    """Or the notes that say why there is none."""
    from bot.scan.dates import Log

    if not (target.git and target.commit):
        return []
    if target.git.is_shallow():
        return ["This clone is shallow, so no marker's date is known. `git fetch --unshallow` brings the history."]
    try:
        return Log(target.git, target.commit, store, progress)
    except GitError as error:
        return [_UNDATED.format(error)]


def _history(
    target: Target, drafts: list["MarkerDraft"], helpers: tuple["Helper", ...], log: "Log | list[str]"
) -> tuple[dict[str, "Past"], list[str]]:
    from bot.scan.dates import date_markers

    if isinstance(log, list):
        return {}, log
    try:
        return date_markers(target, drafts, helpers, log)
    except GitError as error:
        return {}, [_UNDATED.format(error)]
