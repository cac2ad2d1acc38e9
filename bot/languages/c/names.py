"""How GoogleTest and Catch2 name a test, on their own and under CTest."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath
from typing import NamedTuple

from bot.languages.c import catch2
from bot.results.records import Result
from bot.syntax.names import Names, SkippedTest
from bot.syntax.selectors import Hit, Selector, by_name, longest_word
from bot.syntax.source import Source

_SUITE_AND_TEST = re.compile(r"\b(?:TYPED_)?TEST(?:_[FP])?\s*\(\s*(\w+)\s*,\s*(\w+)")
_DERIVED = re.compile(r"\b(?:class|struct)\s+(\w+)(?:\s+final)?\s*:([^{;]{0,300})|\busing\s+(\w+)\s*=([^;]{0,300})")


class _Reported(NamedTuple):
    suite: str
    test: str
    variant: str


def _of_test(test: SkippedTest) -> list[Selector]:
    cases = catch2.cases(test.read(test.file) or "")
    if case := cases.get(test.name):
        return [replace(by_name(case.title, partial(_match_title, test.file, case, cases)), name=test.name)]
    return [_test(test.file, test.name)]


def _of_shared_code(source: Source, scope: str) -> list[Selector]:
    """A fixture, those in its file that derive from it, and their tests there: each of those must pass."""
    owners = re.split(r"::|\.", scope)[:-1]
    if not owners:
        return []
    fixtures = {owners[-1]}
    for match in _DERIVED.finditer(source.code):
        if fixtures.intersection(re.findall(r"\w+", match[2] or match[4] or "")):
            fixtures.add(match[1] or match[3])
    found = [
        Selector(name, partial(_in_fixture, name), longest_word(name), required=False) for name in sorted(fixtures)
    ]
    for match in _SUITE_AND_TEST.finditer(source.code):
        if match[1] in fixtures and "DISABLED_" not in match[0]:
            # One under an #if may not be built on every platform.
            is_sure = not source.reader.guard(source, match.start(), 0)
            found.append(replace(_test(PurePosixPath(source.path), f"{match[1]}.{match[2]}"), required=is_sure))
    return found


def _test(file: PurePosixPath, name: str) -> Selector:
    plain = name.replace("DISABLED_", "").replace("MAYBE_", "")
    return replace(by_name(plain, partial(_match, file, plain)), name=name)


def _match(file: PurePosixPath, name: str, result: Result) -> Hit | None:
    if _is_of_another_file(result, file):
        return None
    suite, test, variant = _reported(result)
    if name == f"{suite}.{test}" or (name == test and "." not in name and not result.name.startswith(f"{name} ")):
        return Hit(f"{suite}.{test}", variant)
    if f"{result.name}/".startswith(f"{name}/"):  # a title that a macro made, and after a slash a section
        return Hit(name, result.name[len(name) :])
    return None


def _match_title(
    file: PurePosixPath, case: catch2.Case, cases: Mapping[str, catch2.Case], result: Result
) -> Hit | None:
    """The whole title. After it may come a template's type, and after a slash a section."""
    name = result.name.strip()
    if _is_of_another_file(result, file) or not name.startswith(case.title):
        return None
    rest = name[len(case.title) :]
    if rest and result.outcome != "failed" and name in cases:  # another test, whose title goes on from this one's
        return None
    if case.may_fail and result.ctest:  # CTest sees a success, however the test went
        return None
    if rest[:1] in ("", "/") or (case.is_template and rest.startswith((" - ", "<"))):
        return Hit(case.title, rest)
    return None


def _is_of_another_file(result: Result, file: PurePosixPath) -> bool:
    """Another program may have a test of the same name."""
    return bool(result.file) and re.split(r"[/\\]", result.file)[-1] != file.name


def _in_fixture(fixture: str, result: Result) -> Hit | None:
    if result.outcome == "disabled":  # lifting the fixture's skip would not enable it
        return None
    suite, test, variant = _reported(result)
    if suite == fixture and test:
        return Hit(f"{suite}.{test}", variant)
    return None


def _reported(result: Result) -> _Reported:
    """From `Prefix/Suite.Test/0`, `Prefix/Suite/0.Test`, or CTest's `Suite.Test<int>`."""
    suite, name = result.suite, result.name
    if suite in ("", name):
        suite, _, name = name.partition(".")
    suite, name = suite.replace("DISABLED_", ""), name.replace("DISABLED_", "")
    parts = suite.split("/")
    test = re.split(r"[/< ]", name, maxsplit=1)[0]
    if test != name:  # it has a parameter
        return _Reported(parts[-1], test, f"{suite}.{name}")
    if len(parts) > 1:  # it has a type
        return _Reported(parts[-2], test, f"{suite}.{name}")
    return _Reported(suite, test, "")


NAMES = Names(_of_test, _of_shared_code)
