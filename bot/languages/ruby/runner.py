"""The filters of RSpec and Minitest."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from bot.languages.ruby.driver import DRIVERS
from bot.languages.ruby.governed import governing
from bot.languages.ruby.naming import MINITEST, RSPEC, patterns_of
from bot.syntax.names import SkippedTest
from bot.syntax.runner import FilterPattern, Program, Runner, any_whole
from bot.syntax.skips.cuts import LocatedSkip
from bot.syntax.source import Source

_RETRIES = re.compile(r"\b(?:rspec[-/](?:retry|rebound)|minitest[-/]retry|ci-queue)\b")
_SETTINGS = ("Gemfile", "Gemfile.lock", "spec_helper.rb", "rails_helper.rb", "test_helper.rb", "helper.rb")


def _between_slashes(patterns: Sequence[str]) -> str:
    return f"/{any_whole(patterns)}/"


_PROGRAMS = {
    RSPEC: Program(RSPEC, "rspec --example-matches {}", any_whole, everything=".*"),
    MINITEST: Program(MINITEST, "--name {}", _between_slashes, everything=".*"),
}


def _patterns(source: Source, located: LocatedSkip) -> list[FilterPattern]:
    frames = governing(source, located.skip.start)
    owners = [frame.kind for frame in frames if frame.holds_tests]
    if not owners or owners[-1] == "module" or "shared" in owners:
        return [FilterPattern(program, ".*") for program in _PROGRAMS.values()]
    return [FilterPattern(_PROGRAMS[name], text) for name, text in patterns_of(source, frames).items()]


def _hidden_retries(test: SkippedTest) -> PurePosixPath | None:
    for file in (test.file, *(folder / name for folder in test.file.parents for name in _SETTINGS)):
        if _RETRIES.search(test.read(file) or ""):
            return file
    return None


RUNNER = Runner(tuple(_PROGRAMS.values()), _patterns, _hidden_retries, drivers=DRIVERS)
