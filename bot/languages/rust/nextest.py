"""cargo-nextest in a trial. It gives each test a process, so a crash or a hang fails only that test."""

import json
import re
from collections.abc import Iterator

from bot.errors import StopgapError
from bot.languages.rust.driver import panic_in, subcommand
from bot.results.cases import Case, write_junit
from bot.results.elements import closed_elements
from bot.results.records import BadReport
from bot.syntax.driver import Command, Driver, Ended, Invocation, Reported, Request, Wanted, written_reports
from bot.syntax.options import split_at_dashes, values, without

_FILTERS = ("-E", "--filterset", "--filter-expr")
_OWN_FLAGS = ("--fail-fast", "--ff", "--no-fail-fast", "--nff", "--no-run")
_OWN_OPTIONS = (*_FILTERS, "--retries", "--max-fail", "--run-ignored", "--no-tests", "--partition", "--stress-count")
_PREBUILT = ("--archive-file", "--binaries-metadata")
_SHARE_OF_TIMEOUT = 0.8  # nextest ends a test that hangs before the trial ends nextest


def _recognises(command: Command) -> bool:
    is_nextest = command.name == "cargo-nextest" or subcommand(command) == "nextest"
    return is_nextest and not {"run", "r"}.isdisjoint(command.words)


def _plain(command: Command) -> tuple[list[str], list[str]]:
    own, passed_on = split_at_dashes(command.words)
    if values(own, *_PREBUILT):
        raise StopgapError("nextest would run programs that were built before the lift. Let it build them.")
    return without(own, _OWN_FLAGS, _OWN_OPTIONS), without(passed_on, ("--ignored", "--include-ignored"))


def _build(command: Command) -> Invocation:
    """So that the time-out of a run need not cover it."""
    return Invocation([*_plain(command)[0], "--no-run"])


def _invocations(request: Request) -> list[Invocation]:
    command = request.command
    own, passed_on = _plain(command)
    theirs = " | ".join(f"({text})" for text in values(command.words, *_FILTERS)) or "all()"
    ours = " | ".join(dict.fromkeys(map(_filterset, request.tests)))
    config = request.scratch / "nextest.toml"
    options = [f"--tool-config-file=stopgap:{config}", "--retries=0", "--no-fail-fast", "-E", f"({theirs}) & ({ours})"]
    # A report's path in the project's own config overrules ours, and starts in the workspace's target folder.
    ups = ["../" * depth for depth in range(len(command.folder.parts) - len(command.root.parts) + 1)]
    collects = [f"{up}target/nextest/**/*.xml" for up in ups or [""]]
    words = [*own, *options, "--", *passed_on]
    return [Invocation(words, {"NEXTEST_NO_TESTS": "pass"}, {config: _config(request)}, collects)]


def _filterset(test: Wanted) -> str:
    name = re.sub(r"[^\w:]", lambda other: f"\\u{{{ord(other[0]):x}}}", test.pattern)
    if not name:
        return "all()"
    if not test.program:
        return f"test(~{name})"
    return f"test(/(^|::){name}($|::)/)"


def _config(request: Request) -> str:
    milliseconds = max(1, int(request.timeout * _SHARE_OF_TIMEOUT * 1000))
    return (
        "[profile.default]\n"
        f'slow-timeout = {{ period = "{milliseconds}ms", terminate-after = 1, grace-period = "0s" }}\n'
        f"junit.path = {json.dumps(str(request.reports / 'nextest.xml'), ensure_ascii=False)}\n"
    )


def _read(ended: Ended) -> Reported:
    if ended.timed_out:  # its report then fails whichever tests were running
        return Reported(began=" Starting " in ended.output or None, is_whole=False)
    reports = written_reports(ended).reports
    try:
        failed = [case for report in reports for case in _failures(report, ended.request.timeout)]
    except BadReport:
        return Reported(is_whole=False)
    if not reports and " Starting 0 tests " in ended.output:
        return Reported(is_whole=True)
    return Reported([write_junit(failed), *reports] if failed else reports)


def _failures(report: bytes, timeout: float) -> Iterator[Case]:
    """Its own message for a panic gives only the place, and it has none for a hang."""
    for case, _ in closed_elements(report, "The report"):
        failure = case.find("failure")
        if case.tag != "testcase" or failure is None:
            continue
        why = panic_in(failure.text or "")
        if failure.get("type") == "test timeout":
            why = f"It hung: no end after {timeout * _SHARE_OF_TIMEOUT:g} s."
        if why:
            yield Case(case.get("classname", ""), case.get("name", ""), "failed", why)


NEXTEST = Driver("nextest", ("cargo",), _recognises, _invocations, _read, _build, builds=True)
