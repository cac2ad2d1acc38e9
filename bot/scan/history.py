"""One pass over the log, for what each commit did to markers. Blame would give the last reformatting instead."""

import contextlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from bot.git import GitError, Repository
from bot.git.patches import FilePatch
from bot.languages import FALLBACK
from bot.model import Progress
from bot.scan.cache import Cache
from bot.scan.files import source_of
from bot.scan.ids import fingerprint
from bot.scan.macros import find_macros, names_in
from bot.scan.parallel import in_batches
from bot.scan.skips import find_skips
from bot.scan.vocabulary import Vocabulary
from bot.syntax.limits import MAX_FILE_BYTES, REACH, PastLimit
from bot.syntax.source import Source
from bot.text import decode

_BATCH = 250  # commits


@dataclass(frozen=True)
class HistorySearch:
    """What to look for in the log. It names kinds of file and of marker, so it seldom changes from scan to scan."""

    pathspecs: tuple[str, ...]
    needles: tuple[str, ...]
    skip_needles: tuple[str, ...]  # those among them that may add a skip
    vocabulary: Vocabulary


@dataclass(frozen=True)
class AddedSkip:
    fingerprint: str
    scope: str
    name: str


@dataclass(frozen=True)
class HistoryChange:
    """What one commit did to one file."""

    path: str
    lines: tuple[str, ...] = ()  # added, with a needle
    removed: tuple[str, ...] = ()
    macros: tuple[str, ...] = ()  # names in those lines
    skips: tuple[AddedSkip, ...] = ()
    undefined: tuple[str, ...] = ()  # macros of which it removed a definition
    lost: bool = False  # this copy of the repository lacks the file's content


def read_history(
    repository: Repository, commits: Sequence[str], search: HistorySearch, cache: Cache, progress: Progress | None
) -> dict[str, tuple[HistoryChange, ...]]:
    """By commit. A commit's answer never changes, so only new commits are read."""
    key = ("history", str(repository.root), search)
    known: dict[str, tuple[HistoryChange, ...]] = cache.get(key) or {}
    new = [commit for commit in commits if commit not in known]
    for batch in in_batches(partial(_read, repository, search), new, _BATCH, "Reading history", progress):
        known |= batch
    if new:
        cache.put(key, {commit: found for commit, found in known.items() if not any(c.lost for c in found)})
    return known


def patches_at_hand(
    repository: Repository, commits: Sequence[str], needles: Sequence[str], pathspecs: Sequence[str]
) -> tuple[list[FilePatch], list[str]]:
    """And the paths that had to be left out, because this copy lacks a version of them."""
    try:
        return repository.patches(commits, needles, pathspecs), []
    except GitError:  # git stops at a blob that it lacks, so go round those files
        lost = []
        with contextlib.suppress(GitError):  # in a partial clone, it will not even say which
            lost = sorted(repository.lacking(commits, pathspecs))
        if not 0 < len(lost) <= 100:
            raise GitError("this copy of the repository lacks old files, which a full clone has") from None
        without = [f":(exclude,literal){path}" for path in lost]
        return repository.patches(commits, needles, [*pathspecs, *without]), lost


def _read(
    repository: Repository, search: HistorySearch, commits: Sequence[str]
) -> dict[str, tuple[HistoryChange, ...]]:
    patches, lost = patches_at_hand(repository, commits, search.needles, search.pathspecs)
    found = {commit: [HistoryChange(path, lost=True) for path in lost] for commit in commits}
    with_skips = [patch for patch in patches if _may_add_a_skip(patch, search)]
    blobs = repository.read([patch.blob for patch in with_skips], MAX_FILE_BYTES + 1)
    skips = {id(patch): _added_skips(patch, data, search) for patch, data in zip(with_skips, blobs, strict=True)}
    for patch in patches:
        with contextlib.suppress(PastLimit):
            found[patch.commit].append(_change(patch, skips.get(id(patch), ()), search))
    return {commit: tuple(changes) for commit, changes in found.items()}


def _may_add_a_skip(patch: FilePatch, search: HistorySearch) -> bool:
    added = b"\n".join(patch.added.values())
    return any(needle.encode() in added for needle in search.skip_needles)


def _change(patch: FilePatch, skips: tuple[AddedSkip, ...], search: HistorySearch) -> HistoryChange:
    added = "\n".join(decode(line.removesuffix(b"\r")) for line in patch.added.values())
    source = Source(patch.path, added, FALLBACK)
    macros = {added[start:end] for start, end, _ in names_in(source, search.vocabulary)}
    lines = {" ".join(line[:REACH].split()) for line in added.split("\n")}
    removed = {" ".join(decode(line[:REACH]).split()) for line in patch.removed} - lines
    undefined = {name for line in patch.removed for name in _defined_in(patch.path, line, search.vocabulary)}
    return HistoryChange(patch.path, tuple(lines), tuple(removed), tuple(macros), skips, tuple(undefined))


def _defined_in(path: str, line: bytes, vocabulary: Vocabulary) -> list[str]:
    source = source_of(path, line)
    if not source:
        return []
    assigns = r"[\w\s]*\b{}\s*=(?!=)"  # a variable is defined where it is set
    return [
        seen.name
        for seen in find_macros(source, vocabulary, set())
        if seen.site.role == "definition"
        or (seen.site.role == "use" and re.match(assigns.format(seen.name), seen.site.code))
    ]


def _added_skips(patch: FilePatch, data: bytes | None, search: HistorySearch) -> tuple[AddedSkip, ...]:
    """Calls of one skip look alike, so the file as it then was must say which test each was added to."""
    with contextlib.suppress(PastLimit):
        if source := source_of(patch.path, data or b""):
            added = find_skips(source, search.vocabulary, set(), only=patch.added.keys())
            return tuple(
                AddedSkip(fingerprint(seen), seen.scope, seen.name) for seen in added if seen.site.role == "use"
            )
    return ()
