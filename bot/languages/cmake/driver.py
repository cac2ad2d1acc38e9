"""CTest in a trial. It lists its tests first, so the user's own `-R`, `-L` and preset still narrow the run."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import ParseError, fromstring, tostring

from bot.errors import StopgapError
from bot.languages.cmake.listing import Listed, gtest_filters, is_named, is_reproducer, read_listing, runs_compiled
from bot.results.cases import Case, write_junit
from bot.results.gtest_output import PLAIN_RUN, Printed, read_printed, why_it_failed
from bot.syntax.driver import Command, Driver, Ended, Invocation, Reported, Request
from bot.syntax.options import batches, without
from bot.syntax.runner import any_whole, escaped

_REPORT = "ctest.xml"
_OWN_FLAGS = ("-Q", "--quiet", "--progress", "--stop-on-failure", "-F", "--rerun-failed", "-N", "--show-only")
_OWN_OPTIONS = ("--repeat", "--repeat-until-fail", "--output-junit")
_SCRIPTED = ("-S", "--script", "-SP", "--script-new-process", "-D", "--dashboard", "-T", "--build-and-test")
_MOST_OUTPUT = "5000000"  # bytes of a test's. By default, CTest keeps too few to show what gtest ran.
_MOST_IN_A_VARIABLE = 120_000  # characters; Linux starts no program with more than 128 KB in one
_START = re.compile(r"\s+Start +(\d+): (.*)")
_END = re.compile(r"\s*\d+/\d+ Test +#(\d+): .*?(?:\.{3,}| )(?:\*\*\*)?([A-Z][^.]*?)(?:\*\*\*.*?)? +[\d.]+ sec")
_PRINTED = re.compile(r"(\d+): (.*)")


def _recognises(command: Command) -> bool:
    return command.name in ("ctest", "ctest3")


def _plain(command: Command) -> list[str]:
    if option := next((word for word in command.words if word in _SCRIPTED), None):
        raise StopgapError(f"A trial cannot choose the tests of `ctest {option}`. Give it `ctest --test-dir BUILD`.")
    return without(command.words, _OWN_FLAGS, _OWN_OPTIONS)


def _listing(command: Command) -> Invocation:
    return Invocation([*without(_plain(command), ("-V", "--verbose", "-VV")), "--show-only=json-v1"])


def _invocations(request: Request) -> list[Invocation]:
    listed, wanted, built = read_listing(request.listing), request.tests, request.built
    reached = [test for test in listed if is_reproducer(test, wanted) or runs_compiled(test, wanted, built)]
    if reached and not any(test.is_rebuilt(built) for test in listed):
        raise StopgapError(
            "None of CTest's programs was rebuilt after the lift, so their results would prove nothing. "
            "Give --build a command that builds them, and name only markers that they are built from."
        )
    # The result of such a test would be taken for that of the lifted gtest test.
    stale = {test for test in reached if test.is_one_gtest and not test.is_rebuilt(built)}
    rebuilt = [test for test in reached if test.is_rebuilt(built)]
    whole = [test for test in listed if is_named(test, wanted) and test not in stale]
    whole += [test for test in rebuilt if is_reproducer(test, wanted)]
    names = {test.name for test in whole}
    filtered = [test for test in rebuilt if test.name not in names]
    filter = ":".join(gtest_filters(wanted))
    if len(filter) > _MOST_IN_A_VARIABLE:
        filter = "*"
    return [*_runs(request, whole, {}), *_runs(request, filtered, {"GTEST_FILTER": filter})]


def _runs(request: Request, tests: Sequence[Listed], environment: dict[str, str]) -> Iterator[Invocation]:
    # The listing has applied these, and they would mean other tests beside our own -R.
    words = without(_plain(request.command), ("-U", "--union"), ("-R", "--tests-regex", "-I", "--tests-information"))
    options = [
        "--verbose",
        *("--repeat", "until-fail:1"),
        *("--test-output-size-passed", _MOST_OUTPUT, "--test-output-size-failed", _MOST_OUTPUT),
        *("--output-junit", str(request.reports / _REPORT)),
    ]
    for batch in batches(list(dict.fromkeys(escaped(test.name) for test in tests))):
        yield Invocation([*words, *options, "-R", any_whole(batch)], PLAIN_RUN | environment)


def _read(ended: Ended) -> Reported:
    request = ended.request
    tests = {test.name: test for test in read_listing(request.listing)}
    started = [(tests[name], status, output) for name, status, output in _progress(ended.output) if name in tests]
    cases: list[Case] = []
    unfinished: list[Case] = []
    is_whole = not ended.timed_out
    for test, status, output in started:
        if status in ("Skipped", "Not Run (Disabled)"):
            continue
        printed = read_printed(output)
        if status == "Passed":
            cases.append(Case("", test.name, "passed"))
            continue
        why = _why(status, printed, output)
        stopped = cases if status else unfinished
        stopped.append(Case("", test.name, "failed", why))
        if test.is_one_gtest or not test.is_rebuilt(request.built) or not any(printed):
            continue
        cases += [*printed.passed, *printed.failed]
        stopped += (case._replace(message=_why(status, Printed([], [], [case]), "")) for case in printed.unfinished)
        # A crash has kept the program's other tests from running, or came at its exit and may be any test's.
        if not is_named(test, request.tests) and (printed.unfinished or not printed.failed):
            is_whole = False
    stale = {test.name for test, _, _ in started if not test.is_rebuilt(request.built)}
    report = _without_old_output(ended.files.get(_REPORT, b""), stale)
    if not report or not is_whole:
        return Reported([write_junit(cases)], unfinished, began=bool(started), is_whole=False)
    if failed := [case for case in cases if case.outcome == "failed"]:  # CTest's report does not say why
        return Reported([write_junit(failed), report], began=True)
    return Reported([report], began=True)


def _why(status: str, printed: Printed, output: str) -> str:
    """`status` is CTest's word for how the test ended, such as SEGFAULT."""
    cases = [*printed.failed, *printed.unfinished]
    said = cases[0].message if cases else why_it_failed(output)
    if status == "Failed" and said:
        return said
    return ": ".join(filter(None, [status, said]))


def _progress(output: str) -> list[tuple[str, str, str]]:
    """The name, status and output of each test that began. One that did not end has no status."""
    names, statuses, lines = {}, {}, defaultdict(list)
    for line in output.splitlines():
        if printed := _PRINTED.fullmatch(line):
            if not printed[2].startswith(("Test command:", "Working Directory:", "Test timeout", "Environment var")):
                lines[printed[1]].append(printed[2])
        elif start := _START.fullmatch(line):
            names[start[1]] = start[2]
        elif end := _END.fullmatch(line):
            statuses[end[1]] = end[2]
    return [(name, statuses.get(number, ""), "\n".join(lines[number])) for number, name in names.items()]


def _without_old_output(report: bytes, stale: set[str]) -> bytes:
    """gtest's results are read from a test's output. The passes of a program that was not rebuilt must not be."""
    try:
        root = fromstring(report)
    except ParseError:
        return b""
    for case in root.iter("testcase"):
        if case.get("name") in stale and (output := case.find("system-out")) is not None:
            output.text = re.sub(r"(\[ +(?:RUN|OK|FAILED|SKIPPED) +\] )[\w/]+\.[\w/]+", r"\1_._", output.text or "")
    return tostring(root, encoding="unicode").encode()


CTEST = Driver("ctest", ("ctest", "gtest", "catch2"), _recognises, _invocations, _read, _listing)
