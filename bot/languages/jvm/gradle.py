"""Gradle in a trial. An init script sets up every test task, so the user's own `--tests` still narrows the run."""

import json
import re

from bot import rulebook
from bot.errors import StopgapError
from bot.results.cases import Case, write_junit
from bot.syntax.driver import Command, Driver, Ended, Invocation, Reported, Request
from bot.syntax.options import values, without

_JOURNAL = "journal.txt"
_DIED = re.compile("Gradle Test Executor|Test process encountered an unexpected problem")
_OWN_FLAGS = ("--fail-fast", "--continuous", "-t", "--test-dry-run", "--configuration-cache")


def _recognises(command: Command) -> bool:
    return command.name in ("gradle", "gradlew")


def _warm_up(command: Command) -> Invocation:
    """So that the time-out of a run need not cover the daemon's start, and the download of Gradle and its plugins."""
    if any(re.search("(?i)compile|classes", task) for task in values(command.words, "-x", "--exclude-task")):
        raise StopgapError("This command would not compile the lifted tests. Leave out its -x.")
    return Invocation([*without(command.words, _OWN_FLAGS), "--dry-run", "-Dorg.gradle.configuration-cache=false"])


def _invocations(request: Request) -> list[Invocation]:
    words = request.command.words
    script, orders = request.scratch / "stopgap.init.gradle", request.reports / "orders.txt"
    wanted = {"tests": request.patterns, "reports": str(request.reports)}
    options = [
        *("--init-script", str(script)),
        f"-Dstopgap.orders={orders}",
        "-Dorg.gradle.configuration-cache=false",
        "--continue",
        "--console=plain",
    ]
    files = {script: rulebook.text("trial/init.gradle"), orders: json.dumps(wanted)}
    return [Invocation([*without(words, _OWN_FLAGS), *options], files=files)]


def _read(ended: Ended) -> Reported:
    builds = tuple(path.removesuffix(_JOURNAL) for path in ended.files if path.endswith(_JOURNAL))
    if ended.status == 0 and not ended.timed_out:
        reports = [data for path, data in ended.files.items() if path.startswith(builds) and path.endswith(".xml")]
        return Reported(reports, began=True, is_whole=True)
    lines = [line for build in builds for line in ended.files[build + _JOURNAL].splitlines(keepends=True)]
    events = [json.loads(line) for line in lines if line.endswith(b"\n")]
    if events and events[-1][0] == "SKIPPED" and (ended.timed_out or _DIED.search(ended.output)):
        events.pop()  # that is how Gradle closes the test that was running
    failed = [Case(suite, name, "failed", why) for event, suite, name, why in events if event == "FAILURE"]
    passed = [Case(suite, name, "passed") for event, suite, name, _ in events if event == "SUCCESS"]
    last = {(suite, name): event for event, suite, name, _ in events}
    unfinished = [Case(suite, name, "failed") for (suite, name), event in last.items() if event == "start"]
    began = bool(events) or _DIED.search(ended.output) is not None
    return Reported([write_junit([*failed, *passed])], unfinished, began=began, is_whole=False)


GRADLE = Driver("gradle", ("gradle",), _recognises, _invocations, _read, _warm_up, builds=True)
