"""How pytest names a test: its module and classes, with dots, and its parameters in brackets."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import PurePosixPath

from bot.results.records import Result
from bot.syntax.names import Names, SkippedTest
from bot.syntax.selectors import Hit, Selector
from bot.syntax.source import Source


def of_collected(file: PurePosixPath, covered: Sequence[str]) -> Selector:
    """`covered` is what the name of each such test begins with, inside its module."""
    name = "::".join([str(file), *covered])
    return Selector(name, partial(_match, file, list(covered)), " ".join([file.stem, *covered]), file=str(file))


def of_variant(file: PurePosixPath, covered: Sequence[str], id: str) -> Selector:
    """The variants that have an id among theirs. pytest numbers those that would be alike."""
    whole = of_collected(file, covered)
    pattern = re.compile(rf"[\[-]{re.escape(id)}(?:_?\d+)?[\]-]")
    return Selector(f"{whole.name}[{id}]", partial(_match_variant, whole, pattern), whole.words)


def failures_around(file: PurePosixPath) -> Selector:
    """The module's own failure, as when it cannot be imported."""
    return Selector(str(file), partial(_match_module, file), file.stem, required=False)


def _of_test(test: SkippedTest) -> list[Selector]:
    return _selectors(test.file, test.name.split("."))


def _of_shared_code(source: Source, scope: str) -> list[Selector]:
    file = PurePosixPath(source.path)
    if owners := scope.split(".")[:-1]:
        return _selectors(file, owners)
    if not scope or re.fullmatch(r"(?i)set_?up_?(?:module|function)", scope):
        return _selectors(file, [])
    return []


def _selectors(file: PurePosixPath, covered: list[str]) -> list[Selector]:
    if file.stem in ("conftest", "__init__"):
        return []
    return [of_collected(file, covered)]


def _match(file: PurePosixPath, covered: list[str], result: Result) -> Hit | None:
    _, bracket, parameters = result.name.partition("[")
    for inside in _readings(file, result):
        if inside and inside[: len(covered)] == covered:
            return Hit("::".join([str(file), *inside]), bracket + parameters)
    return None


def _match_variant(whole: Selector, id: re.Pattern[str], result: Result) -> Hit | None:
    hit = whole.match(result)
    if hit and id.search(hit.variant):
        return hit
    return None


def _match_module(file: PurePosixPath, result: Result) -> Hit | None:
    if result.outcome == "failed" and [] in _readings(file, result):
        return Hit(str(file))
    return None


def _readings(file: PurePosixPath, result: Result) -> list[list[str]]:
    """For each place where the result's name has the module's, the parts that follow."""
    parts = [*filter(None, result.suite.split(".")), *result.name.partition("[")[0].split(".")]
    module = file.with_suffix("").parts
    # The name starts at pytest's root folder, which may be above or below the repository's.
    return [
        parts[at + 1 :]
        for at in range(len(parts))
        if all(ours == theirs for ours, theirs in zip(reversed(module), parts[at::-1], strict=False))
    ]


NAMES = Names(_of_test, _of_shared_code)
