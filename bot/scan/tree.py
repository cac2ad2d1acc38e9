"""The files to scan: a commit, or a folder as it is on disk."""

import hashlib
import os
import stat
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from bot.git import Repository
from bot.syntax.limits import MAX_FILE_BYTES

_MISSING = "its content is missing from this copy of the repository"
_SETTLED_NS = 2 * 10**9  # a file that changed more recently may change again with no new time stamp


class File(NamedTuple):
    path: str
    version: str | None  # changes whenever the content does. None if that cannot be promised.
    size: int = 0  # of a file on disk
    fault: str = ""  # why it cannot be read
    searchable: bool = True  # git grep sees it as it is


class Tree(Protocol):
    @property
    def version(self) -> str | None:
        """Changes whenever any file does. None if that cannot be promised."""

    @property
    def root(self) -> Path: ...

    @property
    def place(self) -> str:
        """Tells this tree and its other versions from those of other repositories."""

    @property
    def readings(self) -> dict[object, Any]:
        """What this run has found in the files, so that it reads them once even with no cache."""

    def files(self) -> list[File]:
        """Regular files only. A path that ends in a slash is a folder that cannot be listed."""

    def search(self, needles: Sequence[bytes], pathspecs: Sequence[str], patterns: Sequence[str] = ()) -> list[str]:
        """The searchable files that hold a needle, or may match a pattern."""

    def contents(self, files: Sequence[File]) -> Iterator[bytes | OSError]:
        """Each file's bytes, cut off just past the limit on size."""

    def read(self, path: str) -> bytes | None:
        """A regular file's content, or None if there is none. Raises OSError if it is there and cannot be read."""


@dataclass(frozen=True)
class CommitTree:
    repository: Repository
    commit: str

    @property
    def version(self) -> str:
        return self.commit

    @property
    def root(self) -> Path:
        return self.repository.root

    @property
    def place(self) -> str:
        return f"commits of {self.root}"

    @cached_property
    def readings(self) -> dict[object, Any]:
        return {}

    def files(self) -> list[File]:
        return self._files

    @cached_property
    def _files(self) -> list[File]:
        return self._list()

    def _list(self, *paths: str) -> list[File]:
        return [File(path, blob) for path, blob in self.repository.blobs(self.commit, *paths)]

    def search(self, needles: Sequence[bytes], pathspecs: Sequence[str], patterns: Sequence[str] = ()) -> list[str]:
        return self.repository.grep(self.commit, needles, pathspecs, patterns)

    def contents(self, files: Sequence[File]) -> Iterator[bytes | OSError]:
        for data in self.repository.read([file.version or "" for file in files], MAX_FILE_BYTES + 1):
            yield OSError(0, _MISSING) if data is None else data

    def read(self, path: str) -> bytes | None:
        for data in list(self.contents([file for file in self._list(path) if file.path == path])):
            if isinstance(data, OSError):
                raise data
            return data
        return None


@dataclass(frozen=True)
class DiskTree:
    root: Path
    repository: Repository | None

    @property
    def version(self) -> str | None:
        files = self.files()
        if any(file.version is None and not file.fault for file in files):
            return None
        return hashlib.sha256(ascii([tuple(file) for file in files]).encode()).hexdigest()

    @property
    def place(self) -> str:
        return f"files in {self.root}"

    @cached_property
    def readings(self) -> dict[object, Any]:
        return {}

    def files(self) -> list[File]:
        return self._files

    @cached_property
    def _files(self) -> list[File]:
        found: list[File] = []
        tags = self._tagged_paths(found)
        root, settled = f"{self.root}/", time.time_ns() - _SETTLED_NS

        @cache
        def is_behind_a_link(folder: str) -> bool:
            return bool(folder) and ((self.root / folder).is_symlink() or is_behind_a_link(folder.rpartition("/")[0]))

        for path, tag in sorted(tags.items()):
            try:
                status = os.lstat(root + path)
                if not stat.S_ISREG(status.st_mode) or is_behind_a_link(path.rpartition("/")[0]):
                    continue
            except (FileNotFoundError, NotADirectoryError):
                if tag in "Ss":
                    found.append(File(path, None, fault="this sparse checkout leaves it out"))
            except OSError as error:
                found.append(File(path, None, fault=str(error.strerror)))
            else:
                searchable = tag == "H" and os.access(root + path, os.R_OK)
                found.append(File(path, _version(status, settled), status.st_size, "", searchable))
        return found

    def search(self, needles: Sequence[bytes], pathspecs: Sequence[str], patterns: Sequence[str] = ()) -> list[str]:
        if not self.repository:
            return []
        return self.repository.grep(None, needles, pathspecs, patterns)

    def contents(self, files: Sequence[File]) -> Iterator[bytes | OSError]:
        for file in files:
            try:
                with (self.root / file.path).open("rb") as stream:
                    yield stream.read(MAX_FILE_BYTES + 1 if file.size > MAX_FILE_BYTES else -1)
            except OSError as error:
                yield error

    def read(self, path: str) -> bytes | None:
        try:
            status = (self.root / path).lstat()
        except (FileNotFoundError, NotADirectoryError):
            return None
        if not stat.S_ISREG(status.st_mode):
            return None
        return (self.root / path).read_bytes()

    def _tagged_paths(self, unlisted: list[File]) -> dict[str, str]:
        """With git's tags. Outside a repository each path is untracked."""
        if self.repository:
            return self.repository.files_on_disk()
        return dict.fromkeys(self._walk(unlisted), "?")

    def _walk(self, unlisted: list[File]) -> Iterator[str]:
        def report(error: OSError) -> None:
            unlisted.append(
                File(f"{Path(error.filename).relative_to(self.root).as_posix()}/", None, 0, str(error.strerror))
            )

        for folder, folders, names in os.walk(self.root, onerror=report):
            folders[:] = [name for name in folders if name not in (".git", ".hg", ".svn")]
            inside = "".join(f"{part}/" for part in Path(folder).relative_to(self.root).parts)
            yield from (inside + name for name in names)


def _version(status: os.stat_result, settled: int) -> str | None:
    if max(status.st_ctime_ns, status.st_mtime_ns) >= settled:
        return None
    return f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
