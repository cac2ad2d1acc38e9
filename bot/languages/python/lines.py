"""Logical lines and their blocks. A patch needs the offsets of colons and of `else`, which `ast` does not keep."""

import re
from bisect import bisect_right
from typing import NamedTuple

from bot.syntax.nesting import Nesting
from bot.syntax.positions import after, before
from bot.syntax.skips.chains import Branch, Chains
from bot.syntax.source import Source

_HEAD = re.compile(r"(?:async\s+)?(if|elif|else|for|while|try|except|finally|with|def|class|case(?=.*:$))\b")


class Line(NamedTuple):
    """A logical line. If it opens a block, `colon` is where its head ends and `last` where the block does."""

    start: int
    end: int
    indent: int
    keyword: str = ""
    colon: int = 0
    last: int = 0


def line_at(source: Source, offset: int) -> Line:
    lines = source.once(logical_lines)
    return lines[max(bisect_right(lines, offset, key=lambda line: line.start) - 1, 0)]


def logical_lines(source: Source) -> list[Line]:
    lines: list[Line] = []
    start = after(source, 0)
    for match in re.finditer(r"(?<!\\)\n|\Z", source.code):
        at = match.start()
        if at > start and source.inside(at) is None and not source.span_at(at):
            lines.append(_line(source, start, before(source, at)))
            start = after(source, at)
    heads: list[int] = []
    for index, line in enumerate([*lines, Line(0, 0, -1)]):
        while heads and lines[heads[-1]].indent >= line.indent:
            head = heads.pop()
            lines[head] = lines[head]._replace(last=lines[index - 1].end)
        if line.keyword:
            heads.append(index)
    return lines


def heads_around(source: Source, offset: int) -> list[Line]:
    """The lines that open the blocks which hold the offset, from the inside out."""
    lines = source.once(logical_lines)
    return [lines[index] for index in source.once(_nesting).around(offset) if 0 < lines[index].colon <= offset]


def _nesting(source: Source) -> Nesting:
    return Nesting([(line.start, line.last) for line in source.once(logical_lines)])


def if_chains(source: Source) -> Chains:
    chains: list[list[Branch]] = []
    current: dict[int, list[Branch]] = {}  # by indent
    for line in source.once(logical_lines):
        if line.keyword == "if":
            chains.append([])
            current[line.indent] = chains[-1]
        elif line.keyword not in ("elif", "else"):
            current.pop(line.indent, None)
        if line.indent in current:
            current[line.indent].append(_branch(line))
    return Chains(chains)


def _branch(line: Line) -> Branch:
    body = (line.colon, line.last)
    if line.keyword == "else":
        return Branch(line.start, line.start, None, body, line.last)
    condition = (line.start + len(line.keyword), line.colon - 1)
    return Branch(line.start, line.start + line.keyword.index("if"), condition, body, line.last)


def _line(source: Source, start: int, end: int) -> Line:
    indent = source.indent_of(source.line_of(start))
    if head := _HEAD.match(source.code, start, end):
        for colon in re.compile(":(?!=)").finditer(source.code, start, end):
            if source.inside(colon.start()) is None:
                return Line(start, end, indent, head[1], colon.end())
    return Line(start, end, indent)
