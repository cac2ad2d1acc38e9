"""Vitest in a trial. Only its JSON shows a retry, only its JUnit a group's hook, and neither an unhandled error."""

import re
from collections.abc import Sequence
from contextlib import suppress

from bot.errors import StopgapError
from bot.languages.javascript.drivers.jest import test_of
from bot.languages.javascript.drivers.launching import launch_of, split_paths
from bot.languages.javascript.drivers.reporting import REPORT, Hook, Said, plain, report_of, reported
from bot.languages.javascript.drivers.selecting import shares, titles, within
from bot.results.cases import messages
from bot.results.records import BadReport
from bot.syntax.driver import Driver, Ended, Invocation, Reported, Request
from bot.syntax.options import values, without

_JUNIT = "junit.xml"
_TITLES = ("-t", "--testNamePattern")
_DROPPED = ("-u", "--update", "-w", "--watch", "--ui", "--changed")
_DROPPED_WITH_VALUE = (*_TITLES, "--retry", "--bail", "--outputFile", "--outputFile.json", "--outputFile.junit")
_OVERRULED = ("--run", "--coverage", "--coverage.enabled", "--passWithNoTests")
_SWITCHES = (
    *_DROPPED, *_OVERRULED, "--globals", "--dom", "--silent", "--isolate", "--browser", "--typecheck", "--allowOnly",
    "--hideSkippedTests", "--logHeapUsage", "--fileParallelism", "--browser.headless", "--sequence.shuffle",
)  # fmt: skip
_OPTIONS = (
    "--retry=0",
    "--bail=0",
    "--coverage.enabled=false",
    "--reporter=dot",
    "--reporter=json",
    "--reporter=junit",
)
_NO_NEW_SNAPSHOTS = {"CI": "true", "UPDATE_SNAPSHOT": ""}  # or a missing one is written, and passes
_UNHANDLED = re.compile(r"Vitest caught \d+ unhandled error.*?\u23af ([A-Z][\w ]+) \u23af+\s*([^\n]*)", re.DOTALL)


def _invocations(request: Request) -> list[Invocation]:
    command = request.command
    launch = launch_of(command, "vitest")
    assert launch
    launch.refuse("vitest", (*_DROPPED, *_DROPPED_WITH_VALUE, "--coverage.enabled"))
    _, scripted = split_paths(launch.scripted, _SWITCHES)
    options, paths = split_paths(without(launch.typed, _DROPPED, _DROPPED_WITH_VALUE), _SWITCHES)
    mode = "".join([*scripted, *paths][:1])
    if mode in ("watch", "dev", "related", "bench", "list"):
        raise StopgapError(f"A trial cannot use `vitest {mode}`. Give it `npx vitest run`.")
    start = [*launch.start, *["run"] * (mode == "run" and not scripted)]
    options = without(options, _OVERRULED)
    options += [word for word in ("--run", "--passWithNoTests") if word not in launch.scripted]
    options += [f"--outputFile.json={request.reports / REPORT}", f"--outputFile.junit={request.reports / _JUNIT}"]
    if mode == "run":
        del (scripted or paths)[0]
    reached = [test for test in request.tests if not test.path or _takes(paths, str(command.root / test.path))]
    found = []
    for tests in shares(reached):
        files = sorted({str(command.root / test.path) for test in tests if test.path})
        if scripted or not files:  # ours would add to the script's
            files = paths
        pattern = within(titles(command, tests), values(launch.typed, *_TITLES))
        words = [*start, *files, *options, *_OPTIONS, f"--testNamePattern={pattern}"]
        found.append(Invocation(words, _NO_NEW_SNAPSHOTS, tests=tests))
    return found


def _takes(paths: Sequence[str], file: str) -> bool:
    """Vitest takes a file that has any of them in its path."""
    parts = (re.sub(r"^(?:\.\.?/)+|^\.$|:\d+$", "", path).lower() for path in paths)
    return not paths or any(part in file.lower() for part in parts)


def _read(ended: Ended) -> Reported:
    if not (report := report_of(ended)):
        return reported(ended, None)
    said = Said()
    for file in report["testResults"]:
        said.tests += (test_of(file["name"], result) for result in file["assertionResults"])
        if file.get("message"):
            said.add_error(file["name"], file["message"])
    with suppress(BadReport):  # the exit code then tells
        said.hooks += _of_groups(ended.files.get(_JUNIT, b""), said)
    if ended.status and (error := _UNHANDLED.search(plain(ended.output))):
        said.stray = f"{error[1]}: {error[2]}"
    return reported(ended, said)


def _of_groups(junit: bytes, said: Said) -> list[Hook]:
    """A group whose hook failed stands there as a test does."""
    hooks = set()
    for (path, group), message in messages(junit).items():
        inner = (test for test in said.tests if message and test.title.startswith(f"{group} > "))
        hooks |= {Hook(test.file, group, message) for test in inner if test.file.endswith(path.lstrip("./"))}
    return sorted(hooks)


VITEST = Driver("Vitest", ("javascript",), lambda command: bool(launch_of(command, "vitest")), _invocations, _read)
