"""Reads any text. Whatever is unclear may switch a macro on."""

import re

from bot.languages.script.comments import with_every_comment
from bot.syntax import flags
from bot.syntax.findings import Usage
from bot.syntax.reader import Reader
from bot.syntax.source import Source

# `#define` and `#if` are no comments here: scripts write headers, and other languages use the preprocessor.
SYNTAX = re.compile(
    r"""(?P<comment>(?<!\S)\#(?![ \t]*+define\b|(?:el)?if(?:n?def)?\b)[^\n]*
        | ^[ \t]*+(?://(?![\w/]++:)|;+[ ]|--[ ])[^\n]*)
      | (?P<string>(?<!\\)"(?:\\.|[^"\\\n]){0,2000}+"|(?<!\w)'[^'\n]{0,2000}+')""",
    re.VERBOSE | re.MULTILINE,
)


def usage(source: Source, start: int, end: int) -> Usage:
    before, _ = source.around(start, end)
    value = flags.assigned(source, start, end)
    if value and not source.span_at(start) and re.fullmatch(r"\s*(?:(?:export|readonly|ENV|ARG|-)\s+)?", before):
        return Usage("definition", value, default=True)
    if re.search(r"\$[{(]?$", source.text[max(start - 2, 0) : start]):
        return Usage(by_presence=True)  # to a shell, "0" is as set as "1"
    return Usage(sets=value or "unknown")


READER = Reader(SYNTAX, usage=usage, with_every_comment=with_every_comment)
