"""What commits did to the lines that hold a needle.

Each version of a file is searched once, and only the lines that were found are compared. That is several times faster
than having git compare whole files, or match its pathspecs against every tree.
"""

import contextlib
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import compress, count
from operator import itemgetter, ne
from typing import NamedTuple, TypeVar

from ahocorasick_rs import BytesAhoCorasick, Implementation, MatchKind

from bot.git import FileEdit, GitError, Repository
from bot.model import Progress
from bot.scan.parallel import in_batches
from bot.syntax.limits import MAX_FILE_BYTES

R = TypeVar("R")

_FEWEST_EDITS, _MOST_EDITS = 100, 1500  # in a batch
_MOST_LOST = 100  # paths
_AROUND = 160  # bytes on each side, which tell a line from others like it
_LACKS = "this copy of the repository lacks old files, which a full clone has"


class Line(NamedTuple):
    text: bytes
    above: bytes
    below: bytes
    offset: int


_Found = tuple[bytes, bytes, bytes, int]  # a Line's fields. Nearly all are dropped, and tuples are faster to make.


@dataclass(frozen=True)
class LineChange:
    edit: FileEdit
    added: Sequence[Line] = ()
    removed: Sequence[Line] = ()
    lost: bool = False  # this copy of the repository lacks one of the two versions


@dataclass(frozen=True)
class Needles:
    words: tuple[str, ...]
    placed: tuple[str, ...] = ()  # those whose line means something else in another place, as a skip's does


def read_changes(
    git: Repository,
    edits: Sequence[FileEdit],
    needles_for: Callable[[str], Needles],
    digest: Callable[[list[LineChange]], list[R]],
    stage: str,
    progress: Progress | None,
) -> list[R]:
    """`needles_for` takes a path. `digest` gets the changes of a batch, in the process that found them."""
    # git stores a file's versions as differences from the newest, so it reads them fastest in this order. Files that
    # changed most are large. They go first, so that no core is left alone with one at the end.
    by_name: dict[str, list[FileEdit]] = defaultdict(list)
    for edit in reversed(edits):
        by_name[edit.path.rpartition("/")[2]].append(edit)
    in_order = [edit for alike in sorted(by_name.values(), key=len, reverse=True) for edit in alike]
    size = min(max(len(edits) // 16, _FEWEST_EDITS), _MOST_EDITS)
    batches = in_batches(partial(_read, git, needles_for, digest), in_order, size, stage, progress)
    return [result for batch in batches for result in batch]


def _read(
    git: Repository,
    needles_for: Callable[[str], Needles],
    digest: Callable[[list[LineChange]], list[R]],
    edits: Sequence[FileEdit],
) -> list[R]:
    needles = {path: needles_for(path) for path in {edit.path for edit in edits}}
    paths = {blob: edit.path for edit in edits for blob in (edit.after, edit.before) if blob}
    lines: dict[str, list[_Found]] = {"": []}
    try:
        for blob, data in zip(paths, git.read(list(paths), MAX_FILE_BYTES), strict=True):
            if data is not None:
                lines[blob] = _lines(data, _finder(needles[paths[blob]].words)(data))
    except GitError:  # as in a partial clone
        raise GitError(_LACKS) from None
    changes = []
    for edit in edits:
        if edit.before not in lines or edit.after not in lines:
            changes.append(LineChange(edit, lost=True))
        elif change := _compared(edit, lines[edit.before], lines[edit.after], needles[edit.path].placed):
            changes.append(change)
    if len({change.edit.path for change in changes if change.lost}) > _MOST_LOST:
        raise GitError(_LACKS)
    return digest(changes)


@lru_cache(maxsize=32)
def _finder(words: tuple[str, ...]) -> Callable[[bytes], list[int]]:
    """It gives the needles' offsets."""
    if any(len(word) < 2 for word in words):
        return _every_line
    # Only with this kind of match does the library search many bytes at a time.
    search = BytesAhoCorasick([word.encode() for word in words], MatchKind.LeftmostFirst, Implementation.DFA)
    return lambda data: [start for _, start, _ in search.find_matches_as_indexes(data)]


def _every_line(data: bytes) -> list[int]:
    starts = [0]
    with contextlib.suppress(ValueError):
        while True:
            starts.append(data.index(b"\n", starts[-1]) + 1)
    return starts


def _lines(data: bytes, offsets: Sequence[int]) -> list[_Found]:
    lines, end = [], -1
    for offset in offsets:
        if offset <= end:
            continue
        start, end = data.rfind(b"\n", 0, offset) + 1, data.find(b"\n", offset)
        if end < 0:
            end = len(data)
        above = start - _AROUND if start > _AROUND else 0
        lines.append((data[start:end], data[above:start], data[end : end + _AROUND], start))
    return lines


def _line_above(line: _Found) -> tuple[bytes, bytes]:
    text, above, _, _ = line
    return text, above.rstrip().rpartition(b"\n")[2]


def _line_below(line: _Found) -> tuple[bytes, bytes]:
    text, _, below, _ = line
    return text, below.lstrip().partition(b"\n")[0]


_IN_ITS_PLACE, _WITH_ALL_ABOVE, _WITH_ALL_BELOW = itemgetter(0, 1, 2), itemgetter(0, 1), itemgetter(0, 2)
# By what else a line of one version is known in the other, the surest first.
_LIKENESSES = (_WITH_ALL_BELOW, _WITH_ALL_ABOVE, _line_below, _line_above)


def _compared(edit: FileEdit, old: list[_Found], new: list[_Found], placed: Sequence[str]) -> LineChange | None:
    def unless_placed(line: _Found) -> object:
        if any(needle.encode() in line[0] for needle in placed):
            return line
        return line[0]

    old, new = _less_pairs(old, new, _IN_ITS_PLACE)
    unsure = new
    for likeness in (*_LIKENESSES, unless_placed):
        if not (old and new):
            break
        old, new = _less_pairs(old, new, likeness)
    if not (old or new):
        return None
    # Of several alike, any may be the new one. To take an old one for new changes no date.
    added = {text for text, *_ in new}
    return LineChange(edit, [Line(*line) for line in unsure if line[0] in added], [Line(*line) for line in old])


def _less_pairs(
    old: list[_Found], new: list[_Found], likeness: Callable[[_Found], object]
) -> tuple[list[_Found], list[_Found]]:
    if not (old and new):
        return old, new
    before, after = list(map(likeness, old)), list(map(likeness, new))
    if before == after:
        return [], []
    # Lines that are alike at the start pair off in turn, and most lines are.
    same = next(compress(count(), map(ne, before, after)), min(len(old), len(new)))
    old, new, before, after = old[same:], new[same:], before[same:], after[same:]
    return _unmatched(old, before, after), _unmatched(new, after, before)


def _unmatched(lines: list[_Found], keys: list[object], others: list[object]) -> list[_Found]:
    partners, left = Counter(others), []
    for line, key in zip(lines, keys, strict=True):
        if unpaired := partners.get(key):
            partners[key] = unpaired - 1
        else:
            left.append(line)
    return left
