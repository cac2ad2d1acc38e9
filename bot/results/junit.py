"""JUnit XML. It has no standard, and what looks like a pass or a failure is not always one."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from bot.results.records import BadReport, Contents, NotAReport, Outcome, Result, read_time

_MOST_DEPTH, _MOST_ELEMENTS = 100, 1_500_000
# Surefire and nextest report a test that passed only when it was tried again with the last four.
_FAILURES = {"failure", "error", "flakyFailure", "flakyError", "rerunFailure", "rerunError"}
_UNEXPECTED = re.compile(r"\[XPASS\(strict\)\]|(?:Failed: )?Unexpected success\s*$")
_LIT_EXIT = re.compile(r"^Exit Code: (-?\d+)\n(Timeout)?", re.MULTILINE)
_GTEST_LINE = re.compile(r"\[ +(RUN|OK|FAILED|SKIPPED) +\] ([\w/]{1,300})\.([\w/]{1,300})")
_GTEST_OUTCOMES: dict[str, Outcome] = {"OK": "passed", "FAILED": "failed", "SKIPPED": "skipped"}


def read_junit(data: bytes, name: str) -> Contents:
    root = _parse(data, name)
    suites = [root, *root.iter("testsuite")]
    at = max(filter(None, (read_time(suite.get("timestamp")) for suite in suites)), default=None)
    host = next(filter(None, (suite.get("hostname") for suite in suites)), "")
    results: list[Result] = []
    # Node's own runner nests a suite for each `describe`, and gives every test the class "test".
    is_nodes = b"<!-- duration_ms " in data[-500:]
    titles = {}
    if root.tag == "testsuite":
        titles[root] = root.get("name", "")
    for suite in dict.fromkeys(suites):
        titles |= {inner: f"{titles.get(suite, '')} {inner.get('name', '')}" for inner in suite.findall("testsuite")}
        for case in suite.findall("testcase"):
            result = Result(case.get("classname", suite.get("name", "")), case.get("name", ""), _outcome(case))
            if result.suite == "test" and is_nodes:
                result = result._replace(suite=titles.get(suite, "").strip())
            if root.tag == "testsuite" and "status" in case.attrib and result.suite == result.name:
                results += _of_ctest(case, result)
            elif not _is_only_listed(root, case):
                results.append(result._replace(file=case.get("file", "")))
    return Contents(results, at, host)


def _is_only_listed(root: Element, case: Element) -> bool:
    """By --gtest_list_tests, which runs nothing."""
    return root.get("name") == "AllTests" and not ({"status", "time", "classname"} & case.attrib.keys() or len(case))


def _parse(data: bytes, name: str) -> Element:
    builder, parser = TreeBuilder(), expat.ParserCreate()
    depth = elements = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth, elements
        if not elements:
            _check_root(tag, data, name)
        depth, elements = depth + 1, elements + 1
        if depth > _MOST_DEPTH:
            raise BadReport(f"{name} is nested over {_MOST_DEPTH} deep, as no report is. Give the runner's own file.")
        if elements > _MOST_ELEMENTS:
            raise BadReport(f"{name} is too large: it has over {_MOST_ELEMENTS:,} elements. Report fewer tests.")
        builder.start(tag, attributes)

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(tag)

    def doctype(root: str, system: str | None, public: str | None, has_subset: bool) -> None:
        message = f"{name} has a DOCTYPE, which can declare XML entities. No runner writes one: give its own file."
        if has_subset or root.startswith("testsuite"):
            raise BadReport(message)
        raise NotAReport(message)

    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = builder.data, doctype
    fault = "is not well-formed XML"
    try:
        parser.Parse(data, False)
        fault = "is truncated"
        parser.Parse(b"", True)
    except (expat.ExpatError, LookupError, ValueError) as error:  # the last two for an encoding that expat lacks
        raise BadReport(f"{name} {fault} ({error}). Give the whole file, as the runner wrote it.") from None
    return builder.close()


def _check_root(tag: str, data: bytes, name: str) -> None:
    if tag == "Site":
        raise NotAReport(f"{name} is not a JUnit report: its root element is <Site>. Run CTest with --output-junit.")
    if tag not in ("testsuites", "testsuite"):
        advice = "Give JUnit XML or gtest JSON."
        raise NotAReport(f"{name} is not a JUnit report: its root element is <{tag[:40]}>. {advice}")
    if _is_cut_short(data, tag):
        raise BadReport(f"{name} is truncated: it has no </{tag}>. Give the whole file, as the runner wrote it.")


def _is_cut_short(data: bytes, root: str) -> bool:
    """A large file takes seconds to parse, and its end tells at once."""
    return len(data) > 2**20 and f"</{root}".encode() not in data[-(2**16) :]


def _outcome(case: Element) -> Outcome:
    if failures := [child for child in case if child.tag in _FAILURES]:
        if all(map(_is_unexpected_pass, failures)):
            return "xpassed"
        return "failed"
    status, skipped = case.get("status", "").lower(), case.find("skipped")
    if status == "disabled" or case.get("result") == "suppressed":
        return "disabled"
    if skipped is not None:
        return _outcome_of_skip(skipped)
    if status in ("fail", "failed", "failure", "error", "timeout"):
        return "failed"
    if status in ("", "run", "pass", "passed", "success", "ok") and case.get("result") != "skipped":
        return "passed"
    return "skipped"


def _outcome_of_skip(skipped: Element) -> Outcome:
    message = skipped.get("message", "")
    if skipped.get("type") == "pytest.xfail" and "[NOTRUN]" not in message:  # it ran, and failed as expected
        return "failed"
    if message == "Unable to find executable":
        return "failed"
    return "skipped"


def _is_unexpected_pass(failure: Element) -> bool:
    """lit does not name it: all that shows is a failure whose commands succeeded."""
    text = failure.text or ""
    if failure.tag != "failure":
        return False
    if not failure.attrib and text.startswith(("Exit Code: ", "Script:\n")) and (exit := _LIT_EXIT.search(text)):
        return exit[1] == "0" and not exit[2]
    return bool(_UNEXPECTED.match(failure.get("message", "")) or _UNEXPECTED.match(text))


def _of_ctest(case: Element, result: Result) -> Iterator[Result]:
    """CTest calls a program that skipped all its tests passed. gtest's output, if that is there, tells more."""
    output, failed = case.findtext("system-out") or "", result.outcome == "failed"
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
    if failed and all(one.outcome != "failed" for one in inner):  # as when a sanitizer finds a leak at the exit
        inner = list(map(_failed_if_it_ran, inner))
    ran_nothing = inner and not running and all(one.outcome == "skipped" for one in inner)
    if result.outcome == "passed" and (ran_nothing or "] Running 0 tests from " in output):
        result = result._replace(outcome="skipped")
    yield Result("", result.name, result.outcome, ctest=True)
    # gtest_discover_tests names each CTest test after its one gtest test.
    leaf = re.split("[/<]", result.name.partition(".")[2])[0]
    if not (leaf and {one.name.partition("/")[0].removeprefix("DISABLED_") for one in inner} == {leaf}):
        yield from inner


def _failed_if_it_ran(result: Result) -> Result:
    if result.outcome == "passed":
        return result._replace(outcome="failed")
    return result
