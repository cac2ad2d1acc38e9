"""`go test` and gotestsum in a trial. Each package runs alone, so only those with a lifted test are built."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from bot.errors import StopgapError
from bot.languages.go.events import read_events
from bot.languages.go.names import import_path
from bot.syntax.driver import Command, Driver, Ended, Invocation, Reported, Request, Wanted
from bot.syntax.options import split_at_dashes, values, without
from bot.syntax.runner import any_whole
from bot.text import decode

_EVENTS = "events.json"
# Every other flag takes a value, or is the test program's own, which no package can follow.
_SWITCHES = (
    "a", "artifacts", "asan", "benchmem", "buildvcs", "c", "cover", "failfast", "fullpath", "json", "linkshared",
    "modcacherw", "msan", "n", "race", "short", "trimpath", "v", "work", "x",
)  # fmt: skip
_REPLACED = ("C", "run", "count", "json", "failfast", "bench", "fuzz", "coverprofile")


class _Arguments(NamedTuple):
    """What follows `go test`."""

    packages: list[str]
    flags: list[str]  # those that stay as they were typed
    values: dict[str, str]  # of all flags, by their names with no dash


def _is_go_test(command: Command) -> bool:
    is_go = re.fullmatch(r"go(?:tip|1\.\w[\w.]*)?", command.name) is not None
    return is_go and re.match(r"(?:-C[=\0][^\0]+\0)?test(?:\0|$)", "\0".join(command.words[1:])) is not None


def _of_go_test(request: Request) -> list[Invocation]:
    program, *words = request.command.words
    words.remove("test")
    arguments = _parse(words)
    moved = ["-C", arguments.values["C"]] if "C" in arguments.values else []
    return [
        Invocation([program, "test", *moved, "-json", *own], tests=tests) for own, tests in _runs(request, arguments)
    ]


def _length_of_gotestsum(command: Command) -> int:
    """How many words name it: none if the command is another."""
    if command.name == "gotestsum":
        return 1
    if command.name == "go" and re.fullmatch(r"(?:tool|run) (?:\S+/)?gotestsum(?:@\S+)?", " ".join(command.words[1:3])):
        return 3
    return 0


def _of_gotestsum(request: Request) -> list[Invocation]:
    """Its own options go: they retry, stop early, watch, or write reports that would hold only the lifted tests."""
    command = request.command
    length = _length_of_gotestsum(command)
    own, for_go = split_at_dashes(command.words[length:])
    if "--raw-command" in own:
        raise StopgapError("A trial cannot choose the tests of gotestsum's --raw-command. Give it `go test` instead.")
    if not for_go:  # as in `gotestsum ./cart`
        paths = without(own, with_value=("--jsonfile", "--junitfile", "--packages", "--post-run-command"))
        for_go = [word for word in paths if word.startswith(".")]
    arguments = _parse(for_go)
    arguments.packages.extend(" ".join(values(own, "--packages")).split())
    if not for_go and not arguments.packages:
        arguments.packages.append(command.environment.get("TEST_DIRECTORY") or "./...")
    start = [*command.words[:length], f"--jsonfile={request.reports / _EVENTS}", "--"]
    environment = {"GOTESTSUM_JUNITFILE": "", "TEST_DIRECTORY": ""}
    return [Invocation([*start, *own], environment, tests=tests) for own, tests in _runs(request, arguments)]


def _parse(words: Sequence[str]) -> _Arguments:
    found = _Arguments([], [], {})
    left = list(words)
    while left and left[0] not in ("-args", "--args", "--"):
        word = left.pop(0)
        if not word.startswith("-"):
            found.packages.append(word)
            continue
        name, equals, value = word.lstrip("-").removeprefix("test.").partition("=")
        flag = [word]
        if not equals and name not in _SWITCHES and left and not (found.packages and left[0].startswith("-")):
            value = left.pop(0)
            flag.append(value)
        found.values[name] = value
        if name not in _REPLACED:
            found.flags.extend(flag)
    found.flags.extend(left)
    return found


def _runs(request: Request, arguments: _Arguments) -> list[tuple[list[str], Sequence[Wanted]]]:
    """The arguments of each, and its tests."""
    for flag in ("run", "skip"):
        if "/" in arguments.values.get(flag, ""):
            raise StopgapError(f"-{flag} picks subtests, and only a whole test proves its skip stale. Leave it out.")
    if any(word.endswith(".go") for word in arguments.packages):
        raise StopgapError("Go does not report the package of files that are named one by one. Name their folder.")
    flags = ["-count=1", "-failfast=false", *arguments.flags]
    if not request.tests[0].program:
        return [([*arguments.packages, f"-run={request.patterns[0]}", *flags], request.tests)]
    command = request.command
    folder = posixpath.normpath((command.folder / arguments.values.get("C", "")).as_posix())
    by_package = defaultdict(list)
    for test in request.tests:
        if _is_chosen(test, arguments.values.get("run", "")):
            by_package[(command.root / test.path).parent.as_posix()].append(test)
    runs: list[tuple[list[str], Sequence[Wanted]]] = []
    for package, tests in by_package.items():
        if any(_takes(pattern, package, folder, command) for pattern in arguments.packages or ["."]):
            path = f"./{posixpath.relpath(package, folder)}".removesuffix("/.")
            runs.append(([path, f"-run={any_whole(sorted({test.pattern for test in tests}))}", *flags], tests))
    return runs


def _is_chosen(test: Wanted, typed: str) -> bool:
    """Go's expressions cannot ask for two things at once, so the user's own -run is applied here."""
    try:
        return re.search(typed, test.name) is not None
    except re.error:
        raise StopgapError(f"Stopgap cannot read -run {typed}. Leave it out: a trial picks the tests.") from None


def _takes(pattern: str, package: str, folder: str, command: Command) -> bool:
    """Whether Go's pattern of packages includes the one in this folder."""
    if pattern in ("all", "work"):
        pattern = f"{_module_of(folder, command) or folder}/..."
    is_a_path = pattern.startswith((".", "/"))
    if is_a_path:
        pattern, name = posixpath.normpath(posixpath.join(folder, pattern)), package
    else:
        name = import_path(PurePosixPath(package), command.read)
    expression = re.escape(pattern).replace(r"/\.\.\.", "(?:/.*)?").replace(r"\.\.\.", ".*")
    if not re.fullmatch(expression, name):
        return False
    fixed = pattern.partition("...")[0]
    if re.search(r"(?:^|/)(?:[._]|(?:testdata|vendor)(?:/|$))", name[len(fixed) :]):
        return False
    return not is_a_path or len(_module_of(package, command)) <= len(fixed)  # a wildcard stops at another module


def _module_of(folder: str, command: Command) -> str:
    path = PurePosixPath(folder)
    return next((str(above) for above in (path, *path.parents) if command.read(above / "go.mod") is not None), "")


def _read_go_test(ended: Ended) -> Reported:
    return read_events(ended, ended.output)


def _read_gotestsum(ended: Ended) -> Reported:
    return read_events(ended, decode(ended.files.get(_EVENTS, b"")))


GO_TEST = Driver("go test", ("go",), _is_go_test, _of_go_test, _read_go_test)
GOTESTSUM = Driver(
    "gotestsum", ("go",), lambda command: _length_of_gotestsum(command) > 0, _of_gotestsum, _read_gotestsum
)
