"""Which results are a marker's. Each runner spells a test's name in its own way, and none as the source does."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import NamedTuple

from bot.results.records import Result

WORD = re.compile(r"[^\W_]+")
_PLACEHOLDER = re.compile(r"\$\{[^}]{0,80}\}|\$[\w.]+|%[sdifjop#]")
# What a placeholder stands for may run into the words beside it.
_RUNS_INTO_WORDS = re.compile(rf"(?<![^\W_])[^\W_]*+(?:(?:{_PLACEHOLDER.pattern}|\*)[^\W_]*+)+")


class Hit(NamedTuple):
    test: str
    variant: str = ""  # its parameter or type

    def __str__(self) -> str:
        if self.test in self.variant:
            return self.variant
        if self.variant[:1].isalnum():
            return f"{self.test}/{self.variant}"
        return self.test + self.variant


@dataclass(frozen=True, eq=False)
class Selector:
    """A test, or a group of them: a fixture, a class, a file."""

    name: str
    match: Callable[[Result], Hit | None]
    words: str = ""  # each such result has all of these in its suite or its name, so that an index can find them
    required: bool = True  # it has at least one test
    doubt: str = ""  # a sentence or two: why its results cannot prove the skip needless, and what would settle it
    variants: int = 1  # it has at least so many, if it is required
    file: str = ""  # that its tests are collected from, if the language can tell


def fits(name: str, glob: str) -> bool:
    return fnmatchcase(name, glob.replace("[", "[[]"))


def by_name(name: str, match: Callable[[Result], Hit | None]) -> Selector:
    """For results that spell out the words of this name."""
    return Selector(name, match, _RUNS_INTO_WORDS.sub(" ", name))


def longest_word(text: str) -> str:
    return str(max(WORD.findall(text), key=len, default=""))


def is_telling(name: str) -> bool:
    return bool(WORD.search(_PLACEHOLDER.sub("", name)))


def as_glob(name: str) -> str:
    return _PLACEHOLDER.sub("*", name.replace("*", "?"))
