"""Where a skip applies, as far as its name and its conditions make that plain.

A platform is a name that users choose, such as `gfx90a+asan`. A condition holds there if the name has its words.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from bot import rulebook

_MOST_TERMS = 64
_OR, _AND = re.compile(r"\|\||\bor\b|\bOR\b|,"), re.compile(r"&&|\band\b|\bAND\b")
_NOT = re.compile(r"!(?!=)|not\b|NOT\b")
_STRING = re.compile(r""""[^"]*"|'[^']*'""")


class Term(NamedTuple):
    """One way for a condition to hold."""

    has: frozenset[str] = frozenset()
    lacks: frozenset[str] = frozenset()

    def holds_on(self, platform: str) -> bool:
        return all(_has(platform, word) for word in self.has) and not any(_has(platform, word) for word in self.lacks)

    def __str__(self) -> str:
        return "+".join([*sorted(self.has), *(f"not {word}" for word in sorted(self.lacks))]) or "any"


@dataclass(frozen=True)
class Where:
    terms: tuple[Term, ...] = (Term(),)
    declared: tuple[str, ...] = ()  # if the config names them, exactly these

    def holds_on(self, platform: str) -> bool:
        if self.declared:
            return platform_key(platform) in map(platform_key, self.declared)
        return any(term.holds_on(platform) for term in self.terms)

    def wanted(self, known: Iterable[str]) -> list[str]:
        """The platforms that must give evidence. A term that fits no known one stands for itself."""
        if self.declared:
            return list(self.declared)
        found = [platform for platform in known if self.holds_on(platform)]
        unmet = [term for term in self.terms if not any(map(term.holds_on, found))]
        return [*found, *map(str, unmet)]


class _Unclear(Exception):
    pass


def platform_key(platform: str) -> frozenset[str]:
    """`ASan+gfx90a` is `gfx90a+asan`."""
    return frozenset(platform.lower().split("+"))


def where_of(conditions: Sequence[str], declared: Sequence[str], *, features: bool = False) -> Where | None:
    """Where all of them hold, or None if that is not plain. With `features`, each word names a platform, as in lit."""
    words = frozenset(part for platform in declared for part in platform_key(platform))
    try:
        terms = _all_of([_terms(text, False, words, features, 0) for text in conditions])
    except _Unclear:
        return None
    return Where(tuple(terms)) if terms else None


def _all_of(parts: Iterable[list[Term]]) -> list[Term]:
    terms = [Term()]
    for part in parts:
        joined = (Term(a.has | b.has, a.lacks | b.lacks) for a in terms for b in part)
        terms = list(dict.fromkeys(term for term in joined if not term.has & term.lacks))
        if len(terms) > _MOST_TERMS:
            raise _Unclear
    return terms


def _terms(text: str, negated: bool, words: frozenset[str], features: bool, depth: int) -> list[Term]:
    text = text.strip()
    if depth > 20 or len(text) > 2000:
        raise _Unclear
    top = _outside_brackets(text)
    for operator in (_OR, _AND):
        if cuts := [match.span() for match in operator.finditer(top)]:
            bounds = zip([0, *(end for _, end in cuts)], [*(start for start, _ in cuts), len(text)], strict=True)
            parts = [_terms(text[a:b], negated, words, features, depth + 1) for a, b in bounds if text[a:b].strip()]
            if (operator is _AND) != negated:
                return _all_of(parts)
            return [term for part in parts for term in part]
    if prefix := _NOT.match(text):
        return _terms(text[prefix.end() :], not negated, words, features, depth + 1)
    if call := re.fullmatch(r"(cfg!?|any|all|not|)\s*\(_*\)", top):  # plain brackets, or Rust's
        inner = text[top.index("(") + 1 : -1]
        if call[1] == "all":
            inner = "".join(
                "&&" if top == "," else char for char, top in zip(inner, _outside_brackets(inner), strict=True)
            )
        return _terms(inner, negated, words, features, depth + 1)
    return _atom(text, negated, words, features)


def _outside_brackets(text: str) -> str:
    """The text with `_` for all that is in brackets or quotes."""
    shown, depth = [], 0
    for char in _STRING.sub(lambda match: "_" * len(match[0]), text):
        depth -= char in ")]}"
        shown.append("_" if depth else char)
        depth += char in "([{"
    return "".join(shown)


def _atom(text: str, negated: bool, words: frozenset[str], features: bool) -> list[Term]:
    rules = rulebook.load("platforms")
    if text.lower() in ("*", "true", "1", "on"):
        return [] if negated else [Term()]
    if features and re.fullmatch(r"[\w.+-]+", text):
        named = [_canonical(text.lower().removeprefix("system-"))]
    elif not (named := _named(text, words)) and re.search(rules["parameter"], text):
        return [Term()]  # it picks some of the test's variants, on any platform
    elif not named or re.search(rules["unclear"], text.replace("->", ".")):
        raise _Unclear
    else:
        negated ^= sum(bool(re.search(sign, text)) for sign in rules["negations"]) % 2 == 1
    needs_all = len(named) > 1 and not re.search(r"[,{\[|]", text)  # no list of choices, so IsLinuxArm64()
    if needs_all and negated:
        return [Term(lacks=frozenset([word])) for word in named]
    if needs_all:
        return [Term(frozenset(named))]
    if negated:
        return [Term(lacks=frozenset(named))]
    return [Term(frozenset([word])) for word in named]


def _named(text: str, words: frozenset[str]) -> list[str]:
    spaced = re.sub(r"(?<=[a-z0-9])(?=[A-Z][a-z])|(?<=[a-z]{2})(?=[A-Z])", "_", text).lower()
    found = [_canonical(match[0]) for match in _vocabulary().finditer(spaced)]
    rest = _vocabulary().sub(" ", spaced)
    found += [word for word in sorted(words) if re.search(rf"(?<![a-z0-9]){re.escape(word)}(?![a-z0-9])", rest)]
    return list(dict.fromkeys(found))


@cache
def _vocabulary() -> re.Pattern[str]:
    rules = rulebook.load("platforms")
    return re.compile(rf"(?<![a-z0-9])(?:{'|'.join([*rules['spellings'].values(), *rules['targets']])})(?![a-z0-9])")


def _canonical(word: str) -> str:
    spellings = rulebook.load("platforms")["spellings"]
    return str(next((name for name, spelling in spellings.items() if re.fullmatch(spelling, word)), word))


def _has(platform: str, word: str) -> bool:
    platform = re.sub(r"\bno[n]?[-_][a-z0-9]+", "", platform.lower())  # linux+no-asan
    named = [_canonical(match[0]) for match in _vocabulary().finditer(platform)]
    if word.startswith("gfx"):  # code tests for a family by its prefix: gfx11, gfx94x
        return any(name.startswith(word.rstrip("x")) for name in named)
    return word in named or bool(re.search(rf"(?<![a-z0-9]){re.escape(word)}(?![a-z0-9])", platform))
