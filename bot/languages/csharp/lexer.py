"""Comments and strings. The holes of an interpolated string are code, with strings of their own."""

import re

from bot.syntax.braces import COMMENT
from bot.syntax.limits import check_nesting
from bot.syntax.source import Source, Span

_CHARACTER = r"'(?:\\[^\n][0-9a-fA-F]{0,8}|[^'\\\n])'"
# What follows `#region` is free text.
SYNTAX = re.compile(
    rf"""(?=[/"'\#])(?:(?P<comment>{COMMENT}) | (?P<string>{_CHARACTER}) | (?P<quote>")
      | \#[ \t]*+(?:region|endregion|error|warning)[ \t]++(?P<label>(?:[^\n/]|/(?!/))++))""",
    re.VERBOSE | re.DOTALL,
)
_PREFIX = re.compile(r"[$@]*\Z")
_QUOTES = re.compile('"+')
# By whether it is verbatim, and whether it is interpolated: its text, up to its end or to a hole.
_TEXT = {
    (False, False): re.compile(r'(?:[^"\\\n]++|\\.)*+'),
    (False, True): re.compile(r'(?:[^"\\\n{]++|\\.|\{\{)*+'),
    (True, False): re.compile(r'(?:[^"]++|"")*+'),
    (True, True): re.compile(r'(?:[^"{]++|""|\{\{)*+'),
}
_IN_A_HOLE = re.compile(rf"""{COMMENT}|{_CHARACTER}|::|[][(){{}}":]""", re.DOTALL)
_FORMAT = re.compile(r'[^}"\n]*+\}?')


def spans(source: Source) -> list[Span]:
    """A string's `@` or `$` stays code."""
    text, found, at = source.text, [], 0
    while match := SYNTAX.search(text, at):
        kind = match.lastgroup or ""
        start, at = match.span(kind)
        if kind == "quote":
            at = _string_end(text, start, 0)
        found.append(Span(start, at, kind == "comment"))
    return found


def _string_end(text: str, quote: int, depth: int) -> int:
    check_nesting(10 * depth)  # each level takes some of Python's own stack
    prefix = _PREFIX.findall(text, max(quote - 3, 0), quote)[0]
    is_verbatim, is_interpolated = "@" in prefix, "$" in prefix
    fence = _QUOTES.match(text, quote)
    if fence and len(fence[0]) >= 3 and not is_verbatim:
        end = text.find(fence[0], fence.end())
        return len(text) if end < 0 else end + len(fence[0])
    at = quote + 1
    while plain := _TEXT[is_verbatim, is_interpolated].match(text, at):
        at = plain.end()
        if not text.startswith("{", at):
            break
        at = _hole_end(text, at + 1, depth)
    return at + text.startswith('"', at)


def _hole_end(text: str, at: int, depth: int) -> int:
    open_brackets = 0
    while token := _IN_A_HOLE.search(text, at):
        at = token.end()
        if token[0] == '"':
            at = _string_end(text, token.start(), depth + 1)
        elif token[0] in ("(", "[", "{"):
            open_brackets += 1
        elif token[0] in (")", "]", "}") and open_brackets:
            open_brackets -= 1
        elif token[0] == "}":
            return at
        elif token[0] == ":" and not open_brackets and (rest := _FORMAT.match(text, at)):
            return rest.end()
    return len(text)
