"""The code that a use of a macro switches on or off."""

import re
import zlib

from bot.syntax.source import Range, Source

_MOST = 20_000  # characters that are looked at, so that nested guards cost no more than flat ones
_LINE = 25  # characters in an average line, less its spaces
_DIRECTIVE = re.compile(r"(?im)^[ \t]*+[#.%][ \t]*+(if|endif)")
_OPENS = re.compile(r"(?i)\s*(?:[#.%]\s*(?:el(?:se)?)?if)")
_IF = re.compile(r"\bif(?:\s+constexpr)?\s*$")


def digest_and_lines(source: Source, offset: int) -> tuple[int, int]:
    """Both change with that code, and not with its comments or its layout. Both are 0 if it guards nothing."""
    guarded = source.reader.guarded_code(source, offset)
    if not guarded:
        return 0, 0
    start, end = guarded
    code = "".join(source.without_comments(start, min(end, start + _MOST)).split())
    return zlib.crc32(code.encode(errors="replace")), len(code) // _LINE + 1


def by_directive_or_if(source: Source, offset: int) -> Range | None:
    return up_to_endif(source, offset, _OPENS, _DIRECTIVE) or if_statement(source, offset)


def up_to_endif(source: Source, offset: int, opens: re.Pattern[str], keywords: re.Pattern[str]) -> Range | None:
    """None unless the line at the offset `opens` a branch. The first group of `keywords` is `if` or `endif`."""
    start, end = source.statement(offset)
    if not opens.match(source.code[start : start + 40]):
        return None
    depth = 1
    for match in keywords.finditer(source.code, end, end + _MOST):
        depth += 1 if match[1].lower() == "if" else -1
        if not depth:
            return start, match.start()
    return start, end + _MOST


def if_statement(source: Source, offset: int) -> Range | None:
    opening = next((at for at in source.enclosing(offset, "(") if _IF.search(source.before(at, 20))), None)
    if opening is None:
        return None
    body = source.closing(opening)
    if brace := re.compile(r"\s*\{").match(source.code, body, body + _MOST):
        return opening, source.closing(brace.end() - 1)
    return opening, max(source.code.find(";", body, body + _MOST), body)
