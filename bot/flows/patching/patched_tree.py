"""A tree as it would be with a patch, which is not written anywhere."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from bot.scan.tree import File, Tree


@dataclass(frozen=True)
class PatchedTree:
    base: Tree
    changed: Mapping[str, bytes]

    @property
    def version(self) -> None:
        return None

    @property
    def root(self) -> Path:
        return self.base.root

    @property
    def place(self) -> str:
        return self.base.place

    @property
    def readings(self) -> dict[object, Any]:
        return self.base.readings

    def files(self) -> list[File]:
        return self._files

    @cached_property
    def _files(self) -> list[File]:
        return [self._patched(file) for file in self.base.files()]

    def _patched(self, file: File) -> File:
        if file.path not in self.changed:
            return file
        return File(file.path, None, len(self.changed[file.path]), searchable=False)

    def search(self, needles: Sequence[bytes], pathspecs: Sequence[str], patterns: Sequence[str] = ()) -> list[str]:
        return [path for path in self.base.search(needles, pathspecs, patterns) if path not in self.changed]

    def contents(self, files: Sequence[File]) -> Iterator[bytes | OSError]:
        others = [file for file in files if file.path not in self.changed]
        read = dict(zip(others, self.base.contents(others), strict=True))
        for file in files:
            yield self.changed[file.path] if file.path in self.changed else read[file]

    def read(self, path: str) -> bytes | None:
        if path in self.changed:
            return self.changed[path]
        return self.base.read(path)
