"""A runner's command line, whether the user typed it or it is a script of package.json."""

import json
import re
import shlex
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from bot.errors import StopgapError
from bot.syntax.driver import Command, bare_name
from bot.syntax.options import split_at_dashes

_MANAGERS = ("npm", "pnpm", "yarn")
_OF_A_SHELL = re.compile(r"[;&|<>`\n]|\$\(|(?:^|\s)#")
_QUOTED = re.compile(r"""'[^']*'|"[^"$`]*\"""")
_WRAPPER = re.compile(r"env|cross-env|npx|node|c8|nyc|xvfb-run|\w+=.*|-.*", re.DOTALL)


@dataclass(frozen=True)
class Launch:
    start: tuple[str, ...]  # the words that stay in front
    typed: tuple[str, ...]  # the runner's arguments that can be changed
    folder: PurePath  # where the runner starts
    script: str = ""  # its name
    scripted: tuple[str, ...] = ()  # the arguments that it gives the runner, which cannot be changed

    def refuse(self, runner: str, options: Collection[str]) -> None:
        """A later word would not overrule these."""
        for word in self.scripted:
            if (option := word.partition("=")[0]) in options:
                raise _unsound(self.script, f"gives {option}, which a trial cannot take back", runner)

    @property
    def arguments(self) -> list[str]:
        return [*self.scripted, *self.typed]


def launch_of(command: Command, runner: str) -> Launch | None:
    """None if the command does not start that runner. Raises StopgapError for a script that does more than that."""
    if _is(command.words[0], runner):
        own, rest = split_at_dashes(command.words[1:])
        eats_options = "npm" in map(bare_name, command.wrapper) and "--" not in command.wrapper  # npm exec
        return Launch((command.words[0], *["--"] * eats_options), (*own, *rest), command.folder)
    if command.name in _MANAGERS:
        return _of_script(command, runner)
    return None


def _is(word: str, runner: str) -> bool:
    return re.fullmatch(rf"_?{runner}(?:\.[cm]?js)?", bare_name(word)) is not None


def _of_script(command: Command, runner: str) -> Launch | None:
    program, *words = command.words
    if words[:1] in (["run"], ["run-script"]):
        del words[0]
    if not words:
        return None
    name, *typed = words
    if command.name == "npm" and name == "t":
        name = "test"
    folder, scripts = _scripts(command)
    script = scripts.get(name)
    if not isinstance(script, str) or not re.search(rf"(?<![\w.-])_?{runner}(?:\.[cm]?js)?(?![\w./:-])", script):
        return None
    if _OF_A_SHELL.search(_QUOTED.sub("", script)):
        raise _unsound(name, "runs more than one command", runner)
    if f"post{name}" in scripts:
        raise _unsound(name, f"is followed by `post{name}`, whose failure would pass for a test's", runner)
    scripted = _arguments_in(script, runner)
    if scripted is None or "--" in scripted:
        raise _unsound(name, "may not hand a trial's options on", runner)
    start = [program, "run", name]
    if command.name == "npm":  # it takes the options before `--` for its own
        own, rest = split_at_dashes(typed)
        if any(re.match(r"-w|--workspace|--prefix", word) for word in own):
            raise _unsound(name, "is not the one that npm would run", runner)
        start += [*own, "--"]
        typed = rest
    return Launch(tuple(start), tuple(word for word in typed if word != "--"), folder, name, tuple(scripted))


def _scripts(command: Command) -> tuple[PurePath, dict[str, object]]:
    for folder in (command.folder, *command.folder.parents):
        if (text := command.read(folder / "package.json")) is None:
            continue
        try:
            return folder, dict(json.loads(text)["scripts"])
        except (ValueError, LookupError, TypeError):
            break
    return command.folder, {}


def _arguments_in(script: str, runner: str) -> list[str] | None:
    try:
        words = shlex.split(script)
    except ValueError:
        return None
    for index, word in enumerate(words):
        if _is(word, runner):
            return words[index + 1 :]
        if not _WRAPPER.fullmatch(word):
            break
    return None


def _unsound(script: str, fault: str, runner: str) -> StopgapError:
    program = "playwright test" if runner == "playwright" else runner
    return StopgapError(
        f"The script `{script}` of package.json {fault}. "
        f"Give the runner's own command, with the options that it needs: stopgap trial -- npx {program}"
    )


def split_paths(words: Sequence[str], switches: Collection[str]) -> tuple[list[str], list[str]]:
    """The options with their values, and the other words. Each option but a switch is taken to have a value."""
    options, paths = [], []
    for previous, word in zip(["", *words], words, strict=False):
        takes_value = re.fullmatch(r"-(?!-no-)[^=]+", previous) and previous not in switches
        if word.startswith("-") or takes_value or word in ("true", "false"):
            options.append(word)
        else:
            paths.append(word)
    return options, paths
