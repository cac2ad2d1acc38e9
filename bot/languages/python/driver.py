"""pytest in a trial. A plugin picks the tests, so the user's own paths, `-k` and config still narrow the run."""

import json
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Literal

from bot import rulebook
from bot.results.cases import Case, write_junit
from bot.syntax.driver import Command, Driver, Ended, Invocation, Reported, Request, written_reports

_PLUGIN = "stopgap_trial"
_JOURNAL = "journal.txt"
_OUTCOMES = ("passed", "failed")  # the journal's other events say how far a test has come
_NONE_SELECTED = 5
_FINISHED = (0, 1, _NONE_SELECTED)


def _recognises(command: Command) -> bool:
    return command.name in ("pytest", "py.test", "pytest-3")


def _invocations(request: Request) -> list[Invocation]:
    command = request.command
    plugins = request.scratch / "plugins"
    wanted = {
        "root": str(command.root),
        "nodes": [test.pattern for test in request.tests if test.program],
        "reproducers": [test.pattern for test in request.tests if not test.program],
        "journal": str(request.reports / _JOURNAL),
    }
    options = [
        *("-p", _PLUGIN),
        f"--junitxml={request.reports / 'pytest.xml'}",
        "--junit-prefix=",
        "--maxfail=0",
        "--continue-on-collection-errors",
        *("-o", f"cache_dir={request.reports / '.cache'}"),
    ]
    environment = {
        "PYTHONPATH": ":".join(filter(None, [command.environment.get("PYTHONPATH"), str(plugins)])),
    }
    files = {
        plugins / f"{_PLUGIN}.py": rulebook.text("trial/pytest_plugin.py"),
        plugins / "orders.json": json.dumps(wanted),
    }
    return [Invocation(_with_options(command.words, options), environment, files)]


def _with_options(words: Sequence[str], options: Sequence[str]) -> list[str]:
    """The last of two options wins, and what follows `--` is a path."""
    end = words.index("--") if "--" in words else len(words)
    return [*words[:end], *options, *words[end:]]


def _read(ended: Ended) -> Reported:
    lines = ended.files.get(_JOURNAL, b"").splitlines(keepends=True)
    events = [json.loads(line) for line in lines if line.endswith(b"\n")]
    last = {node: event for event, node, _ in events if event not in _OUTCOMES}
    unfinished = [_case(node, "failed") for node, event in last.items() if event in ("collect", "start")]
    began = bool(unfinished) or "finish" in last.values()
    if ended.timed_out or ended.status not in _FINISHED or unfinished:
        failures = {node: message for event, node, message in reversed(events) if event == "failed"}
        passed = (node for event, node, _ in events if event == "passed" and node not in failures)
        cases = [_case(node, "passed") for node in passed]
        cases += (_case(node, "failed", message) for node, message in failures.items())
        return Reported([write_junit(cases)], unfinished, began, is_whole=False)
    if ended.status == _NONE_SELECTED:
        return Reported(is_whole=True)
    if not began and not ended.status:  # as under --collect-only
        return Reported(began=False)
    return Reported(written_reports(ended).reports, began=began)


def _case(node: str, outcome: Literal["passed", "failed"], message: str = "") -> Case:
    """As pytest's own report names it."""
    address, bracket, parameters = node.partition("[")
    path, *inner = address.split("::")
    *owners, name = [".".join(PurePosixPath(path.removesuffix(".py")).parts), *inner]
    return Case(".".join(owners), name + bracket + parameters, outcome, message)


PYTEST = Driver("pytest", ("pytest",), _recognises, _invocations, _read)
