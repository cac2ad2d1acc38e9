"""bats reports a test by its title, with its file as the class."""

from functools import partial

from bot.languages.bats.reader import functions
from bot.results.records import Result
from bot.syntax.names import Names, SkippedTest
from bot.syntax.selectors import Hit, Selector, by_name
from bot.syntax.source import Source


def _of_test(test: SkippedTest) -> list[Selector]:
    return [by_name(test.name, partial(_match, str(test.file), test.name))]


def _of_shared_code(source: Source, name: str) -> list[Selector]:
    if name not in ("setup", "setup_file"):
        return []
    titles = [function.scope.name for function in source.once(functions) if function.scope.is_test]
    return [by_name(title, partial(_match, source.path, title)) for title in titles]


def _match(path: str, title: str, result: Result) -> Hit | None:
    if result.name == title and f"/{path}".endswith(f"/{result.suite}"):
        return Hit(title)
    return None


NAMES = Names(_of_test, _of_shared_code)
