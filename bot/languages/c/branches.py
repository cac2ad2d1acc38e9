"""The `#if` branches of a file: what must hold for the preprocessor to reach a line."""

import re
from bisect import bisect_right

from bot.model import Condition
from bot.syntax.limits import REACH
from bot.syntax.source import Source

_BRANCH = re.compile(r"#[ \t]*((?:el)?if(?:n?def)?|else|endif)\b")
_MOST = 16  # conditions for one line. To leave one out can lose a proof, and cannot make one.


def conditions_at(source: Source, offset: int) -> tuple[Condition, ...]:
    starts, conditions = source.once(_branches)
    return conditions[bisect_right(starts, offset) - 1]


def rest_of_directive(source: Source, start: int) -> str:
    """Its code from `start`, on one line. If that is out of reach, an ellipsis, which is no expression."""
    end = source.statement(start)[1]
    while end - start <= REACH and (span := source.span_at(end)) and span.is_comment:
        end = source.statement(span.end)[1]  # a directive goes on after a comment of several lines
        if end == len(source.text):
            break
    return " ".join(source.code[start:end].replace("\\\n", "").split()) if end - start <= REACH else "..."


def _branches(source: Source) -> tuple[list[int], list[tuple[Condition, ...]]]:
    starts: list[int] = [0]
    conditions: list[tuple[Condition, ...]] = [()]
    around: list[tuple[tuple[Condition, ...], tuple[Condition, ...]]] = []  # outside each open #if; for its next branch
    for match in _BRANCH.finditer(source.code):
        first, keyword = source.statement(match.start())[0], match[1]
        if match.start() - first > REACH or source.code[first : match.start()].strip():
            continue
        if not keyword.startswith("if") and not around:
            return [0], [()]
        outside, now = (conditions[-1], conditions[-1]) if keyword.startswith("if") else around.pop()
        if keyword == "endif":
            now = outside
        elif keyword == "else":
            around.append((outside, now))
        else:
            test = "!defined " if keyword.endswith("ndef") else "defined " if keyword.endswith("def") else ""
            text = test + rest_of_directive(source, match.end())
            around.append((outside, (*now, Condition(text, holds=False))[-_MOST:]))
            now = (*now, Condition(text))[-_MOST:]
        starts.append(match.start())
        conditions.append(now)
    # Branches that do not pair up were misread, so none can be trusted.
    return ([0], [()]) if around else (starts, conditions)
