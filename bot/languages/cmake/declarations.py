"""The functions, macros, targets, tests and variables that a CMake file declares, and where it uses them."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from bot.languages.cmake.reader import ARGUMENT, Command, all_commands, command_start
from bot.syntax.source import Source

Kind = Literal["command", "target", "test", "variable"]

_DECLARES: dict[str, Kind] = {
    "function": "command",
    "macro": "command",
    "add_library": "target",
    "add_executable": "target",
    "add_custom_target": "target",
    "add_test": "test",
    "set": "variable",
    "option": "variable",
    "cmake_dependent_option": "variable",
    "find_program": "variable",
    "find_library": "variable",
    "find_path": "variable",
    "find_file": "variable",
    "get_filename_component": "variable",
}
_CONDITIONS = ("if", "elseif", "while")
_TAKES_TARGETS = re.compile(r"target_\w+|add_dependencies|(?:set|get)_(?:target_)?propert\w+|install|export")
_TAKES_TESTS = re.compile(r"(?:set|get)_(?:tests?_)?propert\w+")
_ONLY_READS = (*_CONDITIONS, "else", "endif", "endwhile", "message", "unset", "mark_as_advanced")


class Word(NamedTuple):
    text: str  # without its quotes
    at: int


class Declaration(NamedTuple):
    name: str
    at: int
    kind: Kind
    command: Command


def words_of(source: Source, command: Command) -> list[Word]:
    matches = ARGUMENT.finditer(source.code, command.opening, command.closing)
    return [Word(source.text[slice(*match.span())].strip('"'), match.start()) for match in matches]


def declarations_of(source: Source) -> list[Declaration]:
    found = []
    for command in source.once(all_commands):
        if command.name in _DECLARES:
            words = [word for word in words_of(source, command)[:2] if word.text != "NAME"]
            found += [Declaration(*word, _DECLARES[command.name], command) for word in words[:1]]
    return found


def may_declare(source: Source, name: str, kind: Kind) -> Iterator[int]:
    """Any command may set a variable that it is given by name, and a project's own may add a target or a test."""
    if kind == "command":
        yield from (one.at for one in source.once(declarations_of) if one.name.lower() == name.lower())
        return
    for command in source.once(all_commands):
        if name in source.text[command.opening : command.closing] and _may_declare(source, command, name, kind):
            yield command.opening


def _may_declare(source: Source, command: Command, name: str, kind: Kind) -> bool:
    words = [word.text for word in words_of(source, command)]
    if kind == "variable":
        only_reads = command.name in _ONLY_READS or (command.name == "set" and words[0] != name)
        return name in words and not only_reads
    if command.name in _DECLARES:
        return _DECLARES[command.name] == kind and name in words[: 1 + (words[0] == "NAME")]
    return "add" in command.name.split("_") and command.name != "add_dependencies" and words[0] == name


def uses_of(source: Source, name: str, kind: Kind) -> Iterator[int]:
    """Those that need the name to be there. A condition may ask about what is not."""
    for command in source.once(all_commands):
        if kind == "command" and command.name == name.lower():
            yield command_start(source, command.name, command.opening)
        elif kind != "command" and name in source.text[command.opening : command.closing]:
            yield from _in_arguments(source, command, name, kind)


def _in_arguments(source: Source, command: Command, name: str, kind: Kind) -> Iterator[int]:
    takes_it = _TAKES_TARGETS if kind == "target" else _TAKES_TESTS
    previous = ""
    for word in words_of(source, command):
        if kind == "variable":
            is_use = f"${{{name}}}" in word.text
        else:
            is_named = takes_it.fullmatch(command.name) or (previous in ("TARGET", "DEPENDS") and kind == "target")
            is_use = (word.text == name and bool(is_named)) or (kind == "target" and f":{name}>" in word.text)
        if is_use and not (command.name in _CONDITIONS and kind != "variable"):
            yield word.at
        previous = word.text
