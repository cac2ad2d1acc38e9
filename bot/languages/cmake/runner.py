"""CTest's filter."""

import re

from bot.languages.cmake.driver import CTEST
from bot.syntax.ctest_presets import retries_in_presets
from bot.syntax.runner import FilterPattern, Program, Runner, any_whole, escaped
from bot.syntax.skips.cuts import LocatedSkip
from bot.syntax.source import Source

_CTEST = Program("ctest", "ctest -R {}", any_whole, everything=".*")


def _patterns(source: Source, located: LocatedSkip) -> list[FilterPattern]:
    if not located.test:
        return [FilterPattern(_CTEST, ".*")]
    return [FilterPattern(_CTEST, _pattern(name)) for name in located.test.split(", ")]


def _pattern(name: str) -> str:
    """A variable in it may stand for anything."""
    return ".*".join(map(escaped, re.split(r"\$\{.*\}", name)))


RUNNER = Runner((_CTEST,), _patterns, retries_in_presets, drivers=(CTEST,), is_compiled=True)
