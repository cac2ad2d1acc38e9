"""The `#if` branches of a file: what must hold for the preprocessor to reach a line."""

import re
from bisect import bisect_right
from typing import NamedTuple

from bot.model import Condition
from bot.syntax.limits import REACH
from bot.syntax.source import Source

_BRANCH = re.compile(r"#[ \t]*((?:el)?if(?:n?def)?|else|endif)\b")
_MOST = 16  # conditions for one line. To leave one out can lose a proof, and cannot make one.


class _Stretch(NamedTuple):
    """From one branching directive to the next."""

    start: int
    conditions: tuple[Condition, ...]


class _OpenIf(NamedTuple):
    outside: tuple[Condition, ...]
    next_branch: tuple[Condition, ...]  # what holds if none of its branches so far is taken


def conditions_at(source: Source, offset: int) -> tuple[Condition, ...]:
    stretches = source.once(_stretches)
    return stretches[bisect_right(stretches, offset, key=lambda stretch: stretch.start) - 1].conditions


def rest_of_directive(source: Source, start: int) -> str:
    """Its code from `start`, on one line. If that is out of reach, an ellipsis, which is no expression."""
    end = source.statement(start)[1]
    while end - start <= REACH and (span := source.span_at(end)) and span.is_comment:
        end = source.statement(span.end)[1]  # a directive goes on after a comment of several lines
        if end == len(source.text):
            break
    if end - start > REACH:
        return "..."
    return " ".join(source.code[start:end].replace("\\\n", "").split())


def _stretches(source: Source) -> list[_Stretch]:
    """Branches that do not pair up were misread, so then none is trusted."""
    stretches = [_Stretch(0, ())]
    around: list[_OpenIf] = []
    for match in _BRANCH.finditer(source.code):
        first, keyword = source.statement(match.start())[0], match[1]
        if match.start() - first > REACH or source.code[first : match.start()].strip():
            continue
        if keyword.startswith("if"):
            around.append(_OpenIf(stretches[-1].conditions, stretches[-1].conditions))
        if not around:
            return stretches[:1]
        outside, now = around[-1]
        if keyword == "endif":
            now = around.pop().outside
        elif keyword != "else":
            text = _test(keyword, rest_of_directive(source, match.end()))
            around[-1] = _OpenIf(outside, (*now, Condition(text, holds=False))[-_MOST:])
            now = (*now, Condition(text))[-_MOST:]
        stretches.append(_Stretch(match.start(), now))
    if around:
        return stretches[:1]
    return stretches


def _test(keyword: str, operand: str) -> str:
    if keyword.endswith("ndef"):
        return f"!defined {operand}"
    if keyword.endswith("def"):
        return f"defined {operand}"
    return operand
