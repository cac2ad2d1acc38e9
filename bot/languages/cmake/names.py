"""How CTest names a test."""

from dataclasses import replace
from functools import partial

from bot.results.records import Result
from bot.syntax.ctest_presets import doubt_of_presets
from bot.syntax.names import Names, SkippedTest
from bot.syntax.selectors import Hit, Selector, as_glob, by_name, fits, is_telling


def _of_test(test: SkippedTest) -> list[Selector]:
    names = filter(is_telling, test.name.split(", "))
    return [replace(by_name(name, partial(_match, name)), doubt=doubt_of_presets(test.read)) for name in names]


def _match(name: str, result: Result) -> Hit | None:
    if result.suite in ("", result.name) and fits(result.name, as_glob(name)):
        return Hit(result.name)
    return None


NAMES = Names(_of_test)
