"""CMake."""

import re
from bisect import bisect_right
from functools import lru_cache

from bot.languages import flags
from bot.languages.source import Source, Usage, truth

SYNTAX = re.compile(
    r"""\\.
      | (?P<comment>\#\[(?P<a>=*)\[.*?(?:\](?P=a)\]|\Z)|\#[^\n]*)
      | (?P<string>"(?:\\.|[^"\\])*+"?|\[(?P<b>=*)\[.*?(?:\](?P=b)\]|\Z))""",
    re.VERBOSE | re.DOTALL,
)
_COMMAND = re.compile(r"\b(\w++)[ \t]*\(")
_READERS = frozenset(["if", "elseif", "else", "endif", "while", "message", "unset", "mark_as_advanced"])


def usage(source: Source, start: int, end: int) -> Usage:
    command, opening, closing = _command_at(source, start)
    if source.text.endswith("${", 0, start):
        return Usage()
    if command in _READERS:
        return Usage(by_presence=re.search(r"\bDEFINED\s+$", source.code[opening:start]) is not None)
    if command in ("option", "set") and not source.code[opening:start].strip():
        spans = [match.span() for match in re.compile(r'"[\n"]*|\S+').finditer(source.code, end, closing)]
        arguments = [source.text[first:last].strip('"\n') for first, last in spans]
        if command == "option":
            return Usage("definition", truth(arguments[1]) if len(arguments) > 1 else "off", default=True)
        return Usage("definition", truth(arguments[0]) if arguments else "off", default="CACHE" in arguments)
    if re.match(rf"=\$\{{{source.text[start:end]}\}}", source.text[end:closing]):
        return Usage()  # -DNAME=${NAME} hands the value on
    # Any other command may set it: a compile definition, or a function of the project's own.
    return Usage(sets=flags.assigned(source, start, end) or "unknown")


def enclosing(source: Source, offset: int) -> tuple[str, bool]:
    return "", False


def _command_at(source: Source, offset: int) -> tuple[str, int, int]:
    commands = _commands(source)
    index = bisect_right(commands, offset, key=lambda command: command[1]) - 1
    return commands[index] if index >= 0 and offset < commands[index][2] else ("", offset, offset)


@lru_cache(maxsize=4)
def _commands(source: Source) -> list[tuple[str, int, int]]:
    """Each command's name, and where its arguments start and end."""
    commands, position = [], 0
    while match := _COMMAND.search(source.code, position):
        position = source.closing(match.end() - 1)
        commands.append((match[1].lower(), match.end(), position - 1))
    return commands
