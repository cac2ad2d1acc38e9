"""The filter of bats."""

from pathlib import PurePosixPath

from bot.syntax.names import SkippedTest
from bot.syntax.runner import FilterPattern, Program, Runner, any_whole, escaped
from bot.syntax.skips.cuts import LocatedSkip
from bot.syntax.source import Source

_BATS = Program("bats", "bats --filter {}", any_whole, everything=".*")


def _patterns(source: Source, located: LocatedSkip) -> list[FilterPattern]:
    if not located.test or "\\" in located.test:
        return [FilterPattern(_BATS, ".*")]
    return [FilterPattern(_BATS, escaped(located.test))]


def _hidden_retries(test: SkippedTest) -> PurePosixPath | None:
    return test.file if "BATS_TEST_RETRIES" in (test.read(test.file) or "") else None


RUNNER = Runner((_BATS,), _patterns, _hidden_retries)
