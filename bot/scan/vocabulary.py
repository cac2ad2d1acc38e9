"""The words to look for: those of the rules, and a repository's own."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import NamedTuple

from bot import config, languages, rulebook
from bot.config import Config, Pattern, Reference, Words
from bot.model import Kind
from bot.syntax.limits import MAX_SITES, check_sites

_DOTTED = re.compile(r"\w[\w.]{0,200}(?<!\.)", re.ASCII)
_WORD = re.compile(r"\w{1,200}", re.ASCII)


class NameMatch(NamedTuple):
    start: int
    end: int
    entry: Pattern


@dataclass(frozen=True)
class Vocabulary:
    """All of a config that bears on what a file yields."""

    patterns: tuple[Pattern, ...] = ()
    references: tuple[Reference, ...] = ()
    words: Words = Words()

    @classmethod
    def of(cls, settings: Config) -> "Vocabulary":
        areas = (settings, *settings.areas.values())
        references = tuple(reference for area in areas for reference in area.references)
        return cls(settings.markers, references, settings.words)

    def needles(self) -> list[str] | None:
        """Those for every language. None if a pattern begins with no fixed text, so that any file may match it."""
        own = [fixed_start(entry.pattern) for entry in self.patterns]
        if any(len(needle) < 2 for needle in own):
            return None
        groups = ("workaround", "skip", "comments")
        shared = [needle for group in groups for needle in rulebook.load("markers")[group]["needles"]]
        return [*shared, *languages.GUEST_NEEDLES, *own]

    def searchable_references(self) -> list[Reference]:
        """Those that begin with fixed text. Only they can make a marker with no keyword."""
        return [reference for reference in self.references if len(fixed_start(reference.pattern)) > 1]

    def hints(self) -> list[str]:
        """Patterns for git, of which a file with a marker in prose matches one."""
        rules = rulebook.load("markers")["prose"]
        own = [*self.words.add, *(fixed_start(reference.pattern) for reference in self.searchable_references())]
        hints = [hint for hint in rules["hints"] if hint not in rulebook.load("markers")["comments"]["needles"]]
        return [*hints, rules["acronym"], *rules["tickets"], *map(re.escape, own)]

    def names(self, kind: Kind, text: str) -> Iterator[NameMatch]:
        """The identifiers in which the repository's patterns of one kind match."""
        for entry in self.patterns:
            if entry.kind != kind:
                continue
            spans = [match.span() for match in islice(config.pattern(entry.pattern).finditer(text), MAX_SITES + 1)]
            check_sites(len(spans))
            if kind == "todo":  # a word in another script is no identifier
                yield from (NameMatch(start, end, entry) for start, end in spans if not text[start:end].isascii())
            for start, end in spans:
                if name := _identifier(text, start, end, entry):
                    yield name


def _identifier(text: str, start: int, end: int, entry: Pattern) -> NameMatch | None:
    """The whole of the first one that a match touches. A macro's name has no dots."""
    pattern = _WORD if entry.kind == "workaround" else _DOTTED
    name = pattern.search(text, start, end)
    if not name:
        return None
    start = name.start() - _length(text[max(name.start() - 200, 0) : name.start()][::-1], 0)
    end = name.end() + _length(text, name.end())
    if end - start >= 200:
        return None
    return NameMatch(start, end, entry)


def _length(text: str, at: int) -> int:
    if word := _WORD.match(text, at):
        return len(word[0])
    return 0


def fewest(needles: Collection[str]) -> list[str]:
    """They find the same texts."""
    return [one for one in sorted(needles) if not any(other != one and other in one for other in needles)]


def prose_needles() -> list[str]:
    """Those of the comments that are markers with no keyword."""
    return list(rulebook.load("markers")["comments"]["waiting_needles"])


@cache
def fixed_start(pattern: str) -> str:
    """The text that every match begins with."""
    try:
        lowest, highest = config.pattern(pattern).possiblematchrange(40)
    except Exception:  # RE2 finds no bounds, as for `.*`
        return ""
    start = ""
    for low, high in zip(lowest, highest, strict=False):
        if low != high or not " " <= chr(low) <= "~":
            break
        start += chr(low)
    return start


@cache
def rule(group: str, key: str) -> re.Pattern[str]:
    """A pattern of `rules/markers.yaml`; or one for any of a list of them."""
    source = rulebook.load("markers")[group][key]
    return re.compile(source if isinstance(source, str) else "|".join(source), re.ASCII)
