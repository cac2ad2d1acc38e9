"""The filters that run what an entry left out, for the programs whose names for tests are known."""

from dataclasses import replace
from pathlib import PurePosixPath

from bot.languages import c, cmake, python
from bot.languages.lists import CTEST, CTEST_CUSTOM, GTEST, KEYWORD
from bot.languages.lists.names import CTEST_NAME, NODE
from bot.syntax.names import SkippedTest
from bot.syntax.runner import FilterPattern, Runner, escaped
from bot.syntax.skips.cuts import LocatedSkip
from bot.syntax.source import Source


def _patterns(source: Source, located: LocatedSkip) -> list[FilterPattern]:
    name, test = located.skip.name, located.skip.scope.name
    if name == GTEST:
        return [FilterPattern(c.LANGUAGE.runner.programs[0], test)]
    if name == CTEST_CUSTOM:
        return [FilterPattern(cmake.LANGUAGE.runner.programs[0], escaped(test))]
    if name == CTEST:
        return [FilterPattern(cmake.LANGUAGE.runner.programs[0], f".*{test}.*" if CTEST_NAME.fullmatch(test) else ".*")]
    node = NODE.fullmatch(test)
    if node or name == KEYWORD or source.path.endswith(".py"):
        # The whole file, since the entry also takes the tests whose ids begin with its own.
        return [FilterPattern(python.LANGUAGE.runner.programs[0], node["file"] if node else ".")]
    return []


def _hidden_retries(test: SkippedTest) -> PurePosixPath | None:
    if node := NODE.fullmatch(test.name):
        own = replace(test, file=PurePosixPath(node["file"]), name=".".join(node["names"].split("::")[1:]))
        return python.LANGUAGE.runner.hidden_retries(own) or python.LANGUAGE.runner.hidden_retries(test)
    return cmake.LANGUAGE.runner.hidden_retries(test)


RUNNER = Runner(patterns=_patterns, hidden_retries=_hidden_retries)
