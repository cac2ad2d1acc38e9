"""The files to scan: a commit, or a folder as it is on disk."""

import codecs
import os
import stat
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from bot import languages
from bot.git import GitError, Repository
from bot.model import Problem

MAX_FILE_BYTES = 64 * 2**20
_UTF16 = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_MISSING = "its content is missing from this copy of the repository"
_TOO_LARGE = f"it is larger than {MAX_FILE_BYTES // 2**20} MiB"

Candidate = tuple[str, bytes] | Problem


class Tree(Protocol):
    def candidates(self, needles: Sequence[str], under: str) -> Iterator[Candidate]:
        """The code files in the folder `under` ("" or "a/b/") that may hold a needle, and those that cannot be read."""

    def read(self, path: str) -> bytes | None:
        """A regular file's content, or None if there is none. Raises OSError if it is there and cannot be read."""


@dataclass(frozen=True)
class CommitTree:
    repository: Repository
    commit: str

    def candidates(self, needles: Sequence[str], under: str) -> Iterator[Candidate]:
        patterns = [*(needle.encode() for needle in needles), *_UTF16]  # git cannot search in UTF-16
        without_data = [f":(exclude,icase)*.{extension}" for extension in languages.data_extensions()]
        try:
            blobs = self.repository.blobs(self.commit)
            wanted = {path for path in blobs if path.startswith(under) and languages.reader_for(path)}
            found, unread = self.repository.grep(self.commit, patterns, [f":(literal){under or '.'}", *without_data])
            # A pathspec cannot take back an exclusion, so CMakeLists.txt and its like are simply read.
            found += [path for path in wanted if path.rpartition("/")[2].lower() in languages.code_named_like_data()]
            paths = sorted(wanted.intersection(found))
            contents = self.repository.read([blobs[path] for path in paths])
        except GitError as error:
            yield Problem(under or ".", str(error))
            return
        yield from (Problem(path, _MISSING) for path in sorted(wanted.intersection(unread)))
        for path, data in zip(paths, contents, strict=True):
            if data is None or len(data) > MAX_FILE_BYTES:
                yield Problem(path, _MISSING if data is None else _TOO_LARGE)
            else:
                yield path, data

    def read(self, path: str) -> bytes | None:
        blob = self.repository.blobs(self.commit, path).get(path)
        data = self.repository.read([blob])[0] if blob else None
        if blob and data is None:
            raise OSError(0, _MISSING)
        return data


@dataclass(frozen=True)
class DiskTree:
    root: Path
    repository: Repository | None

    def candidates(self, needles: Sequence[str], under: str) -> Iterator[Candidate]:
        patterns = [needle.encode() for needle in needles]
        problems: list[Problem] = []
        files = self.repository.files_on_disk() if self.repository else dict.fromkeys(self._walk(problems), False)
        yield from problems
        for path, left_out in sorted(files.items()):
            if not path.startswith(under) or not languages.reader_for(path):
                continue
            try:
                data = self.read(path)
            except OSError as error:
                yield Problem(path, str(error.strerror))
                continue
            if data is None and left_out:
                yield Problem(path, "this sparse checkout leaves it out")
            elif data and (data.startswith(_UTF16) or any(pattern in data for pattern in patterns)):
                yield path, data

    def read(self, path: str) -> bytes | None:
        try:
            status = (self.root / path).lstat()
        except (FileNotFoundError, NotADirectoryError):
            return None
        if not stat.S_ISREG(status.st_mode):
            return None
        if status.st_size > MAX_FILE_BYTES:
            raise OSError(0, _TOO_LARGE)
        return (self.root / path).read_bytes()

    def _walk(self, problems: list[Problem]) -> Iterator[str]:
        def report(error: OSError) -> None:
            problems.append(Problem(Path(error.filename).relative_to(self.root).as_posix(), str(error.strerror)))

        for folder, folders, names in os.walk(self.root, onerror=report):
            folders[:] = [name for name in folders if name not in (".git", ".hg", ".svn")]
            yield from (Path(folder, name).relative_to(self.root).as_posix() for name in names)
