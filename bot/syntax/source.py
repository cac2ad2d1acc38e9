"""A file split into code, comments and strings. No look-up here costs more on a longer line or in a larger file."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache
from io import BytesIO
from itertools import accumulate, repeat
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from ahocorasick_rs import BytesAhoCorasick, Implementation, MatchKind

from bot.syntax.limits import MAX_NESTING, MAX_SITES, REACH, check_lines, check_nesting, check_sites, never_closes

if TYPE_CHECKING:
    from bot.languages import Language
    from bot.syntax.reader import Reader

T = TypeVar("T")
Range = tuple[int, int]  # two offsets

_PIECE = 2**20  # characters
_MAX_WORD = 200
_BRACKETS_TO_LINE_FEEDS = bytes.maketrans(b"[](){}\n", b"\n\n\n\n\n\n ")
_WORD_TAIL = re.compile(rf"\w{{0,{_MAX_WORD}}}", re.ASCII)
# The # of "#12" stays, as part of a reference.
_LEADER = re.compile(r"\s*(?:/[/*]+[!<]?|\*+(?!/)|#+(?!\d\d)|;+|--+)?\s*")
_QUOTES = re.compile(r"""\A(?:b?r#*(?="))?["'`]+|["'`]+#*\Z""")
_OPENS = re.compile(r"""/\*|(?:[rR]#*)?(?P<quote>"{3}|'{3}|["`])""")
_COMPARES = re.compile(r"(?:[=!]=|\bin|\b(?:matches|named) ?=)\s*$")
_COMPARED = re.compile(r" ?(?:[=!]=|(?:not )?in\b)")


class Span(NamedTuple):
    start: int
    end: int
    is_comment: bool


class _Line(NamedTuple):
    comments: list[str]
    has_code: bool


class _Brackets(NamedTuple):
    offsets: list[int]
    open_after: list[int]  # the innermost bracket that is open after each one, or -1
    partner: dict[int, int]


def offsets_of(needles: Iterable[str], text: str) -> list[int]:
    """Of needles that overlap in the text, only the first."""
    found: list[int] = []
    for offsets in _by_piece(tuple(needles), text):
        found += offsets
        if len(found) > 10 * MAX_SITES:
            check_sites(len(found))
    return found


def holds_any(needles: Iterable[str], text: str) -> bool:
    return any(_by_piece(tuple(needles), text))


def _by_piece(needles: tuple[str, ...], text: str) -> Iterator[list[int]]:
    """So that a search of a huge text can stop."""
    if not needles:
        return
    search, overlap = _search_for(needles), max(map(len, needles))
    for start in range(0, len(text), _PIECE):
        matches = search.find_matches_as_indexes(_as_bytes(text[start : start + _PIECE + overlap]))
        yield [start + at for _, at, _ in matches if at < _PIECE]


@lru_cache(256)
def _search_for(needles: tuple[str, ...]) -> BytesAhoCorasick:
    """Only with this kind of match does the library search many bytes at a time."""
    return BytesAhoCorasick(map(_as_bytes, needles), MatchKind.LeftmostFirst, Implementation.DFA)


def _as_bytes(text: str) -> bytes:
    """With the same offsets. Bytes are searched several times faster than text."""
    return text.encode("latin-1", "replace")


def _line_feeds(data: bytes) -> list[int]:
    """Their offsets, several times faster than a pattern finds them."""
    return list(accumulate(map(len, BytesIO(data + b"\n")), initial=-1))[1:-1]


class Source:
    """Offsets index both `text` and `code`. The file is not lexed until something needs that."""

    def __init__(self, path: str, text: str, language: "Language") -> None:
        self.path = path
        self.text = text
        self.language = language
        self._lines: dict[int, _Line] = {}
        self._derived: dict[object, Any] = {}

    def once(self, derive: Callable[["Source"], T]) -> T:
        """What a reader works out for the whole file."""
        if derive not in self._derived:
            self._derived[derive] = derive(self)
        result: T = self._derived[derive]
        return result

    @cached_property
    def reader(self) -> "Reader":
        return self.language.reader

    @cached_property
    def spans(self) -> list[Span]:
        check_lines(self.text)
        if self.reader.lexer:
            spans = self.reader.lexer(self)
        else:
            matches = self.reader.syntax.finditer(self.text)
            fields = [(*match.span(kind), kind == "comment") for match in matches if (kind := match.lastgroup)]
            spans = list(map(tuple.__new__, repeat(Span), fields))  # three times as fast as calling Span
        if spans and not self.language.takes_any_file:  # whose syntax is only a guess
            self._check_closed(spans[-1])
        return spans

    def _check_closed(self, last: Span) -> None:
        text = self.text[last.start : last.end]
        opening = _OPENS.match(text)
        if last.end < len(self.text) or not opening or "\n" not in text.rstrip():
            return
        if not text.rstrip("#").endswith(opening["quote"] or "*/"):
            raise never_closes("comment" if last.is_comment else "string", self.line_of(last.start))

    @cached_property
    def _span_starts(self) -> list[int]:
        return [span.start for span in self.spans]

    @cached_property
    def _span_ends(self) -> list[int]:
        return [span.end for span in self.spans]

    @cached_property
    def _line_starts(self) -> list[int]:
        return _line_feeds(b"\n" + _as_bytes(self.text))

    @cached_property
    def code(self) -> str:
        """The text with comments blanked, and each string filled with quotation marks."""
        pieces: list[str] = []
        position, text = 0, self.text
        for start, end, is_comment in self.spans:
            filler = " " if is_comment else '"'
            if text.find("\n", start, end) < 0:
                blank = filler * (end - start)
            else:
                blank = "\n".join(filler * len(line) for line in text[start:end].split("\n"))
            pieces += (text[position:start], blank)
            position = end
        return "".join([*pieces, text[position:]])

    def words(self, needles: Iterable[str]) -> list[tuple[int, int]]:
        """The offsets of the identifiers that hold a needle, wherever they are."""
        found: list[tuple[int, int]] = []
        for at in offsets_of(needles, self.text):
            if not found or at >= found[-1][1]:
                start = at - _word_length(self.text[max(at - _MAX_WORD, 0) : at][::-1], 0)
                found.append((start, at + _word_length(self.text, at)))
        check_sites(len(found))
        return [(start, end) for start, end in found if 0 < end - start < _MAX_WORD]

    def span_at(self, offset: int) -> Span | None:
        index = bisect_right(self._span_starts, offset) - 1
        if index >= 0 and offset < self.spans[index].end:
            return self.spans[index]
        return None

    def in_comment(self, offset: int) -> bool:
        span = self.span_at(offset)
        return span is not None and span.is_comment

    def line_of(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def bounds(self, line: int) -> tuple[int, int]:
        """A line's offsets, without its line feed. Past either end of the file, lines are empty."""
        if not 0 < line <= len(self._line_starts):
            return (0, 0)
        if line == len(self._line_starts):
            return self._line_starts[-1], len(self.text)
        return self._line_starts[line - 1], self._line_starts[line] - 1

    def code_on(self, line: int) -> str:
        start, end = self.bounds(line)
        return self.code[start : min(end, start + REACH)]

    def text_on(self, line: int) -> str:
        start, end = self.bounds(line)
        return self.text[start : min(end, start + REACH)]

    def indent_of(self, line: int) -> int:
        text = self.text_on(line)
        return len(text) - len(text.lstrip())

    def before(self, offset: int, reach: int = 200) -> str:
        return self.code[max(offset - reach, 0) : offset]

    @cached_property
    def _joined(self) -> dict[int, list[int]]:
        """For each line that a backslash joins to another: the first and the last line of its statement."""
        statements: dict[int, list[int]] = {}
        for match in re.finditer(r"\\\n", self.code if "\\\n" in self.text else ""):
            line = self.line_of(match.start())
            statements[line + 1] = statements.setdefault(line, [line, line])
            statements[line][1] = line + 1
        return statements

    def statement(self, offset: int) -> tuple[int, int]:
        """The offsets of the line at `offset`, with the lines that backslashes join to it."""
        line = self.line_of(offset)
        first, last = self._joined.get(line, (line, line))
        return self.bounds(first)[0], self.bounds(last)[1]

    def around(self, start: int, end: int) -> tuple[str, str]:
        """The statement's code before and after a name. An ellipsis stands for what is out of reach."""
        first, last = self.statement(start)
        before = self.code[max(first, start - REACH) : start]
        if first < start - REACH:
            before = f"{self.code[first : first + 200]} ... {before}"
        after = self.code[end : min(last, end + REACH)]
        if last > end + REACH:
            after += " ..."
        return before.replace("\\\n", " "), after.replace("\\\n", " ")

    def closing(self, opening: int) -> int:
        """The offset just past the bracket that closes the one at `opening`, or the end of the file."""
        return self._brackets.partner.get(opening, len(self.code) - 1) + 1

    def opening(self, closing: int) -> int | None:
        return self._brackets.partner.get(closing)

    def inside(self, offset: int) -> int | None:
        """The innermost bracket that is open at `offset`."""
        index = bisect_left(self._brackets.offsets, offset) - 1
        if index < 0 or (found := self._brackets.open_after[index]) < 0:
            return None
        return found

    def enclosing(self, offset: int, kind: str) -> list[int]:
        """The nearest brackets of one kind that are open at `offset`, from the inside out."""
        found, at = [], self.inside(offset)
        for _ in range(40):
            if at is None:
                break
            if self.code[at] == kind:
                found.append(at)
            at = self.inside(at)
        return found

    @cached_property
    def _brackets(self) -> _Brackets:
        """Branches of an #if need not balance, so a brace closes all that was opened since its partner."""
        code = self.code
        partner, open_after = {}, []
        stack = [-1]
        braces = 0  # how many of them are on the stack
        offsets = _line_feeds(_as_bytes(code).translate(_BRACKETS_TO_LINE_FEEDS))
        for at in offsets:
            char = code[at]
            if char in "([{":
                stack.append(at)
                braces += char == "{"
                if len(stack) > MAX_NESTING:
                    check_nesting(len(stack) - 1)
            elif char == "}" and braces:
                opening = stack.pop()
                while code[opening] != "{":
                    opening = stack.pop()
                braces -= 1
                partner[opening], partner[at] = at, opening
            elif stack[-1] >= 0 and code[stack[-1]] + char in ("()", "[]"):
                opening = stack.pop()
                partner[opening], partner[at] = at, opening
            open_after.append(stack[-1])
        return _Brackets(offsets, open_after, partner)

    def spans_in(self, start: int, end: int, reach: int = REACH) -> list[Span]:
        end = min(end, start + reach)
        return [Span(max(s.start, start), min(s.end, end), s.is_comment) for s in self._touching(start, end)]

    def _touching(self, start: int, end: int) -> list[Span]:
        return self.spans[bisect_right(self._span_ends, start) : bisect_left(self._span_starts, end)]

    def strings(self, start: int, end: int) -> list[str]:
        """The strings between two offsets, without their quotes. Those that the language would join are joined.

        One that is compared with something is part of a condition, and is left out.
        """
        found: list[str] = []
        position = start
        for span in self.spans_in(start, end):
            is_compared = _COMPARES.search(self.before(span.start, 20)) or _COMPARED.match(self.code, span.end)
            if not span.is_comment and not is_compared:
                joins = found and not self.code[position : span.start].strip(" \t\n+<f\\")
                content = _QUOTES.sub("", self.text[span.start : span.end]).replace("\\n", " ")
                if joins:
                    found[-1] += content
                else:
                    found.append(content)
                position = span.end
        return found

    def folded(self, start: int, end: int, *, comments: bool = True) -> str:
        """The text between two offsets on one line."""
        end = min(end, start + REACH)
        text = self.text[start:end] if comments else self.without_comments(start, end)
        return " ".join(text.split())[:400]

    def without_comments(self, start: int, end: int) -> str:
        pieces = []
        for span in self.spans_in(start, end, end - start):
            if span.is_comment:
                pieces.append(self.text[start : span.start])
                start = span.end
        return " ".join([*pieces, self.text[start:end]])

    def has_comment(self, line: int) -> bool:
        return bool(self._on(line).comments)

    def has_only_comments(self, line: int) -> bool:
        on_line = self._on(line)
        return bool(on_line.comments) and not on_line.has_code

    def comment_on(self, line: int) -> str:
        """The words of the line's comments."""
        return " ".join(map(without_leader, self._on(line).comments))

    def _on(self, line: int) -> _Line:
        """It does without `code`, which a file that has only comments to look at then never needs."""
        if line not in self._lines:
            position, end = self.bounds(line)
            end = min(end, position + REACH)
            comments, rest = [], ""
            for span in self._touching(position, end):
                if span.is_comment:
                    comments.append(self.text[max(span.start, position) : min(span.end, end)])
                    rest += self.text[position : span.start]
                    position = span.end
            rest += self.text[position:end]
            self._lines[line] = _Line(comments, has_code=bool(rest.strip()))
        return self._lines[line]


def without_leader(comment: str) -> str:
    return _LEADER.sub("", comment, count=1).rstrip().removesuffix("*/").rstrip()


def _word_length(text: str, at: int) -> int:
    if match := _WORD_TAIL.match(text, at):
        return match.end() - at
    return 0
