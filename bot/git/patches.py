"""Reads the output of `git diff-tree --stdin -p -U0 --full-index`."""

import codecs
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

_HUNK = re.compile(rb"@@ \S+ \+(\d+)")
_INDEX = re.compile(rb"index \w+\.\.(\w+)")


@dataclass
class FilePatch:
    """Only the changed lines that hold a needle."""

    commit: str
    path: str = ""
    blob: str = ""  # after the change
    added: dict[int, bytes] = field(default_factory=dict)  # by line number
    removed: list[bytes] = field(default_factory=list)


def read_patches(lines: Iterable[bytes], needles: Sequence[bytes]) -> Iterator[FilePatch]:
    holds_a_needle = re.compile(b"|".join(map(re.escape, needles))).search
    commit, patch, number = "", FilePatch(""), None
    for line in lines:
        sign = line[:1]
        if number is not None and sign == b"+":
            if holds_a_needle(line):
                patch.added[number] = line[1:].removesuffix(b"\n")
            number += 1
        elif number is not None and sign == b"-":
            if holds_a_needle(line):
                patch.removed.append(line[1:].removesuffix(b"\n"))
        elif hunk := _HUNK.match(line):
            number = int(hunk[1])
        elif line.startswith(b"diff --git "):
            if patch.path:
                yield patch
            patch, number = FilePatch(commit), None
        elif index := _INDEX.match(line):
            patch.blob = index[1].decode()
        elif line.startswith((b"--- ", b"+++ ")) and line[4:] != b"/dev/null\n":
            patch.path = _path(line[4:].removesuffix(b"\n").removesuffix(b"\t"))
        elif re.fullmatch(rb"[0-9a-f]{40,64}\n", line):
            commit = line.decode().strip()
    if patch.path:
        yield patch


def _path(name: bytes) -> str:
    """Without its a/ or b/. git quotes an unusual name as C would."""
    if name.startswith(b'"'):
        name = codecs.decode(name[1:-1], "unicode_escape").encode("latin-1")
    return os.fsdecode(name[2:])
