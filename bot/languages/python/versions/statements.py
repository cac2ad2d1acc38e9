"""A file as a tree of logical lines. Each is parsed alone, so the syntax of a newer Python spoils only its own."""

import ast
import re
import warnings
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from bot.languages.python.lines import logical_lines
from bot.syntax.positions import after
from bot.syntax.source import Range, Source

_LONGEST = 2**16  # characters. A longer statement is generated data.
# `ast` counts bytes, and begins a line at a stray carriage return.
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_CLAUSES = ("else", "try", "except", "finally", "case")  # that cannot be parsed alone


@dataclass(eq=False)
class Statement:
    """A simple statement, a decorator, or one clause of a compound statement."""

    source: Source
    start: int
    end: int  # of its logical line
    indent: int
    keyword: str
    colon: int  # just past the one that ends its head
    parent: "Statement | None"
    siblings: list["Statement"]  # with itself
    position: int  # among them
    body: list["Statement"] = field(default_factory=list)  # empty if that is on the head's line

    @property
    def last(self) -> int:
        """Where its block ends."""
        statement = self
        while statement.body:
            statement = statement.body[-1]
        return statement.end

    @property
    def code(self) -> str:
        return self.source.code[self.start : self.end]

    @property
    def ancestors(self) -> Iterator["Statement"]:
        """From the inside out."""
        statement = self.parent
        while statement:
            yield statement
            statement = statement.parent

    @property
    def scope(self) -> "Statement | None":
        """The function or class that it stands in."""
        return next((outer for outer in self.ancestors if outer.keyword in ("def", "class")), None)

    @property
    def earlier_branches(self) -> list["Statement"]:
        """Of an `elif` or an `else`: the clauses back to the first."""
        first = self.position
        while first and self.siblings[first].keyword in ("elif", "else"):
            first -= 1
        return self.siblings[first : self.position]

    @property
    def later_branches(self) -> list["Statement"]:
        end = self.position + 1
        while end < len(self.siblings) and self.siblings[end].keyword in ("elif", "else"):
            end += 1
        return self.siblings[self.position + 1 : end]

    @cached_property
    def origin(self) -> int:
        """Where the text that is parsed begins."""
        if self.keyword in _CLAUSES:
            return min(after(self.source, self.colon), self.end)
        if self.keyword == "elif":
            return self.start + len("el")
        if self.source.code.startswith("@", self.start):
            return after(self.source, self.start + 1)
        return self.start

    @cached_property
    def tree(self) -> ast.Module | None:
        """None if it cannot be parsed."""
        if self.end - self.origin > _LONGEST:
            return None
        text = _NOT_ASCII.sub("_", self.source.text[self.origin : self.end]).replace("\r", " ")
        if text and self.colon == self.end:
            text += " pass"
        try:
            with warnings.catch_warnings(action="ignore"):  # such as of "\d": they are for the file's authors
                return ast.parse(text)
        except (SyntaxError, ValueError, RecursionError, MemoryError):  # the last two: it nests too deeply
            return None

    def span(self, node: ast.expr) -> Range:
        """Without any parentheses around the node."""
        assert node.end_lineno is not None and node.end_col_offset is not None
        return self._offset(node.lineno, node.col_offset), self._offset(node.end_lineno, node.end_col_offset)

    def _offset(self, line: int, column: int) -> int:
        if line == 1:
            return self.origin + column
        return self.source.bounds(self.source.line_of(self.origin) + line - 1)[0] + column

    def text_between(self, start: int, end: int) -> str:
        """On one line."""
        return " ".join(self.source.without_comments(start, end).replace("\\\n", " ").split())

    def text_of(self, node: ast.expr) -> str:
        return self.text_between(*self.span(node))


def statement_at(source: Source, offset: int) -> Statement:
    statements = source.once(all_statements)
    return statements[max(bisect_right(statements, offset, key=lambda statement: statement.start) - 1, 0)]


def all_statements(source: Source) -> list[Statement]:
    found: list[Statement] = []
    top_level: list[Statement] = []
    parent = None
    for line in source.once(logical_lines):
        while parent and parent.indent >= line.indent:
            parent = parent.parent
        siblings = parent.body if parent else top_level
        parent = Statement(
            source, line.start, line.end, line.indent, line.keyword, line.colon, parent, siblings, len(siblings)
        )
        siblings.append(parent)
        found.append(parent)
    return found
