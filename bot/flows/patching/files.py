"""From a tree's files to drafts, and from the drafts back to the disk. A removal and a probe share these."""

import os
import shutil
import tempfile
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from bot.errors import Refused
from bot.flows import lifted_files
from bot.languages import language_of
from bot.rewrite.draft import FileDraft
from bot.rewrite.edits import CannotRewrite, FileChange, Obstacle, Rewrite
from bot.scan import Target
from bot.scan.files import source_of
from bot.scan.tree import File
from bot.syntax.limits import MAX_FILE_BYTES, PastLimit
from bot.syntax.source import Source
from bot.text import UTF16_MARKS


class TreeFiles:
    """The project's source files, for a language that asks who else uses a name. Each is read once, when asked for."""

    def __init__(self, target: Target) -> None:
        self._target = target
        self._sources: dict[str, Source | None] = {}
        self._unchanged: dict[str, FileDraft] = {}
        self._holding: dict[str, list[Source]] = {}
        self._naming: dict[str, Collection[str]] = {}
        self._loaded: dict[str, bytes] = {}

    def load(self, paths: Collection[str]) -> None:
        """Reads files that are about to be drafted, with one call to git for all."""
        files = [file for file in self._target.tree.files() if file.path in paths and not file.fault]
        for file, data in zip(files, self._target.tree.contents(files), strict=True):
            if isinstance(data, bytes) and len(data) <= MAX_FILE_BYTES:
                self._loaded[file.path] = data

    def narrow_search(self, name: str, paths: Collection[str]) -> None:
        """The scan found the name in these files only, which spares a search of the whole tree."""
        self._naming[name] = paths

    def holding(self, word: str) -> list[Source]:
        if word not in self._holding:
            sources = self._read(self._candidates(word))
            self._holding[word] = [source for source in sources if word in source.text]
        return self._holding[word]

    def draft(self, path: str) -> FileDraft:
        """Those of one file share what is worked out about its original."""
        if path not in self._unchanged:
            self._unchanged[path] = _draft_of(self._target, path, self._loaded.get(path))
        return FileDraft(self._unchanged[path].source, self._unchanged[path].data)

    def source(self, path: str) -> Source | None:
        if path not in self._files:
            return None
        return next(iter(self._read([self._files[path]])), None)

    @cached_property
    def _files(self) -> dict[str, File]:
        inside = (file for file in self._target.tree.files() if file.path.startswith(self._target.project))
        return {file.path: file for file in inside if not file.fault and language_of(file.path)}

    def _candidates(self, word: str) -> list[File]:
        if word in self._naming:
            return [self._files[path] for path in sorted(self._naming[word]) if path in self._files]
        matches = set(self._target.tree.search([word.encode(), *UTF16_MARKS], []))
        return [file for file in self._files.values() if file.path in matches or not file.searchable]

    def _read(self, files: Sequence[File]) -> list[Source]:
        new = [file for file in files if file.path not in self._sources]
        unread = [file for file in new if file.path not in self._loaded]
        read = dict(zip(unread, self._target.tree.contents(unread), strict=True))
        for file in new:
            self._sources[file.path] = None
            if isinstance(data := read.get(file, self._loaded.get(file.path)), bytes):
                with suppress(PastLimit):  # the scan has reported it
                    self._sources[file.path] = source_of(file.path, data)
        return [source for file in files if (source := self._sources[file.path])]


def _draft_of(target: Target, path: str, loaded: bytes | None) -> FileDraft:
    try:
        data = loaded or target.tree.read(path)
    except OSError as error:
        raise CannotRewrite([Obstacle(path, 1, f"it cannot be read: {error.strerror}")]) from None
    if data is None or not (source := source_of(path, data)):
        raise CannotRewrite([Obstacle(path, 1, "it has changed since the scan")])
    return FileDraft(source, data)


def obstacles_of(error: CannotRewrite | UnicodeError | PastLimit, path: str) -> Sequence[Obstacle]:
    """Why the file could not be rewritten."""
    if isinstance(error, CannotRewrite):
        return error.obstacles
    if isinstance(error, PastLimit):
        return [Obstacle(path, 1, str(error))]
    return [Obstacle(path, 1, "its encoding is broken, so its other bytes could not be kept")]


def rewrite_of(target: Target, drafts: Sequence[FileDraft], manual: Iterable[Obstacle]) -> Rewrite:
    changed = {draft.source.path: draft for draft in drafts if draft.is_changed}
    runnable: Collection[str] = ()
    if target.git and target.commit:
        runnable = target.git.executables(target.commit, list(changed))
    files = {
        path: FileChange(
            draft.before, draft.data, "100755" if path in runnable else "100644", tuple(draft.same_lines())
        )
        for path, draft in changed.items()
    }
    return Rewrite(files, tuple(sorted({*manual, *(note for draft in drafts for note in draft.manual)})))


def write_files(root: Path, rewrite: Rewrite) -> None:
    """Refused during a trial, since the rewrite would rest on its lifted files."""
    with lifted_files.locked(root):
        replace_files(root, rewrite)


def replace_files(root: Path, rewrite: Rewrite) -> None:
    """Every new file is written before any is put in place, so that a full disk changes nothing."""
    ready: dict[Path, Path] = {}
    try:
        for path, change in rewrite.files.items():
            file = root / path
            if file.read_bytes() != change.before:
                raise Refused(f"{path} has changed since it was read, so nothing was written. Run it again.")
            handle, name = tempfile.mkstemp(dir=file.parent, prefix=".stopgap-")
            ready[file] = Path(name)
            with os.fdopen(handle, "wb") as stream:
                stream.write(change.after)
            shutil.copymode(file, name)
        for file, new in ready.items():
            new.replace(file)
    finally:
        for new in ready.values():
            new.unlink(missing_ok=True)
