"""Looks for damage in SQLite's files when `/readyz` is asked, as often as their size allows."""

import threading
import time
from collections.abc import Sequence
from pathlib import Path

from bot.server.logs import log
from bot.store.damage import damage_in, describe

_REST = 50  # times as long as a look took
_CHEAP_SECONDS = 0.05  # a look that is this short needs no rest
_WAIT_SECONDS = 0.8  # a probe may give up after one


class DamageWatch:
    def __init__(self, files: Sequence[Path]) -> None:
        self._files = files
        self._found: dict[Path, str] = {}
        self._next_look = 0.0
        self._looking = threading.Lock()

    def damage(self) -> dict[Path, str]:
        """What is wrong with each damaged file. While a long look goes on, what the last one found."""
        if self._files and time.monotonic() >= self._next_look and self._looking.acquire(blocking=False):
            look = threading.Thread(target=self._look, daemon=True)
            look.start()
            look.join(_WAIT_SECONDS)
        return self._found

    def _look(self) -> None:
        began = time.thread_time()
        try:
            found = {file: why for file in self._files if (why := damage_in(file))}
            for file in found.keys() - self._found.keys():
                log.error("%s", describe(file, found[file]))
            self._found = found
            if (took := time.thread_time() - began) > _CHEAP_SECONDS:
                self._next_look = time.monotonic() + _REST * took
        finally:
            self._looking.release()
