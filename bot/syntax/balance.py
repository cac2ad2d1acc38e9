"""The least that any file which parses must show: its brackets and its `#if` chains close."""

import re

from bot.syntax.source import Source

_DIRECTIVE = re.compile(r"^[ \t]*#[ \t]*(if|el(?:if|se)|endif)", re.MULTILINE)


def unbalanced(source: Source) -> int | None:
    """The offset of a bracket or a directive that has no partner."""
    if source.reader.has_preprocessor and (offset := _lone_directive(source)) is not None:
        return offset
    brackets = (match.start() for match in re.finditer(r"[][(){}]", source.code))
    return next((at for at in brackets if source.opening(at) is None), None)


def _lone_directive(source: Source) -> int | None:
    opened: list[int] = []
    for match in _DIRECTIVE.finditer(source.code):
        if match[1] == "if":
            opened.append(match.start(1))
        elif not opened:
            return match.start(1)
        elif match[1] == "endif":
            opened.pop()
    return next(iter(opened), None)
