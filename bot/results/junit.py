"""JUnit XML. It has no standard, and a test's own element does not always tell how it went."""

import re
import sys
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple
from xml.etree.ElementTree import Element

from bot.results import hooks, repeats
from bot.results.ctest import of_ctest
from bot.results.elements import closed_elements
from bot.results.outcomes import FAILURES, outcome_of
from bot.results.records import Contents, Result, read_time

_SUBTEST = re.compile(r"(\w+) ([(\[].*)", re.DOTALL)
_XMLRUNNERS_SUITE = re.compile(r"-\d{14}$")


class _Failure(NamedTuple):
    result: Result
    case: Element


@dataclass
class _Suite:
    """What has been read of a suite that is still open."""

    results: list[Result] = field(default_factory=list)  # of its own cases
    inner: list[Result] = field(default_factory=list)  # of the suites in it
    has_failed: bool = False  # as a whole
    last_failure: _Failure | None = None  # if that is its last case so far
    longest: float = 0  # of its cases' times
    total: float = 0


def read_junit(data: bytes, name: str) -> Contents:
    reader = _Reader(is_nodes=b"<!-- duration_ms " in data[-500:])
    for element, around in closed_elements(data, name):
        if element.tag == "testcase":
            reader.add_case(element, around)
        else:
            reader.close_suite(element, around)
    return reader.contents()


class _Reader:
    def __init__(self, *, is_nodes: bool) -> None:
        self._is_nodes = is_nodes  # Node's own runner nests a suite for each `describe`, and has no classes
        self._open: dict[Element, _Suite] = defaultdict(_Suite)
        self._root = Element("testsuites")
        self._results: list[Result] = []
        self._failed_groups: set[hooks.Group] = set()
        self._unplaced: list[Result] = []  # failed hooks whose tests may be in another report
        self._has_failed = False
        self._at: datetime | None = None
        self._host = ""
        self._cached = 0

    def add_case(self, case: Element, around: tuple[Element, ...]) -> None:
        root, suite = around[0], self._open[around[-1]]
        if _is_only_listed(root, case):
            return
        result = self._result(case, around)
        if root.tag == "testsuite" and "status" in case.attrib and result.suite == result.name:
            suite.inner += of_ctest(result, case.findtext("system-out", ""))
            return
        suite.results.append(result)
        seconds = repeats.number(case, "time") or 0
        suite.longest = max(suite.longest, seconds)
        suite.total += seconds
        self._settle_teardown(suite, is_last=False)
        if result.outcome == "failed":
            suite.last_failure = _Failure(result, case)
            self._fail(hooks.reach_of(result, around[-1].get("name", "")), suite)
            if hooks.module_of_hook(result):
                self._unplaced.append(result)

    def _result(self, case: Element, around: tuple[Element, ...]) -> Result:
        root, suite = around[0], around[-1]
        owner = case.get("classname", suite.get("name", ""))
        name, file = case.get("name", ""), case.get("file", "")
        if owner == "test" and self._is_nodes:
            owner = " ".join(one.get("name", "") for one in around if one.tag == "testsuite").strip()
        elif "id" in root.attrib and owner == suite.get("name"):
            name = _with_project(name, suite)
        elif " " in name and owner and _is_xmlrunners(suite, file) and (subtest := _SUBTEST.fullmatch(name)):
            name = f"{subtest[1]}[{subtest[2]}]"  # as pytest writes a parameter
        return Result(sys.intern(owner), name, outcome_of(case), sys.intern(file))

    def _settle_teardown(self, suite: _Suite, *, is_last: bool) -> None:
        if failure := suite.last_failure:
            self._fail(hooks.reach_of_teardown(failure.result, failure.case, is_last=is_last), suite)
            suite.last_failure = None

    def _fail(self, reach: hooks.Reach | None, suite: _Suite) -> None:
        if isinstance(reach, hooks.Group):
            self._failed_groups.add(reach)
        elif reach == "suite":
            suite.has_failed = True
        elif reach == "report":
            self._has_failed = True

    def close_suite(self, element: Element, around: tuple[Element, ...]) -> None:
        suite = self._open.pop(element, _Suite())
        self._settle_teardown(suite, is_last=True)
        self._note_origin(element, is_root=not around)
        results = suite.results
        is_pytests = element.get("name") == "pytest" or any(one.get("name") == "pytest tests" for one in around)
        if repeats.has_retries(results, element, is_pytests=is_pytests):
            repeats.fail_earlier_tries(results)
        if repeats.is_cached_by_go(results, element, longest=suite.longest, total=suite.total):
            self._cached += sum(result.is_pass for result in results)
            results = [result.skipped_if_passed() for result in results]
        results += suite.inner
        if suite.has_failed or _has_own_failure(element, results):
            hooks.fail_all(results)
        if around:
            self._open[around[-1]].inner += results
        else:
            self._root, self._results = element, results

    def _note_origin(self, suite: Element, *, is_root: bool) -> None:
        at = read_time(suite.get("timestamp"))
        if at and (not self._at or at > self._at):
            self._at = at
        if suite.get("hostname") and (is_root or not self._host):
            self._host = suite.attrib["hostname"]

    def contents(self) -> Contents:
        results = self._results
        if self._has_failed:
            hooks.fail_all(results)
        hooks.fail_groups(results, self._failed_groups)
        if self._unplaced and not any(result.suite for result in results):
            # As pytest reports a module that it cannot import, which fails each of its tests.
            results += [Result("", hooks.module_of_hook(hook), "failed") for hook in self._unplaced]
        return Contents(results, self._at, self._host, self._cached, repeats.is_gradles(self._root))


def _is_only_listed(root: Element, case: Element) -> bool:
    """By --gtest_list_tests, which runs nothing."""
    return root.get("name") == "AllTests" and not ({"status", "time", "classname"} & case.attrib.keys() or len(case))


def _with_project(name: str, suite: Element) -> str:
    """Playwright runs a test once in each project, which it gives as the host. Each is a variant of the test."""
    project = suite.get("hostname")
    if not project or name.startswith(f"[{project}] ") or not hooks.SCRIPT.search(suite.get("name", "")):
        return name
    return f"[{project}] {name}"


def _is_xmlrunners(suite: Element, file: str) -> bool:
    return file.endswith(".py") or _XMLRUNNERS_SUITE.search(suite.get("name", "")) is not None


def _has_own_failure(suite: Element, results: list[Result]) -> bool:
    """One that stands in the suite itself, or that it counts and none of its tests shows."""
    if any(child.tag in FAILURES for child in suite):
        return True
    if suite.tag == "testsuites":  # gotestsum counts there each line that the compiler printed
        return False
    counts_one = repeats.number(suite, "failures") or repeats.number(suite, "errors")
    return bool(counts_one) and not any(result.outcome in ("failed", "xpassed") for result in results)
