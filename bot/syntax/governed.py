"""The part of a language that tells what a skip governs: under which conditions it applies, and to which tests."""

import re
from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Protocol, TypeVar

from bot.syntax import conditions
from bot.syntax.conditions import Conditions
from bot.syntax.findings import Skip
from bot.syntax.selectors import Selector
from bot.syntax.source import Source

T = TypeVar("T")

_NAME_THEM = "Name every test that it governs: stopgap evidence add --probed MARKER --tests FILTER."


class Project(Hashable, Protocol):
    """The other files of the tree."""

    @property
    def paths(self) -> Collection[str]: ...

    def source(self, path: str) -> Source | None:
        """None if there is no such file, or it cannot be read."""

    def holding(self, word: str, like: Source, within: re.Pattern[str] | None = None) -> Sequence[str]:
        """The files in the language of `like` that hold a word; with `within`, in a match of that."""

    def unread(self, like: Source) -> Sequence[str]:
        """The files in the language of `like` that cannot be read, and so may hold anything."""

    def once(self, derive: Callable[["Project"], T]) -> T:
        """What a language works out for the whole tree."""


@dataclass(frozen=True)
class SkipSite:
    source: Source
    skip: Skip
    code: str  # its statement on one line
    project: Project
    has_named_tests: bool = False  # a person has said which tests it governs


def by_branches(site: SkipSite) -> Conditions:
    """Its own conditions, and those of the branches between it and the start of its function."""
    own = conditions.of_skip(site.source, site.skip.name, site.code)
    return Conditions((*own, *conditions.in_function(site.source, site.skip.start)))


def _as_named(site: SkipSite, selectors: list[Selector]) -> list[Selector]:
    return selectors


@dataclass(frozen=True)
class Governed:
    conditions: Callable[[SkipSite], Conditions] = by_branches
    # All its tests, given those that its own name and file show.
    tests: Callable[[SkipSite, list[Selector]], list[Selector]] = _as_named


def doubted(site: SkipSite, selectors: list[Selector], doubt: str) -> list[Selector]:
    """A selector that matches nothing carries the doubt, if there is no other."""
    if not selectors:
        return [Selector(site.skip.scope.name or site.source.path, lambda _: None, site.source.path, doubt=doubt)]
    first, *others = selectors
    return [replace(first, doubt=f"{first.doubt} {doubt}".strip()), *others]


def incomplete(site: SkipSite, selectors: list[Selector], why: str) -> list[Selector]:
    """It may govern more tests than these, until a person names them."""
    if site.has_named_tests:
        return selectors
    return doubted(site, selectors, f"{why} {_NAME_THEM}")
