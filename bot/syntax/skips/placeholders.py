"""Tests that have yet to be written. With the skip gone they would pass, and show nothing."""

import re

from bot.syntax.skips.cuts import LocatedSkip, after
from bot.languages.python.rewriter import line_at
from bot.syntax.braces import dotted_start, head_start
from bot.syntax.source import Source

_NOTHING = re.compile(r"""(?:[\s;"']|\.\.\.|\b(?:pass|return|raise|t\.Parallel\(\)))*+""")
_UNWRITTEN = re.compile(r"(?i)\b(?:to-?do|tbd|stub|placeholder|writ(?:e|ten)|(?:un)?implement\w*)\b")


def is_placeholder(source: Source, lift: LocatedSkip) -> bool:
    """The skip is all of its test. Or the test is empty and says so: of another, a fixture may do the work."""
    skip = lift.skip
    if lift.is_lit or _name(source) == "cmake" or not skip.scope.is_test or not (skip.decorates or lift.always):
        return False
    if not (body := (_indented if _name(source) == "python" else _braced)(source, lift)):
        return False
    start, end = body
    if skip.decorates:
        said = source.text[source.bounds(source.line_of(skip.start))[0] : source.bounds(source.line_of(end))[1]]
        reason = said.replace(skip.scope.name.rpartition(" > ")[2], "")
        return bool(_NOTHING.fullmatch(source.code, start, end) and _UNWRITTEN.search(reason))
    first = dotted_start(source, skip.start)
    return bool(_NOTHING.fullmatch(source.code, start, first) and _NOTHING.fullmatch(source.code, skip.end, end))


def _indented(source: Source, lift: LocatedSkip) -> tuple[int, int] | None:
    body = lift.skip.scope.body
    return (body, line_at(source, body - 1).last) if body > 0 else None


def _braced(source: Source, lift: LocatedSkip) -> tuple[int, int] | None:
    skip, code = lift.skip, source.code
    if skip.decorates:
        brace = code.find("{", after(source, skip.end), skip.end + 300)
        is_own = (
            brace >= 0 and source.line_of(brace) <= source.line_of(skip.end) + 4 and "}" not in code[skip.end : brace]
        )
        return (brace + 1, source.closing(brace) - 1) if is_own else None
    inner = source.inside(skip.start)
    if inner is None:
        return None
    is_subtest = _name(source) == "go" and re.search(r"\.Run\(.*func\(.*$", code[head_start(source, inner) : inner])
    return (inner + 1, source.closing(inner) - 1) if inner + 1 == skip.scope.body or is_subtest else None


def _name(source: Source) -> str:
    return str(vars(source.language)["package"]).rpartition(".")[2]
