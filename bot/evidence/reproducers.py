"""The results that a filter chooses, which a user gave a runner to try a workaround's reproducer."""

import re
from dataclasses import dataclass

from bot.results.records import Result
from bot.syntax.selectors import Hit, Selector, fits

_BETWEEN_GLOBS = re.compile(r"(?<!:):(?!:)|\||\s+or\s+")


def by_filter(text: str) -> list[Selector]:
    """It reads gtest's globs, pytest's node ids, or a part of a name."""
    wanted, _, unwanted = text.partition(":-")
    if re.fullmatch(r"[\w*?./:]+-[\w*?./:]+", text) and "." in text.partition("-")[0]:
        wanted, _, unwanted = text.partition("-")
    excluded = tuple(glob for glob in _BETWEEN_GLOBS.split(unwanted) if glob)
    globs = (glob.strip().strip("^$()").replace("\\", "") for glob in _BETWEEN_GLOBS.split(wanted))
    return [Selector(glob, _Filter(glob, excluded, wanted.endswith("$")).match) for glob in globs if glob]


@dataclass(frozen=True)
class _Filter:
    glob: str
    excluded: tuple[str, ...]
    is_anchored: bool

    def match(self, result: Result) -> Hit | None:
        name = ".".join(filter(None, [result.suite, result.name]))
        if result.outcome == "disabled" or any(fits(name, glob) for glob in self.excluded):
            return None
        if self._is_whole_of(name) or self._is_whole_of(result.name) or self._is_part_of(name):
            return Hit(name)
        return None

    def _is_whole_of(self, name: str) -> bool:
        return fits(name, self.glob) or fits(name, self.glob.replace(".*", "*"))

    def _is_part_of(self, name: str) -> bool:
        if re.fullmatch(r"[\w -]+", self.glob):  # as pytest's -k and CTest's -R read it
            return self.glob in name and not self.is_anchored
        # A path, a node id, or a gtest test with all its variants.
        words = ".".join(re.findall(r"\w+", re.sub(r"\.py\b", "", self.glob)))
        return "*" not in self.glob and f".{words}." in re.sub(r"\W+", ".", f".{name}.")
