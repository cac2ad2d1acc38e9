"""A file that is rewritten in rounds, each of which reads what the last one left."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

from bot.rewrite.edits import Obstacle, SameLines, edited, in_order
from bot.syntax.change import Kept
from bot.syntax.edits import Edit
from bot.syntax.source import Range, Source
from bot.text import decode


class FileDraft:
    def __init__(self, source: Source, data: bytes) -> None:
        self.original = self.source = source
        self.before = self.data = data
        self.manual: list[Obstacle] = []
        self.kept = [Kept(0, 0, len(source.text))]
        self.unsupported: list[Range] = []  # of the original: what went because no supported version runs it

    @property
    def is_changed(self) -> bool:
        return self.data != self.before

    def apply(self, edits: list[Edit]) -> None:
        if not edits:
            return
        self.data = edited(self.data, edits)
        self.kept = list(_still_kept(self.kept, in_order(edits), len(self.source.text)))
        self.source = Source(self.source.path, decode(self.data), self.source.language)

    def drop_unsupported(self, edits: list[Edit]) -> None:
        """Applies edits that change nothing on any supported version."""
        for edit in edits:
            for stretch in self.kept:
                start, end = max(edit.start, stretch.after), min(edit.end, stretch.after + stretch.length)
                if start < end:
                    self.unsupported.append(
                        (start - stretch.after + stretch.before, end - stretch.after + stretch.before)
                    )
        self.apply(edits)

    def same_lines(self) -> Iterator[SameLines]:
        old, new = self.original, self.source
        for stretch in self.kept:
            first, first_now = old.line_of(stretch.before), new.line_of(stretch.after)
            length = old.line_of(stretch.before + stretch.length) - first
            if old.bounds(first)[0] == stretch.before and new.bounds(first_now)[0] == stretch.after:
                yield SameLines(first - 1, first_now - 1, length)
            elif length:
                yield SameLines(first, first_now, length - 1)

    def obstacle(self, offset: int, why: str) -> Obstacle:
        """At the line that the offset had before any round, since that is the file that its reader has."""
        index = bisect_right(self.kept, offset, key=lambda stretch: stretch.after) - 1
        was_at = 0
        if index >= 0:
            stretch = self.kept[index]
            was_at = stretch.before + min(offset - stretch.after, stretch.length)
        return Obstacle(self.source.path, self.original.line_of(was_at), why)

    def line_now(self, line: int) -> int | None:
        """Where the code on a line of the original file is now. None if it has gone."""
        start, end = self.original.bounds(line)
        start += self.original.indent_of(line)
        for stretch in self.kept:
            if stretch.before < end and start < stretch.before + stretch.length:
                return self.source.line_of(stretch.after + max(start - stretch.before, 0))
        return None


def _still_kept(kept: Sequence[Kept], edits: Sequence[Edit], size: int) -> Iterator[Kept]:
    """The parts of the stretches that lie between the edits."""
    index = done = shift = 0
    for edit in [*edits, Edit(size, size)]:
        while index < len(kept):
            stretch = kept[index]
            start, end = max(stretch.after, done), min(stretch.after + stretch.length, edit.start)
            if start < end:
                yield Kept(stretch.before + start - stretch.after, start + shift, end - start)
            if stretch.after + stretch.length > edit.start:
                break
            index += 1
        done = edit.end
        shift += len(edit.text) - (edit.end - edit.start)
