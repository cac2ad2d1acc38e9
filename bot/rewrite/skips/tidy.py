"""Cuts to edits: what goes with the code is its emptied lines, and the comment that is about the skip."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

from bot.rewrite.lines import CLOSES, without_lines
from bot.syntax import comments
from bot.syntax.edits import Edit
from bot.syntax.skips.cuts import Cut
from bot.syntax.skips.reasons import is_about, names_the_skip, own_part
from bot.syntax.source import Source

_NOT_OURS = re.compile(
    r"\s*(?:/\*\*|///|//!|#!|//go:)|.*(?i:copyright|licen[sc]e|spdx|clang-format|fmt: ?o|coding[:=])"
)
_PRAGMA = re.compile(r"noqa|NOLINT|nolint|eslint-|type: ignore|pragma:|pylint:|@ts-")


def edits_of(source: Source, cuts: Sequence[Cut]) -> list[Edit]:
    edits = [Edit(cut.start, cut.end, cut.text) for cut in cuts if cut.shape == "exact"]
    lines: set[int] = set()
    joined = _joined(source, [cut for cut in cuts if cut.shape != "exact"])
    for cut in joined:
        if _fills_its_lines(source, cut):
            last = source.line_of(cut.end - 1)
            lines.update(range(source.line_of(cut.start), last + 1), comments.continuation(source, last))
        else:
            edits += _within_lines(source, cut)
    emptied = frozenset(lines)
    for cut in joined:
        lines.update(_comment_above(source, cut, emptied))
    edits += without_lines(source, lines)
    deleted = [edit for edit in edits if not edit.text and edit.start < edit.end]
    written = _outside([edit for edit in edits if edit.text], deleted)
    return sorted({*_outside(deleted, written), *written})


def _outside(edits: Sequence[Edit], others: Sequence[Edit]) -> list[Edit]:
    """Those that lie within none of the others."""
    ordered = sorted(others)
    starts = [other.start for other in ordered]
    furthest = [-1, *accumulate((other.end for other in ordered), max)]
    return [edit for edit in edits if furthest[bisect_right(starts, edit.start)] < edit.end]


def _joined(source: Source, cuts: Sequence[Cut]) -> list[Cut]:
    """Those that overlap or share a line become one."""
    ordered = sorted(cuts, key=lambda cut: (cut.start, -cut.end, not cut.text))
    joined = ordered[:1]
    for cut in ordered[1:]:
        last = joined[-1]
        if cut.start < cut.end <= last.end:
            continue
        if not (_is_deletion(last) and _is_deletion(cut)) or source.text[last.end : cut.start].strip(" \t"):
            joined.append(cut)
        elif last.shape == "syntax":
            joined[-1] = last._replace(end=cut.end, shape=cut.shape)
        else:
            joined[-1] = last._replace(end=cut.end)
    return joined


def _is_deletion(cut: Cut) -> bool:
    return cut.start < cut.end and not cut.text


def _fills_its_lines(source: Source, cut: Cut) -> bool:
    first, last = source.bounds(source.line_of(cut.start))[0], source.bounds(source.line_of(cut.end - 1))[1]
    rest = source.code[cut.end : last]
    if cut.shape == "syntax":  # it takes no comment with it
        rest = source.text[cut.end : last]
    goes_on = source.in_comment(last) and not cut.located.skip.is_directive  # a comment that ends further down
    return _is_deletion(cut) and not (source.text[first : cut.start].strip() or rest.strip() or goes_on)


def _within_lines(source: Source, cut: Cut) -> Iterator[Edit]:
    start, end, text = cut.start, cut.end, source.text
    line = source.line_of(end)
    lead, rest = text[source.bounds(source.line_of(start))[0] : start], text[end : source.bounds(line)[1]]
    if _is_deletion(cut):
        if lead.strip() and lead[-1] in " \t" and (not rest or rest[0] in " \t)]},"):
            start -= len(lead) - len(lead.rstrip())
        elif not lead.strip() or lead[-1] in "([" or (lead[-1] == " " and rest):
            end += len(rest) - len(rest.lstrip())
    yield Edit(start, end, cut.text)
    code_end = source.bounds(line)[0] + len(source.code_on(line).rstrip())
    said = source.comment_on(line)
    is_whole = not source.in_comment(source.bounds(line)[1]) and not comments.continuation(source, line)
    is_own = cut.shape != "syntax" and is_about(said, cut.located) and not _PRAGMA.search(said)
    if is_own and is_whole and code_end >= cut.end:
        yield Edit(code_end, source.bounds(line)[1])


def _comment_above(source: Source, cut: Cut, emptied: frozenset[int]) -> list[int]:
    """Its lines that go with the cut."""
    if cut.shape == "syntax" or cut.located.skip.is_directive:
        return []
    lines = _nearest_comment(source, cut)
    if foreign := [at for at, line in enumerate(lines) if _NOT_OURS.match(source.text_on(line))]:
        lines = lines[foreign[-1] + 1 :]
    line_goes = source.line_of(cut.start) in emptied
    if not line_goes and any(_PRAGMA.search(source.text_on(line)) for line in lines):
        return []
    below = source.line_of(cut.end - 1) + 1
    while below in emptied:
        below += 1
    ends_here = not source.code_on(below).strip() or bool(CLOSES.match(source.code_on(below)))
    alone = cut.shape == "statement" and (line_goes or bool(cut.text)) and ends_here
    own = lines[own_part([source.comment_on(line) for line in lines], cut.located, stands_alone=alone) :]
    if own and source.in_comment(source.bounds(own[0])[0] - 1):
        return []  # it would split a comment
    return own


def _nearest_comment(source: Source, cut: Cut) -> list[int]:
    first = source.line_of(cut.start)
    lines = comments.above(source, first)
    if lines or cut.shape != "piece":
        return lines
    lead = cut.located.skip.lead
    if lead is not None and lead < cut.start:
        first = source.line_of(lead)
        lines = comments.above(source, first)
    while not lines and comments.is_decorator_line(source, first - 1):
        first -= 1  # the comment may stand above the test's other decorators
        lines = comments.above(source, first)
        if lines and not names_the_skip(" ".join(map(source.comment_on, lines)), cut.located):
            return []
    return lines
