"""Removes the clones that no job has used for a while. Any of them can be fetched again."""

import shutil
from contextlib import ExitStack, suppress
from datetime import datetime, timedelta
from pathlib import Path

from filelock import FileLock, Timeout

from bot.settings import Settings

_KEPT = timedelta(days=7)
_IN_USE = timedelta(hours=2)  # a job reads its clone for a while after it has let go of the locks
_SPARE = 0.1  # of the disk
_LOCKS = ("apply", "clone", "pulls", "create", "upstream")


def prune_clones(settings: Settings, now: datetime) -> None:
    """Those used longest ago go first. On a disk that is nearly full, so do recent ones."""
    kept = max(_KEPT, 2 * settings.sweep_interval)
    folders = [folder for kind in ("clones", "upstreams") for folder in settings.folder(kind).glob("*.git")]
    for folder in sorted(folders, key=_used_at):
        disk = shutil.disk_usage(settings.data_dir)
        spared = kept
        if disk.free < _SPARE * disk.total:
            spared = _IN_USE
        if _used_at(folder) > (now - spared).timestamp():
            break
        with suppress(Timeout, FileNotFoundError), ExitStack() as locks:
            for purpose in _LOCKS:
                locks.enter_context(FileLock(settings.folder("locks") / f"{folder.stem}.{purpose}", blocking=False))
            # Moved first, since half a clone would pass for a whole one.
            folder.rename(folder.with_suffix(f".{now.timestamp():.0f}.old"))
    for old in settings.data_dir.glob("*/*.old"):
        shutil.rmtree(old, ignore_errors=True)


def _used_at(folder: Path) -> float:
    try:
        return folder.stat().st_mtime
    except FileNotFoundError:  # another worker with the same data folder was quicker
        return 0
