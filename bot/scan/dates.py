"""Matches today's markers with the commits that introduced them.

Only files with the extensions that markers have today are looked at. Where one commit changes several skips that look
alike, the lines around each tell which is new, and may give a neighbour's date.
"""

import re
import string
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from bot import languages, rulebook
from bot.git import Repository
from bot.model import Introduced, Progress
from bot.scan import Target
from bot.scan.cache import Cache
from bot.scan.files import find_occurrences
from bot.scan.history import HistoryChange, HistorySearch, read_history
from bot.scan.ids import fingerprint, has_twins
from bot.scan.markers import MarkerDraft, Past
from bot.scan.occurrences import NoteOccurrence, Occurrence, Single, SkipOccurrence
from bot.scan.tree import CommitTree
from bot.scan.vocabulary import Vocabulary, fewest
from bot.syntax.findings import Helper
from bot.syntax.limits import MAX_FILE_BYTES, PastLimit
from bot.text import decode

_MAX_PATHS = 200  # that are looked for in merges
_FEWEST_MERGES = 50  # that show how far the numbers have come
_MAX_EDITS = 10  # through which a marker is followed back

Key = tuple[str, ...]  # what a commit added, such as ("macro", NAME)


class Event(NamedTuple):
    commit: Introduced
    path: str


Events = dict[Key, list[Event]]  # oldest first


def date_markers(
    target: Target, drafts: Sequence[MarkerDraft], helpers: Sequence[Helper], log: "Log"
) -> tuple[dict[str, Past], list[str]]:
    """By marker id, and a warning if some dates are not known."""
    git = log.git
    vocabulary = Vocabulary.of(target.config)
    listed = {draft.occurrences[0].site.path for draft in drafts if _is_listed(draft)}
    search = _search([draft for draft in drafts if not _is_listed(draft)], vocabulary)
    called = {_called(draft) for draft in drafts}
    search = replace(search, helpers=tuple(helper for helper in helpers if helper.name in called))
    edited = _edited_files(target, git, drafts)
    events = log.events(search, merges=False)
    if listed:  # an entry's line has no needle, so every line of such a file counts
        of_lists = tuple(sorted({languages.files_named_like(path) for path in listed}))
        events = log.events(HistorySearch(of_lists, (*string.ascii_letters,), (), vocabulary), merges=False) | events
    known = [draft for draft in drafts if not any(("lost", seen.site.path) in events for seen in draft.occurrences)]
    additions = {draft.id: _additions(draft, events, edited) for draft in known}
    if left := [draft for draft in known if not additions[draft.id]]:  # it may have been written while merging
        paths = sorted({seen.site.path for draft in left for seen in draft.occurrences})[:_MAX_PATHS]
        in_merges = log.events(replace(search, paths=tuple(paths)), merges=True)
        additions |= {draft.id: _additions(draft, in_merges, edited) for draft in left}

    pasts = _births(known, additions, target, git)
    numbers = _Numbers(events, log.removed)
    messages = git.messages({past.introduced.commit for past in pasts.values() if past.introduced})
    for draft in known:
        past = replace(pasts[draft.id], ceiling=log.ceiling)
        if born := past.introduced:
            past = replace(past, message=messages[born.commit])
            if draft.only_mentioned:
                past = replace(past, deleted=_deletion(draft, events, target, git))
            if target.config.renumbers:
                past = replace(past, numbered=numbers.first_cited(draft, born))
        pasts[draft.id] = past
    if unknown := len(drafts) - len(known):
        return pasts, [f"This copy lacks old versions of some files, so {unknown:,} of the dates are not known."]
    return pasts, []


class Log:
    """The history up to a commit, read as events."""

    def __init__(self, git: Repository, tip: str, cache: Cache, progress: Progress | None) -> None:
        self.git, self._tip, self._cache, self._progress = git, tip, cache, progress
        self._plain_commits = git.commits(tip, merges=False)
        self.ceiling = _ceiling(git.subjects(tip, 2000))
        self.removed: dict[str, list[str]] = defaultdict(list)  # lines, by each commit that has been read

    def events(self, search: HistorySearch, *, merges: bool) -> Events:
        if not search.needles:
            return {}
        commits = self.git.commits(self._tip, merges=True) if merges else self._plain_commits
        changes = read_history(self.git, [commit.commit for commit in commits], search, self._cache, self._progress)
        events: Events = defaultdict(list)
        for commit in commits:
            for change in changes[commit.commit]:
                self.removed[commit.commit] += change.removed
                event = Event(commit, change.path)
                for key in _keys_of(change):
                    events[key].append(event)
                    events[*key, _name(change.path)].append(event)
        return events


def _ceiling(subjects: str) -> int | None:
    """Issues and pull requests share their numbers. Code that was copied from a larger project cites higher ones."""
    merged = re.findall(r"(?m)(?:^Merge pull request #|\(#(?=\d+\)$))(\d{1,9})", subjects)
    if len(merged) < _FEWEST_MERGES:
        return None
    return 2 * max(map(int, merged)) + 1000


def _births(
    drafts: Sequence[MarkerDraft], additions: dict[str, list[Event]], target: Target, git: Repository
) -> dict[str, Past]:
    def folder_before(commit: Introduced, area: str) -> str:
        return f"{commit.commit}^:{area.strip('/')}"

    in_areas = {(draft.area, id(additions[draft.id])): additions[draft.id] for draft in drafts if draft.area}
    had_folder = git.existing({folder_before(c, area) for (area, _), events in in_areas.items() for c, _ in events})
    outside = {(draft.name, seen.site.path) for draft in drafts if not draft.area for seen in draft.occurrences}

    def is_ours(draft: MarkerDraft, commit: Introduced, path: str) -> bool:
        """A history that was merged in has the area's files at other paths."""
        area = target.config.area_of(path)
        came_in = not area and (draft.name, path) not in outside and folder_before(commit, draft.area) not in had_folder
        return area == draft.area or came_in

    pasts = {}
    for draft in drafts:
        first = next((commit for commit, path in additions[draft.id] if is_ours(draft, commit, path)), None)
        imported = bool(first and draft.area and folder_before(first, draft.area) not in had_folder)
        pasts[draft.id] = Past(first, imported=imported)
    return pasts


def _deletion(draft: MarkerDraft, events: Events, target: Target, git: Repository) -> Introduced | None:
    """A removed line may have been an example inside a comment, so the file as it was must bear it out."""
    for commit, path in reversed(events.get(("undefined", draft.name), [])[-_MAX_EDITS:]):
        if target.config.area_of(path) in (draft.area, "") and "\n" not in path:
            (data,) = git.read([f"{commit.commit}^:{path}"], MAX_FILE_BYTES + 1)
            try:
                found = find_occurrences(path, data or b"", Vocabulary.of(target.config))
            except PastLimit:
                continue
            if any(seen.name == draft.name and seen.site.role != "mention" for seen in found):
                return commit
    return None


class _Numbers:
    """A commit that adds a marker and removes a line with the same number has only renamed or reworded it."""

    def __init__(self, events: Events, removed: dict[str, list[str]]) -> None:
        self._events, self._removed = events, removed
        self._by_number: dict[str, dict[str, str]] = {}

    def first_cited(self, draft: MarkerDraft, born: Introduced) -> Introduced:
        numbers = self._in(_spelling(draft))
        for _ in range(_MAX_EDITS):
            if born.commit not in self._by_number:
                self._by_number[born.commit] = {n: line for line in self._removed[born.commit] for n in self._in(line)}
            lines = (self._by_number[born.commit].get(number, "") for number in numbers)
            earlier = [found[0].commit for line in lines if line and (found := self._events.get(("line", line)))]
            if not earlier or (oldest := min(earlier, key=lambda commit: commit.date)).date >= born.date:
                break
            born = oldest
        return born

    @staticmethod
    def _in(text: str) -> list[str]:
        return re.findall(r"(?i)(?:#|issue[ _]?|gh[-_]?)(\d+)", text)


def _is_listed(draft: MarkerDraft) -> bool:
    seen = draft.occurrences[0]
    return isinstance(seen, SkipOccurrence) and seen.is_listed


def _called(draft: MarkerDraft) -> str:
    """The name of its helper, if it is the call of one."""
    seen = draft.occurrences[0]
    if isinstance(seen, SkipOccurrence) and seen.helper:
        return str(re.findall(r"\w+", seen.name)[-1])
    return ""


def _search(drafts: Sequence[MarkerDraft], vocabulary: Vocabulary) -> HistorySearch:
    needles = {_needle(draft) for draft in drafts if not isinstance(draft.occurrences[0], SkipOccurrence)}
    of_skips = {_needle_of_skip(draft) for draft in drafts if isinstance(draft.occurrences[0], SkipOccurrence)}
    kinds = {kind for draft in drafts for seen in draft.occurrences for kind in _kinds_of_file(seen)}
    return HistorySearch(tuple(sorted(kinds)), tuple(fewest(needles | of_skips)), tuple(sorted(of_skips)), vocabulary)


def _kinds_of_file(seen: Occurrence) -> list[str]:
    """Those in which it may have been written first. A remark in prose is not worth reading every generated file."""
    language = languages.language_of(seen.site.path) or languages.FALLBACK
    if language.is_bulky and isinstance(seen, NoteOccurrence) and seen.edition > 1:
        return [languages.files_named_like(seen.site.path)]
    return languages.files_alike(seen.site.path)


def _needle(draft: MarkerDraft) -> str:
    """A word in the marker's line. One that many markers share keeps the search the same from scan to scan."""
    rules, seen = rulebook.load("markers"), draft.occurrences[0]
    if isinstance(seen, SkipOccurrence):
        common = [*rules["skip"]["needles"], *languages.GUEST_NEEDLES, *languages.skip_needles(seen.site.path)]
    elif isinstance(seen, Single):
        common = rules["comments"]["needles"]
    else:
        common = rules["workaround"]["needles"]
    shared = next((needle for needle in common if needle in _spelling(draft)), None)
    if not shared and isinstance(seen, NoteOccurrence):
        words = [*rules["prose"]["in_history"], draft.name, *re.findall(r"[#-]\d{2,}", seen.line)]
        return next((word for word in words if word in seen.line), max(seen.line.split(), key=len)[:60])
    return shared or _called(draft) or draft.name


def _needle_of_skip(draft: MarkerDraft) -> str:
    """Each version that gains such a line is parsed, so it is as narrow as can be."""
    needle, name, line = _needle(draft), draft.name.rpartition(".")[2], _spelling(draft)
    if needle in name and name in line:
        needle = name
    start = re.search(rf"\w*{re.escape(needle)}", line, re.ASCII)
    return start[0] if start else needle


def _spelling(draft: MarkerDraft) -> str:
    """The line of a skip or a comment, or the name of a macro."""
    seen = draft.occurrences[0]
    return seen.line if isinstance(seen, Single) else draft.name


def _keys_of(change: HistoryChange) -> Iterator[Key]:
    if change.lost:
        yield ("lost", change.path)
    yield from (("macro", name) for name in change.macros)
    yield from (("undefined", name) for name in change.undefined)
    yield from (("line", line) for line in change.lines)
    for skip in change.skips:
        yield ("skip", skip.fingerprint)
        yield ("test", skip.scope, skip.name)


def _additions(draft: MarkerDraft, events: Events, edited: set[str]) -> list[Event]:
    """The commits that added it, oldest first. Of a marker with look-alikes, those in a file of its name if any."""
    seen = draft.occurrences[0]
    if not isinstance(seen, Single):
        return events.get(("macro", draft.name), [])
    keys: list[Key] = [("line", seen.line)]
    if _is_listed(draft):
        return events.get(("line", seen.line, _name(seen.site.path)), [])
    if isinstance(seen, SkipOccurrence):
        keys = _keys_of_skip(seen, edited)
    if has_twins(draft.id) or (isinstance(seen, NoteOccurrence) and len(seen.line) < 20):
        keys = [variant for key in keys for variant in ((*key, _name(seen.site.path)), key)]
    return next((events[key] for key in keys if key in events), [])


def _keys_of_skip(seen: SkipOccurrence, edited: set[str]) -> list[Key]:
    """The surest first."""
    keys: list[Key] = [("skip", fingerprint(seen))]
    if seen.site.path in edited:  # it may not be committed yet, and a looser key would find some other skip
        return keys
    if seen.scope:
        keys.append(("test", seen.scope, seen.name))  # its reason may have been reworded on another line since
    keys.append(("line", seen.line))  # or its test renamed
    return keys


def _name(path: str) -> str:
    return path.rpartition("/")[2]


def _edited_files(target: Target, git: Repository, drafts: Sequence[MarkerDraft]) -> set[str]:
    """Those with skips that differ on disk from the commit."""
    if isinstance(target.tree, CommitTree) or not target.commit:
        return set()
    paths = {draft.occurrences[0].site.path for draft in drafts if draft.kind == "skip"}
    if not paths:
        return paths
    committed = CommitTree(git, target.commit)
    files = [file for file in committed.files() if file.path in paths]
    for file, old, new in zip(files, committed.contents(files), target.tree.contents(files), strict=True):
        if isinstance(old, bytes) and isinstance(new, bytes) and decode(old) == decode(new):
            paths.discard(file.path)
    return paths
