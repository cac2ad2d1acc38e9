"""The minimum version in a `CMakeLists.txt`."""

import re

from bot.languages.cmake import LANGUAGE
from bot.languages.cmake.reader import Command, all_commands
from bot.syntax.limits import PastLimit
from bot.syntax.source import Source
from bot.syntax.versions import Minimum

_COMMAND = "cmake_minimum_required"
_BLOCKS = ("if", "foreach", "while", "function", "macro")
# After the three dots comes the version whose policies apply, which is no minimum.
_VERSION = re.compile(r'(?:^|\s)VERSION\s+"?(\d+(?:\.\d+){1,3})(?:\.\.\.|["\s]|$)', re.ASCII)


def minimums(name: str, text: str) -> list[Minimum] | None:
    """A file with no minimum of its own is a part of the project above it."""
    if _COMMAND not in text.lower():
        return None
    source = Source(name, text, LANGUAGE)
    try:
        if not states_a_minimum(source):
            return None
    except PastLimit as limit:
        raise ValueError(str(limit)) from None
    command = enforcing_command(source)
    if not command:
        return []
    version = _VERSION.search(source.without_comments(command.opening, command.closing))
    if not version:
        return []
    return [Minimum("cmake", version[1], source.line_of(command.opening))]


def states_a_minimum(source: Source) -> bool:
    return any(command.name == _COMMAND for command in source.once(all_commands))


def enforcing_command(source: Source) -> Command | None:
    """The first `cmake_minimum_required` that is under no condition."""
    depth = 0
    for command in source.once(all_commands):
        if command.name == _COMMAND and not depth:
            return command
        if command.name in _BLOCKS:
            depth += 1
        elif command.name.removeprefix("end") in _BLOCKS:
            depth -= 1
    return None
