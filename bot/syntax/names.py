"""The part of a language that ties a test in the source to its results. By default, it has none."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePosixPath

from bot.syntax.selectors import Selector
from bot.syntax.source import Source


@dataclass(frozen=True)
class SkippedTest:
    file: PurePosixPath
    name: str  # as the scan gives it
    skip: str  # the name of the skip, such as `describe.skip`
    read: Callable[[PurePosixPath], str | None]  # the text of another file of the tree, if that is there


def _no_tests(test: SkippedTest) -> list[Selector]:
    return []


def _no_users(source: Source, scope: str) -> list[Selector]:
    return []


@dataclass(frozen=True)
class Names:
    """Each function gives no selector if the tests cannot be told."""

    of_test: Callable[[SkippedTest], list[Selector]] = _no_tests
    # For a skip in a fixture, a helper or a module: the tests that run through the scope of that name.
    of_shared_code: Callable[[Source, str], list[Selector]] = _no_users
    conditions_are_features: bool = False  # each word of a skip's condition names a platform
