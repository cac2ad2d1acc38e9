"""Edits that take a leftover out: a declaration with its comment, or some items of a list."""

import re
from collections.abc import Collection, Iterator, Sequence

from bot.syntax import comments
from bot.syntax.edits import Edit
from bot.syntax.positions import after
from bot.syntax.source import Range, Source

_FOR_THE_FILE = re.compile(r"(?i)copyright|licen[sc]e|spdx|coding[:=]|#!|//!|fmt: ?o|-disable|-enable|ruff:|mypy:")


def without_statement(source: Source, start: int, end: int) -> Edit:
    """The comment above goes too, unless it heads more code than this."""
    first, last = source.line_of(start), source.line_of(end)
    if source.text[source.bounds(first)[0] : start].strip() or source.code[end : source.bounds(last)[1]].strip():
        return Edit(start, end)
    above = comments.above(source, first)
    heads_more = source.text_on(last + 1).strip(" \t})") and not source.text_on(last + 1).lstrip().startswith("}")
    if not above or above[-1] != first - 1 or heads_more or source.in_comment(source.bounds(above[0])[0] - 1):
        return Edit(start, end)
    if any(_FOR_THE_FILE.search(source.text_on(line)) for line in above):
        return Edit(start, end)
    return Edit(source.bounds(above[0])[0], end)


def without_some(source: Source, every: Sequence[Range], gone: Collection[Range]) -> Iterator[Edit]:
    """Of a list with commas, which keeps at least one item."""
    last_kept = max(item for item in every if item not in gone)
    for start, end in every:
        if (start, end) not in gone:
            continue
        comma = after(source, end)
        has_comma = source.code.startswith(",", comma)
        is_on_its_own_line = not source.text[source.bounds(source.line_of(start))[0] : start].strip()
        if has_comma and (start < last_kept[0] or is_on_its_own_line):
            rest = source.text[comma + 1 : source.bounds(source.line_of(comma))[1]]
            yield Edit(start, comma + 1 + len(rest) - len(rest.lstrip()))
        else:
            yield Edit(source.code.rfind(",", 0, start), end)
