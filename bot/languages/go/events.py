"""Reads what `go test -json` wrote. A pass counts only if the test program went on to its proper end."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from bot.results.cases import Case, CaseOutcome, first_line, once_each, write_junit
from bot.syntax.driver import Ended, Reported

_OUTCOMES: dict[str, CaseOutcome] = {"pass": "passed", "fail": "failed", "skip": "skipped"}
_FRAMING = re.compile(r"\s*(?:=== [A-Z]+ |--- [A-Z]+: |(?:PASS|FAIL|ok)\s|exit status \d+$|coverage: |-test\.shuffle )")
_FATAL = re.compile(r"(?m)^(?:panic|fatal error): .*")
_IN_A_STACK = re.compile(r"(?m)^\S+\.((?:Test|Fuzz|Example)\w*)(?:\.\w+)*\(")


@dataclass
class _Package:
    name: str
    cases: list[Case] = field(default_factory=list)
    running: dict[str, None] = field(default_factory=dict)
    lines: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))  # by test; its own under ""
    inner_failures: dict[str, str] = field(default_factory=dict)  # by test, the message of its first failed subtest
    has_summed_up: bool = False  # the test program got to its last line
    has_exited: bool = False

    def add(self, event: dict[str, Any]) -> None:
        action, test, text = event["Action"], event.get("Test", ""), event.get("Output", "")
        self.has_summed_up |= not test and text in ("PASS\n", "FAIL\n")
        self.has_exited |= text.startswith(f"ok  \t{self.name}\t")
        if self.has_exited:  # Go gives the package's pass to a test that ended the program with 0
            return
        if action == "output" and not _FRAMING.match(text):
            self.lines[test].append(text)
        elif action in ("run", "cont"):
            self.running[test] = None
        elif action == "pause":
            self.running.pop(test, None)
        elif action in _OUTCOMES and test:
            self._end(test, _OUTCOMES[action])

    def _end(self, test: str, outcome: CaseOutcome) -> None:
        self.running.pop(test, None)
        message = self.inner_failures.get(test) or _said("".join(self.lines[test]))
        if outcome == "failed":
            self.inner_failures.setdefault(test.partition("/")[0], message)
        self.cases.append(Case(self.name, test, outcome, message))

    def culprits(self) -> list[Case]:
        """Of a crash or a hang. A goroutine that one test left may panic while another runs."""
        if any(case.outcome == "failed" and _FATAL.match(case.message) for case in self.cases):
            return []  # Go has reported it
        output = "".join(line for lines in self.lines.values() for line in lines)
        names = {test.partition("/")[0] for test in self.running}
        if fatal := _FATAL.search(output):
            first_stack = output[fatal.end() :].strip().partition("\n\n")[0]
            begun = names.union(case.name for case in self.cases)
            names = begun.intersection(_IN_A_STACK.findall(first_stack)) or names
        if len(names) > 1:  # parallel tests
            return []
        return [Case(self.name, name, "failed", fatal[0] if fatal else "") for name in names]


def read_events(ended: Ended, text: str) -> Reported:
    packages: dict[str, _Package] = {}
    of_the_build = ""
    for event in _events(text):
        if name := event.get("Package"):
            packages.setdefault(name, _Package(name)).add(event)
        else:
            of_the_build += event.get("Output", "")
    tried = [package for package in packages.values() if package.cases or package.running]
    if not tried:
        return _not_begun(ended, of_the_build, list(packages.values()))
    cases = [case for package in tried for case in package.cases]
    if broken := [package for package in tried if not package.has_summed_up or ended.timed_out]:
        culprits = [case for package in broken for case in package.culprits()]
        return Reported([write_junit(cases)], culprits, began=True, is_whole=False)
    if ended.status and all(case.outcome != "failed" for case in cases):
        message = f"The package failed after its tests had passed. {_own_words(tried)}"
        failures = write_junit(case._replace(outcome="failed", message=message) for case in cases)
        is_alone = len(ended.invocation.tests) == 1  # TestMain may have found what just one of several leaked
        return Reported([failures] if is_alone else [], began=True, is_whole=False)
    return Reported([write_junit(once_each(cases))], began=True, is_whole=True)


def _events(text: str) -> Iterator[dict[str, Any]]:
    for line in text.split("\n"):
        if not line.startswith('{"'):
            continue
        try:
            event = json.loads(line)
        except ValueError:  # the last one, of a process that was killed
            continue
        if "Action" in event:
            yield event


def _not_begun(ended: Ended, of_the_build: str, packages: list[_Package]) -> Reported:
    """Before Go 1.24, the compiler's words are not among the events."""
    plain = "\n".join(line for line in ended.output.split("\n") if not line.startswith('{"'))
    error = first_line(re.sub(r"(?m)^(?:#|=== |DONE |FAIL\b|\u2716 ).*", "", of_the_build or plain))
    if ended.timed_out:
        why = "Its package was not built and started in time."
    elif not ended.status:
        why = "`go test` found no such test. It may need -tags, or be a benchmark."
    elif said := _own_words(packages):
        why = f"Its package failed before any test ran. {said}"
    else:
        why = f"Its package does not compile. {error}"
    return Reported(began=False, is_whole=True, unrun=dict.fromkeys(ended.invocation.tests, why))


def _own_words(packages: list[_Package]) -> str:
    return _said("".join(line for package in packages for line in package.lines[""]))


def _said(output: str) -> str:
    """Go marks no line as the failure. What `t.Fatal` or `t.Error` wrote is most often the last entry of the log."""
    if fatal := _FATAL.search(output):
        return re.sub(r" \[recovered.*\]$", "", fatal[0])
    entry = re.split(r"(?m)^ +\S+\.go:\d+: ", output)[-1]  # less its line, which is that of the lifted file
    return first_line(re.sub(r"(?s)\A\s*Error Trace:.*?\tError: ", "", entry))  # testify's
