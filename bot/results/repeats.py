"""Passes that are no first try of a fresh run, though each looks like one.

pytest-rerunfailures and flaky write each try as a clean test case. All but the last count as failures, unless the suite
counts them all and every test is repeated alike. So with one test alone, a tear-down that fails once looks like a test
that ran twice. A Go package is cached if it took less time than its tests, or than a program takes to start.
"""

from collections import Counter
from xml.etree.ElementTree import Element

from bot.results.records import Result

_GO_TESTS = ("Test", "Example", "Fuzz", "Benchmark")
_LEAST_GO_SECONDS = 0.0015  # to start a test program and hear from it
_GO_ROUNDING = 0.005  # of a test's time


def has_retries(results: list[Result], suite: Element, *, is_pytests: bool) -> bool:
    """pytest's plugins write each failed try as one more clean test case, which the suite's count leaves out."""
    counted = number(suite, "tests")
    if counted is not None and counted < len(results):
        return True
    if not is_pytests:
        return False
    # Subtests and tear-downs raise pytest's count. What is repeated on purpose, repeats every test alike.
    return counted != len(results) or len(set(_tries(results).values())) > 1


def fail_earlier_tries(results: list[Result]) -> None:
    left = _tries(results)
    if len(left) == len(results):
        return
    for index, result in enumerate(results):
        test = _test(result)
        left[test] -= 1
        if left[test]:
            results[index] = result.failed_if_passed()


def _tries(results: list[Result]) -> Counter[Result]:
    return Counter(map(_test, results))


def _test(result: Result) -> Result:
    """One value for all of a test's tries. Most are passes, which need no copy."""
    if result.outcome == "passed":
        return result
    return result._replace(outcome="passed")


def is_cached_by_go(results: list[Result], suite: Element, *, longest: float, total: float) -> bool:
    """`go test` replays a package's output, with the times of its tests. The package's own time gives it away."""
    seconds = number(suite, "time")
    if seconds is None or not all(result.name.startswith(_GO_TESTS) for result in results):
        return False
    if any(result.outcome == "failed" for result in results) or len(set(results)) < len(results):
        return False  # it caches no failure, and nothing that was run with -count
    if any(one.get("name") == "go.version" for one in suite.iter("property")):  # gotestsum times the replay
        return seconds < max(_LEAST_GO_SECONDS, longest - _GO_ROUNDING)
    is_go_junit_reports = "id" in suite.attrib and all(result.suite == suite.get("name") for result in results)
    return is_go_junit_reports and abs(seconds - total) < 0.0005  # for lack of a time, it adds up those of the tests


def is_gradles(root: Element) -> bool:
    """Gradle leaves or restores the report of a task that it did not run."""
    is_dated = root.tag == "testsuite" and {"timestamp", "hostname", "skipped"} <= root.attrib.keys()
    return is_dated and [child.tag for child in root] == ["properties", "system-out", "system-err"]


def number(element: Element, attribute: str) -> float | None:
    try:
        return float(element.attrib[attribute])
    except (KeyError, ValueError):
        return None
