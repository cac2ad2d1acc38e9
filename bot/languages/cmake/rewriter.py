"""CTest's DISABLED property, and the blocks that hold nothing else."""

import re
from collections.abc import Sequence

from bot.languages.cmake.reader import ARGUMENT, all_commands
from bot.syntax.skips.cuts import Cut, LocatedSkip, Range, remaining
from bot.syntax.source import Source

_NOTHING = re.compile(r'(?i)(?:\s*+message\s*\(\s*(?:STATUS|VERBOSE|DEBUG|NOTICE|WARNING)?[\s"]*\))*\s*')


def cuts(source: Source, lifts: Sequence[LocatedSkip]) -> list[Cut]:
    made = [_property(source, lift) for lift in lifts]
    for heads in source.once(_blocks):
        inside = [cut for cut in made if heads[0][0] < cut.start < heads[-1][0]]
        first = len(heads) - 1  # of the branches at the end that have nothing left to do
        while inside and first and _NOTHING.fullmatch(remaining(source, heads[first - 1][1], heads[first][0], inside)):
            first -= 1
        own = [cut for cut in inside if cut.start > heads[first][0]]
        if own:
            end = max(heads[-2][1], len(source.code[: heads[-1][0]].rstrip())) if first else heads[-1][1]
            made.append(Cut(heads[first][0], end, own[0].lift))
    return made


def _property(source: Source, lift: LocatedSkip) -> Cut:
    at = lift.skip.start
    name, opening, closing = next(found for found in source.once(all_commands) if at < found[2])
    whole = Cut(*_extent(source, name, opening, closing), lift)
    if at < opening or name == "set_property":  # the first is a skip macro's call
        return whole
    arguments = [match.span() for match in ARGUMENT.finditer(source.code, opening, closing)]
    index = next(index for index, (_, end) in enumerate(arguments) if at < end)
    is_only = source.text[slice(*arguments[index - 1])] in ("PROPERTIES", "PROPERTY") and index + 2 == len(arguments)
    if is_only and name == "set_tests_properties":
        return whole
    start, end = arguments[index - is_only][0], arguments[index + 1][1]
    if end == closing and not source.text[arguments[index - is_only - 1][1] : start].strip():
        start = arguments[index - is_only - 1][1]  # so that the bracket is not left on a line of its own
    return Cut(start, end, lift, "piece")


def _extent(source: Source, name: str, opening: int, closing: int) -> Range:
    return opening - 1 - len(source.before(opening - 1)) + len(source.before(opening - 1).rstrip()) - len(
        name
    ), closing + 1


def _blocks(source: Source) -> list[list[Range]]:
    """The commands that open, divide and close each `if` and `foreach`, inner blocks first."""
    blocks, stack = [], list[list[Range]]()
    for command in source.once(all_commands):
        if command[0] in ("if", "foreach"):
            stack.append([])
        if stack and command[0] in ("if", "foreach", "elseif", "else", "endif", "endforeach"):
            stack[-1].append(_extent(source, *command))
            blocks += [stack.pop()] if command[0].startswith("end") else []
    return blocks
