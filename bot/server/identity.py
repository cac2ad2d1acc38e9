"""A worker's name. A restart gets the same one, so it takes up its old jobs at once and waits for no lease."""

import hashlib
import itertools
import socket
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout


@contextmanager
def worker_name(folder: Path) -> Iterator[str]:
    """No two living processes have the same: each holds a lock, which the system frees only when it ends."""
    with ExitStack() as held:
        for slot in itertools.count():
            with suppress(Timeout):
                held.enter_context(FileLock(folder / f"{slot}.lock", blocking=False))
                break
        file = folder / f"{slot}.id"
        if not (file.exists() and file.read_bytes()):
            file.write_text(uuid.uuid4().hex)
        # With the host and the inode, a copy of the data folder makes another name.
        digest = hashlib.sha256(b"%s %d" % (file.read_bytes(), file.stat().st_ino)).hexdigest()
        yield f"{socket.gethostname()}-{digest[:12]}"
