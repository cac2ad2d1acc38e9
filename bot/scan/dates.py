"""Matches today's markers with the commits that introduced them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot import languages, rulebook
from bot.config import Config
from bot.git import Repository
from bot.languages.source import decode
from bot.model import Introduced, Progress
from bot.scan import Target
from bot.scan.cache import Cache
from bot.scan.history import Change, Search, read_history
from bot.scan.ids import fingerprint, has_twins
from bot.scan.markers import Draft, Past
from bot.scan.sightings import Single, SkipSighting
from bot.scan.tree import CommitTree
from bot.scan.vocabulary import Vocabulary

_MAX_PATHS = 200  # that are looked for in merges

Key = tuple[str, ...]
Event = tuple[Introduced, str]  # and the path
Events = dict[Key, list[Event]]  # oldest first


def date_markers(
    target: Target, drafts: Sequence[Draft], cache: Cache, progress: Progress | None
) -> tuple[dict[str, Past], list[str]]:
    """By marker id, and a warning if some dates are not known."""
    git, tip = target.git, target.commit
    assert git and tip

    def read(search: Search, *, merges: bool) -> Events:
        commits, events = git.commits(tip, merges=merges), defaultdict(list)
        changes = read_history(git, [commit.commit for commit in commits], search, cache, progress)
        for commit in commits:
            for change in changes[commit.commit]:
                for key in _keys_of(change):
                    events[key].append((commit, change.path))
        return events

    search, edited = _search(drafts, Vocabulary.of(target.config)), _edited_files(target, git, drafts)
    events = read(search, merges=False)
    known = [draft for draft in drafts if not any(("lost", seen.site.path) in events for seen in draft.sightings)]
    additions = {draft.id: _additions(draft, events, edited) for draft in known}
    if left := [draft for draft in known if not additions[draft.id]]:  # it may have been written while merging
        paths = sorted({seen.site.path for draft in left for seen in draft.sightings})[:_MAX_PATHS]
        in_merges = read(replace(search, pathspecs=tuple(f":(literal){path}" for path in paths)), merges=True)
        additions |= {draft.id: _additions(draft, in_merges, edited) for draft in left}

    in_areas = (draft for draft in known if draft.area)
    had_folder = git.existing(
        {_folder_before(commit, draft) for draft in in_areas for commit, _ in additions[draft.id]}
    )
    pasts = {draft.id: _past(draft, additions[draft.id], events, had_folder, target.config) for draft in known}
    messages = git.messages({past.introduced.commit for past in pasts.values() if past.introduced})
    pasts |= {
        id: replace(past, message=messages[past.introduced.commit]) for id, past in pasts.items() if past.introduced
    }
    unknown = len(drafts) - len(known)
    return pasts, [f"This copy lacks old versions of some files, so {unknown:,} of the dates are not known."] * bool(
        unknown
    )


def _past(draft: Draft, additions: list[Event], events: Events, had_folder: set[str], config: Config) -> Past:
    def is_ours(commit: Introduced, path: str) -> bool:
        """A history that was merged in has the area's files at other paths."""
        area = config.area_of(path)
        return area == draft.area or (not area and _folder_before(commit, draft) not in had_folder)

    first = _likeliest(draft, [event for event in additions if is_ours(*event)])
    imported = bool(first and draft.area and _folder_before(first, draft) not in had_folder)
    deletions = events.get(("undefined", draft.name), ()) if draft.only_mentioned else ()
    deleted = [commit for commit, path in deletions if config.area_of(path) in (draft.area, "")]
    return Past(first, "", imported, deleted[-1] if deleted else None)


def _search(drafts: Sequence[Draft], vocabulary: Vocabulary) -> Search:
    rules = rulebook.load("markers")
    needles: dict[str, bool] = defaultdict(bool)  # and whether it may add a skip
    for draft in drafts:
        seen = draft.sightings[0]
        known = rules["comments" if isinstance(seen, Single) else "workaround"]["needles"]
        if is_skip := isinstance(seen, SkipSighting):
            own = languages.skip_needles(languages.language_of(seen.site.path) or "")
            known = [*rules["skip"]["needles"], *rules["lit"]["needles"], *own]
        text = seen.line if isinstance(seen, Single) else draft.name
        needles[next((needle for needle in known if needle in text), draft.name)] |= is_skip
    pathspecs = {languages.files_like(seen.site.path) for draft in drafts for seen in draft.sightings}
    of_skips = (needle for needle, is_skip in needles.items() if is_skip)
    return Search(tuple(sorted(pathspecs)), tuple(sorted(needles)), tuple(sorted(of_skips)), vocabulary)


def _keys_of(change: Change) -> Iterator[Key]:
    yield from [("lost", change.path)] * change.lost
    yield from (("macro", name) for name in change.macros)
    yield from (("undefined", name) for name in change.undefined)
    yield from (("line", line) for line in change.lines)
    for digest, scope, name in change.skips:
        yield from (("skip", digest), ("test", scope, name))


def _additions(draft: Draft, events: Events, edited: set[str]) -> list[Event]:
    """The commits that added it, oldest first."""
    seen = draft.sightings[0]
    keys: list[Key] = [("line", seen.line) if isinstance(seen, Single) else ("macro", draft.name)]
    if isinstance(seen, SkipSighting):
        # Its reason may have been reworded on another line since, or its test renamed; or it is not committed yet.
        looser = [*([("test", seen.scope, seen.name)] if seen.scope else []), *keys]
        keys = [("skip", fingerprint(seen)), *([] if seen.site.path in edited else looser)]
    return next((events[key] for key in keys if key in events), [])


def _likeliest(draft: Draft, events: list[Event]) -> Introduced | None:
    """The first. But a skip or a comment may have twins in other files: then the first in its own, or before a move."""
    path = draft.sightings[0].site.path
    if isinstance(draft.sightings[0], Single) and has_twins(draft.id):
        name = path.rpartition("/")[2]
        events = [event for event in events if event[1].rpartition("/")[2] == name] or events
    return events[0][0] if events else None


def _folder_before(commit: Introduced, draft: Draft) -> str:
    return f"{commit.commit}^:{draft.area.strip('/')}"


def _edited_files(target: Target, git: Repository, drafts: Sequence[Draft]) -> set[str]:
    """Those with skips that differ on disk from the commit."""
    if isinstance(target.tree, CommitTree) or not target.commit:
        return set()
    paths, then = {d.sightings[0].site.path for d in drafts if d.kind == "skip"}, CommitTree(git, target.commit)
    files = [file for file in then.files() if file.path in paths] if paths else []
    pairs = zip(files, then.contents(files), target.tree.contents(files), strict=True)
    return paths - {
        f.path
        for f, old, new in pairs
        if isinstance(old, bytes) and isinstance(new, bytes) and decode(old) == decode(new)
    }
