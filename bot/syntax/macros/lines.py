"""Deletes whole statements: with their lines, their own comments, and the blank line that set them apart."""

import re

from bot.syntax import comments
from bot.syntax.edits import Edit
from bot.syntax.macros.switch import Subject
from bot.syntax.source import Source

# A licence, and what a tool reads, belong to no statement.
_FIXED = re.compile(
    r"(?i)copyright|licen[cs]e|spdx|warrant|clang-format|NOLINT(?:BEGIN|END)|cppcheck-suppress-\w|cmake-format"
    r"|[@\\](?:file\b|[{}])|-\*-|^#!|^\W*[-=*#/]{8,}\W*$"
)
_NOTICE = re.compile(r"(?i)copyright|licen[cs]e|warrant")
_OF_A_DEFECT = re.compile(
    r"(?i)\b(?:work.?around|w/a|bug|issue|crash\w*|broken|miscompil\w+|fails?|until|todo|fixme)\b|#\d|https?://"
)
_MARKER = re.compile(r"\w*WORKAROUND_\w+")
_CLOSES = re.compile(r"(?i)\s*(?:\}|[#.]\s*(?:el|endif)|(?:else|elseif|end\w+)\s*\()")
_OPENS = re.compile(r"(?i).*\{\s*$|\s*(?:[#.]\s*(?:if|el)|(?:if|else|elseif|function|macro|foreach)\s*\()")


def whole_lines(source: Source, start: int, end: int) -> Edit:
    """Its lines, if no other code shares them. Comments on them go too."""
    first = source.bounds(source.line_of(start))[0]
    last = line_end(source, end)
    if source.code[first:start].strip() or source.code[end:last].strip() or _continues_a_comment(source, first):
        after = len(source.text[end:last]) - len(source.text[end:last].lstrip(" \t"))
        if source.code[end:last].strip():
            return Edit(start, end + after)
        return Edit(first + len(source.text[first:start].rstrip()), end)
    return Edit(first, min(last + 1, len(source.text)))


def line_end(source: Source, offset: int) -> int:
    """A comment that begins on the line is taken to its end."""
    end = source.bounds(source.line_of(offset))[1]
    while (span := source.span_at(end)) and span.is_comment:
        end = source.bounds(source.line_of(span.end))[1]
        if end >= len(source.text):
            break
    return end


def deleted(source: Source, start: int, end: int, subject: Subject, *, defines: bool = False) -> Edit:
    """`defines`: it is a definition, so a comment above it is more likely to be about it alone."""
    edit = whole_lines(source, start, end)
    first, last = source.line_of(edit.start), source.line_of(max(edit.end - 1, edit.start))
    if edit.start != source.bounds(first)[0] or edit.end < source.bounds(last)[1]:
        return edit
    last += len(comments.continuation(source, last))
    above = comment_above(source, first)
    if above and _is_its_own(source, above, last + 1, subject, defines):
        first = above[0]
    return without_gap(source, first, last)


def without_gap(source: Source, first: int, last: int) -> Edit:
    """Deletes lines, and leaves no blank line doubled, or at the edge of a block or of the file."""
    opens = first == 1 or is_blank(source, first - 1) or _OPENS.match(source.code_on(first - 1))
    if opens and is_blank(source, last + 1):
        last += 1
    elif is_blank(source, first - 1) and (
        _is_past_the_end(source, last + 1) or _CLOSES.match(source.code_on(last + 1))
    ):
        first -= 1
    return Edit(source.bounds(first)[0], min(source.bounds(last)[1] + 1, len(source.text)))


def is_blank(source: Source, line: int) -> bool:
    return line > 0 and not _is_past_the_end(source, line) and not source.text_on(line).strip()


def ends_a_paragraph(source: Source, line: int) -> bool:
    return not source.text_on(line).strip() or _CLOSES.match(source.code_on(line)) is not None


def comment_above(source: Source, line: int) -> list[int]:
    """Whole comments only, and none from a licence upwards."""
    lines: list[int] = []
    available = comments.above(source, line)
    while available and line > available[0]:
        start, end = source.bounds(line - 1)
        span = source.span_at(start + len(source.text[start:end].rstrip()) - 1)
        if not span or end <= start:
            break
        top = source.line_of(span.start)
        if source.code_on(top).strip() or _continues_a_comment(source, source.bounds(top)[0]):
            break
        if _FIXED.search(source.text[span.start : span.end]):
            if _NOTICE.search(source.text_on(top)) and not source.text.startswith("/*", span.start):
                return []  # a notice in line comments may go on for any number of them
            return lines
        lines, line = [*range(top, line), *lines], top
    return lines


def _is_its_own(source: Source, above: list[int], below: int, subject: Subject, defines: bool) -> bool:
    """A comment above several statements may label all of them."""
    text = "\n".join(source.text_on(line) for line in above)
    if any(not subject.is_in(name) for name in _MARKER.findall(text)) and not ends_a_paragraph(source, below):
        return False
    if ends_a_paragraph(source, below) or comments.is_comment_line(source, below):
        return True
    following = source.code_on(below)
    if subject.is_in(following):
        return defines
    numbers = set(re.findall(r"\d+", subject.name))
    if numbers & set(re.findall(r"\d{3,}", following)):
        return False
    if subject.is_in(text) or numbers & set(re.findall(r"(?i)(?:(?<=[#/-])|(?<=issue )|(?=\d{3}))\d+", text)):
        return True
    return defines and _OF_A_DEFECT.search(text) is not None and not _MARKER.search(following)


def _is_past_the_end(source: Source, line: int) -> bool:
    return line > source.line_of(max(len(source.text) - 1, 0))


def _continues_a_comment(source: Source, start: int) -> bool:
    span = source.span_at(start)
    return span is not None and span.start < start


def dedented(source: Source, start: int, end: int, indent: int) -> list[Edit]:
    """Moves the lines between two offsets left, until the first has the indent. The inside of a string stays."""
    lines = [line for line in range(source.line_of(start), source.line_of(end)) if source.text_on(line).strip()]
    lines = [line for line in lines if not source.code_on(line).lstrip().startswith("#")]
    if not lines or (by := source.indent_of(lines[0]) - indent) <= 0:
        return []
    edits = []
    for line in lines:
        at = source.bounds(line)[0]
        span = source.span_at(at)
        if source.indent_of(line) >= by and not (span and not span.is_comment):
            edits.append(Edit(at, at + by))
    return edits
