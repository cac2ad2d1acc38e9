"""How CTest names a test."""

from functools import partial

from bot.results.records import Result
from bot.syntax.names import Names, SkippedTest
from bot.syntax.selectors import Hit, Selector, as_glob, by_name, fits, is_telling


def _of_test(test: SkippedTest) -> list[Selector]:
    return [by_name(name, partial(_match, name)) for name in test.name.split(", ") if is_telling(name)]


def _match(name: str, result: Result) -> Hit | None:
    if result.suite in ("", result.name) and fits(result.name, as_glob(name)):
        return Hit(result.name)
    return None


NAMES = Names(_of_test)
