"""The part of a language that tells its test programs which tests to run. In doubt, a filter takes too many."""

import re
import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import NamedTuple

from bot.syntax.driver import Driver
from bot.syntax.names import SkippedTest
from bot.syntax.selectors import Selector
from bot.syntax.skips.cuts import LocatedSkip
from bot.syntax.source import Source


@dataclass(frozen=True)
class Program:
    """One that runs tests, such as pytest."""

    name: str  # as a probe prints it
    usage: str  # how it takes its filter, which stands for `{}`
    joined: Callable[[Sequence[str]], str]  # patterns to one filter
    everything: str | None = None  # the pattern that takes every test
    takes_arguments: bool = False  # its filter is several of them, already quoted for a shell

    def command(self, filter: str) -> str:
        if self.takes_arguments:
            return self.usage.format(filter)
        return self.usage.format(shlex.quote(filter))


class FilterPattern(NamedTuple):
    program: Program
    text: str


def _no_patterns(source: Source, located: LocatedSkip) -> list[FilterPattern]:
    return []


def _no_retries(test: SkippedTest) -> PurePosixPath | None:
    return None


@dataclass(frozen=True)
class Runner:
    programs: tuple[Program, ...] = ()
    # The tests that lifting a skip sets free.
    patterns: Callable[[Source, LocatedSkip], list[FilterPattern]] = _no_patterns
    # The file that has a failed test tried again, where the report would not show that. The test may have no name.
    hidden_retries: Callable[[SkippedTest], PurePosixPath | None] = _no_retries
    # All the tests of a file, if the language can follow a skip into other files.
    of_file: Callable[[str], FilterPattern] | None = None
    # Just the tests of a selector that has a file.
    of_selector: Callable[[Selector], FilterPattern] | None = None
    drivers: tuple[Driver, ...] = ()  # the commands that `stopgap trial` knows
    is_compiled: bool = False  # a lift takes effect only after a build


def any_whole(patterns: Sequence[str]) -> str:
    """The regular expression for a name that is one of these."""
    return f"^({'|'.join(patterns)})$"


def escaped(text: str) -> str:
    """Only what every dialect of regular expression lets be escaped."""
    return re.sub(r"[][\\.^$*+?(){}|]", r"\\\g<0>", text)
