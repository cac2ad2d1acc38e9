"""Edits of a file's text, carried out on its bytes: the encoding, the line ends and all else stay as they are."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.errors import Refused
from bot.syntax.edits import Edit
from bot.text import read_text


class Obstacle(NamedTuple):
    """A site that needs a person."""

    path: str
    line: int
    why: str  # a clause in Stopgap's own words


class CannotRewrite(Refused):
    def __init__(self, obstacles: Sequence[Obstacle]) -> None:
        super().__init__("; ".join(f"{path}:{line}: {why}" for path, line, why in obstacles))
        self.obstacles = tuple(obstacles)


class SameLines(NamedTuple):
    """A run of lines that no edit touched, by the index of its first in each version."""

    before: int
    after: int
    length: int


class FileChange(NamedTuple):
    before: bytes
    after: bytes
    mode: str = "100644"
    same: Sequence[SameLines] = ()  # in the file's order. With these, a diff need not compare the whole file.


@dataclass(frozen=True)
class Rewrite:
    files: dict[str, FileChange] = field(default_factory=dict)  # by path from the repository's root
    manual: tuple[Obstacle, ...] = ()  # what it leaves for a person, though the patch is safe without


def edited(data: bytes, edits: Iterable[Edit]) -> bytes:
    """Edits may repeat, and deletions may overlap. Any other overlap is a ValueError, as is broken UTF-16."""
    decoded = read_text(data)
    if decoded.is_broken:
        raise UnicodeError(f"it is not valid {decoded.marked_as}")
    raw = decoded.text
    # Where each CRLF stands in the text that the edits index, in which it is one character.
    folded = [match.start() - count for count, match in enumerate(re.finditer("\r\n", raw))]
    pieces: list[str] = []
    done = 0
    for edit in in_order(edits):
        start = edit.start + bisect_left(folded, edit.start)
        end = edit.end + bisect_left(folded, edit.end)
        pieces += (raw[done:start], edit.text.replace("\n", _line_end(raw, start)))
        done = end
    return decoded.saved("".join([*pieces, raw[done:]]))


def in_order(edits: Iterable[Edit]) -> list[Edit]:
    ordered: list[Edit] = []
    for edit in sorted(set(edits)):
        if not ordered or edit.start >= ordered[-1].end:
            ordered.append(edit)
        elif edit.text or ordered[-1].text:
            raise ValueError("two edits overlap")
        else:
            ordered[-1] = Edit(ordered[-1].start, max(edit.end, ordered[-1].end))
    return ordered


def _line_end(raw: str, offset: int) -> str:
    """That of the line at the offset, since a file may mix them."""
    feed = raw.find("\n", offset)
    if feed < 0:
        feed = raw.rfind("\n")
    if feed < 0 and "\r" in raw:
        return "\r"
    if feed > 0 and raw[feed - 1] == "\r":
        return "\r\n"
    return "\n"
