"""The filter of `go test`."""

import re
from pathlib import PurePosixPath

from bot.languages.go import ginkgo, specs
from bot.languages.go.driver import GO_TEST, GOTESTSUM
from bot.syntax.names import SkippedTest
from bot.syntax.runner import FilterPattern, Program, Runner, any_whole
from bot.syntax.skips.cuts import LocatedSkip
from bot.syntax.source import Source

# Without -count, it replays the last pass of a package that has not changed.
_GO = Program("go", "go test -run {} -count=1 ./...", any_whole, everything=".*")
_GINKGO = Program("ginkgo", "ginkgo --focus {} ./...", "|".join, everything=".*")


def _patterns(source: Source, located: LocatedSkip) -> list[FilterPattern]:
    if nodes := ginkgo.nodes_of(source, located.skip):
        return [FilterPattern(_GINKGO, specs.pattern(nodes))]
    test = located.test
    if not test or test in source.once(_methods):  # a suite's method runs under any name
        return [FilterPattern(_GO, ".*")]
    return [FilterPattern(_GO, test)]


def _methods(source: Source) -> set[str]:
    return set(re.findall(r"(?m)^func \([^)]*\) (\w+)\(", source.code))


def _hidden_retries(test: SkippedTest) -> PurePosixPath | None:
    return test.file if "FlakeAttempts(" in (test.read(test.file) or "") else None


RUNNER = Runner((_GO, _GINKGO), _patterns, _hidden_retries, drivers=(GO_TEST, GOTESTSUM))
