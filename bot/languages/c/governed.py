"""The `#if` branches around a test, and the fixtures that other files use."""

import re
from collections import Counter

from bot.languages.c import pasting
from bot.languages.c.branches import conditions_at
from bot.syntax.conditions import UNKNOWN, Conditions
from bot.syntax.governed import Governed, SkipSite, by_branches, incomplete
from bot.syntax.selectors import Selector
from bot.syntax.source import Source

_SUITE_AND_TEST = re.compile(r"\b\w*TEST\w*\s*\(\s*(\w+)\s*,\s*(\w+)")
_DEFINED_TYPE = re.compile(r"\b(?:class|struct)\s+(\w+)[^;{()]{0,300}\{")
_INCLUDE_GUARD = re.compile(r"!defined \w*(?:_H|_HPP|_HH|GUARD\w*|_INCLUDED)_*")
_HEADER = re.compile(r"\.(?:h\w*|cuh|in[cl]|[it]pp)$")
_RUNS_FOR_EVERY_TEST = re.compile(r"(?:SetUp|TearDown)(?:TestSuite|TestCase)?")


def _conditions(site: SkipSite) -> Conditions:
    if pasting.is_a_use(site.skip):
        return Conditions((UNKNOWN,))  # they stand around the macro's definition
    found = by_branches(site)
    scope = site.skip.scope
    if not scope.is_test and not _RUNS_FOR_EVERY_TEST.fullmatch(re.split(r"::|\.", scope.name)[-1]):
        return Conditions((UNKNOWN,))  # its callers may have conditions of their own
    around = []
    for branch in conditions_at(site.source, max(scope.body - 1, 0)):
        if not branch.holds:
            around.append(f"!({branch.text})")
        elif not _INCLUDE_GUARD.fullmatch(branch.text):
            around.append(branch.text)
    if not around:
        return found
    return found.around_test(around, has_namesake=not _is_the_only_test_so_named(site))


def _is_the_only_test_so_named(site: SkipSite) -> bool:
    suite, _, test = site.skip.scope.name.partition(".")
    paths = site.project.holding(suite, site.source)
    sources = filter(None, map(site.project.source, paths))
    return sum(source.once(_tests)[suite, test] for source in sources) == 1


def _tests(source: Source) -> Counter[tuple[str, str]]:
    return Counter((suite, test) for suite, test in _SUITE_AND_TEST.findall(source.code))


def _with_other_files(site: SkipSite, selectors: list[Selector]) -> list[Selector]:
    if site.skip.scope.is_test:
        return selectors
    # Those that need no result of their own stand for the fixture, and for those that derive from it here.
    for fixture in (selector.name for selector in selectors if not selector.required):
        if user := _other_user(site, fixture):
            return incomplete(site, selectors, f"{user} uses the fixture {fixture} too.")
    return selectors


def _other_user(site: SkipSite, fixture: str) -> str:
    source = site.source
    is_private = fixture in source.once(_types) and not _HEADER.search(source.path)
    if is_private and not _is_included(site):
        return ""
    use = re.compile(
        rf"TEST\w*\s*\(\s*{fixture}\b|\b(?:(?:class|struct)\s+\w+(?:\s+final)?\s*:|using\s+\w+\s*=|typedef\b)"
        rf"[^{{;]{{0,300}}\b{fixture}\b"
    )
    for other in filter(None, map(site.project.source, site.project.holding(fixture, source))):
        if other.path != source.path and use.search(other.code):
            return other.path
    return ""


def _is_included(site: SkipSite) -> bool:
    name = site.source.path.rpartition("/")[2]
    others = filter(None, map(site.project.source, site.project.holding(name.partition(".")[0], site.source)))
    return any(f'{name}"' in other.text for other in others)


def _types(source: Source) -> set[str]:
    return set(_DEFINED_TYPE.findall(source.code))


GOVERNED = Governed(_conditions, _with_other_files)
