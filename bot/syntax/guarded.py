"""The code that a use of a macro switches on or off."""

import re
import zlib

from bot.syntax.source import Source

_MOST = 20_000  # characters that are looked at, so that nested guards cost no more than flat ones
_DIRECTIVE = re.compile(r"(?im)^[ \t]*+(?:[#.%][ \t]*+(if|endif)|(if|endif)[ \t]*\()")
_OPENS = re.compile(r"(?i)\s*(?:[#.%]\s*(?:el(?:se)?)?if)")
_CMAKE_OPENS = re.compile(r"(?i)\s*(?:else)?if\s*\(")
_IF = re.compile(r"\bif(?:\s+constexpr)?\s*$")


def guarded_digest(source: Source, offset: int) -> int:
    """Changes with that code, and not with its comments or its layout. 0 if the use guards nothing."""
    start, end = source.statement(offset)
    head = source.code[start : start + 40]
    if _OPENS.match(head) or (source.language == "cmake" and _CMAKE_OPENS.match(head)):
        end = _matching_endif(source, end)
    elif span := _if_statement(source, offset):
        start, end = span
    else:
        return 0
    return zlib.crc32("".join(source.without_comments(start, min(end, start + _MOST)).split()).encode(errors="replace"))


def _matching_endif(source: Source, offset: int) -> int:
    depth = 1
    for match in _DIRECTIVE.finditer(source.code, offset, offset + _MOST):
        if word := match[2] if source.language == "cmake" else match[1]:
            depth += 1 if word.lower() == "if" else -1
        if not depth:
            return match.start()
    return offset + _MOST


def _if_statement(source: Source, offset: int) -> tuple[int, int] | None:
    opening = next((at for at in source.enclosing(offset, "(") if _IF.search(source.before(at, 20))), None)
    if opening is None:
        return None
    body = source.closing(opening)
    brace = re.compile(r"\s*\{").match(source.code, body, body + _MOST)
    return opening, source.closing(brace.end() - 1) if brace else max(source.code.find(";", body, body + _MOST), body)
