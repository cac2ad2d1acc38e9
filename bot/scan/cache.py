"""Keeps whole scans of commits, so that a sweep with no new commit reads no file. Losing it only costs time."""

import contextlib
import hashlib
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path

from bot import rulebook
from bot.model import Scan

_KEPT = 2000  # scans


def cached(folder: Path, inputs: object, compute: Callable[[], Scan]) -> Scan:
    """The scan for `inputs`, whose repr must hold everything that the result depends on."""
    from pydantic import TypeAdapter

    adapter = TypeAdapter(Scan)
    file = folder / f"{hashlib.sha256(_code_version() + ascii(inputs).encode()).hexdigest()}.json"
    with contextlib.suppress(OSError, ValueError):
        checksum, _, content = file.read_bytes().partition(b"\n")
        if checksum == _checksum(content):
            file.touch()
            return adapter.validate_json(content)
    scan = compute()
    if scan.complete and not scan.notes:  # a missing blob or a shallow history may be mended by the next run
        with contextlib.suppress(OSError, ValueError):
            content = adapter.dump_json(scan)
            with tempfile.NamedTemporaryFile(dir=folder, delete=False) as scratch:
                scratch.write(_checksum(content) + b"\n" + content)
            Path(scratch.name).replace(file)
            for old in sorted(folder.iterdir(), key=lambda entry: entry.stat().st_mtime)[:-_KEPT]:
                old.unlink()
    return scan


def _checksum(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest().encode()


@cache
def _code_version() -> bytes:
    """Changes with any code or rule, so that an upgrade never reads an older version's results."""
    files = [*Path(rulebook.__file__).parent.rglob("*.py"), *rulebook.RULES.glob("*.yaml")]
    return _checksum(b"".join(file.read_bytes() for file in sorted(files)))
