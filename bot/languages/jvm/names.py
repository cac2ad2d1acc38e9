"""How Surefire and Gradle name a test: its package and classes, and its method with any parameters."""

import re
from functools import partial
from pathlib import PurePosixPath

from bot.results.records import Result
from bot.syntax.names import Names, SkippedTest
from bot.syntax.selectors import Hit, Selector, by_name
from bot.syntax.source import Source


def _of_test(test: SkippedTest) -> list[Selector]:
    return [by_name(test.name, partial(_match, test.file, test.name.split(".")))]


def _of_shared_code(source: Source, scope: str) -> list[Selector]:
    if not scope:
        return []
    file = PurePosixPath(source.path)
    owners = scope.split(".")[:-1] or [file.stem]
    return [by_name(".".join(owners), partial(_match, file, owners))]


def _match(file: PurePosixPath, covered: list[str], result: Result) -> Hit | None:
    method = re.split(r"[(\[{]", result.name, maxsplit=1)[0].strip()
    *package, classes = result.suite.split(".")
    parts = [*classes.split("$"), method]
    if package and "java" in file.parts and list(file.parent.parts[-len(package) :]) != package:
        return None
    if not any(parts[at : at + len(covered)] == covered for at in range(len(parts))):
        return None
    if method in ("", result.suite) and result.outcome != "failed" and not result.name.startswith("["):
        return None  # the class as a whole, while it is disabled
    return Hit(".".join(parts), result.name[len(method) :].removeprefix("()"))


NAMES = Names(_of_test, _of_shared_code)
