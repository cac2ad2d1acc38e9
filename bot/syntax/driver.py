"""How a trial drives a test program: whether a command is that program, what to add to it, and how to read it.

A driver does no I/O. The trial starts the processes, repeats them, and splits the tests to single out a crash.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import NamedTuple

from bot.results.cases import Case


@dataclass(frozen=True)
class Command:
    """What the user typed."""

    wrapper: tuple[str, ...]  # such as `uv run` or `python -m`
    words: tuple[str, ...]  # the program and its arguments
    root: PurePath  # the project's, absolute. The path of a wanted test starts here.
    folder: PurePath  # where the command runs, absolute
    environment: Mapping[str, str]  # with what the wrapper sets
    read: Callable[[PurePath], str | None]  # a file's text, if it is there. A relative path starts at `folder`.
    program_holds: Callable[[bytes], bool]  # whether the program's own file has these bytes

    @property
    def name(self) -> str:
        """The program's, without its folder, a Windows extension or npx's `@version`."""
        return bare_name(self.words[0])


class Wanted(NamedTuple):
    """Some tests to run."""

    program: str  # the name of the `Program` in whose words the pattern is; empty for a reproducer
    pattern: str  # a reproducer's is what the user gave to --tests
    path: str  # of the file with the skip; empty for a reproducer
    name: str = ""  # of the skip's test or group, as the scan gives it


class Built(NamedTuple):
    """What a compiled program's driver must know of the files that it runs. A relative path starts at `folder`."""

    is_new: Callable[[PurePath], bool] = lambda path: False  # it is a program, and was written after the lift
    holds: Callable[[PurePath, bytes], bool] = lambda path, wanted: False


@dataclass(frozen=True)
class Request:
    """One run of some of the lifted tests: all that have not failed yet, or those of one marker."""

    command: Command
    tests: Sequence[Wanted]  # never empty
    reports: PurePath  # an empty folder for this run, absolute and outside the tree
    scratch: PurePath  # a folder that lasts for the whole trial
    timeout: float  # the seconds after which the trial ends each invocation
    listing: str = ""  # what the driver's `listing` printed
    built: Built = Built()

    @property
    def patterns(self) -> list[str]:
        return list(dict.fromkeys(test.pattern for test in self.tests))


@dataclass(frozen=True)
class Invocation:
    words: Sequence[str]  # in place of the command's `words`; the trial puts the wrapper before them
    environment: Mapping[str, str] = field(default_factory=dict)  # besides the user's
    files: Mapping[PurePath, str] = field(default_factory=dict)  # to write first, in `reports` or `scratch`
    # Globs from the command's folder, for a program that cannot be told where to report. Only new files are read.
    collects: Sequence[str] = ()
    tests: Sequence[Wanted] = ()  # its share of the request's, if the driver needs that to read what it left


@dataclass(frozen=True)
class Ended:
    """What one invocation left."""

    request: Request
    invocation: Invocation
    status: int  # its exit code, or minus the signal that ended it
    timed_out: bool
    output: str  # standard output and standard error, in the order in which they were written
    files: Mapping[str, bytes]  # by path: what it wrote in `reports`, from there, and what `collects` found


@dataclass(frozen=True)
class Reported:
    """A wanted test with no result here is run again with fewer others, unless the invocation `is_whole`.

    Of one that is not whole, only the failures are evidence.
    """

    reports: Sequence[bytes] = ()  # JUnit XML, as the program wrote it or from `write_junit`. A broken one is dropped.
    unfinished: Sequence[Case] = ()  # the tests that were running when it crashed or hung, if that is known
    # Whether a test began, though none may have reported. False makes a first run an error at once; None is unknown.
    began: bool | None = None
    # Whether it ran all that it was going to. None means yes if it left a report, and met no signal or time-out.
    is_whole: bool | None = None
    unrun: Mapping[Wanted, str] = field(default_factory=dict)  # why not, such as a file that does not compile


def written_reports(ended: Ended) -> Reported:
    return Reported([data for path, data in sorted(ended.files.items()) if path.endswith((".xml", ".trx"))])


@dataclass(frozen=True)
class Driver:
    name: str  # as a trial prints it
    programs: tuple[str, ...]  # the names of those whose patterns it takes. Other skips are not lifted.
    recognises: Callable[[Command], bool]
    # They select the tests, ask for a report, and turn off retries, result caches and stopping at the first failure.
    # They run in turn, each with `reports` emptied, and should take no test twice. None at all means that the
    # command reaches none of the tests. It may raise StopgapError for a command that it cannot use.
    invocations: Callable[[Request], Sequence[Invocation]]
    read: Callable[[Ended], Reported] = written_reports
    # It lists the tests. It runs once, after the lift and the build, and its failure is an error.
    listing: Callable[[Command], Invocation] | None = None
    builds: bool = False  # it compiles its own language, so a trial of that needs no --build


def bare_name(word: str) -> str:
    name = word.replace("\\", "/").rpartition("/")[2]
    name = name.partition("@")[0] or name
    for extension in (".exe", ".cmd", ".bat"):
        name = name.removesuffix(extension)
    return name
