"""The filters of GoogleTest and Catch2."""

import re
from collections import defaultdict

from bot.languages.c import catch2, gtest
from bot.languages.c.driver import GTEST
from bot.syntax.ctest_presets import retries_in_presets
from bot.syntax.findings import Skip
from bot.syntax.runner import FilterPattern, Program, Runner
from bot.syntax.skips.cuts import LocatedSkip
from bot.syntax.skips.statements import is_directive
from bot.syntax.source import Source

_GTEST = Program("gtest", "--gtest_filter={}", ":".join, everything="*")
_CATCH2 = Program("catch2", "{}", ",".join, everything="*")
# By the macro that declares a test: the names that it runs under, from its suite's and its own.
_FORMS = {
    "TEST": ["{}.{}"],
    "TEST_F": ["{}.{}"],
    "TEST_P": ["{}.{}/*", "*/{}.{}/*"],
    "TYPED_TEST": ["{}/*.{}"],
    "TYPED_TEST_P": ["{}/*.{}", "*/{}/*.{}"],
}


def _patterns(source: Source, located: LocatedSkip) -> list[FilterPattern]:
    test = _freed_test(located)
    if not source.once(_is_of_catch2):
        return [FilterPattern(_GTEST, glob) for glob in _globs(source, located.skip, test)]
    if not test:
        return [FilterPattern(_CATCH2, "*")]
    case = catch2.cases(source.text).get(test, catch2.Case(test, is_template=False, may_fail=False))
    pattern = re.sub(r'[][,\\*~"]', r"\\\g<0>", case.title)
    if case.is_template:
        pattern += "*"  # its type
    return [FilterPattern(_CATCH2, pattern)]


def _tests(source: Source) -> list[gtest.Declaration]:
    return [found for found in source.once(gtest.declarations) if re.search(r"TEST(?:_[FP]\w*)?$", found.macro)]


def _is_of_catch2(source: Source) -> bool:
    has_a_case = re.search(r"(?:TEST_CASE|SCENARIO)\w*\(\s*[\w\s,]*\"", source.code)
    return bool(has_a_case) and not source.once(_tests)


def _macros_by_test(source: Source) -> dict[str, set[str]]:
    macros = defaultdict(set)
    for found in source.once(_tests):
        macros[".".join(found.words[:2])].add(found.macro)
    return macros


def _suites(source: Source) -> set[str]:
    return {found.words[0] for found in source.once(_tests)}


def _bases(source: Source) -> set[str]:
    return set(re.findall(r"(?:public|[:=])\s+(?=(\w+)\b(?!::))", source.code))


def _freed_test(located: LocatedSkip) -> str | None:
    """Its name once the skip is gone."""
    if located.test and located.skip.name == gtest.PREFIX:
        return re.sub(rf"\b{gtest.PREFIX}", "", located.test)
    return located.test


def _globs(source: Source, skip: Skip, test: str | None) -> list[str]:
    if is_directive(source, skip.start) and skip.name != gtest.PREFIX:  # its names may be parameters
        return ["*"]
    own = gtest.declaration_at(source, skip.start)
    if own and re.search("_(?:SUITE|CASE)", own.macro):
        return _of_test(own.words[own.suite_index].removeprefix(gtest.PREFIX), "*")
    if test and "." in test:
        suite, _, name = test.partition(".")
        macros = list(source.once(_macros_by_test).get(skip.scope.name, ()))
        return _of_test(suite, name.replace("MAYBE_", "*"), macros.pop() if len(macros) == 1 else "")
    if test and skip.name == gtest.PREFIX:  # by way of a MAYBE_ name
        return [f"*{test}*"]
    return _of_shared_code(source, skip)


def _of_shared_code(source: Source, skip: Skip) -> list[str]:
    """A fixture or a helper. If other files can include it, any test may be behind it."""
    suites = source.once(_suites)
    if not suites or not re.search(r"\.(?:cc?|cpp|cxx|cu|hip|mm)$", source.path):
        return ["*"]
    fixture = re.split(r"\.|::", skip.scope.name)[0]
    if fixture in suites and fixture not in source.once(_bases):
        return _of_test(fixture, "*")
    return [glob for suite in sorted(suites) for glob in _of_test(suite, "*")]


def _of_test(suite: str, name: str, macro: str = "") -> list[str]:
    if "#" in suite + name:  # put together by a macro
        return ["*"]
    every = [form for forms in _FORMS.values() for form in forms]
    return [form.format(suite, name) for form in _FORMS.get(macro, every)]


RUNNER = Runner((_GTEST, _CATCH2), _patterns, retries_in_presets, drivers=(GTEST,), is_compiled=True)
