"""How `go test` names a test: its package's import path, its function, and after a slash its subtest."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import PurePosixPath

from bot.results.records import Result
from bot.syntax.names import Names, SkippedTest
from bot.syntax.selectors import Hit, Selector, by_name


def _of_test(test: SkippedTest) -> list[Selector]:
    return [by_name(test.name, partial(_match, test, import_path(test.file.parent, test.read)))]


def import_path(package: PurePosixPath, read: Callable[[PurePosixPath], str | None]) -> str:
    """Of the package in this folder. Empty if no go.mod tells it."""
    for folder in (package, *package.parents):
        if (text := read(folder / "go.mod")) is None:
            continue
        if module := re.search(r'(?m)^module\s+"?([^\s"]+)', text):
            return "/".join([module[1], *package.relative_to(folder).parts])
        break
    return ""


def _match(test: SkippedTest, import_path: str, result: Result) -> Hit | None:
    name, _, subtest = result.name.partition("/")
    if name == test.name and _is_its_package(result.suite, import_path, test.file.parent.name):
        return Hit(name, subtest)
    return None


def _is_its_package(reported: str, import_path: str, folder: str) -> bool:
    if import_path:  # a reporter may be set to shorten it
        return reported in ("", ".") or f"/{import_path}".endswith(f"/{reported}")
    unversioned = re.sub(r"/v\d+$", "", reported)
    return not folder or folder in (unversioned.rpartition("/")[2], reported.rpartition("/")[2])


NAMES = Names(_of_test)
