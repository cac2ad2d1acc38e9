"""Playwright in a trial."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import Any

from bot.errors import StopgapError
from bot.languages.javascript import LANGUAGE
from bot.languages.javascript.drivers.launching import Launch, launch_of, split_paths
from bot.languages.javascript.drivers.reporting import (
    REPORT,
    RETRIED,
    Hook,
    Said,
    Test,
    plain,
    report_of,
    reported,
    summary,
)
from bot.languages.javascript.drivers.selecting import literal, shares, titles, within, without_slashes
from bot.syntax.driver import Command, Driver, Ended, Invocation, Reported, Request
from bot.syntax.options import values, without
from bot.syntax.source import Source

_TITLES = ("-g", "--grep")
_DROPPED = ("-x", "-u", "--update-snapshots", "--last-failed", "--only-changed", "--ui", "--debug")
_SWITCHES = (
    *_DROPPED, "--headed", "--quiet", "--forbid-only", "--fully-parallel", "--ignore-snapshots", "--list",
    "--pass-with-no-tests", "--fail-on-flaky-tests",
)  # fmt: skip
_OPTIONS = ("--reporter=dot,json", "--retries=0", "--max-failures=0", "--repeat-each=1", "--pass-with-no-tests")
_FRAME = re.compile(r"(?m)^ +at (?:.* \()?(?:file://)?(.+):(\d+):(\d+)\)?$")


def _recognises(command: Command) -> bool:
    launch = launch_of(command, "playwright")
    return launch is not None and launch.arguments[:1] == ["test"]


def _invocations(request: Request) -> list[Invocation]:
    command = request.command
    launch = launch_of(command, "playwright")
    assert launch
    launch.refuse("playwright", _DROPPED)
    start, typed = list(launch.start), list(launch.typed)
    if not launch.scripted:
        start.append(typed.pop(0))
    options, paths = split_paths(_with_each_project(without(typed, _DROPPED)), _SWITCHES)
    _, scripted = split_paths(_with_each_project(launch.scripted[1:]), _SWITCHES)
    options += [*_OPTIONS, f"--output={request.scratch / 'playwright'}", *_no_new_snapshots(command, launch)]
    theirs = list(map(without_slashes, values(launch.arguments, *_TITLES)))
    environment = dict.fromkeys(
        ["PLAYWRIGHT_JSON_OUTPUT_NAME", "PLAYWRIGHT_JSON_OUTPUT_FILE"], str(request.reports / REPORT)
    )
    found = []
    for tests in shares([test for test in request.tests if not test.path or _takes(paths, command.root / test.path)]):
        files = sorted({f"{literal(str(command.root / test.path))}$" for test in tests if test.path})
        if scripted or not files:  # ours would add to the script's
            files = paths
        pattern = within(titles(command, tests, has_tags=True), theirs)
        found.append(Invocation([*start, *options, f"--grep={pattern}", *files], environment, tests=tests))
    return found


def _with_each_project(words: Sequence[str]) -> list[str]:
    """`--project a b` names two projects, and no path."""
    found: list[str] = []
    is_listing = False
    for word in words:
        if word.startswith("-"):
            is_listing = word == "--project"
        if not is_listing:
            found.append(word)
        elif word != "--project":
            found.append(f"--project={word}")
    return found


def _takes(paths: Sequence[str], file: PurePath) -> bool:
    try:
        expressions = (re.sub(r"^\./|(?::\d+)+$", "", without_slashes(path)) for path in paths)
        return not paths or any(re.search(expression, str(file), re.IGNORECASE) for expression in expressions)
    except re.error as error:
        raise StopgapError(f"{error.pattern!r} is no regular expression. Leave it out: a trial picks files.") from None


def _no_new_snapshots(command: Command, launch: Launch) -> list[str]:
    """Before version 1.50 the option takes no value. A test whose snapshot is missing fails either way."""
    for folder in (launch.folder, *launch.folder.parents):
        manifest = command.read(folder / "node_modules/@playwright/test/package.json") or ""
        if version := re.search(r'"version": "(\d+)\.(\d+)', manifest):
            return ["--update-snapshots=none"] if (int(version[1]), int(version[2])) >= (1, 50) else []
    return []


def _read(ended: Ended) -> Reported:
    if not (report := report_of(ended)):
        return reported(ended, None)
    said = Said()
    for suite in report["suites"]:
        file = posixpath.normpath(posixpath.join(report["config"]["rootDir"], suite["file"]))
        for title, test in _tests(suite, []):
            said.tests.append(_test(file, title, test))
            errors = [error for result in test["results"] for error in result.get("errors", [])]
            late = [error["message"] for error in errors if _is_of_after_all(ended.request.command, error)]
            said.hooks += (Hook(file, "", message) for message in late)
    if report["errors"]:
        said.stray = summary(report["errors"][0].get("message", "")) or "An error outside the tests."
    if report["errors"] and all(test.outcome == "skipped" for test in said.tests):  # a file, or the set-up, is broken
        return Reported(began=False, is_whole=False)
    return reported(ended, said)


def _tests(suite: dict[str, Any], groups: list[str]) -> Iterator[tuple[str, dict[str, Any]]]:
    for spec in suite.get("specs", []):
        for test in spec["tests"]:
            yield " > ".join(filter(None, [*groups, spec["title"]])), test
    for inner in suite.get("suites", []):
        yield from _tests(inner, [*groups, inner.get("title", "")])


def _test(file: str, title: str, test: dict[str, Any]) -> Test:
    """What was expected of it does not matter: `test.fail()` makes no failure a pass."""
    found = Test(file, title, "skipped", project=test.get("projectName", ""))
    failures = [result for result in test["results"] if result["status"] in ("failed", "timedOut")]
    if failures:
        message = summary("".join(error.get("message", "") for error in failures[0].get("errors", [])[:1]))
        return found._replace(
            outcome="failed", message=f"{RETRIED} {message}" if test["status"] == "flaky" else message
        )
    if test["status"] == "unexpected":
        return found._replace(outcome="failed", message="It passed, and `test.fail` expects it to fail.")
    if test["status"] == "expected":
        return found._replace(outcome="passed")
    if test["expectedStatus"] != "skipped":
        return found._replace(message="A set-up project failed, or an earlier test of a serial group.")
    return found


def _is_of_after_all(command: Command, error: dict[str, Any]) -> bool:
    """Playwright puts that hook's failure on the last test before it. Only the stack tells."""
    message = plain(error.get("message", ""))
    if '"afterAll" hook' in message:
        return True
    for file, line, column in _FRAME.findall(message):
        text = command.read(PurePath(file)) or ""
        if "afterAll" not in text or "node_modules" in file:
            continue
        source = Source(file, text, LANGUAGE)
        offset = sum(len(before) + 1 for before in text.split("\n")[: int(line) - 1]) + int(column) - 1
        if any(source.before(call, 20).rstrip().endswith("afterAll") for call in source.enclosing(offset, "(")):
            return True
    return False


PLAYWRIGHT = Driver("Playwright", ("javascript",), _recognises, _invocations, _read)
