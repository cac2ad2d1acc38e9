"""A file split into code, comments and strings, and what a reader can say about a name in it."""

import codecs
import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from bot.model import SiteRole

Value = Literal["on", "off", "unknown"]


@dataclass(frozen=True)
class Usage:
    """What one appearance of a name does."""

    role: SiteRole = "use"
    sets: Value | None = None  # a use can set it too, as a compiler flag does
    default: bool = False  # a definition that yields to one from outside
    by_presence: bool = False  # may be true even when the value is 0, as `#ifdef` is
    as_value: bool = False  # read as a number, not tested as a switch
    include_guard: bool = False  # has the shape of one


class Span(NamedTuple):
    start: int
    end: int
    is_comment: bool


def decode(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", errors="replace")
    else:
        data = data.removeprefix(codecs.BOM_UTF8)
        try:
            text = data.decode()
        except UnicodeDecodeError:
            text = data.decode("latin-1")
    return text.replace("\r\n", "\n")


def truth(text: str) -> Value:
    """Whether a literal is on or off. Anything but a plain literal is unknown."""
    if text.count("(") != text.count(")"):
        return "unknown"
    text = text.strip("() \t\n")
    if re.fullmatch(r"(?:0[xb])?0+[uUlL]*|(?i:false|off|no)", text):
        return "off"
    return "on" if re.fullmatch(r"(?:0x[0-9a-fA-F]+|[0-9]+)[uUlL]*|(?i:true|on|yes)", text) else "unknown"


class Source:
    """`syntax` finds comments and strings, as the groups `comment` and `string`. Offsets index `text` and `code`."""

    def __init__(self, text: str, syntax: re.Pattern[str]) -> None:
        self.text = text
        self.spans = [Span(*m.span(), m.lastgroup == "comment") for m in syntax.finditer(text) if m.lastgroup]
        self._span_starts = [span.start for span in self.spans]
        self._line_starts = [0, *(match.end() for match in re.finditer("\n", text))]

    @cached_property
    def code(self) -> str:
        """The text with comments blanked, and each string filled with quotation marks."""
        pieces, position = [], 0
        for start, end, is_comment in self.spans:
            filler = " " if is_comment else '"'
            lines = self.text[start:end].split("\n")
            pieces += [self.text[position:start], "\n".join(filler * len(line) for line in lines)]
            position = end
        return "".join([*pieces, self.text[position:]])

    def span_at(self, offset: int) -> Span | None:
        index = bisect_right(self._span_starts, offset) - 1
        return self.spans[index] if index >= 0 and offset < self.spans[index].end else None

    def in_comment(self, offset: int) -> bool:
        span = self.span_at(offset)
        return span is not None and span.is_comment

    def line_of(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def bounds(self, line: int) -> tuple[int, int]:
        """A line's offsets, without its line feed. Past either end of the file, lines are empty."""
        if not 0 < line <= len(self._line_starts):
            return (0, 0)
        end = self._line_starts[line] - 1 if line < len(self._line_starts) else len(self.text)
        return self._line_starts[line - 1], end

    def code_on(self, line: int) -> str:
        return self.code[slice(*self.bounds(line))]

    def indent_of(self, line: int) -> int:
        text = self.text[slice(*self.bounds(line))]
        return len(text) - len(text.lstrip())

    def statement(self, offset: int) -> tuple[int, int]:
        """The offsets of the line at `offset`, with the lines that backslashes join to it."""
        first = last = self.line_of(offset)
        while self.code_on(first - 1).endswith("\\"):
            first -= 1
        while self.code_on(last).endswith("\\") and last < len(self._line_starts):
            last += 1
        return self.bounds(first)[0], self.bounds(last)[1]

    def around(self, start: int, end: int) -> tuple[str, str]:
        """The statement's code before and after a name."""
        first, last = self.statement(start)
        return self.code[first:start].replace("\\\n", " "), self.code[end:last].replace("\\\n", " ")

    def closing(self, opening: int) -> int:
        """The offset just past the bracket that closes the one at `opening`, or the end of the file."""
        return self._closings.get(opening, len(self.code))

    @cached_property
    def _closings(self) -> dict[int, int]:
        closings = {}
        unclosed: dict[str, list[int]] = {"(": [], "{": []}
        for match in re.finditer(r"[(){}]", self.code):
            if match[0] in unclosed:
                unclosed[match[0]].append(match.start())
            elif stack := unclosed["(" if match[0] == ")" else "{"]:
                closings[stack.pop()] = match.end()
        return closings

    def pieces(self, start: int, end: int, *, comments: bool) -> list[str]:
        """The comments, or else the strings, between two offsets."""
        spans = self.spans[max(bisect_right(self._span_starts, start) - 1, 0) : bisect_right(self._span_starts, end)]
        found = (self.text[max(s.start, start) : min(s.end, end)] for s in spans if s.is_comment == comments)
        return [piece for piece in found if piece]

    def comment_on(self, line: int) -> str:
        return " ".join(self.pieces(*self.bounds(line), comments=True))

    def comment_block(self, line: int, step: int) -> list[str]:
        """The unbroken run of comment-only lines that starts at `line` and goes up (-1) or down (1), in file order."""
        lines = []
        while not self.code_on(line).strip() and (comment := self.comment_on(line)):
            lines.append(comment)
            line += step
        return lines[::step]
