"""Matches today's markers with the commits that introduced them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot import languages, rulebook
from bot.git import Repository
from bot.model import Introduced, Progress
from bot.scan import Target
from bot.scan.cache import Cache
from bot.scan.files import find_sightings
from bot.scan.history import HistoryChange, HistorySearch, read_history
from bot.scan.ids import fingerprint, has_twins
from bot.scan.markers import MarkerDraft, Past
from bot.scan.occurrences import NoteOccurrence, Single, SkipOccurrence
from bot.scan.tree import CommitTree
from bot.scan.vocabulary import Vocabulary
from bot.syntax.limits import MAX_FILE_BYTES, PastLimit
from bot.text import decode

_MAX_PATHS = 200  # that are looked for in merges
_FEWEST_MERGES = 50  # that show how far the numbers have come
_MAX_EDITS = 10  # through which a marker is followed back

Key = tuple[str, ...]
Event = tuple[Introduced, str]  # and the path
Events = dict[Key, list[Event]]  # oldest first


def date_markers(
    target: Target, drafts: Sequence[MarkerDraft], cache: Cache, progress: Progress | None
) -> tuple[dict[str, Past], list[str]]:
    """By marker id, and a warning if some dates are not known."""
    git, tip = target.git, target.commit
    assert git and tip
    removed: dict[str, list[str]] = defaultdict(list)  # lines, by commit

    def read(search: HistorySearch, *, merges: bool) -> Events:
        commits, events = git.commits(tip, merges=merges), defaultdict(list)
        changes = read_history(git, [commit.commit for commit in commits], search, cache, progress)
        for commit in commits:
            for change in changes[commit.commit]:
                removed[commit.commit] += change.removed
                for key in _keys_of(change):
                    events[key].append((commit, change.path))
                    events[*key, _name(change.path)].append((commit, change.path))
        return events

    search, edited = _search(drafts, Vocabulary.of(target.config)), _edited_files(target, git, drafts)
    events = read(search, merges=False)
    known = [draft for draft in drafts if not any(("lost", seen.site.path) in events for seen in draft.occurrences)]
    additions = {draft.id: _additions(draft, events, edited) for draft in known}
    if left := [draft for draft in known if not additions[draft.id]]:  # it may have been written while merging
        paths = sorted({seen.site.path for draft in left for seen in draft.occurrences})[:_MAX_PATHS]
        in_merges = read(replace(search, pathspecs=tuple(f":(literal){path}" for path in paths)), merges=True)
        additions |= {draft.id: _additions(draft, in_merges, edited) for draft in left}

    pasts, numbers = _births(known, additions, target, git), _Numbers(events, removed)
    messages = git.messages({past.introduced.commit for past in pasts.values() if past.introduced})
    for draft in known:
        if born := pasts[draft.id].introduced:
            deleted = _deletion(draft, events, target, git) if draft.only_mentioned else None
            numbered = numbers.first_cited(draft, born) if target.config.renumbers else None
            pasts[draft.id] = replace(
                pasts[draft.id], message=messages[born.commit], deleted=deleted, numbered=numbered
            )
    if ceiling := _ceiling(git.subjects(tip, 2000)):
        pasts = {id: replace(past, ceiling=ceiling) for id, past in pasts.items()}
    unknown = len(drafts) - len(known)
    return pasts, [f"This copy lacks old versions of some files, so {unknown:,} of the dates are not known."] * bool(
        unknown
    )


def _ceiling(subjects: str) -> int | None:
    """Issues and pull requests share their numbers. Code that was copied from a larger project cites higher ones."""
    merged = sorted(map(int, re.findall(r"(?m)(?:^Merge pull request #|\(#(?=\d+\)$))(\d{1,9})", subjects)))
    return 2 * merged[-1] + 1000 if len(merged) >= _FEWEST_MERGES else None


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
        pasts[draft.id] = Past(
            first, imported=bool(first and draft.area and folder_before(first, draft.area) not in had_folder)
        )
    return pasts


def _deletion(draft: MarkerDraft, events: Events, target: Target, git: Repository) -> Introduced | None:
    """A removed line may have been an example inside a comment, so the file as it was must bear it out."""
    for commit, path in reversed(events.get(("undefined", draft.name), [])[-_MAX_EDITS:]):
        if target.config.area_of(path) in (draft.area, "") and "\n" not in path:
            (data,) = git.read([f"{commit.commit}^:{path}"], MAX_FILE_BYTES + 1)
            try:
                found = find_sightings(path, data or b"", Vocabulary.of(target.config))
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
        seen = draft.occurrences[0]
        numbers = self._in(seen.line if isinstance(seen, Single) else draft.name)
        for _ in range(_MAX_EDITS):
            if born.commit not in self._by_number:
                self._by_number[born.commit] = {n: line for line in self._removed[born.commit] for n in self._in(line)}
            lines = (self._by_number[born.commit].get(number, "") for number in numbers)
            earlier = [found[0][0] for line in lines if line and (found := self._events.get(("line", line)))]
            if not earlier or (oldest := min(earlier, key=lambda commit: commit.date)).date >= born.date:
                break
            born = oldest
        return born

    @staticmethod
    def _in(text: str) -> list[str]:
        return re.findall(r"(?i)(?:#|issue[ _]?|gh[-_]?)(\d+)", text)


def _search(drafts: Sequence[MarkerDraft], vocabulary: Vocabulary) -> HistorySearch:
    rules = rulebook.load("markers")
    needles: dict[str, bool] = defaultdict(bool)  # and whether it may add a skip
    for draft in drafts:
        seen = draft.occurrences[0]
        known = rules["comments" if isinstance(seen, Single) else "workaround"]["needles"]
        if is_skip := isinstance(seen, SkipOccurrence):
            own = languages.skip_needles(seen.site.path)
            known = [*rules["skip"]["needles"], *languages.GUEST_NEEDLES, *own]
        text = seen.line if isinstance(seen, Single) else draft.name
        needles[next((needle for needle in known if needle in text), draft.name)] |= is_skip
    paths = {seen.site.path for draft in drafts for seen in draft.occurrences}
    pathspecs = {pathspec for path in paths for pathspec in languages.files_alike(path)}
    of_skips = (needle for needle, is_skip in needles.items() if is_skip)
    return HistorySearch(tuple(sorted(pathspecs)), tuple(sorted(needles)), tuple(sorted(of_skips)), vocabulary)


def _keys_of(change: HistoryChange) -> Iterator[Key]:
    yield from [("lost", change.path)] * change.lost
    yield from (("macro", name) for name in change.macros)
    yield from (("undefined", name) for name in change.undefined)
    yield from (("line", line) for line in change.lines)
    for digest, scope, name in change.skips:
        yield from (("skip", digest), ("test", scope, name))


def _additions(draft: MarkerDraft, events: Events, edited: set[str]) -> list[Event]:
    """The commits that added it, oldest first. Of a marker with look-alikes, those in a file of its name if any."""
    seen = draft.occurrences[0]
    if not isinstance(seen, Single):
        return events.get(("macro", draft.name), [])
    keys: list[Key] = [("line", seen.line)]
    if isinstance(seen, SkipOccurrence):
        # Its reason may have been reworded on another line since, or its test renamed; or it is not committed yet.
        looser = [*([("test", seen.scope, seen.name)] if seen.scope else []), *keys]
        keys = [("skip", fingerprint(seen)), *([] if seen.site.path in edited else looser)]
    if has_twins(draft.id) or (isinstance(seen, NoteOccurrence) and len(seen.line) < 20):
        keys = [variant for key in keys for variant in ((*key, _name(seen.site.path)), key)]
    return next((events[key] for key in keys if key in events), [])


def _name(path: str) -> str:
    return path.rpartition("/")[2]


def _edited_files(target: Target, git: Repository, drafts: Sequence[MarkerDraft]) -> set[str]:
    """Those with skips that differ on disk from the commit."""
    if isinstance(target.tree, CommitTree) or not target.commit:
        return set()
    paths, then = {d.occurrences[0].site.path for d in drafts if d.kind == "skip"}, CommitTree(git, target.commit)
    files = [file for file in then.files() if file.path in paths] if paths else []
    pairs = zip(files, then.contents(files), target.tree.contents(files), strict=True)
    return paths - {
        f.path
        for f, old, new in pairs
        if isinstance(old, bytes) and isinstance(new, bytes) and decode(old) == decode(new)
    }
