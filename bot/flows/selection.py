"""The filters of `scan` and `sweep`. They choose what is shown, and never what is read or planned."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TYPE_CHECKING

from bot.config import path_matcher
from bot.errors import StopgapError
from bot.model import Marker
from bot.owners import is_among

if TYPE_CHECKING:
    from bot.verdicts import Assessment


@dataclass(frozen=True)
class Selection:
    """A marker must match each filter that is given, in any one of its values."""

    kinds: Sequence[str] = ()  # a marker's kind, or `gate`
    verdicts: Sequence[str] = ()
    paths: Sequence[str] = ()
    owners: Sequence[str] = ()

    def __post_init__(self) -> None:
        for glob in self.paths:  # before the scan, which may be long
            try:
                path_matcher([_tidy(glob)])
            except Exception:  # pathspec and RE2 each raise their own
                raise StopgapError(f"--path is {glob!r}. Give a folder, a file or a line of a .gitignore.") from None

    def __bool__(self) -> bool:
        return bool(self.kinds or self.verdicts or self.paths or self.owners)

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
        if self.kinds and marker.kind not in self.kinds and marker.category not in self.kinds:
            return False
        if self.owners and not is_among(self.owners, marker.owners):
            return False
        return not self.paths or any(self._has_path(site.path) for site in marker.sites)

    def has(self, item: "Assessment") -> bool:
        return (not self.verdicts or item.verdict in self.verdicts) and self.has_marker(item.marker)

    @cached_property
    def _has_path(self) -> Callable[[str], bool]:
        globs = [_tidy(glob) for glob in self.paths]
        matches = path_matcher(globs)
        # A real name such as `app/[id]` must match itself, though it reads as a pattern.
        literal = tuple(f"{glob.strip('/')}/" for glob in globs if "[" in glob)
        return cache(lambda path: matches(path) or f"{path}/".startswith(literal))


def _tidy(glob: str) -> str:
    """A shell's `./src` is a .gitignore's `/src`."""
    if glob in (".", "./"):
        return "*"
    if glob.startswith("./"):
        return glob[1:]
    return glob
