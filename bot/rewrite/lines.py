"""Lines that go whole, and the blank lines that go with them."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from bot.rewrite.edits import in_order
from bot.syntax.edits import Edit
from bot.syntax.source import Source

CLOSES = re.compile(r"\s*(?:[})\]]|#\s*e(?:ndif|lse|lif)|end(?:if|foreach)\b)")


def with_their_lines(source: Source, edits: Sequence[Edit]) -> list[Edit]:
    """A deletion that leaves no code on its lines takes them, with a comment at their end."""
    within: list[Edit] = []
    lines: set[int] = set()
    for edit in in_order(_compatible(edits)):
        if _fills_its_lines(source, edit):
            lines.update(range(source.line_of(edit.start), source.line_of(edit.end - 1) + 1))
        else:
            within.append(edit)
    return within + without_lines(source, lines)


def _compatible(edits: Sequence[Edit]) -> Iterator[Edit]:
    """Of two that overlap, and are not both deletions, the later one must wait for another round."""
    last = Edit(0, 0)
    for edit in sorted(edits, key=lambda edit: (edit.start, -edit.end)):
        if edit.start >= last.end or (edit.end > last.end and not edit.text and not last.text):
            last = edit
            yield edit


def without_lines(source: Source, lines: set[int]) -> list[Edit]:
    every = lines | _spare_blanks(source, lines)
    return [Edit(start, min(end + 1, len(source.text))) for start, end in map(source.bounds, every)]


def _fills_its_lines(source: Source, edit: Edit) -> bool:
    if edit.text or edit.start == edit.end:
        return False
    first, last = source.bounds(source.line_of(edit.start))[0], source.bounds(source.line_of(edit.end - 1))[1]
    return not (
        source.text[first : edit.start].strip() or source.code[edit.end : last].strip() or source.in_comment(last)
    )


def _spare_blanks(source: Source, gone: set[int]) -> set[int]:
    """A paragraph that goes takes the blank lines on one side."""
    taken = set(gone)
    count = source.line_of(len(source.text) - 1)
    for first in sorted(line for line in gone if line - 1 not in gone):
        last = first
        while last + 1 in gone:
            last += 1
        top = first - 1
        while top in taken:
            top -= 1
        above = _blanks(source, range(top, 0, -1), taken)
        below = _blanks(source, range(last + 1, count + 1), taken)
        opens_a_block = source.code_on(top).rstrip().endswith(("{", "(", ":"))
        if last >= count or CLOSES.match(source.code_on(last + 1)) or 0 < len(above) < len(below):
            taken.update(above)
        elif above or not top or (opens_a_block and len(below) == 1):
            taken.update(below)
    return taken - gone


def _blanks(source: Source, lines: range, taken: set[int]) -> list[int]:
    return list(takewhile(lambda line: line not in taken and not source.text_on(line).strip(), lines))
