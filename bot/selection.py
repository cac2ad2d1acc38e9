"""The filters that choose many markers at once, on the command line and in a slash command."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import TYPE_CHECKING

from bot.config import path_matcher
from bot.errors import StopgapError
from bot.model import JIRA_KEY, Marker, host_of, is_jira_key
from bot.owners import is_among

if TYPE_CHECKING:
    from bot.verdicts import Assessment

KINDS = ("workaround", "skip", "todo", "gate", "version")


@dataclass(frozen=True)
class Selection:
    """A marker must match each filter that is given, in any one of its values."""

    kinds: Sequence[str] = ()  # a marker's kind, or `gate`
    verdicts: Sequence[str] = ()
    paths: Sequence[str] = ()
    owners: Sequence[str] = ()
    tickets: Sequence[str] = ()  # as typed, until `with_refs` has read them

    def __post_init__(self) -> None:
        for glob in self.paths:  # before the scan, which may be long
            try:
                path_matcher([_tidy(glob)])
            except Exception:  # pathspec and RE2 each raise their own
                raise StopgapError(f"--path is {glob!r}. Give a folder, a file or a line of a .gitignore.") from None

    def __bool__(self) -> bool:
        return bool(self.kinds or self.verdicts or self.paths or self.owners or self.tickets)

    def with_refs(self, read_ref: Callable[[str], str | None]) -> "Selection":
        """With each ticket spelt as a link has it. `read_ref` reads one as a comment in the code would cite it."""
        return replace(self, tickets=tuple(_ref(typed, read_ref) for typed in self.tickets))

    @property
    def in_full(self) -> set[str]:
        """The kinds that were asked for, which a report must not cut short."""
        kinds = set(self.kinds)
        if "permanent" in self.verdicts:
            kinds |= {"gate", "version"}
        if self.verdicts and not self.kinds:
            kinds.add("version")
        return kinds

    def has_marker(self, marker: Marker) -> bool:
        """By all but its verdict."""
        return self._has_ticket(marker.tracking) and self._has_in_code(marker)

    def has(self, item: "Assessment") -> bool:
        """A ticket also stands for the duplicates and the moved issues that lead to it."""
        if self.verdicts and item.verdict not in self.verdicts:
            return False
        refs = (*item.marker.tracking, *(ticket.ref for ticket in item.tickets))
        return self._has_ticket(refs) and self._has_in_code(item.marker)

    def _has_ticket(self, refs: Iterable[str]) -> bool:
        return not self.tickets or not set(map(_folded, self.tickets)).isdisjoint(map(_folded, refs))

    def _has_in_code(self, marker: Marker) -> bool:
        if self.kinds and marker.kind not in self.kinds and marker.category not in self.kinds:
            return False
        if self.owners and not is_among(self.owners, marker.owners):
            return False
        return not self.paths or any(site.path and self._has_path(site.path) for site in marker.sites)

    @cached_property
    def _has_path(self) -> Callable[[str], bool]:
        globs = [_tidy(glob) for glob in self.paths]
        matches = path_matcher(globs)
        # A real name such as `app/[id]` must match itself, though it reads as a pattern.
        literal = tuple(f"{glob.strip('/')}/" for glob in globs if "[" in glob)
        return cache(lambda path: matches(path) or f"{path}/".startswith(literal))


def _ref(typed: str, read_ref: Callable[[str], str | None]) -> str:
    text = typed.strip()
    if ref := read_ref(f"#{text}" if text.isdecimal() else text):
        return ref
    if is_jira_key(text.upper()):
        return text.upper()
    if not host_of(text):
        raise StopgapError(f"--ticket is {typed!r}. Give 7, #7, owner/repo#7, a Jira key or a ticket's URL.")
    if key := re.search(rf"/browse/({JIRA_KEY})\b", text):
        return key[1]
    return text


def _folded(ref: str) -> str:
    return ref.lower().rstrip("/")


def _tidy(glob: str) -> str:
    """A shell's `./src` is a .gitignore's `/src`."""
    if glob in (".", "./"):
        return "*"
    if glob.startswith("./"):
        return glob[1:]
    return glob
