"""Mocha in a trial. It loads all of the command's files, as any may hold a hook for the others."""

import json
import re
from typing import Any

from bot.languages.javascript.drivers.launching import launch_of
from bot.languages.javascript.drivers.reporting import REPORT, RETRIED, Hook, Said, Test, report_of, reported, summary
from bot.languages.javascript.drivers.selecting import literal, shares, titles, within, without_slashes
from bot.syntax.driver import Driver, Ended, Invocation, Reported, Request
from bot.syntax.options import values, without

_TITLES, _TEXTS, _INVERT = ("-g", "--grep"), ("-f", "--fgrep"), ("-i", "--invert")
# Of two options, the last one wins. A server that a file starts may be stopped only by tests that are left out.
_OPTIONS = ("--reporter=json", "--retries=0", "--no-bail", "--no-watch", "--no-invert", "--no-dry-run", "--exit")
_HOOK = re.compile(r'"(?:before|after) (?:all|each)" hook')


def _invocations(request: Request) -> list[Invocation]:
    launch = launch_of(request.command, "mocha")
    assert launch
    launch.refuse("mocha", _TEXTS)
    theirs = [*map(without_slashes, values(launch.arguments, *_TITLES)), *map(literal, values(launch.typed, *_TEXTS))]
    is_inverted = any(word in _INVERT for word in launch.arguments)
    words = [*launch.start, *without(launch.typed, _INVERT, (*_TITLES, *_TEXTS)), *_OPTIONS]
    words.append(f"--reporter-option=output={request.reports / REPORT}")
    found = []
    for tests in shares(request.tests):
        pattern = within(titles(request.command, tests), theirs, is_inverted=is_inverted)
        found.append(Invocation([*words, f"--grep={pattern}"], tests=tests))
    return found


def _read(ended: Ended) -> Reported:
    if not (report := report_of(ended) or _printed(ended.output)):
        return reported(ended, None)
    said = Said()
    for result in report["pending"]:
        said.tests.append(_test(result))
    for result in report["passes"]:
        test = _test(result)._replace(outcome="passed")
        said.tests.append(test._replace(outcome="failed", message=RETRIED) if result.get("currentRetry") else test)
    for result in report["failures"]:
        _add_failure(said, result)
    return reported(ended, said)


def _printed(output: str) -> Any:
    """Before version 9.1, it writes no file."""
    try:
        return json.JSONDecoder().raw_decode(output, output.rindex('{\n  "stats": {'))[0]
    except ValueError:
        return None


def _test(result: dict[str, Any]) -> Test:
    return Test(result.get("file") or "", result["fullTitle"].replace(" > ", " "), "skipped")


def _add_failure(said: Said, result: dict[str, Any]) -> None:
    test, message = _test(result), summary(str(result["err"].get("message", "")))
    is_a_hook = _HOOK.match(result["title"])
    group = result["fullTitle"].removesuffix(result["title"]).strip()
    if is_a_hook and group:
        said.hooks.append(Hook(test.file, group, message))
    elif is_a_hook or result["title"].startswith("Uncaught error outside test suite"):
        said.stray = f"{result['title']}: {message}"
    else:
        said.has_stopped |= test._replace(outcome="passed") in said.tests  # it threw after its end
        said.tests.append(test._replace(outcome="failed", message=message))


MOCHA = Driver("Mocha", ("javascript",), lambda command: bool(launch_of(command, "mocha")), _invocations, _read)
