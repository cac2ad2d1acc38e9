"""A file before and after a patch's edits, whatever made them. A language judges from this whether it still builds."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

from bot.syntax.source import Range, Source

_WORD = re.compile(r"[^\W\d]\w*")


class Kept(NamedTuple):
    """A stretch of text that no edit touched, and where it begins in each version."""

    before: int
    after: int
    length: int


class Fault(NamedTuple):
    """A place that refuses the patch. `source` is the changed file as it is now, or one of the others."""

    source: Source
    offset: int
    why: str


class Files(Protocol):
    """The tree's source files, as the patch leaves them so far."""

    def holding(self, word: str) -> Iterable[Source]:
        """Those whose text holds the word, even as a part of another."""

    def source(self, path: str) -> Source | None: ...


@dataclass(frozen=True)
class Change:
    before: Source
    after: Source
    kept: Sequence[Kept]  # in the file's order
    files: Files
    is_probe: bool = False  # then only what would break the build or the run is to go
    unsupported: Sequence[Range] = ()  # of `before`: it went because no supported version runs it

    def was_supported(self, offset: int) -> bool:
        return not any(start <= offset < end for start, end in self.unsupported)

    def others_holding(self, word: str) -> Iterator[Source]:
        return (source for source in self.files.holding(word) if source.path != self.after.path)

    @cached_property
    def removed(self) -> list[Range]:
        """What has gone from `before`, or was replaced."""
        ranges, done = [], 0
        for stretch in [*self.kept, Kept(len(self.before.text), 0, 0)]:
            if stretch.before > done:
                ranges.append((done, stretch.before))
            done = stretch.before + stretch.length
        return ranges

    @cached_property
    def removed_words(self) -> set[str]:
        """Those of strings and comments too. A word that lost only some letters counts."""
        words: set[str] = set()
        for start, end in self.removed:
            first = self.before.bounds(self.before.line_of(start))[0]
            last = self.before.bounds(self.before.line_of(end))[1]
            found = _WORD.finditer(self.before.text, max(first, start - 200), min(last, end + 200))
            words.update(match[0] for match in found if match.end() > start and match.start() < end)
        return words

    def was_at(self, offset: int) -> int | None:
        """Where a character of `after` stood in `before`. None if it is new."""
        index = bisect_right(self.kept, offset, key=lambda stretch: stretch.after) - 1
        if index < 0 or offset >= (stretch := self.kept[index]).after + stretch.length:
            return None
        return stretch.before + offset - stretch.after

    def is_at(self, offset: int) -> int | None:
        """Where a character of `before` stands in `after`. None if it has gone."""
        index = bisect_right(self.kept, offset, key=lambda stretch: stretch.before) - 1
        if index < 0 or offset >= (stretch := self.kept[index]).before + stretch.length:
            return None
        return stretch.after + offset - stretch.before
