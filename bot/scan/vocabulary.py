"""The words to look for: those of the rules, and a repository's own."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice

from bot import config, languages, rulebook
from bot.config import Config, Pattern, Reference
from bot.model import Kind
from bot.syntax.limits import MAX_SITES, check_sites

_NAME = re.compile(r"\w[\w.]{0,200}(?<!\.)", re.ASCII)
_REST = re.compile(r"\w{0,200}", re.ASCII)


@dataclass(frozen=True)
class Vocabulary:
    """All of a config that bears on what a file yields."""

    patterns: tuple[Pattern, ...] = ()
    references: tuple[Reference, ...] = ()

    @classmethod
    def of(cls, settings: Config) -> "Vocabulary":
        areas = (settings, *settings.areas.values())
        return cls(settings.markers, tuple(reference for area in areas for reference in area.references))

    def needles(self) -> list[str] | None:
        """Those for every language. None if a pattern begins with no fixed text, so that any file may match it."""
        own = [fixed_start(entry.pattern) for entry in self.patterns]
        if any(len(needle) < 2 for needle in own):
            return None
        groups = ("workaround", "skip", "comments")
        shared = [needle for group in groups for needle in rulebook.load("markers")[group]["needles"]]
        return [*shared, *languages.GUEST_NEEDLES, *own]

    def names(self, kind: Kind, text: str) -> Iterator[tuple[int, int, Pattern]]:
        """The identifiers in which the repository's patterns of one kind match."""
        for entry in self.patterns:
            found = config.pattern(entry.pattern).finditer(text) if entry.kind == kind else ()
            spans = [match.span() for match in islice(found, MAX_SITES + 1)]
            check_sites(len(spans))
            yield from ((start, end, entry) for start, end in spans if kind == "todo" and not text[start:end].isascii())
            for span in spans:
                if name := (_REST if kind == "workaround" else _NAME).search(text, _first_letter(text, *span), span[1]):
                    start = name.start() - _length(text[max(name.start() - 200, 0) : name.start()][::-1], 0)
                    end = name.end() + _length(text, name.end())
                    if name[0] and end - start < 200:
                        yield start, end, entry


def _first_letter(text: str, start: int, end: int) -> int:
    letter = _NAME.search(text, start, end)
    return letter.start() if letter else end


def _length(text: str, at: int) -> int:
    rest = _REST.match(text, at)
    return len(rest[0]) if rest else 0


@cache
def fixed_start(pattern: str) -> str:
    """The text that every match begins with."""
    try:
        lowest, highest = config.pattern(pattern).possiblematchrange(40)
    except Exception:  # RE2 finds no bounds, as for `.*`
        return ""
    start = re.match(rb"[ -~]*", bytes(a if a == b else 0 for a, b in zip(lowest, highest, strict=False)))
    return start[0].decode() if start else ""


@cache
def rule(group: str, key: str) -> re.Pattern[str]:
    """A pattern of `rules/markers.yaml`; or one for any of a list of them."""
    source = rulebook.load("markers")[group][key]
    return re.compile(source if isinstance(source, str) else "|".join(source), re.ASCII)
