"""Results kept as plain files. Losing or damaging one only costs time.

It holds each whole result, each file's markers, and what each commit did to markers. A file on disk counts as unchanged
if its inode, size and both time stamps are, and are over two seconds old. Entries carry a checksum and the version of
Stopgap's code and rules. The least recently used go first.
"""

import contextlib
import hashlib
import io
import os
import pickle
import time
from collections.abc import Callable
from dataclasses import dataclass, is_dataclass
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from bot import rulebook

T = TypeVar("T")

_MAX_BYTES = 512 * 2**20
_MAX_FILES = 5000
_RECORD_MODULES = (
    "bot.model",
    "bot.timeline",
    "bot.formulas",
    "bot.config",
    "bot.syntax.findings",
    "bot.scan.occurrences",
    "bot.scan.history",
    "bot.assess.pins",
    "bot.assess.reverts",
)
_next_pruning: dict[Path, float] = {}


@dataclass(frozen=True)
class Cache:
    """A key's repr must hold everything that its value depends on. With no folder, nothing is kept."""

    folder: Path | None = None

    def get(self, key: object) -> Any:
        if self.folder:
            file = self._file(key)
            with contextlib.suppress(OSError, pickle.UnpicklingError):
                checksum, _, content = file.read_bytes().partition(b"\n")
                if checksum == _checksum(file.name.encode(), content):
                    with contextlib.suppress(OSError):
                        os.utime(file)
                    return _DataOnly(io.BytesIO(content)).load()
        return None

    def put(self, key: object, value: object) -> None:
        if self.folder:
            file, content = self._file(key), pickle.dumps(value)
            scratch = file.with_suffix(f".{os.urandom(6).hex()}")
            with contextlib.suppress(OSError):
                scratch.write_bytes(_checksum(file.name.encode(), content) + b"\n" + content)
                scratch.replace(file)
                _prune(self.folder)
            with contextlib.suppress(OSError):
                scratch.unlink(missing_ok=True)

    def through(self, key: object, compute: Callable[[], T], keep: Callable[[T], bool] = lambda value: True) -> T:
        value: T = self.get(key)
        if value is None:
            value = compute()
            if keep(value):
                self.put(key, value)
        return value

    def _file(self, key: object) -> Path:
        assert self.folder
        return self.folder / _checksum(_code_version(), ascii(key).encode()).decode()


class _DataOnly(pickle.Unpickler):
    """A file here can make dates and Stopgap's own records, and can call nothing else."""

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == ("datetime", "date"):
            return date
        if module in _RECORD_MODULES and "." not in name:
            found = super().find_class(module, name)
            if is_dataclass(found):
                return found
        raise pickle.UnpicklingError(name)


def _prune(folder: Path) -> None:
    """Drops what was used longest ago. It looks at every file, so a worker does not do it for each new one."""
    if time.monotonic() < _next_pruning.get(folder, 0):
        return
    _next_pruning[folder] = time.monotonic() + 60
    entries = sorted(((entry.stat(), entry) for entry in folder.iterdir()), key=lambda row: -row[0].st_mtime)
    total = 0
    for count, (status, entry) in enumerate(entries):
        total += status.st_size
        if count >= _MAX_FILES or (count and total > _MAX_BYTES):
            entry.unlink()


def _checksum(*parts: bytes) -> bytes:
    return hashlib.sha256(b"".join(parts)).hexdigest().encode()


@cache
def _code_version() -> bytes:
    """Changes with any code or rule, so that an upgrade never reads an older version's results."""
    files = [*Path(rulebook.__file__).parent.rglob("*.py"), *rulebook.RULES.glob("*.yaml")]
    return _checksum(*(file.read_bytes() for file in sorted(files, key=str)))
