"""Names in strings and scripts, where they are usually compiler flags or environment variables."""

import re

from bot.model import Value
from bot.syntax.findings import Usage, truth
from bot.syntax.limits import REACH
from bot.syntax.source import Source

# `NAME=1` is one word. After a colon or a spaced equals sign, the value runs to the end of the entry.
_VALUE = re.compile(
    r"""(?::[A-Z]+)?[:?]?=(?![=\s])\\?["']?([^\s"';,)\\]*)
      | ["']?[ \t]*(?:[:?]?=(?!=)|:)([^\n,;}#]*)""",
    re.VERBOSE,
)


def assigned(source: Source, start: int, end: int) -> Value | None:
    """The value in `NAME=1`, `NAME: off` or `-DNAME:BOOL=ON`. A bare `-DNAME` is on."""
    if match := _VALUE.match(source.text, end, end + REACH):
        return truth(match[1] if match[2] is None else match[2].strip(" \t\"'"))
    return "on" if source.text[max(start - 2, 0) : start] in ("-D", "/D") else None


def in_string(source: Source, start: int, end: int) -> Usage:
    """A name in a string may reach a compiler or the environment, so it may switch the macro on."""
    value = assigned(source, start, end)
    return Usage(sets=value or "unknown")
