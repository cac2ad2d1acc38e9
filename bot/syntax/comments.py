"""Which comments belong to a statement. Each answer is line numbers."""

import re
from collections.abc import Iterable

from bot.syntax.limits import REACH
from bot.syntax.source import Source

_MAX_BLOCK = 40  # lines in each direction


def is_comment_line(source: Source, line: int) -> bool:
    return source.has_only_comments(line)


def is_decorator_line(source: Source, line: int) -> bool:
    """`#[cfg(...)]` is none: it leaves the test out too, and has a comment of its own."""
    return re.match(source.reader.decorator_line or r"\s*(?:@\w|#\[(?!cfg\())", source.code_on(line)) is not None


def block(source: Source, line: int, step: int) -> list[int]:
    """The unbroken run of comment-only lines that starts at `line` and goes up (-1) or down (1), in file order."""
    lines: list[int] = []
    while len(lines) < _MAX_BLOCK and is_comment_line(source, line):
        lines.append(line)
        line += step
    return lines[::step]


def above(source: Source, line: int) -> list[int]:
    lines = block(source, line - 1, -1)
    if not lines:
        return []
    return lines[len(continuation(source, line - len(lines) - 1)) :]


def continuation(source: Source, line: int) -> list[int]:
    """The lines below a trailing comment that are indented to carry it on."""
    lines: list[int] = []
    if source.has_comment(line) and (column := len(source.code_on(line).rstrip())):
        for below in block(source, line + 1, 1):
            if source.indent_of(below) < column:
                break
            lines.append(below)
    return lines


def beside(source: Source, start: int, end: int) -> list[int]:
    """Those on the lines between two offsets, and what carries the last one on."""
    first = source.line_of(start)
    last = min(source.line_of(max(end - 1, start)), first + _MAX_BLOCK)
    return [line for line in range(first, last + 1) if source.has_comment(line)] + continuation(source, last)


def passage(source: Source, line: int) -> list[int]:
    """The whole comment that has a piece on `line`."""
    if not is_comment_line(source, line):
        return [line, *continuation(source, line)]
    lines = block(source, line - 1, -1) + block(source, line, 1)
    carried = continuation(source, lines[0] - 1)
    if line in carried:
        return [lines[0] - 1, *carried]
    return lines[len(carried) :]


def joined(lines: Iterable[str]) -> str:
    """A comment's lines as running text, in which an empty line ends a sentence."""
    return " ".join(line or "." for line in lines)[: 2 * REACH]
