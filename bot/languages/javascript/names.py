"""How Jest and its like name a test. jest-junit joins the titles with spaces, and Vitest with `>`."""

import re
from functools import partial
from pathlib import PurePosixPath

from bot.results.records import Result
from bot.syntax.names import Names, SkippedTest
from bot.syntax.selectors import Hit, Selector, as_glob, by_name, fits, is_telling
from bot.syntax.source import Source


def _of_test(test: SkippedTest) -> list[Selector]:
    is_group = re.search("describe|suite|context", test.skip) is not None
    return _selectors(test.file, test.name, is_group=is_group)


def _of_shared_code(source: Source, scope: str) -> list[Selector]:
    return _selectors(PurePosixPath(source.path), scope, is_group=True)


def _selectors(file: PurePosixPath, name: str, *, is_group: bool) -> list[Selector]:
    if not is_telling(name):
        return []
    glob = as_glob(name.replace(" > ", " "))
    if is_group:
        glob += " *"
    return [by_name(name, partial(_match, file, glob))]


def _match(file: PurePosixPath, glob: str, result: Result) -> Hit | None:
    reported = result.file
    if not reported and re.search(r"\.[cm]?[jt]sx?$", result.suite):
        reported = result.suite
    if reported and re.split(r"[/\\]", reported)[-1] != file.name:
        return None
    for written in (result.name, f"{result.suite} {result.name}"):
        title = written.replace(" > ", " ").strip()
        if fits(title, glob):
            return Hit(title)
    return None


NAMES = Names(_of_test, _of_shared_code)
