"""The worker of `serve`. It is a process of its own, so that no scan keeps a webhook waiting for the interpreter."""

import os
import subprocess
import sys
import threading
from contextlib import suppress

from bot.server.logs import log

DAMAGED = 3  # the status of a worker that found its database damaged, which takes a person to mend
_RESTART_SECONDS, _DAMAGED_SECONDS = 3, 60


class ChildWorker:
    """Its standard input is a pipe: a byte wakes it, and the end, also that of a parent who was killed, stops it."""

    def __init__(self) -> None:
        self._reading, self._writing = os.pipe()
        os.set_blocking(self._writing, False)
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._keep_running, daemon=True)
        self._thread.start()

    def wake(self) -> None:
        if not self._stopping.is_set():
            with suppress(OSError):  # full, so it has been woken
                os.write(self._writing, b".")

    def stop(self) -> None:
        self._stopping.set()
        os.close(self._writing)
        self._thread.join(15)

    def _keep_running(self) -> None:
        # -P: the folder that `serve` was started in may be a checkout of someone's code.
        command = [sys.executable, "-P", "-c", "import bot.cli; bot.cli.main()", "worker", "--child"]
        while True:
            status = subprocess.call(command, stdin=self._reading)
            if self._stopping.wait(_DAMAGED_SECONDS if status == DAMAGED else _RESTART_SECONDS):
                return
            log.error("The worker ended with status %s. Starting another.", status)
