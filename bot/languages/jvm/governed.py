"""The subclasses that inherit a skipped test, and report it under their own names."""

import re
from dataclasses import replace

from bot.syntax.conditions import UNKNOWN, Conditions
from bot.syntax.governed import Governed, SkipSite, by_branches, incomplete
from bot.syntax.selectors import Selector
from bot.syntax.source import Source

_HEAD = re.compile(
    r"\b(?:class|object|interface|trait)\s+(\w+)(?:<[^{;]{0,200}?>)?\s*(?:\([^(){;]{0,400}\))?\s*"
    r"(?:extends\b|implements\b|:)([^{;]{0,400})"
)


def _conditions(site: SkipSite) -> Conditions:
    if re.search(r"\barchitectures\s*=", site.code):  # which narrows what its other argument says
        return Conditions((UNKNOWN,))
    return by_branches(site)


def _tests(site: SkipSite, selectors: list[Selector]) -> list[Selector]:
    for owner in site.skip.scope.name.split("."):
        if owner not in site.source.once(_types):
            continue
        for other in filter(None, map(site.project.source, site.project.holding(owner, site.source))):
            if heir := other.once(_heirs).get(owner):
                return _inherited(site, selectors, f"{heir} in {other.path} inherits from {owner}, and so its tests.")
    return selectors


def _inherited(site: SkipSite, selectors: list[Selector], why: str) -> list[Selector]:
    is_abstract = re.search(r"\b(?:abstract\s+class|interface|trait)\b", site.source.code)
    if site.has_named_tests and is_abstract:  # it never reports under its own name
        return [replace(selector, required=False) for selector in selectors]
    return incomplete(site, selectors, why)


def _types(source: Source) -> set[str]:
    return set(re.findall(r"\b(?:class|interface|trait)\s+(\w+)", source.code))


def _heirs(source: Source) -> dict[str, str]:
    """By the name of a base, a class that derives from it."""
    return {base: heir for heir, bases in _HEAD.findall(source.code) for base in re.findall(r"\w+", bases)}


GOVERNED = Governed(_conditions, _tests)
