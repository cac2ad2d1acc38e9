"""Who owns a path, by the repository's CODEOWNERS file, read as GitHub reads it.

The libraries for that file match with backtracking patterns, and a repository's patterns must run on RE2. So this
matches as the config's `exclude` does, and adds where GitHub departs from a `.gitignore`.
"""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from bot.config import path_matcher
from bot.text import decode

PLACES = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS")  # the first that exists counts
_MOST_BYTES = 3 * 2**20  # GitHub does not load a larger file
_OWNER = re.compile(r"@[\w-]+(?:/[\w.-]+)?|[\w.%+'-]+@[\w.-]+", re.ASCII)


@dataclass(frozen=True)
class _Line:
    pattern: str
    owners: tuple[str, ...]

    def matches(self, path: str) -> bool:
        if self.pattern == "*":
            return True
        if self._fixed_piece not in path:  # this settles most lines with nothing compiled
            return False
        if not self.pattern.endswith("/*"):
            return self._matches(path)
        # Unlike in a `.gitignore`, `docs/*` does not reach into the folders of docs.
        return self._matches(path) and not self._matches(path.rpartition("/")[0])

    @cached_property
    def _fixed_piece(self) -> str:
        return max(re.split(r"[*?/]|\\.", self.pattern), key=len)

    @cached_property
    def _matches(self) -> Callable[[str], bool]:
        try:
            return path_matcher([self.pattern])
        except Exception:  # pathspec and RE2 each raise their own
            return lambda path: False


@dataclass(frozen=True)
class Owners:
    """Each is `@login`, `@organisation/team` or an e-mail address."""

    lines: tuple[_Line, ...] = ()

    def of(self, path: str) -> tuple[str, ...]:
        """The last line that matches decides, even if it names no one."""
        return next((line.owners for line in reversed(self.lines) if line.matches(path)), ())

    def of_all(self, paths: Iterable[str]) -> tuple[str, ...]:
        return tuple({owner.lower(): owner for path in paths for owner in self.of(path)}.values())


def is_among(wanted: Iterable[str], owners: Iterable[str]) -> bool:
    """Letter case and the first `@` do not matter."""
    return not {one.lower().removeprefix("@") for one in wanted}.isdisjoint(
        owner.lower().removeprefix("@") for owner in owners
    )


def read_owners(read: Callable[[str], bytes | None]) -> Owners:
    """`read` gives a file's content by its path from the repository's root, as a tree's `read` does."""
    with suppress(OSError):
        for place in PLACES:
            if (data := read(place)) is not None:
                return parse_owners(data)
    return Owners()


def parse_owners(data: bytes) -> Owners:
    if len(data) >= _MOST_BYTES:
        return Owners()
    return Owners(tuple(line for text in decode(data).split("\n") if (line := _parse_line(text))))


def _parse_line(text: str) -> _Line | None:
    """GitHub skips a line that has an error."""
    words = re.findall(r"(?:\\.|\S)+", text)
    if not words or words[0].startswith(("#", "\\#", "!")) or re.search(r"(?<!\\)\[", words[0]):
        return None
    owners = []
    for word in words[1:]:
        if word.startswith("#"):
            break
        if not _OWNER.fullmatch(word):
            return None
        owners.append(word)
    return _Line(words[0], tuple(owners))
