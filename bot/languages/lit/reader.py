"""Reads XFAIL and UNSUPPORTED lines. The file's own language says what is a comment or a string."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bot.languages.lit import LANGUAGE
from bot.syntax.findings import Nature, Scope, Skip
from bot.syntax.reader import Reader
from bot.syntax.source import Source, offsets_of

_LEADER = r"[ \t]*(?P<leader>(?:/[/*]+|\(\*|[#;*!%@|]+|--+|REM\b)[ \t]*)?"
_SKIP = re.compile(rf"{_LEADER}(?P<name>XFAIL|UNSUPPORTED):(?P<condition>.*)")
_DIRECTIVE = re.compile(rf"{_LEADER}(?!(?:COM|TODO|FIXME|BUG|NOTE|XXX|HACK|ISSUE):)(?P<name>[A-Z][A-Z0-9_-]+):")
_FEATURE = r"[!(\s]*+(?:[-+=.\w*]|\{\{.*?\}\})++[)\s]*+"
_CONDITION = re.compile(rf"{_FEATURE}(?:(?:,|&&|\|\|){_FEATURE})*+(?:[,\\&|\s]*|\*[/)]\s*)")
_MAX_COMMENT = 20


class _Comment(NamedTuple):
    lines: range
    says_intended: bool = False


def skips(source: Source) -> Iterator[Skip]:
    for line in sorted({source.line_of(at) for at in offsets_of(LANGUAGE.skip_needles, source.text)}):
        match = _SKIP.match(source.text_on(line))
        if not match:
            continue
        first, last = source.bounds(line)
        start = first + match.start("name")
        if _is_a_directive(source, start, match):
            comment = _comment(source, line, match["name"])
            test = Scope(source.path.rpartition("/")[2], is_test=True)
            yield Skip(match["name"], start, last, test, _nature(match, comment), reason="", comment=comment.lines)


def _is_a_directive(source: Source, start: int, match: re.Match[str]) -> bool:
    """Without a comment leader it may be a label or a key, and without a RUN line the comment may be prose."""
    span = source.span_at(start)
    if span and not span.is_comment:
        return False
    if not match["leader"] and not span and re.search(r"[,;{]\s*$", match["condition"]):
        return False
    return source.once(_has_run_line) or bool(match["leader"] and _CONDITION.fullmatch(match["condition"]))


def _nature(match: re.Match[str], comment: _Comment) -> Nature:
    if comment.says_intended:
        return "intended"
    if match["name"] == "XFAIL":
        return "defect"
    if match["condition"].strip() in ("true", "*"):
        return "plain"
    return "conditional"


def _has_run_line(source: Source) -> bool:
    return re.search(r"RUN:(?<!\wRUN:)", source.text) is not None


def _comment(source: Source, line: int, name: str) -> _Comment:
    """Projects put the reason above or below. In a stack, the top line shows which way this file goes."""
    above, below = _prose(source, line, -1), _prose(source, line, 1)
    for at in range(line + 1, line + below + 2):
        if (label := _DIRECTIVE.match(source.text_on(at))) and label["name"].startswith(f"{name}-"):
            last = at + _prose(source, at, 1)
            while (again := _DIRECTIVE.match(source.text_on(last + 1))) and again["name"] == label["name"]:
                last += 1 + _prose(source, last + 1, 1)
                if last > line + _MAX_COMMENT:
                    break
            return _Comment(range(line, last + 1), label["name"].endswith("-INTENDED"))
    top = line
    while top > line - _MAX_COMMENT and (_is_prose(source, top - 1) or _is_of_a_skip(source, top - 1)):
        top -= 1
    if _is_of_a_skip(source, top):
        above = 0
    elif _is_of_a_skip(source, line + below + 1):
        below = 0
    return _Comment(range(line - above, line + below + 1))


def _is_of_a_skip(source: Source, line: int) -> bool:
    label = _DIRECTIVE.match(source.text_on(line))
    return label is not None and label["name"].startswith(("XFAIL", "UNSUPPORTED"))


def _is_prose(source: Source, line: int) -> bool:
    text = source.text_on(line)
    leader = re.match(_LEADER, text)
    commented = bool(leader and leader["leader"]) or text.startswith("COM:")
    return (
        commented
        and not _DIRECTIVE.match(text)
        and re.search(r"\w", text) is not None
        and not text.startswith("#include")
    )


def _prose(source: Source, line: int, step: int) -> int:
    """How many lines of prose stand directly above (-1) or below (1)."""
    return next(
        (count for count in range(_MAX_COMMENT) if not _is_prose(source, line + step * (count + 1))), _MAX_COMMENT
    )


def own_conditions(name: str, code: str) -> list[str] | None:
    return [code.partition(":")[2]]


READER = Reader(re.compile("(?!)"), skips=skips, own_conditions=own_conditions)
