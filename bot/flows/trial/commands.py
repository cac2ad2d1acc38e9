"""From the words that the user typed to the driver that knows them. Nothing else can name a command."""

import mmap
import re
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePath

from bot.errors import StopgapError
from bot.flows.trial import placeholders
from bot.languages import LANGUAGES
from bot.render.words import listed
from bot.syntax.driver import Command, Driver, Invocation, bare_name
from bot.text import decode

# Programs that start another.
_WRAPPER = re.compile(
    r"(?:python|pypy)[\d.]*t?|coverage|uvx?|poetry|pdm|pipenv|pipx|hatch|rye|pixi|conda|(?:micro)?mamba"
    r"|node|npx|npm|pnpm|pnpx|yarn|bunx?|corepack|cross-env|c8|nyc|bundler?"
    r"|env|nice|time|timeout|stdbuf|setarch|taskset|xvfb-run"
)
_OF_A_WRAPPER = re.compile(r"run|exec|tool|dlx|x|[\d.]+[smh]?|\w+=.*|-.*", re.DOTALL)
# Their value may be the name of a runner, as in `uv run --with pytest pytest`.
_TAKES_A_NAME = ("--with", "--from", "--package", "-p", "--group", "--extra", "--spec", "--name", "-n", "-e")
_ASSIGNMENT = re.compile(r"(\w+)=(.*)", re.DOTALL)


def recognise(
    typed: Sequence[str], root: Path, folder: Path, environment: Mapping[str, str], *, has_build: bool = False
) -> tuple[Command, Driver]:
    if _ASSIGNMENT.fullmatch(typed[0]):  # as a shell would take it
        typed = ["env", *typed]
    at = partial(_command, typed, root, folder, environment)
    if placeholders.are_in(typed):
        return at(0), placeholders.driver_for(typed)
    drivers = [driver for language in LANGUAGES for driver in language.runner.drivers]
    commands = list(map(at, _starts(typed)))
    last = commands[-1]
    if has_build and "/" in last.words[0] and not (folder / last.words[0]).exists():  # the build may make it anything
        commands.append(replace(last, program_holds=lambda wanted: True))
    for command in commands:
        for driver in drivers:
            if driver.recognises(command):
                return command, driver
    known = listed(sorted({driver.name for driver in drivers}, key=str.lower))
    raise StopgapError(
        f"Stopgap does not know how to make `{' '.join(typed)[:80]}` run chosen tests. It knows {known}. "
        "Give one of those, or put {report} where your command takes the path of its JUnit report, "
        "and {filter} where it takes the tests."
    )


def _starts(typed: Sequence[str]) -> Iterator[int]:
    """Where the test program may stand."""
    yield 0
    if not _WRAPPER.fullmatch(bare_name(typed[0])):
        return
    for index, word in enumerate(typed[1:], 1):
        previous = typed[index - 1]
        if previous in _TAKES_A_NAME or _OF_A_WRAPPER.fullmatch(word):
            continue
        yield index
        may_be_a_value = previous.startswith("-") and previous not in ("-m", "--") and "=" not in previous
        if not may_be_a_value and not _WRAPPER.fullmatch(bare_name(word)):
            return


def _command(typed: Sequence[str], root: Path, folder: Path, environment: Mapping[str, str], start: int) -> Command:
    wrapper, words = tuple(typed[:start]), tuple(typed[start:])
    assigned = {found[1]: found[2] for word in wrapper if (found := _ASSIGNMENT.fullmatch(word))}
    environment = {**environment, **assigned}
    holds = partial(_holds, words[0], folder, environment.get("PATH"))
    return Command(wrapper, words, root, folder, environment, partial(_read, folder), holds)


def _read(folder: Path, path: PurePath) -> str | None:
    with suppress(OSError):
        return decode((folder / path).read_bytes())
    return None


def _holds(program: str, folder: Path, search_path: str | None, wanted: bytes) -> bool:
    if "/" not in program:
        program = shutil.which(program, path=search_path) or ""
    return file_holds(folder, Path(program), wanted)


def file_holds(folder: Path, path: PurePath, wanted: bytes) -> bool:
    with (
        suppress(OSError, ValueError),  # the second for an empty file
        (folder / path).open("rb") as stream,
        mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as content,
    ):
        return content.find(wanted) >= 0
    return False


def whole_words(command: Command, invocation: Invocation) -> list[str]:
    """An `env` in the wrapper could undo the invocation's variables, so it sets them again."""
    wrapper = list(command.wrapper)
    starts = [index for index, word in enumerate(wrapper) if bare_name(word) in ("env", "cross-env")]
    if starts:
        end = starts[-1] + 1
        while end < len(wrapper) and (re.match(r"-|\w+=", wrapper[end]) or wrapper[end - 1] in ("-u", "--unset")):
            end += 1
        wrapper[end:end] = (f"{name}={value}" for name, value in invocation.environment.items())
    return [*wrapper, *invocation.words]
