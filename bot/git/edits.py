"""Reads the output of `git diff-tree --stdin -r -z`."""

import os
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

# A commit; or two modes, of which only those of regular files are taken, two blobs, a letter and a path.
_ROW = re.compile(r"(\w++)[^\0]*+\0|:(100)?\d++ (100)?\d++ (\w++) (\w++) \w++\0([^\0]++)\0", re.ASCII)


class FileEdit(NamedTuple):
    commit: str
    path: str
    before: str  # a blob's id, or empty where there was no regular file
    after: str


def read_edits(output: bytes, is_wanted: Callable[[str], bool]) -> Iterator[FileEdit]:
    commit = ""
    for heading, was_a_file, is_a_file, old, new, path in _ROW.findall(os.fsdecode(output)):
        commit = heading or commit
        before, after = was_a_file and old, is_a_file and new
        if before != after and is_wanted(path):
            yield FileEdit(commit, path, before, after)
