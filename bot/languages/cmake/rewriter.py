"""CTest's DISABLED property, and the blocks that hold nothing else."""

import re
from collections.abc import Sequence

from bot.languages.cmake.leftovers import faults, leftovers, syntax_error
from bot.languages.cmake.macros import MACROS
from bot.languages.cmake.reader import ARGUMENT, Command, all_commands, command_start
from bot.syntax.rewriter import Rewriter
from bot.syntax.skips.cuts import Cut, LocatedSkip, remaining
from bot.syntax.source import Range, Source

_NOTHING = re.compile(r'(?i)(?:\s*+message\s*\(\s*(?:STATUS|VERBOSE|DEBUG|NOTICE|WARNING)?[\s"]*\))*\s*')


def _cuts(source: Source, located_skips: Sequence[LocatedSkip]) -> list[Cut]:
    made = [_property(source, located) for located in located_skips]
    for heads in source.once(_blocks):
        inside = [cut for cut in made if heads[0][0] < cut.start < heads[-1][0]]
        first = len(heads) - 1  # of the branches at the end that have nothing left to do
        while inside and first and _NOTHING.fullmatch(remaining(source, heads[first - 1][1], heads[first][0], inside)):
            first -= 1
        own = [cut for cut in inside if cut.start > heads[first][0]]
        if not own:
            continue
        end = heads[-1][1]
        if first:  # a branch stays, and so does the command that closes the block
            end = max(heads[-2][1], len(source.code[: heads[-1][0]].rstrip()))
        made.append(Cut(heads[first][0], end, own[0].located))
    return made


def _property(source: Source, located: LocatedSkip) -> Cut:
    at = located.skip.start
    command = next(found for found in source.once(all_commands) if at < found.closing)
    whole = Cut(*_extent(source, command), located)
    if at < command.opening or command.name == "set_property":  # the first is a skip macro's call
        return whole
    arguments = [match.span() for match in ARGUMENT.finditer(source.code, command.opening, command.closing)]
    first = next(index for index, (_, end) in enumerate(arguments) if at < end)
    value = first + 1
    if source.text[slice(*arguments[first - 1])] in ("PROPERTIES", "PROPERTY") and value == len(arguments) - 1:
        if command.name == "set_tests_properties":
            return whole
        first -= 1  # with its only property, the keyword goes
    start, end = arguments[first][0], arguments[value][1]
    previous = arguments[first - 1][1]
    if end == command.closing and not source.text[previous:start].strip():
        start = previous  # so that the bracket is not left on a line of its own
    return Cut(start, end, located, "piece")


def _extent(source: Source, command: Command) -> Range:
    return command_start(source, command.name, command.opening), command.closing + 1


def _blocks(source: Source) -> list[list[Range]]:
    """The commands that open, divide and close each `if` and `foreach`, inner blocks first."""
    blocks = []
    stack: list[list[Range]] = []
    for command in source.once(all_commands):
        if command.name in ("if", "foreach"):
            stack.append([])
        if stack and command.name in ("if", "foreach", "elseif", "else", "endif", "endforeach"):
            stack[-1].append(_extent(source, command))
            if command.name.startswith("end"):
                blocks.append(stack.pop())
    return blocks


REWRITER = Rewriter(cuts=_cuts, leftovers=leftovers, faults=faults, syntax_error=syntax_error, macros=MACROS)
