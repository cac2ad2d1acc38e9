"""How many markers each commit added and removed, those that no longer exist included.

It follows the branch's first parents, so a merged branch counts once, on the day of its merge. One pass over those
commits finds the files in which a line with a needle changed, and each such version is read as a scan would read it.
"""

import contextlib
import re
import string
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from bot import languages, rulebook
from bot.config import path_matcher
from bot.git import FileEdit, GitError, Repository
from bot.model import Introduced, Progress, Scan
from bot.scan import Target
from bot.scan.cache import Cache
from bot.scan.files import find_occurrences
from bot.scan.guesses import learn_words, settled
from bot.scan.history import edits_of
from bot.scan.ids import fingerprint
from bot.scan.line_changes import LineChange, Needles, read_changes
from bot.scan.markers import draft_markers, finish, last_name
from bot.scan.occurrences import MacroOccurrence, NoteOccurrence, Occurrence, Single, SkipOccurrence
from bot.scan.parallel import in_batches
from bot.scan.vocabulary import Vocabulary, rule
from bot.syntax.limits import MAX_FILE_BYTES, PastLimit
from bot.timeline import CountChange, Timeline

_STAGE = "Reading history for the chart"
_BATCH = 40  # files
_MOST_BY_HAND = 100  # bulky files in one commit
# A name that is only a word among a call's arguments, as in `add_test(conv SKIP_UNLESS_ALL GFX90A_DISABLED)`.
_MERE_ARGUMENT = re.compile(r"(?<=[\w)}] )(?<!define )(?<!else )\w*(?:SKIP\w*|_DISABLED)(?= [\w$]|\)|$)", re.ASCII)
_MAY_CITE = re.compile(rb"#\d|\d{3}|\d\.\d|[A-Za-z]-\d|(?i:issue|milestone|release)")  # a ticket or an end

Held = tuple[Occurrence, ...] | None  # by a version of a file; None if that could not be read
Files = dict[str, Held]  # by path


def read_timeline(target: Target, scan: Scan, store: Cache, progress: Progress | None) -> Timeline:
    """`scan` tells which files have a marker today."""
    git, tip = target.git, target.commit
    if not (git and tip):
        return Timeline(note="There is no history to show: no git commit holds these files.")
    if git.is_shallow():
        return Timeline(note="This clone is shallow, so it has no history to show. `git fetch --unshallow` brings it.")
    marked = frozenset(site.path for marker in scan.markers for site in marker.sites)
    home = target.parent or target.repository
    key = ("timeline", tip, target.config, target.project, target.folder, home, sorted(marked))
    try:
        compute = partial(_timeline, target, git, tip, marked, store, progress)
        return store.through(key, compute, lambda found: not found.note)
    except GitError as error:
        return Timeline(note=f"The history could not be read: {error}.")


def _timeline(
    target: Target, git: Repository, tip: str, marked: frozenset[str], store: Cache, progress: Progress | None
) -> Timeline:
    line, vocabulary = git.main_line(tip), Vocabulary.of(target.config)
    # Given a parent, git compares a merge with that one alone.
    pairs = [line[0].commit, *(f"{at.commit} {parent.commit}" for parent, at in pairwise(line))]
    edits = edits_of(git, pairs, partial(_is_code, target.project))
    last = {edit.path: edit for edit in edits}
    versions = _versions(git, _less_generated(edits, marked), target.project, vocabulary, store, progress)

    # A comment can gain or lose its ticket on a line with no needle. The file's last commit settles that.
    ever_read = {path for files in versions.values() for path in files}
    unsettled = [edit for path, edit in last.items() if path in marked or path in ever_read]
    unsettled = [edit for edit in unsettled if edit.path not in versions.setdefault(edit.commit, {})]
    for batch in in_batches(partial(_read_whole, git, vocabulary), unsettled, _BATCH, _STAGE, progress):
        for edit, held in batch:
            versions[edit.commit][edit.path] = held

    ledger = _Ledger(target, [seen for files in versions.values() for held in files.values() for seen in held or ()])
    turns = [ledger.enter(at, versions.get(at.commit, {})) for at in line]
    lost = {path for files in versions.values() for path, held in files.items() if held is None and ledger.shows(path)}
    note = ""
    if lost:
        note = f"Old versions of {len(lost):,} of the files could not be read, so the counts may be low."
    return Timeline(tuple(turn for turn in turns if turn.added or turn.removed), line[-1].date, note)


def _is_code(project: str, path: str) -> bool:
    return path.startswith(project) and languages.language_for_comments(path) is not None


def _less_generated(edits: list[FileEdit], marked: frozenset[str]) -> list[FileEdit]:
    """A commit that changes very many bulky files has generated them. Only those with a marker today are read."""
    bulky = {edit for edit in edits if edit.path not in marked and _language(edit.path).is_bulky}
    per_commit = Counter(edit.commit for edit in bulky)
    return [edit for edit in edits if per_commit[edit.commit] <= _MOST_BY_HAND or edit not in bulky]


def _language(path: str) -> languages.Language:
    return languages.language_of(path) or languages.FALLBACK


def _versions(
    git: Repository,
    edits: Sequence[FileEdit],
    project: str,
    vocabulary: Vocabulary,
    store: Cache,
    progress: Progress | None,
) -> dict[str, Files]:
    """By commit. Its answer never changes, so only new commits are read."""
    key = ("versions", str(git.root), vocabulary, project)
    known: dict[str, Files] = store.get(key) or {}
    new = [edit for edit in edits if edit.commit not in known]
    known |= {edit.commit: {} for edit in new}
    needles_for, digest = partial(_needles_for, vocabulary), partial(_read, git, vocabulary)
    for edit, held in read_changes(git, new, needles_for, digest, _STAGE, progress):
        known[edit.commit][edit.path] = held
    if new:
        store.put(key, {commit: files for commit, files in known.items() if None not in files.values()})
    return {edit.commit: known[edit.commit] for edit in edits}


def _needles_for(vocabulary: Vocabulary, path: str) -> Needles:
    return Needles(_needles(vocabulary, _language(path)))


@cache
def _needles(vocabulary: Vocabulary, language: languages.Language) -> tuple[str, ...]:
    return tuple(dict.fromkeys([*(vocabulary.needles() or string.ascii_letters), *language.skip_needles]))


@cache
def _needles_of_code(vocabulary: Vocabulary, language: languages.Language) -> tuple[str, ...]:
    return tuple(needle for needle in _needles(vocabulary, language) if needle not in _needles_of_comments())


@cache
def _needles_of_comments() -> frozenset[str]:
    return frozenset(rulebook.load("markers")["comments"]["needles"])


def _read(git: Repository, vocabulary: Vocabulary, changes: list[LineChange]) -> list[tuple[FileEdit, Held]]:
    return _read_whole(git, vocabulary, [one.edit for one in changes if one.lost or _may_count(one, vocabulary)])


def _read_whole(git: Repository, vocabulary: Vocabulary, edits: Sequence[FileEdit]) -> list[tuple[FileEdit, Held]]:
    found: dict[FileEdit, Held] = dict.fromkeys(edits, ())  # as a file that was deleted
    wanted = [edit for edit in edits if edit.after]
    for edit, data in zip(wanted, git.read([edit.after for edit in wanted], MAX_FILE_BYTES + 1), strict=True):
        if data is None:
            found[edit] = None
            continue
        with contextlib.suppress(PastLimit):  # as in a scan, a file past the limits yields nothing
            found[edit] = tuple(find_occurrences(edit.path, data, vocabulary))
    return list(found.items())


def _may_count(change: LineChange, vocabulary: Vocabulary) -> bool:
    """Most changes are to a plain TODO, or to a line that only looks like a skip."""
    of_code = _needles_of_code(vocabulary, _language(change.edit.path))
    for line in (*change.added, *change.removed):
        text = line.text.decode("latin-1")
        code = _MERE_ARGUMENT.sub("", " ".join(text.split()))
        if any(needle in code for needle in of_code) or rule("comments", "workaround").search(text):
            return True
        is_a_remark = any(needle in text for needle in _needles_of_comments())
        if is_a_remark and _MAY_CITE.search(line.text + b"\n".join(line.below.split(b"\n")[:3])):
            return True
    return False


class _Entry(NamedTuple):
    """A skip or a comment."""

    path: str
    kind: str
    fingerprint: str


_MOVED = attrgetter("kind", "fingerprint")  # what stays when it goes to another file
_REWORDED = attrgetter("path", "kind")  # and when it is reworded, or its test renamed


class _Ledger:
    """The markers of each file, as one commit after another changes them."""

    def __init__(self, target: Target, ever: Sequence[Occurrence]) -> None:
        self._target, self._excluded = target, path_matcher(target.config.exclude)
        self._words = learn_words(ever, target.config)
        self._called = {last_name(seen) for seen in ever if isinstance(seen, Single) and seen.site.role == "use"}
        names = {seen.name for seen in ever if isinstance(seen, MacroOccurrence)}
        suffixes = rulebook.load("markers")["workaround"]["helper_suffixes"]
        self._owners = {name + suffix: name for name in names for suffix in suffixes}
        self._definitions: dict[str, dict[str, Occurrence]] = defaultdict(dict)  # of skips, by name and path
        self._macros: dict[str, set[str]] = defaultdict(set)  # by path
        self._singles: dict[str, Counter[_Entry]] = defaultdict(Counter)  # by path
        self._homes = Counter[str]()  # how many files name each macro

    def shows(self, path: str) -> bool:
        return path.startswith(self._target.folder) and not self._excluded(path.removeprefix(self._target.project))

    def enter(self, at: Introduced, files: Files) -> CountChange:
        for path, held in files.items():
            for seen in held or ():
                if isinstance(seen, SkipOccurrence) and seen.site.role == "definition":
                    self._definitions[seen.name][path] = seen
        shift = Counter[str]()
        came: list[_Entry] = []
        went: list[_Entry] = []
        for path, held in files.items():
            if held is not None and self.shows(path):
                macros, singles = self._markers(path, held)
                shift.update(macros)
                shift.subtract(self._macros[path])
                came += (singles - self._singles[path]).elements()
                went += (self._singles[path] - singles).elements()
                self._macros[path], self._singles[path] = macros, singles
        born = [id for id, by in shift.items() if by and not self._homes[id]]
        self._homes.update(shift)
        retired = sorted(id for id, by in shift.items() if by and not self._homes[id])
        for same in (_MOVED, _REWORDED):
            came, went = _unmatched(came, went, same), _unmatched(went, came, same)
        return CountChange(at, len(born) + len(came), len(retired) + len(went), tuple(retired))

    def _markers(self, path: str, held: Sequence[Occurrence]) -> tuple[set[str], Counter[_Entry]]:
        config, home = self._target.config, self._target.parent or self._target.repository
        # What the rest of the tree would tell a scan: which decorators are in use, and which macros skip.
        own = [
            seen
            for seen in held
            if not (isinstance(seen, SkipOccurrence) and seen.site.role == "use" and seen.defines in self._called)
        ]
        used = sorted({last_name(seen) for seen in own if isinstance(seen, SkipOccurrence)})
        borrowed = [seen for name in used for where, seen in self._definitions[name].items() if where != path]
        macros, singles = set(), Counter[_Entry]()
        for draft in draft_markers([*settled(own, self._words, config, home), *borrowed], config, path.__eq__):
            for seen in draft.occurrences[:1]:
                if not isinstance(seen, Single):
                    macros.add(draft.id.removesuffix(draft.name) + self._owners.get(draft.name, draft.name))
                elif isinstance(seen, NoteOccurrence) and seen.needs_its_date:
                    continue  # the day on which it was added is not known here
                elif seen.kind != "skip" or not finish(draft, config, home, None, hosts=()).gate:
                    singles[_Entry(path, seen.kind, fingerprint(seen))] += 1
        return macros, singles


def _unmatched(these: list[_Entry], those: list[_Entry], same: Callable[[_Entry], object]) -> list[_Entry]:
    partners, left = Counter(same(one) for one in those), []
    for one in these:
        partners[same(one)] -= 1
        if partners[same(one)] < 0:
            left.append(one)
    return left
