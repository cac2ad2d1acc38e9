"""From a tree's files to drafts, and from the drafts back to the disk. A removal and a probe share these."""

import os
import shutil
import tempfile
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from bot.errors import Refused
from bot.rewrite.draft import FileDraft
from bot.rewrite.edits import CannotRewrite, FileChange, Obstacle, Rewrite
from bot.scan import Target
from bot.scan.files import source_of
from bot.syntax.limits import PastLimit


def draft_of(target: Target, path: str) -> FileDraft:
    try:
        data = target.tree.read(path)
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
    changed = {draft.source.path: draft for draft in drafts if draft.data != draft.before}
    runnable: Collection[str] = ()
    if target.git and target.commit:
        runnable = target.git.executables(target.commit, list(changed))
    files = {
        path: FileChange(draft.before, draft.data, "100755" if path in runnable else "100644")
        for path, draft in changed.items()
    }
    return Rewrite(files, tuple(sorted({*manual, *(note for draft in drafts for note in draft.manual)})))


def write_files(root: Path, rewrite: Rewrite) -> None:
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
