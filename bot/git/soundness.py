"""Whether one of Stopgap's own clones is whole.

`git fsck` reads every object, which is too slow for each sweep. So a seal lists the files as Stopgap left them, and git
is asked only when they differ from it, or when git has complained of them since.
"""

import hashlib
import os
import re
import shutil
from contextlib import suppress
from pathlib import Path

from bot.git import process
from bot.git.process import SEAL

# An old commit with a bad date or name is as its authors made it.
_HARMLESS = re.compile(rb"(?:error|warning) in (?:commit|tree|tag|blob) |notice: ")


def discard_if_damaged(folder: Path) -> None:
    if not folder.exists() or _is_sealed(folder) or _passes_fsck(folder):
        return
    old = folder.with_suffix(f".{os.urandom(4).hex()}.old")
    folder.rename(old)  # moved first, since half a clone would pass for a whole one
    shutil.rmtree(old, ignore_errors=True)
    with suppress(OSError):
        old.unlink()


def seal(folder: Path) -> None:
    with suppress(OSError):
        (folder / SEAL).write_bytes(_listing(folder))


def is_doubted(folder: Path) -> bool:
    return not (folder / SEAL).exists()


def _is_sealed(folder: Path) -> bool:
    try:
        return (folder / SEAL).read_bytes() == _listing(folder)
    except OSError:
        return False


def _passes_fsck(folder: Path) -> bool:
    # Without --git-dir, git would take a folder with no HEAD for a part of whatever repository lies around it.
    done = process.run(folder.parent, f"--git-dir={folder}", "fsck", "--no-dangling", "--no-progress")
    complaints = (done.stdout + done.stderr).splitlines()
    return not done.returncode or (bool(complaints) and all(map(_HARMLESS.match, complaints)))


def _listing(folder: Path) -> bytes:
    """A digest of each file's name, size and time."""
    rows = []
    for place, _, names in os.walk(folder):
        rows.append(os.path.relpath(place, folder))
        for name in set(names) - {SEAL, "FETCH_HEAD"}:
            with suppress(FileNotFoundError):  # another job is fetching
                status = Path(place, name).stat()
                rows.append(f"{name} {status.st_size} {status.st_mtime_ns}")
    return hashlib.sha256(ascii(sorted(rows)).encode()).hexdigest().encode()
