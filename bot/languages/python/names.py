"""How pytest names a test: its module and classes, with dots, and its parameters in brackets."""

import re
from functools import partial
from pathlib import PurePosixPath

from bot.results.records import Result
from bot.syntax.names import Names, SkippedTest
from bot.syntax.selectors import Hit, Selector, longest_word
from bot.syntax.source import Source


def _of_test(test: SkippedTest) -> list[Selector]:
    return _selectors(test.file, test.name, test.name.split("."))


def _of_shared_code(source: Source, scope: str) -> list[Selector]:
    file = PurePosixPath(source.path)
    if owners := scope.split(".")[:-1]:
        return _selectors(file, scope, owners)
    if not scope or re.fullmatch(r"(?i)set_?up_?(?:module|function)", scope):
        return _selectors(file, scope or source.path, [])
    return []


def _selectors(file: PurePosixPath, name: str, covered: list[str]) -> list[Selector]:
    """`covered` is what the name of each such test begins with, inside its module."""
    if file.stem in ("conftest", "__init__"):
        return []
    return [Selector(name, partial(_match, file, covered), longest_word(file.stem))]


def _match(file: PurePosixPath, covered: list[str], result: Result) -> Hit | None:
    name, bracket, parameters = result.name.partition("[")
    parts = [*filter(None, result.suite.split(".")), *name.split(".")]
    module = file.with_suffix("").parts
    for at in range(len(parts)):
        # The name starts at pytest's root folder, which may be above or below the repository's.
        if any(ours != theirs for ours, theirs in zip(reversed(module), parts[at::-1], strict=False)):
            continue
        inside = parts[at + 1 :]
        if inside and inside[: len(covered)] == covered:
            return Hit(".".join(inside) or file.name, bracket + parameters)
        if not inside and result.outcome == "failed":  # the module could not be imported
            return Hit(file.name, bracket + parameters)
    return None


NAMES = Names(_of_test, _of_shared_code)
