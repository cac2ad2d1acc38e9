"""A hook, a fixture or a suite that fails, takes back the passes that it surrounds.

Runners report it as one more test, or put it on the last test that ran, and leave the others green.

A pytest fixture's tear-down fails its scope, as the traceback shows it; with none shown, the module, or the whole
report if the test was its last. `tearDownClass`, `TearDownTestSuite`, `@AfterAll`, `TestMain` and their like fail their
class, suite or package. A gtest environment, pytest itself and a root hook of Mocha fail the whole report. `afterAll`,
`after` and `afterEach` fail the group in Vitest and Mocha, and the file in Jest and Playwright.
"""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple
from xml.etree.ElementTree import Element

from bot.results.records import Result

_JEST_HOOK = "Test execution failure: could be caused by test hooks"
_MOCHA_HOOK = re.compile(r'"(?:before|after) (?:all|each)" hook|^Uncaught error outside test suite')
_UNITTEST_HOOK = re.compile(r"(?:setUp|tearDown)(Class|Module) \(([\w.]+)\)")
_OUTSIDE_ALL_SUITES = ("NonTestSuiteFailure", "vitest unhandled errors")
# For a failure outside any test: gtest's and Surefire's name, three of Gradle's, gotestsum's and go-junit-report's.
_NAMES_FOR_A_SUITE = ("", "initializationError", "executionError", "classMethod", "TestMain", "Failure")
SCRIPT = re.compile(r"\.[cm]?[jt]sx?$")

_FIXTURE = re.compile(r"@(?:\w+\.)*fixture\b(.{0,500}?)\bdef ", re.DOTALL)
_SCOPES = ("function", "class", "module", "package", "session")
_XUNIT_STYLE = re.compile(r"(?i)\b(?:def|in) (?:async)?tear_?down_?(class|module|method|function|)\b")
_TEST_MODULE = re.compile(r"(?:^|\.)(?:test_\w+|\w+_test)(?=\.|$)")


class Group(NamedTuple):
    """The tests whose full name begins with a class, a module or some titles."""

    name: str
    file: str = ""


Reach = Group | Literal["suite", "report"]


def reach_of(failed: Result, suite: str) -> Reach | None:
    """What a failure surrounds, by its name. `suite` is the name of the element that holds it."""
    if suite in _OUTSIDE_ALL_SUITES or (failed.suite, failed.name) == ("pytest", "internal"):
        return "report"
    if _JEST_HOOK in failed.name or _JEST_HOOK in failed.suite:
        return "suite"
    if hook := _MOCHA_HOOK.search(failed.name):
        return _of_mocha(failed, failed.name[: hook.start()].strip())
    if hook := _UNITTEST_HOOK.fullmatch(failed.name):
        return Group(hook[2])
    if failed.name in _NAMES_FOR_A_SUITE and failed.suite:
        return Group(failed.suite)
    if failed.name in _NAMES_FOR_A_SUITE or failed.name == failed.suite == suite:
        return "suite"
    if SCRIPT.search(failed.suite):  # Vitest reports a `describe` whose hook failed as it does a test
        return Group(f"{failed.suite} {failed.name} >")
    return None


def _of_mocha(failed: Result, titles: str) -> Reach:
    """mocha-junit-reporter puts the titles of the groups before the name, and `xunit` gives them as the class."""
    if titles:
        return Group(titles)
    if failed.suite and not _MOCHA_HOOK.search(failed.suite):
        return Group(failed.suite, failed.file)
    return "report"


def module_of_hook(failed: Result) -> str:
    """For a hook of unittest. xmlrunner may write that to another file than the tests."""
    hook = _UNITTEST_HOOK.fullmatch(failed.name)
    if not hook:
        return ""
    if hook[1] == "Class":
        return hook[2].rpartition(".")[0]
    return hook[2]


def reach_of_teardown(failed: Result, case: Element, *, is_last: bool) -> Reach | None:
    """pytest and Playwright put it on the test that ran last before it. Only the traceback tells whose it was."""
    for error in case:
        text = error.text or ""
        if error.get("message", "").startswith(("failed on teardown", "test teardown failure")):
            return _of_pytest(failed.suite, _scope_in(text), is_last=is_last)
        if error.tag in ("error", "failure") and SCRIPT.search(failed.suite) and _is_after_all(text):
            return "suite"
    return None


def _is_after_all(text: str) -> bool:
    """The code that Playwright quotes shows the hook, or nothing on the stack is as far down as the test."""
    declared = re.search(r"\u203a (?:\S*[/\\])?([^\s/\\]{1,200}):(\d{1,9}):\d+ \u203a", text)
    if not declared:
        return False
    lines = re.findall(rf"(?m)^ +at .*{re.escape(declared[1])}:(\d{{1,9}}):\d+", text)
    return "afterAll" in text or (bool(lines) and max(map(int, lines)) < int(declared[2]))


def _scope_in(traceback: str) -> str:
    """The widest that it shows. Empty if it shows none, as with `--tb=short`."""
    found = {word.lower() for word in _XUNIT_STYLE.findall(traceback)}
    for arguments in _FIXTURE.findall(traceback):
        if "scope" not in arguments:
            found.add("function")
        elif scope := re.search(r"""scope\s*=\s*["'](\w+)""", arguments):
            found.add(scope[1])
        else:
            return ""
    if found & {"", "method"}:
        found.add("function")
    return max(found.intersection(_SCOPES), key=_SCOPES.index, default="")


def _of_pytest(owner: str, scope: str, *, is_last: bool) -> Reach | None:
    if scope == "function":
        return None
    if scope == "class":
        return Group(owner)
    if scope in ("package", "session") or (is_last and not scope):
        return "report"
    if module := _TEST_MODULE.search(owner):
        return Group(owner[: module.end()])
    return Group(re.sub(r"(?:\.[A-Z]\w*)+$", "", owner))


def fail_all(results: list[Result]) -> None:
    for index, result in enumerate(results):
        results[index] = result.failed_if_passed()


def fail_groups(results: list[Result], groups: set[Group]) -> None:
    if not groups:
        return
    for index, result in enumerate(results):
        if result.is_pass and not groups.isdisjoint(_groups_of(result)):
            results[index] = result.failed_if_passed()


def _groups_of(result: Result) -> Iterable[Group]:
    for title in (f"{result.suite} {result.name}"[:1000], result.name[:1000]):
        for separator in re.finditer(r"[ .$]", title):
            yield Group(title[: separator.start()])
            yield Group(title[: separator.start()], result.file)
