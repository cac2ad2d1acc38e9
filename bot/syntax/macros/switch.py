"""A macro, and the value that it is to have for good."""

import re
from dataclasses import dataclass
from typing import Protocol

from bot import rulebook
from bot.syntax.source import Source


class Unresolved(Exception):
    """One site cannot be rewritten. `at` is the offset to blame, if that is not the site itself."""

    def __init__(self, why: str, at: int | None = None) -> None:
        super().__init__(why)
        self.why, self.at = why, at


class Subject(Protocol):
    """What a patch takes out. A comment that is only about it goes too."""

    @property
    def name(self) -> str: ...

    def is_in(self, text: str) -> bool: ...


@dataclass(frozen=True)
class Switch:
    """All but `name` and `on` is what the macro's definitions show, in whichever file they are."""

    name: str
    on: bool = False
    value: int | None = 0  # None if it is on with a number that is not known
    is_flag: bool = True  # it is only ever 0 or 1
    unchanged: bool = False  # it has this value today
    zero_in: frozenset[str] = frozenset()  # files that may define it as 0; "" for one that any file may see
    read_by_compiler: bool = True  # some source in the tree tests it
    is_option: bool = False  # a CMake file of the tree defines it
    is_variable: bool = False  # the name is declared to stand for an environment variable
    stale: bool = False  # it was deleted long ago, and only comments still name it

    @property
    def names(self) -> list[str]:
        """With its helpers, such as NAME_DEFAULT."""
        return [self.name + suffix for suffix in ("", *rulebook.load("markers")["workaround"]["helper_suffixes"])]

    @property
    def pattern(self) -> re.Pattern[str]:
        names = "|".join(map(re.escape, self.names))
        return re.compile(rf"(?:(?<!\w)|(?<=[-/][DU])|(?<=\\[nt]))(?:{names})(?!\w)", re.ASCII)

    def is_in(self, text: str) -> bool:
        return self.name in text and self.pattern.search(text) is not None

    def sites(self, source: Source) -> list[tuple[int, int]]:
        return [match.span() for match in self.pattern.finditer(source.text)]
