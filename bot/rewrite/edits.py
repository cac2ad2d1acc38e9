"""Edits of a file's text, carried out on its bytes: the encoding, the line ends and all else stay as they are."""

import codecs
import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.errors import Refused
from bot.syntax.edits import Edit

_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


class Obstacle(NamedTuple):
    """A site that needs a person."""

    path: str
    line: int
    why: str  # a clause in Stopgap's own words


class CannotRewrite(Refused):
    def __init__(self, obstacles: Sequence[Obstacle]) -> None:
        super().__init__("; ".join(f"{path}:{line}: {why}" for path, line, why in obstacles))
        self.obstacles = tuple(obstacles)


class FileChange(NamedTuple):
    before: bytes
    after: bytes
    mode: str = "100644"


@dataclass(frozen=True)
class Rewrite:
    files: dict[str, FileChange] = field(default_factory=dict)  # by path from the repository's root
    manual: tuple[Obstacle, ...] = ()  # what it leaves for a person, though the patch is safe without


def edited(data: bytes, edits: Iterable[Edit]) -> bytes:
    """Edits may repeat, and deletions may overlap. Any other overlap is a ValueError, as is broken UTF-16."""
    mark = next((mark for mark in _MARKS if data.startswith(mark)), b"")
    encoding = _MARKS.get(mark, "utf-8")
    try:
        raw = data[len(mark) :].decode(encoding)
    except UnicodeDecodeError:
        if encoding != "utf-8":
            raise
        encoding, raw = "latin-1", data[len(mark) :].decode("latin-1")
    folded = [match.start() - count for count, match in enumerate(re.finditer("\r\n", raw))]
    pieces: list[str] = []
    done = 0
    for edit in in_order(edits):
        start, end = (offset + bisect_left(folded, offset) for offset in (edit.start, edit.end))
        pieces += (raw[done:start], edit.text.replace("\n", _line_end(raw, start)))
        done = end
    return mark + "".join([*pieces, raw[done:]]).encode(encoding)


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
    feed = raw.rfind("\n") if feed < 0 else feed
    if feed < 0:
        return "\r" if "\r" in raw else "\n"
    return "\r\n" if raw.endswith("\r", 0, feed) else "\n"
