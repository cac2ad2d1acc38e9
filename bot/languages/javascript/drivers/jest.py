"""Jest in a trial."""

import json
import re
from typing import Any

from bot.languages.javascript.drivers.launching import launch_of
from bot.languages.javascript.drivers.reporting import REPORT, RETRIED, Said, Test, plain, report_of, reported, summary
from bot.languages.javascript.drivers.selecting import shares, titles, within
from bot.syntax.driver import Driver, Ended, Invocation, Reported, Request
from bot.syntax.options import values, without

_TITLES = ("-t", "--testNamePattern", "--test-name-pattern")
_DROPPED = (
    "-u", "--updateSnapshot", "--update-snapshot", "-o", "--onlyChanged", "-f", "--onlyFailures", "--lastCommit",
    "--watch", "--watchAll", "--collectCoverage",
)  # fmt: skip
_DROPPED_WITH_VALUE = (*_TITLES, "-w", "--maxWorkers", "--max-workers", "--outputFile", "--filter", "--changedSince")
_OPTIONS = (
    "--json",
    "--runInBand",  # a worker that crashes is tried three more times, and the report does not show it
    "--forceExit",  # as a worker is, which leaves something open
    "--ci",  # or a missing snapshot is written, and passes
    "--bail=0",
    "--coverage=false",
    "--passWithNoTests",
)
# Paths on the command line would add to the user's, and this narrows them. Jest 29 wants objects, and 30 strings.
_FILTER = "module.exports = () => ({{filtered: {}.flatMap(test => [test, {{test}}])}});\n"
_FILE_ERROR = re.compile(r"\u25cf Test suite failed to run\s*(.*)", re.DOTALL)


def _invocations(request: Request) -> list[Invocation]:
    command = request.command
    launch = launch_of(command, "jest")
    assert launch
    launch.refuse("jest", (*_DROPPED, *_DROPPED_WITH_VALUE))
    kept = without(launch.typed, _DROPPED, _DROPPED_WITH_VALUE)
    found = []
    for tests in shares(request.tests):
        pattern = within(titles(command, tests), values(launch.typed, *_TITLES))
        words = [*launch.start, *kept, *_OPTIONS, f"--outputFile={request.reports / REPORT}"]
        words.append(f"--testNamePattern={pattern}")
        files = {}
        if paths := sorted({str(command.root / test.path) for test in tests if test.path}):
            files[request.reports / "filter.cjs"] = _FILTER.format(json.dumps(paths))
            words.append(f"--filter={request.reports / 'filter.cjs'}")
        found.append(Invocation(words, files=files, tests=tests))
    return found


def _read(ended: Ended) -> Reported:
    if not (report := report_of(ended)):
        return reported(ended, None)
    said = Said()
    for file in report["testResults"]:
        said.tests += (test_of(file["name"], result) for result in file["assertionResults"])
        if error := _FILE_ERROR.search(plain(file.get("message") or "")):
            said.add_error(file["name"], error[1])
    return reported(ended, said)


def test_of(file: str, result: dict[str, Any]) -> Test:
    """Vitest writes the same form. It keeps the errors of earlier tries, and Jest counts the tries."""
    title = " > ".join(filter(None, [*result["ancestorTitles"], result["title"]]))
    message = "".join((result.get("failureMessages") or [])[:1])
    if result["status"] == "failed":
        return Test(file, title, "failed", summary(message))
    if result["status"] != "passed":
        return Test(file, title, "skipped")
    if message or (result.get("invocations") or 1) > 1:
        return Test(file, title, "failed", f"{RETRIED} {summary(message)}")
    return Test(file, title, "passed")


JEST = Driver("Jest", ("javascript",), lambda command: bool(launch_of(command, "jest")), _invocations, _read)
