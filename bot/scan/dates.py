"""Matches today's markers with the commits that introduced them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot import languages, rulebook
from bot.git import Repository
from bot.languages.source import decode
from bot.model import Introduced, Progress
from bot.scan import Target
from bot.scan.cache import Cache
from bot.scan.history import Change, Search, read_history
from bot.scan.ids import fingerprint
from bot.scan.markers import Draft, Past
from bot.scan.sightings import Single, SkipSighting
from bot.scan.tree import CommitTree
from bot.scan.vocabulary import Vocabulary

Key = tuple[str, ...]
Event = tuple[Introduced, str]  # and the path


def date_markers(
    target: Target, drafts: Sequence[Draft], cache: Cache, progress: Progress | None
) -> tuple[dict[str, Past], list[str]]:
    """By marker id, and a warning if some dates are not known."""
    git, config = target.git, target.config
    assert git and target.commit
    commits = git.commits(target.commit)
    search = _search(drafts, Vocabulary.of(config))
    changes = read_history(git, [commit.commit for commit in commits], search, cache, progress)
    events: dict[Key, list[Event]] = defaultdict(list)
    lost = set()
    for commit in commits:
        for change in changes[commit.commit]:
            lost |= {change.path} if change.lost else set()
            for key in _keys_of(change):
                events[key].append((commit, change.path))

    edited = _edited_files(target, git, drafts)
    unknown = {draft.id for draft in drafts if any(seen.site.path in lost for seen in draft.sightings)}
    candidates = {draft.id: _events(draft, events, edited) for draft in drafts if draft.id not in unknown}
    in_areas = [(draft, commit) for draft in drafts if draft.area for commit, _ in candidates.get(draft.id, ())]
    had_folder = git.existing({_folder_before(commit, draft) for draft, commit in in_areas})
    pasts = {}
    for draft in drafts:
        if draft.id not in unknown:
            found = [
                (commit, path)
                for commit, path in candidates[draft.id]
                # A history that was merged in has the area's files at other paths.
                if (area := config.area_of(path)) == draft.area
                or (not area and _folder_before(commit, draft) not in had_folder)
            ]
            first = _likeliest(draft, found)
            imported = bool(first and draft.area and _folder_before(first, draft) not in had_folder)
            deletions = events.get(("undefined", draft.name), ()) if draft.only_mentioned else ()
            deleted = [commit for commit, path in deletions if config.area_of(path) in (draft.area, "")]
            pasts[draft.id] = Past(first, "", imported, deleted[-1] if deleted else None)
    messages = git.messages({past.introduced.commit for past in pasts.values() if past.introduced})
    pasts = {
        id: replace(past, message=messages[past.introduced.commit]) if past.introduced else past
        for id, past in pasts.items()
    }
    note = (
        f"{len(unknown):,} markers have no date, because this copy of the repository lacks old versions of their files."
    )
    return pasts, [note] if unknown else []


def _search(drafts: Sequence[Draft], vocabulary: Vocabulary) -> Search:
    needles, skip_needles = set(), set()
    for draft in drafts:
        seen = draft.sightings[0]
        groups = (
            ["skip", "lit"]
            if isinstance(seen, SkipSighting)
            else ["comments" if isinstance(seen, Single) else "workaround"]
        )
        known = [needle for group in groups for needle in rulebook.load("markers")[group]["needles"]]
        known += languages.skip_needles(languages.language_of(seen.site.path) or "") if "skip" in groups else []
        text = seen.line if isinstance(seen, Single) else draft.name
        needle = next((needle for needle in known if needle in text), draft.name)
        needles.add(needle)
        skip_needles |= {needle} if isinstance(seen, SkipSighting) else set()
    pathspecs = {languages.files_like(seen.site.path) for draft in drafts for seen in draft.sightings}
    return Search(tuple(sorted(pathspecs)), tuple(sorted(needles)), tuple(sorted(skip_needles)), vocabulary)


def _keys_of(change: Change) -> Iterator[Key]:
    yield from (("macro", name) for name in change.macros)
    yield from (("undefined", name) for name in change.undefined)
    yield from (("line", line) for line in change.lines)
    for digest, scope, name in change.skips:
        yield from (("skip", digest), ("test", scope, name))


def _events(draft: Draft, events: dict[Key, list[Event]], edited: set[str]) -> list[Event]:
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
    if isinstance(draft.sightings[0], Single) and draft.id.count("-") > 1:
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
