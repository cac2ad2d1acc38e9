"""Reads the output of `git diff-tree --stdin -r -z`."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple


class FileEdit(NamedTuple):
    commit: str
    path: str
    before: str  # a blob's id, or empty where there was no regular file
    after: str


def read_edits(fields: Sequence[str]) -> Iterator[FileEdit]:
    commit, rows = "", iter(fields)
    for row in rows:
        if not row.startswith(":"):
            commit = row.partition(" ")[0]
            continue
        old_mode, new_mode, old, new, _ = row[1:].split()
        edit = FileEdit(commit, next(rows), _of_a_file(old, old_mode), _of_a_file(new, new_mode))
        if edit.before != edit.after:
            yield edit


def _of_a_file(id: str, mode: str) -> str:
    if mode.startswith("100"):
        return id
    return ""
