"""Puts back the files that a trial edited. A journal outside the files outlasts `kill -9`.

Every command asks `recover` first, so this loads little.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bot.errors import Refused
from bot.render.words import count, printable
from bot.settings import Settings


def journal_of(root: Path, git_folder: Path | None, settings: Settings) -> Path:
    """A folder with each file as it was, under `before`, and as the trial made it, under `after`."""
    if git_folder:
        return git_folder / "stopgap-trial"
    import hashlib

    return settings.data_dir / "trials" / hashlib.sha256(os.fsencode(root)).hexdigest()[:32]


@contextmanager
def locked(root: Path) -> Iterator[None]:
    """The lock is on the folder itself: it needs no file, holds for any data folder, and ends with the process."""
    import fcntl

    handle = os.open(root, os.O_RDONLY)
    try:
        try:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise TrialRunning(f"A trial is running in {root}. Wait for it, or use another work tree.") from None
        yield
    finally:
        os.close(handle)


class TrialRunning(Refused):
    pass


def recover(root: Path, journal: Path) -> None:
    """After a trial that was killed. It tells the user itself, since the command may yet fail."""
    if not os.path.isdir(journal):  # noqa: PTH112 - it raises nothing for a folder that cannot be entered
        return
    try:
        with locked(root):
            restored, notes = restore(root, journal)
    except TrialRunning:
        restored, notes = 0, ["A trial is running here, so some skips are lifted until it ends."]
    if restored:
        notes.insert(0, f"A trial here was killed. Restored {count(restored, 'file')} that it had edited.")
    for note in notes:
        print(f"warning: {printable(note)}", file=sys.stderr)


def record(journal: Path, changes: dict[str, tuple[bytes, bytes]]) -> None:
    """By path, the bytes before and after. The journal is whole, or it is not there."""
    import shutil

    draft = journal.with_name(f"{journal.name}.new")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(mode=0o700, parents=True)
    for path, versions in changes.items():
        for side, data in zip(("before", "after"), versions, strict=True):
            (draft / side / path).parent.mkdir(parents=True, exist_ok=True)
            _write(draft / side / path, data)
    draft.rename(journal)


def restore(root: Path, journal: Path) -> tuple[int, list[str]]:
    """How many files it put back, and what to do about each that it did not. Hold the lock."""
    import shutil

    restored, edited = 0, []
    for copy in sorted(file for file in (journal / "after").rglob("*") if file.is_file()):
        path = copy.relative_to(journal / "after")
        file, before = root / path, (journal / "before" / path).read_bytes()
        now = file.read_bytes() if file.is_file() and not file.is_symlink() else None
        if now == copy.read_bytes():
            _replace(file, before)
            restored += 1
        elif now != before:
            edited.append(path)
    notes = _set_aside(root, journal, edited)
    shutil.rmtree(journal / "after", ignore_errors=True)  # first, so that what a kill leaves is an empty journal
    shutil.rmtree(journal, ignore_errors=True)
    return restored, notes


def _replace(file: Path, data: bytes) -> None:
    """Its time is now, so that no build takes what it made of the lifted file for up to date."""
    import shutil

    new = file.with_name(".stopgap-restoring")
    try:
        _write(new, data)
        shutil.copymode(file, new)
        new.replace(file)
    finally:
        new.unlink(missing_ok=True)


def _write(file: Path, data: bytes) -> None:
    with file.open("wb") as stream:
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())


def _set_aside(root: Path, journal: Path, edited: list[Path]) -> list[str]:
    if not edited:
        return []
    import shlex
    import shutil
    import tempfile

    kept = Path(tempfile.mkdtemp(dir=journal.parent, prefix=f"{journal.name}-kept-"))
    shutil.copytree(journal, kept, dirs_exist_ok=True)
    notes = []
    for path in edited:
        merge = shlex.join(["git", "merge-file", *(str(top / path) for top in (root, kept / "after", kept / "before"))])
        notes.append(
            f"{path} was changed during the trial, so it is left as it is, and may still lack what was lifted. "
            f"To put that back and keep your edit, run: {merge}"
        )
    return notes
