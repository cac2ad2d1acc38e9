"""What the name of a platform shows. It is a name that users choose, such as `gfx90a+asan`."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from bot import rulebook


class Term(NamedTuple):
    """One way for a condition to hold."""

    has: frozenset[str] = frozenset()
    lacks: frozenset[str] = frozenset()
    is_owed: bool = True  # such a platform must report, even if none is known

    @property
    def is_possible(self) -> bool:
        families = [family_of(word)[0] for word in self.has if family_of(word)]
        return not self.has & self.lacks and len(families) == len(set(families))

    def holds_on(self, platform: str) -> bool:
        has_all = all(_shows(platform, word) is True for word in self.has)
        return has_all and all(_shows(platform, word) is False for word in self.lacks)

    def may_hold_on(self, platform: str) -> bool:
        may_have_all = all(_shows(platform, word) is not False for word in self.has)
        return may_have_all and all(_shows(platform, word) is not True for word in self.lacks)

    def __str__(self) -> str:
        return "+".join([*sorted(self.has), *(f"not {word}" for word in sorted(self.lacks))]) or "any"


def has_word(text: str, word: str) -> bool:
    return re.search(rf"(?<![a-z0-9]){re.escape(word)}(?![a-z0-9])", text) is not None


@cache
def vocabulary() -> re.Pattern[str]:
    rules = rulebook.load("platforms")
    return re.compile(rf"(?<![a-z0-9])(?:{'|'.join([*rules['spellings'].values(), *rules['targets']])})(?![a-z0-9])")


def canonical(word: str) -> str:
    spellings = rulebook.load("platforms")["spellings"]
    return str(next((name for name, spelling in spellings.items() if re.fullmatch(spelling, word)), word))


def is_target(word: str) -> bool:
    return any(re.fullmatch(target, word) for target in rulebook.load("platforms")["targets"])


def family_of(word: str) -> list[str]:
    return next((family for family in rulebook.load("platforms")["families"] if word in family), [])


@lru_cache(maxsize=4096)
def _shows(platform: str, word: str) -> bool | None:
    """None if the name leaves it open: `ci` may be Linux, or not."""
    denial = re.compile(r"\bno[nt]?[-_]([a-z0-9]+)")  # linux+no-asan
    denied = [canonical(name) for name in denial.findall(platform.lower())]
    platform = denial.sub("", platform.lower())
    named = [canonical(match[0]) for match in vocabulary().finditer(platform)]
    if word.startswith("gfx") and any(name.startswith(word.rstrip("x")) for name in named):
        return True  # code tests for a family by its prefix: gfx11, gfx94x
    if word in named or has_word(platform, word):
        return True
    if word in denied:
        return False
    if is_target(word) and not any(map(is_target, named)):
        return None
    family = family_of(word)
    if not family or set(family).intersection(named):
        return False
    for default in rulebook.load("platforms")["defaults"]:
        if default in family:
            return bool(word == default)
    return None
