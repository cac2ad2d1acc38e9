"""From what any of the runners said to a trial's report. A failure outside a test takes back the passes around it."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any, NamedTuple

from bot.errors import StopgapError
from bot.languages.javascript.drivers.selecting import titles
from bot.languages.javascript.names import FROM_ROOT
from bot.results.cases import FIRST_TRIES, Case, CaseOutcome, first_line, once_each, write_junit
from bot.syntax.driver import Ended, Reported, Wanted
from bot.text import decode

REPORT = "report.json"
RETRIED = "It passed only when it was tried again."
_CHECKS_COVERAGE = re.compile(r"ERROR: Coverage for \w+ .* threshold")


class Test(NamedTuple):
    file: str  # absolute
    title: str  # after those of its groups, with ` > ` or a space between them
    outcome: CaseOutcome
    message: str = ""
    project: str = ""


class Hook(NamedTuple):
    """One that failed."""

    file: str
    group: str  # empty for the whole file
    message: str


@dataclass
class Said:
    tests: list[Test] = field(default_factory=list)
    hooks: list[Hook] = field(default_factory=list)
    unloaded: dict[str, str] = field(default_factory=dict)  # by file, the error
    stray: str = ""  # an error that any of the tests may have caused
    has_stopped: bool = False  # before all tests had run

    def add_error(self, file: str, message: str) -> None:
        """One of a file, after its tests have been added."""
        if any(test.file == file for test in self.tests):
            self.hooks.append(Hook(file, "", message))
        else:
            self.unloaded[file] = message


def report_of(ended: Ended) -> Any:
    """None if the runner did not get to write it."""
    try:
        return json.loads(decode(ended.files.get(REPORT, b"")))
    except ValueError:
        return None


def plain(text: str) -> str:
    return re.sub(r"\x1b\[[0-9;]*m", "", text)


def summary(error: str) -> str:
    """The first line of `expect` names only the matcher, so the values join it."""
    if "expect(" not in first_line(error):
        return first_line(error)
    compared = re.findall(r"(?m)^(?:Expected|Received)\b[\w ]{0,30}: .{1,60}", plain(error))
    return ", ".join([first_line(error).partition(" // ")[0], *(" ".join(one.split()) for one in compared[:2])])


def reported(ended: Ended, said: Said | None) -> Reported:
    if said is None or ended.timed_out:
        return Reported(is_whole=False)
    if _CHECKS_COVERAGE.search(ended.output):
        raise StopgapError("The command demands more coverage than the lifted tests give. Leave out c8 or nyc.")
    tests = _with_hooks(ended, said)
    began = any(test.outcome != "skipped" for test in tests)
    stray = said.stray
    if ended.status and not stray and not said.unloaded and all(test.outcome != "failed" for test in tests):
        stray = f"The command exited with {ended.status}, though no test failed."
    if stray and len(ended.invocation.tests) == 1:
        tests = [test._replace(outcome="failed", message=stray) if test.outcome == "passed" else test for test in tests]
    cases = once_each(_case(ended, test) for test in tests)
    if stray or said.has_stopped:
        return Reported([write_junit(cases)] if began else [], began=began or None, is_whole=False)
    unrun = dict(_unloaded(ended, said.unloaded))
    if not cases:
        return Reported(began=False, is_whole=True, unrun=unrun)
    return Reported([write_junit([*cases, FIRST_TRIES])], began=True, is_whole=True, unrun=unrun)


def _with_hooks(ended: Ended, said: Said) -> list[Test]:
    tests = _without_filtered(ended, said.tests)
    for hook in said.hooks:
        message = f"A hook around it failed: {first_line(hook.message)}"
        for index, test in enumerate(tests):
            if test.outcome != "failed" and _is_under(hook, test.file, test.title):
                tests[index] = test._replace(outcome="failed", message=message)
        for wanted in ended.invocation.tests:  # Mocha leaves out the tests that a hook kept from running
            file = _file_of(ended, wanted)
            is_reported = any(test.file == file and _is_chosen(ended, [wanted], test) for test in tests)
            if not is_reported and _is_under(hook, file, wanted.name):
                tests.append(Test(file, wanted.name, "failed", message))
    return tests


def _is_under(hook: Hook, file: str, title: str) -> bool:
    return file == hook.file and (not hook.group or f"{_spaced(title)} ".startswith(f"{_spaced(hook.group)} "))


def _spaced(title: str) -> str:
    return title.replace(" > ", " ")


def _without_filtered(ended: Ended, tests: Sequence[Test]) -> list[Test]:
    """Jest and Vitest list as skipped what the filter left out."""
    wanted = ended.invocation.tests
    if not wanted[0].program:
        return [test for test in tests if test.outcome != "skipped"]
    chosen = re.compile(titles(ended.request.command, wanted))
    return [test for test in tests if test.outcome != "skipped" or chosen.search(test.title)]


def _is_chosen(ended: Ended, wanted: Sequence[Wanted], test: Test) -> bool:
    return re.search(titles(ended.request.command, wanted), test.title) is not None


def _unloaded(ended: Ended, errors: Mapping[str, str]) -> Iterator[tuple[Wanted, str]]:
    for wanted in ended.invocation.tests:
        if (file := _file_of(ended, wanted)) in errors:
            yield wanted, f"Its file does not load. {first_line(errors[file])}"


def _file_of(ended: Ended, wanted: Wanted) -> str:
    return str(ended.request.command.root / wanted.path)


def _case(ended: Ended, test: Test) -> Case:
    root, file = ended.request.command.root, test.file
    if PurePath(file).is_relative_to(root):
        file = FROM_ROOT + PurePath(file).relative_to(root).as_posix()
    name = f"[{test.project}] {test.title}" if test.project else test.title
    return Case(file, name, test.outcome, test.message, file)
