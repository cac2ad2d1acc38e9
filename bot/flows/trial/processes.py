"""Runs the user's command, and leaves none of its processes behind."""

import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import PurePath
from typing import IO, NamedTuple

from bot.errors import StopgapError
from bot.text import decode

_POLL = 0.1  # seconds
_GRACE = 3  # seconds between SIGTERM and SIGKILL
_MOST_READ = 50 * 2**20  # bytes from the end of its output
_MOST_WRITTEN = 2**30  # a test that hangs may print until the disk is full
# Its input ends only if Stopgap dies, as by `kill -9`.
_WATCHDOG = 'read -r _; kill -s KILL -- "-$0"'


class Interrupted(StopgapError):
    def __init__(self, number: int, outcome: str = "") -> None:
        super().__init__(f"{signal.Signals(number).name} ended the trial. {outcome}".strip())
        self.number = number
        self.exit_code = 128 + number


class CommandFailed(StopgapError):
    def __init__(self, message: str, output: str) -> None:
        super().__init__(message)
        self.output = output


@dataclass
class Signals:
    """A signal is only noted, so that none can come between an edit and its undoing."""

    received: int = 0

    def check(self) -> None:
        if self.received:
            raise Interrupted(self.received)


@contextmanager
def noting_signals() -> Iterator[Signals]:
    signals = Signals()

    def note(number: int, _: object) -> None:
        signals.received = signals.received or number

    numbers = [signal.SIGINT, signal.SIGTERM, signal.SIGQUIT]
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as under nohup
        numbers.append(signal.SIGHUP)
    earlier = {number: signal.signal(number, note) for number in numbers}
    try:
        yield signals
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)


class Exit(NamedTuple):
    status: int
    timed_out: bool
    output: str
    seconds: float


def run(
    words: Sequence[str], folder: PurePath, environment: Mapping[str, str], timeout: float, tick: Callable[[], None]
) -> Exit:
    """`tick` is called while it runs, and may raise to end it."""
    tick()
    with tempfile.TemporaryFile() as output:
        began = time.monotonic()
        with _started(words, folder, environment, output) as process:
            timed_out = False
            while not timed_out and not _has_ended(process, _POLL):
                tick()
                timed_out = time.monotonic() - began > timeout or os.fstat(output.fileno()).st_size > _MOST_WRITTEN
            timed_out = timed_out and process.poll() is None  # it may have ended while Stopgap was suspended
        tick()  # a signal to the whole machine or job may have ended it, and that is no crash
        output.seek(max(0, os.fstat(output.fileno()).st_size - _MOST_READ))
        return Exit(process.returncode, timed_out, decode(output.read()), time.monotonic() - began)


@contextmanager
def _started(
    words: Sequence[str], folder: PurePath, environment: Mapping[str, str], output: IO[bytes]
) -> Iterator[subprocess.Popen[bytes]]:
    try:
        process = subprocess.Popen(
            words,
            cwd=folder,
            env={**environment, "PWD": str(folder)},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    except OSError as error:
        raise StopgapError(f"{words[0]} cannot be started: {error.strerror}. Check the command after `--`.") from None
    watchdog = None
    try:
        watchdog = subprocess.Popen(
            ["/bin/sh", "-c", _WATCHDOG, str(process.pid)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        yield process
    finally:
        _end_group(process)
        if watchdog:
            watchdog.kill()
            watchdog.communicate()


def _end_group(process: subprocess.Popen[bytes]) -> None:
    """SIGTERM first, so that a runner can end what it started in other groups."""
    for number in (signal.SIGTERM, signal.SIGKILL):
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, number)
        _has_ended(process, _GRACE)
    process.wait()


def _has_ended(process: subprocess.Popen[bytes], seconds: float) -> bool:
    with suppress(subprocess.TimeoutExpired):
        process.wait(seconds)
    return process.returncode is not None
