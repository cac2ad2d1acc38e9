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
        return truth(match[match.lastindex or 0].strip(" \t\"'"))
    if source.text.endswith(("-D", "/D"), 0, start):
        return "on"
    return None


def in_string(source: Source, start: int, end: int) -> Usage:
    """A name in a string may reach a compiler or the environment, so it may switch the macro on."""
    value = assigned(source, start, end)
    return Usage(sets=value or "unknown")
