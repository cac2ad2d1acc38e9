"""Tests that have yet to be written. With the skip gone they would pass, and show nothing."""

import re

from bot.syntax.braces import dotted_start
from bot.syntax.findings import Skip
from bot.syntax.positions import after
from bot.syntax.skips.cuts import LocatedSkip
from bot.syntax.source import Range, Source

_NOTHING = re.compile(r"""(?:[\s;"']|\.\.\.|\b(?:pass|return|raise|t\.Parallel\(\)))*+""")
_UNWRITTEN = re.compile(r"(?i)\b(?:to-?do|tbd|stub|placeholder|writ(?:e|ten)|(?:un)?implement\w*)\b")


def is_placeholder(source: Source, located: LocatedSkip) -> bool:
    """The skip is all of its test. Or the test is empty and says so: of another, a fixture may do the work."""
    skip = located.skip
    if located.marker.is_listed:
        return False
    if skip.is_directive or not skip.scope.is_test or not (skip.decorates or located.always):
        return False
    if not (body := source.language.rewriter.test_body(source, skip)):
        return False
    start, end = body
    if skip.decorates:
        said = source.text[source.bounds(source.line_of(skip.start))[0] : source.bounds(source.line_of(end))[1]]
        reason = said.replace(skip.scope.name.rpartition(" > ")[2], "")
        return bool(_NOTHING.fullmatch(source.code, start, end) and _UNWRITTEN.search(reason))
    first = dotted_start(source, skip.start)
    return bool(_NOTHING.fullmatch(source.code, start, first) and _NOTHING.fullmatch(source.code, skip.end, end))


def braced_body(source: Source, skip: Skip) -> Range | None:
    if skip.decorates:
        brace = _brace_after(source, skip.end)
    elif source.inside(skip.start) == skip.scope.body - 1:
        brace = skip.scope.body - 1
    else:
        return None
    if brace is None:
        return None
    return brace + 1, source.closing(brace) - 1


def _brace_after(source: Source, end: int) -> int | None:
    brace = source.code.find("{", after(source, end), end + 300)
    if brace < 0 or source.line_of(brace) > source.line_of(end) + 4 or "}" in source.code[end:brace]:
        return None
    return brace
