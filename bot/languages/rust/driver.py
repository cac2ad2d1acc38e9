"""`cargo test` in a trial. Stable Rust writes no report, so one is made from what the test programs print."""

import json
import re
from collections.abc import Iterator
from pathlib import PurePath

from bot.results.cases import Case, first_line, write_junit
from bot.syntax.driver import Command, Driver, Ended, Invocation, Reported, Request
from bot.syntax.options import batches, split_at_dashes, without

_TARGETS = re.compile(r"--(?:lib|doc|bins?|tests?|examples?|bench(?:es)?|all-targets)(?:=.*)?")
_CARGO_FLAGS = ("-q", "--quiet", "-v", "-vv", "--verbose", "--no-fail-fast")
_TEST_FLAGS = ("-q", "--quiet", "--ignored", "--include-ignored", "--nocapture", "--no-capture", "--fail-fast")
_PLAIN_OUTPUT = {
    "CARGO_TERM_COLOR": "never",
    "CARGO_TERM_QUIET": "false",
    "CARGO_TERM_VERBOSE": "false",
}
_PROGRAM = re.compile(r"(?m)^ +(?:Running .*?([^\s/\\()]+)\)?|Doc-tests .*)\r?$")
_TEST = re.compile(r"(?m)^test (\S+)(?: - should panic)? \.\.\. ")


def subcommand(command: Command) -> str:
    """Of cargo. A toolchain and cargo's own options may come first."""
    if command.name != "cargo":
        return ""
    words = without(command.words[1:], with_value=("--config", "--color", "-C", "-Z"))
    return next((word for word in words if not word.startswith(("+", "-"))), "")


def _recognises(command: Command) -> bool:
    return subcommand(command) in ("test", "t")


def _plain(command: Command) -> tuple[list[str], list[str]]:
    """The arguments of cargo, and those of the test programs."""
    own, passed_on = split_at_dashes(command.words)
    own = without(own, _CARGO_FLAGS, ("--message-format", "--color"))
    if not any(map(_TARGETS.fullmatch, own)):
        own.append("--tests")  # no example in the documentation is lifted, and each takes a compiler's run
    return own, without(passed_on, _TEST_FLAGS, ("--format", "--color", "--test-threads"))


def _listing(command: Command) -> Invocation:
    """It builds too, which the time-out of a run then need not cover."""
    own, passed_on = _plain(command)
    return Invocation([*own, "--message-format=json-render-diagnostics", "--", *passed_on, "--list"], _PLAIN_OUTPUT)


def _invocations(request: Request) -> list[Invocation]:
    listed = dict.fromkeys(re.findall(r"(?m)^(\S+): test\r?$", request.listing))
    names = [name for name in listed if any(_is_wanted(name, test.pattern, test.program) for test in request.tests)]
    own, passed_on = _plain(request.command)
    # Only on one thread is a test named before it runs. What is captured is lost when a later test crashes.
    options = [*without(passed_on, ["--exact"]), "--exact", "--color=never", "--test-threads=1", "--nocapture"]
    return [Invocation([*own, "--no-fail-fast", "--", *options, *batch], _PLAIN_OUTPUT) for batch in batches(names)]


def _is_wanted(name: str, pattern: str, program: str) -> bool:
    if not program or not pattern:  # a reproducer is a part of a name, as for cargo itself
        return pattern in name
    return f"::{pattern}::" in f"::{name}::"


def _read(ended: Ended) -> Reported:
    suites = dict(_suites(ended.request))
    cases: list[Case] = []
    unfinished: list[Case] = []
    is_whole = not ended.timed_out
    _, *parts = _PROGRAM.split(ended.output)
    for program, output in zip(parts[::2], parts[1::2], strict=True):
        if program not in suites:
            continue
        finished, running = _results(suites[program], output)
        unfinished += running
        cases += finished
        has_failed = any(case.outcome == "failed" for case in finished)
        died_after_its_tests = "process didn't exit successfully" in output and not has_failed
        if re.search(r"(?m)^running \d+ test", output) and ("\ntest result: " not in output or died_after_its_tests):
            is_whole = False
    return Reported([write_junit(cases)], unfinished, began=bool(parts), is_whole=is_whole)


def _suites(request: Request) -> Iterator[tuple[str, str]]:
    """The file name of each test program that the lift has changed, with the name that nextest gives it."""
    for line in request.listing.splitlines():
        if not line.startswith('{"reason":"compiler-artifact"'):
            continue
        artifact = json.loads(line)
        if not artifact.get("executable") or not request.built.is_new(PurePath(artifact["executable"])):
            continue
        suite, target = _package(artifact["package_id"]), artifact["target"]
        if target["kind"] == ["test"]:
            suite += f"::{target['name']}"
        elif target["kind"][0] in ("bin", "example", "bench"):
            suite += f"::{target['kind'][0]}/{target['name']}"
        yield re.split(r"[/\\]", artifact["executable"])[-1], suite


def _package(id: str) -> str:
    """From `URL#name@1.0`, from `URL/name#1.0`, or before cargo 1.77 from `name 1.0 (URL)`."""
    if " (" in id:
        return id.partition(" ")[0]
    url, _, fragment = id.rpartition("#")
    if "@" in fragment:
        return fragment.partition("@")[0]
    return url.rpartition("/")[2]


def _results(suite: str, output: str) -> tuple[list[Case], list[Case]]:
    """The tests that ended, and the one that did not. A test's child process may print before its outcome."""
    progress, _, failures = output.replace("\r\n", "\n").partition("\nfailures:\n")
    progress = re.split(r"\n(?:successes:|test result: )", progress, maxsplit=1)[0]
    failed = set(re.findall(r"(?m)^    (\S+)$", failures.rpartition("\nfailures:\n")[2]))
    finished, running = [], []
    _, *parts = _TEST.split(progress)
    for name, text in zip(parts[::2], parts[1::2], strict=True):
        if name in failed or text.rstrip().endswith("FAILED"):
            finished.append(Case(suite, name, "failed", panic_in(text) or _note(name, failures)))
        elif text.startswith("ignored"):
            finished.append(Case(suite, name, "skipped", text.strip()))
        elif text.rstrip().endswith("ok"):
            finished.append(Case(suite, name, "passed"))
        elif len(finished) == len(parts) // 2 - 1:
            signal = re.search(r"\((signal: .*|exit (?:status|code): .*)\)$", text, re.MULTILINE)
            running.append(Case(suite, name, "failed", panic_in(text) or (signal[1] if signal else "")))
    return finished, running


def panic_in(output: str) -> str:
    return first_line(output.partition(" panicked at ")[2])


def _note(name: str, failures: str) -> str:
    """Such as that it did not panic as expected."""
    return first_line(failures.partition(f"---- {name} stdout ----")[2])


CARGO = Driver("cargo", ("cargo",), _recognises, _invocations, _read, _listing, builds=True)
