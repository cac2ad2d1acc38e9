"""Blocks that lie inside one another, looked up by an offset at a cost that does not grow with the file."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

from bot.syntax.source import Range


class Nesting:
    def __init__(self, blocks: Sequence[Range]) -> None:
        """The blocks are in the order of their starts."""
        self._blocks = blocks
        self._parents: list[int] = []
        opened = [-1]
        for index, (start, _) in enumerate(blocks):
            while opened[-1] >= 0 and blocks[opened[-1]][1] <= start:
                opened.pop()
            self._parents.append(opened[-1])
            opened.append(index)

    def around(self, offset: int) -> Iterator[int]:
        """The indexes of the blocks that hold the offset, from the inside out."""
        index = bisect_right(self._blocks, offset, key=lambda block: block[0]) - 1
        while index >= 0:
            if offset < self._blocks[index][1]:
                yield index
            index = self._parents[index]
