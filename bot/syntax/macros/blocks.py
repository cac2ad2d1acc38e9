"""The chains of `#if`, `#elif` and `#else` in a file, or of CMake's `if()`, with the offsets that a patch needs."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bot.syntax.macros.lines import line_end
from bot.syntax.macros.switch import Unresolved
from bot.syntax.source import Source


class Head(NamedTuple):
    keyword: str  # in lower case
    word: int  # where the keyword stands
    start: int
    end: int
    test: tuple[int, int]  # the offsets of its condition
    sign: str = ""  # that opens a directive, such as `#`

    @property
    def is_command(self) -> bool:
        """It has the form `else(...)`, and what stands under it is indented."""
        return not self.sign

    @property
    def opens(self) -> bool:
        return self.keyword.startswith("if")


Block = tuple[Head, ...]  # the last is its `endif`


def blocks_of(source: Source) -> list[Block]:
    """Inner ones come before those around them."""
    done: list[Block] = []
    pending: dict[str, list[list[Head]]] = {}  # the assembler's chains and the preprocessor's need not nest
    for head in source.language.rewriter.macros.heads(source):
        stack = pending.setdefault(head.sign, [])
        if head.opens:
            stack.append([])
        elif not stack:
            raise Unresolved("this branch has no start, so the file's branches cannot be told apart", head.start)
        stack[-1].append(head)
        if head.keyword == "endif":
            done.append(tuple(stack.pop()))
    if unclosed := [chain[0] for stack in pending.values() for chain in stack]:
        raise Unresolved("this branch has no end, so the file's branches cannot be told apart", unclosed[0].start)
    return done


def directives(source: Source, pattern: re.Pattern[str]) -> Iterator[Head]:
    """The pattern's groups are the sign and the keyword."""
    for match in pattern.finditer(source.code):
        if not source.code.endswith("\\\n", 0, match.start()):
            end = directive_end(source, match.end())
            yield Head(match[2], match.start(2), match.start(1), end, (match.end(), end), match[1])


def directive_end(source: Source, offset: int) -> int:
    """Of its code. A backslash carries a directive on, and so does a comment of several lines."""
    end = offset
    while (further := line_end(source, source.statement(end)[1])) != end:
        end = further
    return offset + len(source.code[offset:end].rstrip())


def head_at(source: Source, offset: int) -> tuple[Block, Head] | None:
    return next(((b, head) for b in source.once(blocks_of) for head in b if head.start <= offset < head.end), None)


def block_around(source: Source, start: int, end: int) -> Block | None:
    return next((block for block in source.once(blocks_of) if block[0].end <= start and end <= block[-1].start), None)
