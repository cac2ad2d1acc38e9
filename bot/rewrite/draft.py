"""A file that is rewritten in rounds, each of which reads what the last one left."""

from bot.rewrite.edits import Obstacle, edited, in_order
from bot.syntax.edits import Edit
from bot.syntax.source import Source
from bot.text import decode


class FileDraft:
    def __init__(self, source: Source, data: bytes) -> None:
        self.original = self.source = source
        self.before = self.data = data
        self.manual: list[Obstacle] = []
        self._rounds: list[list[Edit]] = []

    def apply(self, edits: list[Edit]) -> None:
        self.data = edited(self.data, edits)
        self.source = Source(self.source.path, decode(self.data), self.source.language)
        self._rounds.append(in_order(edits))

    def obstacle(self, offset: int, why: str) -> Obstacle:
        """At the line that the offset had before any round, since that is the file that its reader has."""
        for edits in reversed(self._rounds):
            for start, end, text in edits:
                if offset < start:
                    break
                offset = start if offset < start + len(text) else offset + end - start - len(text)
                if offset < end:
                    break
        return Obstacle(self.source.path, self.original.line_of(offset), why)
