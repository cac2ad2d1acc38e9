"""The filter of `go test`."""

import re

from bot.languages.go.driver import GO_TEST, GOTESTSUM
from bot.syntax.runner import FilterPattern, Program, Runner, any_whole
from bot.syntax.skips.cuts import LocatedSkip
from bot.syntax.source import Source

# Without -count, it replays the last pass of a package that has not changed.
_GO = Program("go", "go test -run {} -count=1 ./...", any_whole, everything=".*")


def _patterns(source: Source, located: LocatedSkip) -> list[FilterPattern]:
    test = located.test
    if not test or test in source.once(_methods):  # a suite's method runs under any name
        return [FilterPattern(_GO, ".*")]
    return [FilterPattern(_GO, test)]


def _methods(source: Source) -> set[str]:
    return set(re.findall(r"(?m)^func \([^)]*\) (\w+)\(", source.code))


RUNNER = Runner((_GO,), _patterns, drivers=(GO_TEST, GOTESTSUM))
