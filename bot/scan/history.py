"""One pass over the log, for what each commit did to markers. Blame would give the last reformatting instead."""

import contextlib
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from operator import attrgetter

from bot import languages
from bot.git import FileEdit, Repository
from bot.model import Progress
from bot.scan.cache import Cache
from bot.scan.files import source_of
from bot.scan.helpers import calls_on
from bot.scan.ids import fingerprint
from bot.scan.line_changes import Line, LineChange, Needles, read_changes
from bot.scan.macros import find_macros, names_in
from bot.scan.parallel import in_threads
from bot.scan.skips import find_skips
from bot.scan.vocabulary import Vocabulary
from bot.syntax.findings import Helper
from bot.syntax.limits import MAX_FILE_BYTES, REACH, PastLimit
from bot.syntax.source import Source
from bot.text import decode

_BATCH = 1000  # commits
_TESTS = re.compile(r"\s*#?\s*(?:el|else ?|end)?if(?:n?def)?\b")  # such a line defines nothing, and need not be parsed


@dataclass(frozen=True)
class HistorySearch:
    """What to look for in the log. It names kinds of file and of marker, so it seldom changes from scan to scan."""

    kinds: tuple[str, ...]  # of file, as `files_like` or `files_named_like` gives them
    needles: tuple[str, ...]
    skip_needles: tuple[str, ...]  # a line that adds one of today's skips has a word that starts so
    vocabulary: Vocabulary
    paths: tuple[str, ...] = ()  # if any, only these files
    helpers: tuple[Helper, ...] = ()  # whose calls are skips

    def needles_for(self, path: str) -> Needles:
        return Needles(self.needles, self.skip_needles)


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
    repository: Repository, commits: Sequence[str], search: HistorySearch, store: Cache, progress: Progress | None
) -> dict[str, tuple[HistoryChange, ...]]:
    """By commit. A commit's answer never changes, so only new commits are read."""
    key = ("history", str(repository.root), search)
    known: dict[str, tuple[HistoryChange, ...]] = store.get(key) or {}
    new = [commit for commit in commits if commit not in known]
    edits = edits_of(repository, new, partial(_is_searched, frozenset(search.kinds)), search.paths)
    digest = partial(_digest, repository, search)
    found: dict[str, list[HistoryChange]] = {commit: [] for commit in new}
    for commit, change in read_changes(repository, edits, search.needles_for, digest, "Reading history", progress):
        found[commit].append(change)
    known |= {commit: tuple(sorted(changes, key=attrgetter("path"))) for commit, changes in found.items()}
    if new:
        store.put(key, {commit: found for commit, found in known.items() if not any(c.lost for c in found)})
    return known


def edits_of(
    repository: Repository, commits: Sequence[str], is_wanted: Callable[[str], bool], paths: Sequence[str] = ()
) -> list[FileEdit]:
    read = partial(repository.edits, is_wanted=cache(is_wanted), paths=paths)
    return [edit for batch in in_threads(read, commits, _BATCH) for edit in batch]


def _is_searched(kinds: frozenset[str], path: str) -> bool:
    return languages.files_like(path) in kinds or languages.files_named_like(path) in kinds


def _digest(
    repository: Repository, search: HistorySearch, changes: list[LineChange]
) -> list[tuple[str, HistoryChange]]:
    """Each with its commit."""
    with_skips = [change for change in changes if _may_add_a_skip(change, search)]
    blobs = repository.read([change.edit.after for change in with_skips], MAX_FILE_BYTES + 1)
    skips = {one.edit: _added_skips(one, data or b"", search) for one, data in zip(with_skips, blobs, strict=True)}
    found = []
    for change in changes:
        with contextlib.suppress(PastLimit):
            found.append((change.edit.commit, _change(change, skips.get(change.edit, ()), search.vocabulary)))
    return found


def _may_add_a_skip(change: LineChange, search: HistorySearch) -> bool:
    added = b"\n".join(line.text for line in change.added)
    held = (needle for needle in map(str.encode, search.skip_needles) if needle in added)
    return any(re.search(rb"(?<!\w)" + re.escape(needle), added) for needle in held)


def _change(change: LineChange, skips: tuple[AddedSkip, ...], vocabulary: Vocabulary) -> HistoryChange:
    path = change.edit.path
    added, gone = _text(change.added), _text(change.removed)
    lines = _folded(added)
    named = _macros(gone, vocabulary)
    naming = (line for line in gone.split("\n") if any(name in line for name in named) and not _TESTS.match(line))
    undefined = {name for line in naming for name in _defined_in(path, line, vocabulary)}
    macros = _macros(added, vocabulary)
    return HistoryChange(path, (*lines,), (*(_folded(gone) - lines),), (*macros,), skips, (*undefined,), change.lost)


def _text(lines: Sequence[Line]) -> str:
    if not lines:
        return ""
    return decode(b"".join(line.text + b"\n" for line in lines))


def _folded(text: str) -> set[str]:
    return {" ".join(line[:REACH].split()) for line in text.split("\n")} - {""}


def _macros(text: str, vocabulary: Vocabulary) -> set[str]:
    return {text[start:end] for start, end, _ in names_in(Source("", text, languages.FALLBACK), vocabulary)}


def _defined_in(path: str, line: str, vocabulary: Vocabulary) -> list[str]:
    source = source_of(path, line.encode())
    if not source:
        return []
    assigns = r"[\w\s]*\b{}\s*=(?!=)"  # a variable is defined where it is set
    return [
        seen.name
        for seen in find_macros(source, vocabulary, set())
        if seen.site.role == "definition"
        or (seen.site.role == "use" and re.match(assigns.format(seen.name), seen.site.code))
    ]


def _added_skips(change: LineChange, data: bytes, search: HistorySearch) -> tuple[AddedSkip, ...]:
    """Calls of one skip look alike, so the file as it then was must say which test each was added to."""
    with contextlib.suppress(PastLimit):
        if source := source_of(change.edit.path, data):
            lines = _numbers(change.added, data)
            own, _ = find_skips(source, search.vocabulary, set(), set(), only=lines)
            added = [*(seen for _, seen in own), *calls_on(source, search.helpers, lines)]
            return tuple(AddedSkip(fingerprint(seen), seen.scope, seen.name) for seen in added)
    return ()


def _numbers(lines: Sequence[Line], data: bytes) -> set[int]:
    numbers, number, done = set(), 1, 0
    for line in lines:
        number, done = number + data.count(b"\n", done, line.offset), line.offset
        numbers.add(number)
    return numbers
