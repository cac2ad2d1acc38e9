"""lit in a trial. It reads a test's file at each run, so a lifted skip needs no build."""

import re
import shlex
from pathlib import PurePosixPath
from typing import Literal

from bot.languages.lit.names import suite_root
from bot.results.cases import Case, write_junit
from bot.syntax.driver import Command, Driver, Ended, Invocation, Reported, Request, written_reports
from bot.syntax.options import values, without

_OWN_FLAGS = ("--no-execute", "--report-failures-only", "--filter-failed", "--update-tests", "--exclude-xfail")
_OWN_OPTIONS = (
    *("--filter", "--xunit-xml-output", "--xfail", "--max-retries-per-test"),
    *("--max-failures", "--max-tests", "--max-time", "--num-shards", "--run-shard"),
)
_QUIET = ("-q", "--quiet", "-s", "--succinct", "-sv", "-vs")
_ENVIRONMENT = {"LIT_OPTS": "", "LIT_XFAIL": "", "LIT_NUM_SHARDS": "1", "LIT_RUN_SHARD": "1", "PYTHONUNBUFFERED": "1"}
_ENDED = re.compile(r"(?m)^([A-Z]+): (.+?) :: (.+) \(\d+ of (\d+).*\)$(\n\*{20} TEST (?s:.*?)^\*{20}$)?")
_FAILURES = ("FAIL", "UNRESOLVED", "TIMEOUT")
_COMMAND = re.compile(r"(?m)^(?:# executed command: |\+ |\$ )(?!:)(.*)")


def _recognises(command: Command) -> bool:
    return command.name in ("lit", "lit.py", "llvm-lit", "llvm-lit.py")


def _invocations(request: Request) -> list[Invocation]:
    command = request.command
    words = [*command.words, *shlex.split(command.environment.get("LIT_OPTS", ""))]
    theirs = [command.environment.get("LIT_FILTER", ""), *values(words, "--filter")][-1]
    ours = "|".join(f"[ /]{test.pattern}$" if test.program else test.pattern for test in request.tests)
    options = [
        f"--filter=^(?=.*(?:{theirs}))(?=.*(?:{ours}))",
        f"--xunit-xml-output={request.reports / 'lit.xml'}",
        "--allow-empty-runs",
        "--verbose",
    ]
    return [Invocation([*without(words, (*_OWN_FLAGS, *_QUIET), _OWN_OPTIONS), *options], _ENVIRONMENT)]


def _read(ended: Ended) -> Reported:
    """lit writes its report last, so after a hang only its output shows what had ended."""
    began = "-- Testing: " in ended.output
    reports = written_reports(ended).reports
    lines = _ENDED.findall(ended.output)
    failed = [_failure(suite, path, output) for word, suite, path, _, output in lines if word in _FAILURES]
    if reports and not ended.timed_out:
        return Reported([write_junit(failed), *reports] if failed else reports, began=began)
    passed = [_case(suite, path, "passed") for word, suite, path, _, _ in lines if word == "PASS"]
    unfinished = []
    if lines and len(lines) == int(lines[0][3]) - 1:  # of more, some may only have waited for their turn
        unfinished = _not_among([path for _, _, path, _, _ in lines], lines[0][1], ended.request)
    return Reported([write_junit([*failed, *passed])], unfinished, began=began, is_whole=False)


def _case(suite: str, path: str, outcome: Literal["passed", "failed"]) -> Case:
    """As its report names it."""
    file, suite = PurePosixPath(path), suite.replace(".", "-")
    folder = "/".join(file.parent.parts).replace(".", "_")
    return Case(f"{suite}.{folder or suite}", file.name, outcome)


def _failure(suite: str, path: str, output: str) -> Case:
    """The report begins each with no more than the exit code."""
    said = [*re.findall(r"(?m)^Exit Code: .*", output)[:1], *_COMMAND.findall(output)[-1:]]
    return _case(suite, path, "failed")._replace(message=", from ".join(said))


def _not_among(ended: list[str], suite: str, request: Request) -> list[Case]:
    """The one wanted test that has not ended, if there is just one."""
    command = request.command
    left = {test.path for test in request.tests if not any(f"/{test.path}".endswith(f"/{path}") for path in ended)}
    if len(left) != 1:
        return []
    file = PurePosixPath(left.pop())
    root = suite_root(file, lambda path: command.read(command.root / path))
    if root is None:
        return []
    return [_case(suite, str(file.relative_to(root)), "failed")]


LIT = Driver("lit", ("lit",), _recognises, _invocations, _read)
