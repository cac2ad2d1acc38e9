"""The files of a tree, for a language that follows a skip beyond its own. Each is read only when it must be."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from functools import cache, cached_property
from pathlib import PurePosixPath
from typing import Any, TypeVar

from bot import languages
from bot.git import GitError
from bot.scan.tree import File, Tree
from bot.syntax.governed import Project
from bot.syntax.source import Source
from bot.text import decode

T = TypeVar("T")

_WORD = re.compile(r"\w+")


class TreeProject:
    """`Project` says what the methods do."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._derived: dict[object, Any] = {}
        self.text = cache(self._read)
        self._source = cache(self._open)
        self._unread = cache(self._faulty)
        self._index = cache(self._make_index)

    @cached_property
    def _files(self) -> dict[str, File]:
        return {file.path: file for file in self._tree.files()}

    @property
    def paths(self) -> Collection[str]:
        return self._files.keys()

    def source(self, path: str) -> Source | None:
        return self._source(path)

    def holding(self, word: str, like: Source, within: re.Pattern[str] | None = None) -> Sequence[str]:
        return self._index(like.language, within).get(word, ())

    def unread(self, like: Source) -> Sequence[str]:
        return self._unread(like.language)

    def once(self, derive: Callable[[Project], T]) -> T:
        if derive not in self._derived:
            self._derived[derive] = derive(self)
        result: T = self._derived[derive]
        return result

    def _read(self, file: PurePosixPath) -> str | None:
        try:
            data = self._tree.read(str(file))
        except (OSError, GitError):
            return None
        if data is None:
            return None
        return decode(data)

    def _open(self, path: str) -> Source | None:
        if path not in self.paths or (text := self.text(PurePosixPath(path))) is None:
            return None
        return Source(path, text, languages.language_of(path) or languages.FALLBACK)

    @cached_property
    def _by_language(self) -> dict[languages.Language | None, list[File]]:
        files = defaultdict(list)
        for file in self._files.values():
            files[languages.language_of(file.path)].append(file)
        return files

    def _faulty(self, language: languages.Language) -> list[str]:
        return [file.path for file in self._by_language[language] if file.fault]

    def _make_index(self, language: languages.Language, within: re.Pattern[str] | None) -> dict[str, list[str]]:
        """By word, the paths."""
        index = defaultdict(list)
        files = [file for file in self._by_language[language] if not file.fault]
        for file, data in zip(files, self._tree.contents(files), strict=True):
            if isinstance(data, OSError):
                self._unread(language).append(file.path)
                continue
            text = decode(data)
            if within:
                text = " ".join(within.findall(text))
            for word in set(_WORD.findall(text)):
                index[word].append(file.path)
        return index
