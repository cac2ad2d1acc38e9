"""Reads CMake's commands."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from bot.model import Value
from bot.syntax import conditions, flags, guarded
from bot.syntax.findings import Guard, Nature, Scope, Skip, Usage, truth
from bot.syntax.limits import REACH
from bot.syntax.reader import Reader
from bot.syntax.source import Range, Source

# Each match runs over plain code first, which is faster than a search that starts anew at every character.
SYNTAX = re.compile(
    r"""[^\\#"[]*+ (?: \\.
      | (?P<comment>\#\[(?P<a>=*)\[.*?(?:\](?P=a)\]|\Z)|\#[^\n]*)
      | (?P<string>"(?:[^"\\]++|\\.)*+"?|\[(?P<b>=*)\[.*?(?:\](?P=b)\]|\Z))
      | . | \Z)""",
    re.VERBOSE | re.DOTALL,
)
ARGUMENT = re.compile(r'"[\n"]*|[^\s()]+')
_COMMAND = re.compile(r"\b(\w++)[ \t]*\(")
_OPENS = re.compile(r"(?i)\s*(?:else)?if\s*\(")
_IF_OR_ENDIF = re.compile(r"(?im)^[ \t]*+(if|endif)[ \t]*\(")
_READERS = frozenset(["if", "elseif", "else", "endif", "while", "message", "unset", "mark_as_advanced"])


class Command(NamedTuple):
    name: str  # in lower case
    opening: int  # where its arguments start
    closing: int  # where they end


def usage(source: Source, start: int, end: int) -> Usage:
    command, opening, closing = command_at(source, start)
    if source.text.endswith("${", 0, start):
        return Usage()
    if command in _READERS:
        return Usage(by_presence=re.search(r"\bDEFINED\s+$", source.before(start, 40)) is not None)
    if command in ("option", "set") and start - opening < REACH and not source.code[opening:start].strip():
        arguments = _arguments(source, end, closing)
        if command == "option":  # its help comes first
            return Usage("definition", _value(arguments[1:]), default=True)
        return Usage("definition", _value(arguments), default="CACHE" in arguments)
    if source.text.startswith(f"=${{{source.text[start:end]}}}", end):
        return Usage()  # -DNAME=${NAME} hands the value on
    # Any other command may set it: a compile definition, or a function of the project's own.
    return Usage(sets=flags.assigned(source, start, end) or "unknown")


def _value(arguments: list[str]) -> Value:
    """That of the first. What is given no value is off."""
    if not arguments:
        return "off"
    return truth(arguments[0])


def skips(source: Source) -> Iterator[Skip]:
    """CTest's DISABLED property."""
    for start, end in source.words(["DISABLED"]):
        if source.text[start:end] != "DISABLED" or source.in_comment(start):
            continue
        command, opening, closing = command_at(source, start)
        words = _arguments(source, opening, start)
        keyword = next((at for at, word in enumerate(words) if word in ("PROPERTIES", "PROPERTY")), None)
        value = _value(_arguments(source, end + source.text.startswith('"', end), closing))
        sets_a_test = "test" in command or (command == "set_property" and words[:1] == ["TEST"])
        if keyword is None or ((len(words) - keyword) % 2 == 0 and not source.text.endswith('"', 0, start)):
            continue  # it is the value of another property
        if not sets_a_test or value == "off":
            continue
        tests = [word for word in words[:keyword] if word not in ("TEST", "APPEND")]
        nature: Nature = "plain" if value == "on" else "conditional"
        lead = source.bounds(source.line_of(opening))[0]
        yield Skip("DISABLED", start, closing, Scope(", ".join(tests), is_test=True), nature, lead, reason="")


def guard(source: Source, offset: int, floor: int) -> Guard | None:
    commands = source.once(all_commands)
    depth = 0
    index = bisect_right(commands, offset, key=lambda command: command.opening)
    for name, opening, closing in reversed(commands[max(index - 100, 0) : index]):
        if not depth and name in ("if", "elseif", "else") and closing < offset:
            return Guard(source.bounds(source.line_of(opening))[0], closing + 1)
        if name == "endif":
            depth += 1
        elif name == "if" and closing < offset:
            depth -= 1
    return None


def _arguments(source: Source, start: int, end: int) -> list[str]:
    matches = ARGUMENT.finditer(source.code, start, min(end, start + 10 * REACH))
    return [source.text[slice(*match.span())].strip('"\n') for match in islice(matches, 200)]


def command_at(source: Source, offset: int) -> Command:
    commands = source.once(all_commands)
    index = bisect_right(commands, offset, key=lambda command: command.opening) - 1
    if index >= 0 and offset < commands[index].closing:
        return commands[index]
    return Command("", offset, offset)


def command_start(source: Source, name: str, opening: int) -> int:
    before = source.before(opening - 1)
    return opening - 1 - (len(before) - len(before.rstrip())) - len(name)


def all_commands(source: Source) -> list[Command]:
    commands, position = [], 0
    while match := _COMMAND.search(source.code, position):
        position = source.closing(match.end() - 1)
        commands.append(Command(match[1].lower(), match.end(), position - 1))
    return commands


def guarded_code(source: Source, offset: int) -> Range | None:
    return guarded.up_to_endif(source, offset, _OPENS, _IF_OR_ENDIF) or guarded.if_statement(source, offset)


def own_conditions(name: str, code: str) -> list[str] | None:
    if name != "DISABLED":
        return conditions.of_call(name, code)
    value = re.split(r"\bDISABLED\"?\s+", code)[-1].split()[0]
    return [value.strip('")').replace("YES", "true")]


READER = Reader(SYNTAX, usage=usage, skips=skips, guard=guard, guarded_code=guarded_code, own_conditions=own_conditions)
