"""Python and Starlark."""

import re

from bot import rulebook
from bot.languages import flags
from bot.languages.source import Source, Usage
from bot.languages.variables import variable

# A triple-quoted string at the start of a line is nearly always a docstring. It stays a string all the same:
# taking a generated `#define` for a comment could make a live macro look dead.
SYNTAX = re.compile(
    r"""(?P<comment>\#[^\n]*)
      | (?P<string>"{3}(?:\\.|[^\\])*?(?:"{3}|\\?\Z) | '{3}(?:\\.|[^\\])*?(?:'{3}|\\?\Z)
        | "(?:\\.|[^"\\\n])*+"? | '(?:\\.|[^'\\\n])*+'?)""",
    re.VERBOSE | re.DOTALL,
)
_DEF = re.compile(r"\s*(?:async\s+)?(?:def|class)\s+(\w+)")


def usage(source: Source, start: int, end: int) -> Usage:
    if source.span_at(start):
        return flags.in_string(source, start, end)
    return variable(source, start, end, constant=r"^$")


def enclosing(source: Source, offset: int) -> tuple[str, bool]:
    line = source.line_of(offset)
    if source.code_on(line).lstrip().startswith("@"):  # a decorator belongs to the next definition
        line = next((below for below in range(line, line + 200) if _DEF.match(source.code_on(below))), line)
    names: list[str] = []
    depth = None
    for above in range(line, 0, -1):
        code = source.code_on(above)
        indent = len(code) - len(code.lstrip())
        if code.strip(' ")]:') and not code.lstrip().startswith((")", '"')) and (depth is None or indent < depth):
            depth = indent
            if definition := _DEF.match(code):
                names.insert(0, definition[1])
        if depth == 0:
            break
    is_test = rulebook.load("markers")["tests"]["functions"]
    return ".".join(names), bool(names and re.fullmatch(is_test, names[-1]))
