"""The part of a language that a scan needs. A language names only what it has."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from bot.syntax import conditions, guarded
from bot.syntax.findings import Guard, Scope, Skip, Usage
from bot.syntax.source import Range, Source, Span


def _unknown_usage(source: Source, start: int, end: int) -> Usage:
    return Usage(sets="unknown")


def _no_skips(source: Source) -> Iterable[Skip]:
    return ()


def _no_scope(source: Source, offset: int) -> Scope:
    return Scope()


def _no_guard(source: Source, offset: int, floor: int) -> Guard | None:
    return None


def _guard_of_head(source: Source, guard: Guard, floor: int) -> Guard | None:
    return source.reader.guard(source, guard.start, floor)


def _no_docstring(source: Source, span: Span) -> bool:
    return False


def _as_it_is(source: Source, offsets: Sequence[int]) -> Source:
    return source


@dataclass(frozen=True)
class Reader:
    # Finds comments and strings, as the groups `comment` and `string`.
    syntax: re.Pattern[str]
    # Takes its place where what a character opens depends on more than a pattern can see.
    lexer: Callable[[Source], list[Span]] | None = None
    # What the name between two offsets does. It is not in a comment.
    usage: Callable[[Source, int, int], Usage] = _unknown_usage
    # The language's own forms of skip.
    skips: Callable[[Source], Iterable[Skip]] = _no_skips
    # The function or the test around an offset.
    scope: Callable[[Source, int], Scope] = _no_scope
    # The nearest branch around the statement at an offset, of those that begin after a second offset.
    guard: Callable[[Source, int, int], Guard | None] = _no_guard
    # The same for a branch.
    outer_guard: Callable[[Source, Guard, int], Guard | None] = _guard_of_head
    # The code that the use of a macro at an offset switches on or off.
    guarded_code: Callable[[Source, int], Range | None] = guarded.by_directive_or_if
    # The conditions in a skip itself, from the last word of its name and its statement. None if they cannot be told.
    own_conditions: Callable[[str, str], list[str] | None] = conditions.of_call
    # Whether a string is there to be read as a comment is.
    is_docstring: Callable[[Source, Span], bool] = _no_docstring
    # The same file, lexed with more care if `syntax` may have missed a comment at one of the offsets.
    with_every_comment: Callable[[Source, Sequence[int]], Source] = _as_it_is
    # The whole of a comment that by custom names the issue that a test checks, and so is no reason for a skip.
    heading_above_test: re.Pattern[str] | None = None
    heading_in_test: re.Pattern[str] | None = None
    # How a line of attributes begins, if that is not with `@` or `#[`.
    decorator_line: re.Pattern[str] | None = None
    # What each test has once, as a pattern's text, where one skip can cover a class, a suite or a file of them.
    test_start: str = ""
    # A line that begins with `#` is a directive.
    has_preprocessor: bool = False
    # A macro may be a whole statement, with no brackets, and may wrap a skip.
    has_statement_macros: bool = False
