"""TRX, which `dotnet test --logger trx` writes. A result has a display name, and its definition has the method."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple
from xml.etree.ElementTree import Element

from bot.results.cases import Case, CaseOutcome
from bot.results.elements import whole_tree
from bot.results.records import Contents, Result, read_time

_ROOT = re.compile(rb"(?:<\?.*?\?>|<!--.*?-->|\s)*+<TestRun\b", re.DOTALL)
_OUTCOMES: dict[str, CaseOutcome] = {
    "Passed": "passed",
    "Failed": "failed",
    "Error": "failed",
    "Timeout": "failed",
    "Aborted": "failed",
}
_ABORTED = re.compile(r"test run was (?:aborted|cancell?ed)|host process crashed", re.IGNORECASE)
_FAILED_FIXTURE = re.compile(
    r"(?:TearDown|Setup) failed for test fixture (\S+)|\[Test Class Cleanup Failure \((\S+)\)\]"
)


class Run(NamedTuple):
    cases: list[Case]
    is_whole: bool  # it did not crash, or fail outside its tests
    at: datetime | None
    host: str


def is_trx(data: bytes) -> bool:
    return _ROOT.match(data, 0, 4096) is not None


def read_trx(data: bytes, name: str) -> Contents:
    """The passes of a broken run do not count, as they may lack the very row that broke it."""
    run = read_run(data, name)
    results = [Result(case.suite, case.name, case.outcome) for case in run.cases]
    if not run.is_whole:
        results = [result.skipped_if_passed() for result in results]
    return Contents(results, run.at, run.host)


def read_run(data: bytes, name: str) -> Run:
    """Raises BadReport."""
    root = whole_tree(data, name, "TestRun")
    methods = {test.get("id"): test.find("TestMethod") for test in root.iter("UnitTest")}
    results = root.findall("Results/UnitTestResult")
    cases = [case for result in results for case in _cases(result, methods.get(result.get("testId")))]
    said = "\n".join(info.findtext("Text", "") for info in root.iter("RunInfo"))
    for failure in _FAILED_FIXTURE.finditer(said):
        cases = [_failed_with(case, failure[1] or failure[2], failure[0]) for case in cases]
    outcome = _attribute(root, "ResultSummary", "outcome")
    is_explained = outcome == "Failed" and any(case.outcome == "failed" for case in cases)
    is_whole = (outcome in ("Completed", "Passed", "Warning") or is_explained) and not _ABORTED.search(said)
    at = read_time(_attribute(root, "Times", "finish"))
    return Run(_told_apart(cases), is_whole, at, _attribute(root, "Results/UnitTestResult", "computerName"))


def _attribute(root: Element, path: str, name: str) -> str:
    element = root.find(path)
    return "" if element is None else element.get(name, "")


def _cases(result: Element, method: Element | None) -> Iterator[Case]:
    """Older versions of MSTest put the rows of a test inside one result."""
    outcome = _OUTCOMES.get(result.get("outcome", ""), "skipped")
    rows = [case for row in result.findall("InnerResults/UnitTestResult") for case in _cases(row, method)]
    yield from rows
    if not rows or (outcome == "failed" and all(row.outcome != "failed" for row in rows)):
        suite, name = _names(result.get("testName", ""), method)
        yield Case(suite, name, outcome, result.findtext("Output/ErrorInfo/Message", ""))


def _names(shown: str, method: Element | None) -> tuple[str, str]:
    """The class, and the method with its arguments or its display name."""
    if method is None:
        return "", shown
    suite = re.sub(r", [\w.]+, Version=.*", "", method.get("className", ""))
    name, shown = (text.removeprefix(f"{suite}.") for text in (method.get("name", ""), shown))
    if re.match(rf"{re.escape(name)}(?!\w)", shown):
        return suite, shown
    return suite, f"{name} [{shown}]"


def _failed_with(case: Case, fixture: str, why: str) -> Case:
    if case.outcome == "passed" and re.match(rf"{re.escape(fixture)}(?!\w)", case.suite):
        return case._replace(outcome="failed", message=why)
    return case


def _told_apart(cases: list[Case]) -> list[Case]:
    """Rows with long arguments are shown alike. Passes come first, so that a skipped row has one name in every run."""
    seen: Counter[tuple[str, str]] = Counter()
    found = []
    for case in sorted(cases, key=lambda case: case.outcome != "passed"):
        seen[case.suite, case.name] += 1
        number = seen[case.suite, case.name]
        found.append(case if number == 1 else case._replace(name=f"{case.name} #{number}"))
    return found
