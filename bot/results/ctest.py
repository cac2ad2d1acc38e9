"""CTest calls a program that skipped all its tests passed. gtest's output, if that is there, tells more."""

import re
from collections.abc import Iterator

from bot.results.records import Outcome, Result

_GTEST_LINE = re.compile(r"\[ +(RUN|OK|FAILED|SKIPPED) +\] ([\w/]{1,300})\.([\w/]{1,300})")
_GTEST_OUTCOMES: dict[str, Outcome] = {"OK": "passed", "FAILED": "failed", "SKIPPED": "skipped"}
_FAILED_SUITE = re.compile(r"\[  FAILED  \] ([\w/]{1,300}): SetUpTestSuite or TearDownTestSuite")


def of_ctest(result: Result, output: str) -> Iterator[Result]:
    failed = result.outcome == "failed"
    inner: list[Result] = []
    running = None
    for word, suite, name in _GTEST_LINE.findall(output):
        if word == "RUN":
            running = suite, name
        elif running == (suite, name):  # the summary at the end names some again
            inner.append(Result(suite, name, _GTEST_OUTCOMES[word], ctest=True))
            running = None
    if failed and running:  # it crashed or hung. Of a test that passed, CTest only cut the output short.
        inner.append(Result(*running, "failed", ctest=True))
    failed_suites = set(_FAILED_SUITE.findall(output))
    if failed and not failed_suites and all(one.outcome != "failed" for one in inner):
        failed_suites = {one.suite for one in inner}  # as when a sanitizer finds a leak at the exit
    ran_nothing = inner and not running and all(one.outcome == "skipped" for one in inner)
    if result.outcome == "passed" and (ran_nothing or "] Running 0 tests from " in output):
        result = result._replace(outcome="skipped")
    yield Result("", result.name, result.outcome, ctest=True)
    # gtest_discover_tests names each CTest test after its one gtest test.
    leaf = re.split("[/<]", result.name.partition(".")[2])[0]
    if leaf and {one.name.partition("/")[0].removeprefix("DISABLED_") for one in inner} == {leaf}:
        return
    for one in inner:
        if one.suite in failed_suites:
            yield one.failed_if_passed()
        else:
            yield one
