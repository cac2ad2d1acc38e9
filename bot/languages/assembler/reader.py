"""Reads the assembler's symbols, and leaves the rest to C's reader."""

import re

from bot.languages.c import reader as c
from bot.syntax.braces import guard, scope
from bot.syntax.findings import Usage, truth
from bot.syntax.reader import Reader
from bot.syntax.source import Source

# In C a semicolon ends a statement, so it opens a comment only at the start of a line or after a space.
SYNTAX = re.compile(
    r"""(?=[/;#"])(?:(?P<comment>//[^\n]*|/\*.*?(?:\*/|\Z)|(?<!\S);[^\n]*
        | (?<!\S)\#[ \t](?![ \t]*(?:define|undef|if|ifdef|ifndef|elif|else|endif|include)\b)[^\n]*)
      | (?P<string>"(?:\\.|[^"\\\n])*+"?))""",
    re.VERBOSE | re.DOTALL,
)
_DEFINES = r"\s*(?:\.(?:set|equ|equiv)|%define)\s+"


def _value(before: str, after: str) -> re.Match[str] | None:
    """That of `.set NAME, 1`, or of `NAME = 1`."""
    if re.fullmatch(_DEFINES, before):
        return re.match(r"\s*,?(.*)", after)
    if before.strip():
        return None
    return re.match(r"(?i)\s*(?:=(?!=)|equ\b)(.*)", after)


def usage(source: Source, start: int, end: int) -> Usage:
    before, after = source.around(start, end)
    name, line = source.text[start:end], source.line_of(start)
    if source.span_at(start):
        return c.usage(source, start, end)
    if value := _value(before, after):
        default = re.match(rf"\s*[.%]ifndef\s+{name}\b", source.code_on(line - 1)) is not None
        return Usage("definition", truth(value[1]), default)
    if re.fullmatch(r"\s*[.%]if(?:n|not)?def\s+", before):
        return Usage(by_presence=not re.match(rf"(?:{_DEFINES}|\s*){name}\b", source.code_on(line + 1)))
    if after.lstrip().startswith(","):
        return Usage(sets="unknown")  # the first operand of a macro, which may wrap .set
    return c.usage(source, start, end)


READER = Reader(SYNTAX, usage=usage, scope=scope, guard=guard, has_preprocessor=True)
