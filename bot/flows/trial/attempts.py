"""Runs some of the lifted tests once, by their driver, and reads what that left."""

import glob
import math
import shutil
import signal
import stat
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path, PurePath

from bot.flows.trial import processes
from bot.flows.trial.commands import file_holds, whole_words
from bot.results.cases import Case, messages
from bot.results.reading import MOST_BYTES, File, Reading
from bot.results.records import BadReport, Result
from bot.syntax.driver import Built, Command, Driver, Ended, Invocation, Request, Wanted


@dataclass
class Attempt:
    reports: list[bytes] = field(default_factory=list)
    results: list[Result] = field(default_factory=list)
    messages: dict[tuple[str, str], str] = field(default_factory=dict)  # of failures and skips, by suite and name
    unfinished: list[Case] = field(default_factory=list)
    unrun: dict[Wanted, str] = field(default_factory=dict)  # why not, where the driver knows
    began: bool | None = None
    is_whole: bool = True
    seconds: float = 0  # of its longest invocation
    exit: processes.Exit = processes.Exit(0, False, "", 0)  # of the first invocation that broke, or else the last

    @property
    def ending(self) -> str:
        """How it ended, to follow "it"."""
        if self.exit.timed_out:
            return "did not end in time"
        if self.exit.status < 0:
            return f"was ended by a signal ({signal.strsignal(-self.exit.status)})"
        if not self.exit.status:  # as Maven does when a test has ended its JVM
            return "left no whole report"
        return f"exited with {self.exit.status}"


@dataclass(frozen=True)
class Bench:
    command: Command
    driver: Driver
    scratch: Path
    timeout: float
    listing: str = ""
    built: Built = Built()

    def prepared(self, lifted_at: int, tick: Callable[[], None]) -> "Bench":
        """With what the driver must know of the build. `lifted_at` is a file's time, in nanoseconds."""
        folder = Path(self.command.folder)
        built = Built(cache(partial(_is_new_program, folder, lifted_at)), cache(partial(file_holds, folder)))
        bench = replace(self, built=built)
        if not self.driver.listing:
            return bench
        lister = replace(self, timeout=math.inf) if self.driver.builds else self
        exit, _ = lister._run(self.driver.listing(self.command), tick)
        if exit.status or exit.timed_out:
            message = "The command could not list its tests, so no evidence was stored. Make it work by itself first."
            raise processes.CommandFailed(message, exit.output)
        return replace(bench, listing=exit.output)

    def attempt(self, tests: Sequence[Wanted], tick: Callable[[], None]) -> Attempt:
        reports = self.scratch / "reports"
        request = Request(self.command, tests, reports, self.scratch, self.timeout, self.listing, self.built)
        attempt, beginnings = Attempt(), set()
        for invocation in self.driver.invocations(request):
            exit, files = self._run(invocation, tick)
            reported = self.driver.read(Ended(request, invocation, exit.status, exit.timed_out, exit.output, files))
            readable = [_add_report(attempt, report) for report in reported.reports]
            is_whole = reported.is_whole
            if is_whole is None:
                is_whole = any(readable) and not _was_killed(exit)
            if attempt.is_whole:
                attempt.exit = exit
            attempt.is_whole &= is_whole and all(readable)
            attempt.unfinished += reported.unfinished
            attempt.unrun |= reported.unrun
            attempt.seconds = max(attempt.seconds, exit.seconds)
            beginnings.add(reported.began)
        if True in beginnings or beginnings == {False}:
            attempt.began = True in beginnings
        return attempt

    def _run(self, invocation: Invocation, tick: Callable[[], None]) -> tuple[processes.Exit, dict[str, bytes]]:
        reports = self.scratch / "reports"
        shutil.rmtree(reports, ignore_errors=True)
        reports.mkdir(exist_ok=True)
        for path, text in invocation.files.items():
            Path(path).parent.mkdir(parents=True, exist_ok=True)
            Path(path).write_text(text, encoding="utf-8")
        earlier = self._collected(invocation)
        environment = {**self.command.environment, **invocation.environment}
        words = whole_words(self.command, invocation)
        exit = processes.run(words, self.command.folder, environment, self.timeout, tick)
        new = [name for name, written in self._collected(invocation).items() if earlier.get(name) != written]
        own = (str(file.relative_to(reports)) for file in reports.rglob("*"))
        return exit, dict([*_contents(reports, own), *_contents(Path(self.command.folder), new)])

    def _collected(self, invocation: Invocation) -> dict[str, int]:
        """By path, when each was written."""
        folder, found = Path(self.command.folder), {}
        for pattern in invocation.collects:
            for name in glob.glob(pattern, root_dir=folder, recursive=True):  # noqa: PTH207 - it may be absolute
                with suppress(OSError):
                    found[name] = (folder / name).stat().st_mtime_ns
        return found


def _is_new_program(folder: Path, time: int, path: PurePath) -> bool:
    """A script may start an old program. A file from a clock that is ahead is new only by the time that it claims."""
    with suppress(OSError, ValueError):  # any argument may be asked about
        status = (folder / path).stat()
        if stat.S_ISREG(status.st_mode) and status.st_mode & stat.S_IXUSR:
            with (folder / path).open("rb") as stream:
                return min(status.st_mtime_ns, status.st_ctime_ns) > time and stream.read(2) != b"#!"
    return False


def _was_killed(exit: processes.Exit) -> bool:
    """A shell or another wrapper gives a signal as 128 more than its number."""
    return exit.timed_out or exit.status < 0 or 128 < exit.status < 128 + 32


def _contents(folder: Path, names: Iterable[str]) -> Iterator[tuple[str, bytes]]:
    for name in names:
        if (folder / name).is_file():
            with (folder / name).open("rb") as stream:
                yield name, stream.read(MOST_BYTES + 1)


def _add_report(attempt: Attempt, data: bytes) -> bool:
    """False for one that is empty or cut short, as a crash leaves it."""
    try:
        found = list(Reading().reports([File("The report", data)]))
    except BadReport:
        return False
    if not found:
        return False
    attempt.reports.append(data)
    attempt.results += (result for report in found for result in report.contents.results)
    with suppress(BadReport):  # it is gtest's JSON
        attempt.messages = messages(data.lstrip()) | attempt.messages
    return True
