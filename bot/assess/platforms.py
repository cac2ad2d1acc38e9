"""Where a skip applies, as far as its name and its conditions make that plain."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from bot import rulebook
from bot.assess.platform_names import Term, canonical
from bot.assess.platform_tests import STRING, Unclear, by_words, terms_of_test

_MOST_TERMS = 64
_OR, _AND = re.compile(r"\|\||\bor\b|\bOR\b|,"), re.compile(r"&&|\band\b|\bAND\b")
_NOT = re.compile(r"!(?!=)|not\b|NOT\b")


@dataclass(frozen=True)
class Where:
    terms: tuple[Term, ...] = (Term(),)
    declared: tuple[str, ...] = ()  # if the config names them, exactly these
    picks_variants: bool = False  # on such a platform, it skips the test for only some of its parameters

    def holds_on(self, platform: str) -> bool:
        if self.declared:
            return platform_key(platform) in map(platform_key, self.declared)
        return any(term.holds_on(platform) for term in self.terms)

    def may_hold_on(self, platform: str) -> bool:
        """Its name does not rule that out."""
        if self.declared:
            return self.holds_on(platform)
        return any(term.may_hold_on(platform) for term in self.terms)

    def wanted(self, known: Iterable[str]) -> list[str]:
        """The platforms that must give evidence. A term that fits no known one stands for itself."""
        if self.declared:
            return list(self.declared)
        found = [platform for platform in known if self.holds_on(platform)]
        unmet = [term for term in self.terms if term.is_owed and not any(map(term.holds_on, found))]
        return [*found, *map(str, unmet)]


def platform_key(platform: str) -> frozenset[str]:
    """`ASan+gfx90a` is `gfx90a+asan`."""
    return frozenset(platform.lower().split("+"))


def where_of(
    conditions: Sequence[str], declared: Sequence[str], *, of_existence: Sequence[str] = (), features: bool = False
) -> Where | None:
    """Where all of them hold, or None if that is not plain. With `features`, each word names a platform, as in lit.

    Those `of_existence` need not be plain: the test is there only where they hold, so a result shows that they did.
    """
    words = frozenset(part for platform in declared for part in platform_key(platform))
    try:
        parts = [_terms(text, False, words, features, 0) for text in conditions]
        terms = _all_of([*parts, *(_terms_if_plain(text, words) for text in of_existence)])
    except Unclear:
        return None
    if not any(term.is_owed for term in terms):
        return None
    picks_variants = any(re.search(rulebook.load("platforms")["parameter"], text) for text in conditions)
    return Where(tuple(terms), picks_variants=picks_variants)


def _terms_if_plain(text: str, words: frozenset[str]) -> list[Term]:
    try:
        return _terms(text, False, words, False, 0)
    except Unclear:
        return [Term()]


def _all_of(parts: Iterable[list[Term]]) -> list[Term]:
    terms = [Term()]
    for part in parts:
        joined = (Term(a.has | b.has, a.lacks | b.lacks, a.is_owed and b.is_owed) for a in terms for b in part)
        terms = list(dict.fromkeys(term for term in joined if term.is_possible))
        if len(terms) > _MOST_TERMS:
            raise Unclear
    return terms


def _terms(text: str, negated: bool, words: frozenset[str], features: bool, depth: int) -> list[Term]:
    text = text.strip()
    if depth > 20 or len(text) > 2000:
        raise Unclear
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
    for spelling, meaning in rulebook.load("platforms")["synonyms"].items():
        if not features and re.fullmatch(spelling, text):
            return _terms(meaning, negated, words, features, depth + 1)
    return _atom(text, negated, words, features)


def _outside_brackets(text: str) -> str:
    """The text with `_` for all that is in brackets or quotes."""
    shown, depth = [], 0
    for char in STRING.sub(lambda match: "_" * len(match[0]), text):
        depth -= char in ")]}"
        shown.append("_" if depth else char)
        depth += char in "([{"
    return "".join(shown)


def _atom(text: str, negated: bool, words: frozenset[str], features: bool) -> list[Term]:
    if text.lower() in ("*", "true", "1", "on"):
        return [] if negated else [Term()]
    if features and re.fullmatch(r"[\w.+-]+", text):
        return by_words([canonical(text.lower().removeprefix("system-"))], negated, needs_all=True)
    return terms_of_test(text, negated, words)
