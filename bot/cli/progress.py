"""Shows on standard error how far long work has come. Quick work shows nothing."""

import contextlib
import os
import sys
import time
from collections.abc import Callable
from typing import TextIO

from bot.render.terminal import WIDTH

# Seconds until the first line, and between lines.
_TERMINAL, _LOG = (0.5, 0.1), (3.0, 5.0)


class Meter:
    """A `Progress`, and a context that leaves a terminal clean for the result or the error that follows."""

    def __init__(self, stream: TextIO | None = None, clock: Callable[[], float] = time.monotonic) -> None:
        self._stream, self._clock = stream or sys.stderr, clock
        self._redraws = bool(self._stream) and self._stream.isatty() and os.environ.get("TERM") != "dumb"
        delay, self._interval = _TERMINAL if self._redraws else _LOG
        self._due = clock() + delay
        self._drawn = 0  # columns of the line on the terminal

    def __call__(self, stage: str, done: int, total: int) -> None:
        now = self._clock()
        if now < self._due:
            return
        self._due = now + self._interval
        line = _line(stage, done, total)
        if self._redraws:
            line = line[: self._columns() - 1]  # a line that wraps cannot be drawn over
            self._write(f"\r{line.ljust(self._drawn)}")
            self._drawn = len(line)
        else:
            self._write(f"{line}\n")

    def __enter__(self) -> "Meter":
        return self

    def __exit__(self, *error: object) -> None:
        if self._drawn:
            self._write(f"\r{' ' * self._drawn}\r")
            self._drawn = 0

    def _columns(self) -> int:
        try:
            return os.get_terminal_size(self._stream.fileno()).columns or WIDTH
        except OSError:
            return WIDTH

    def _write(self, text: str) -> None:
        with contextlib.suppress(OSError):  # a log that went away must not stop a sweep between two writes
            if self._stream:
                self._stream.write(text)
                self._stream.flush()


def _line(stage: str, done: int, total: int) -> str:
    if total:
        return f"{stage}: {done:,} of {total:,}"
    if done:
        return f"{stage}: {done:,}"
    return f"{stage}..."
