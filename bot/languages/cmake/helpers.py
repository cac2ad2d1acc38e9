"""Functions and macros that disable the test whose name they are given."""

import re
from bisect import bisect_left
from operator import attrgetter

from bot.languages.cmake.reader import ARGUMENT, Command, all_commands, command_start
from bot.syntax.findings import Helper, Scope, Skip
from bot.syntax.helpers import Definition, Helpers
from bot.syntax.source import Range, Source

_OF_DISABLING = {"set_tests_properties", "set_property", "if", "endif", "foreach", "endforeach", "message"}
_OPENING = attrgetter("opening")
_BY_HAND = "its function may set other properties too, so it must be taken out by hand"


def _bounds(source: Source) -> list[Command]:
    """The heads and ends of functions and macros."""
    return [one for one in source.once(all_commands) if one.name.endswith(("function", "macro"))]


def _definition(source: Source, skip: Skip) -> Definition | None:
    bounds = source.once(_bounds)
    after = bisect_left(bounds, skip.start, key=_OPENING)
    if not 0 < after < len(bounds):
        return None
    head, end = bounds[after - 1], bounds[after]
    if head.name not in ("function", "macro") or not (words := _arguments(source, head.opening - 1)):
        return None
    name, *parameters = (source.text[start:end] for start, end in words)
    if skip.scope.name not in ("${ARGN}", "${ARGV}", "${ARGV0}", *(f"${{{one}}}" for one in parameters[:1])):
        return None
    body = (head.closing + 1, command_start(source, end.name, end.opening))
    commands = source.once(all_commands)
    first, last = (bisect_left(commands, offset, key=_OPENING) for offset in body)
    inside = {one.name for one in commands[first:last]}
    start, does_no_more = command_start(source, head.name, head.opening), inside <= _OF_DISABLING
    return Definition(name, start, body, tuple(parameters), is_for_skipping=does_no_more, refusal=_BY_HAND)


def _arguments(source: Source, opening: int) -> list[Range]:
    return [match.span() for match in ARGUMENT.finditer(source.code, opening + 1, source.closing(opening) - 1)]


def _call(source: Source, start: int, end: int) -> Skip | None:
    bracket = re.compile(r"[ \t]*\(").match(source.code, end)
    if not bracket or source.inside(start) is not None or not (given := _arguments(source, bracket.end() - 1)):
        return None
    test = Scope(source.text[slice(*given[0])].strip('"'), is_test=True)
    return Skip(source.text[start:end], start, source.closing(bracket.end() - 1), test)


def _means(source: Source, call: Skip, helper: Helper) -> bool:
    return True  # a function is known everywhere


HELPERS = Helpers(_definition, call=_call, means=_means, arguments=_arguments)
