"""Languages with C's comments and braces but no preprocessor: Groovy (Jenkinsfiles), Java, Go, Rust, JavaScript."""

import re
from functools import lru_cache

from bot import rulebook
from bot.languages import flags
from bot.languages.source import Source, Usage
from bot.languages.variables import variable

SYNTAX = re.compile(
    r"""(?P<comment>//[^\n]*|/\*.*?(?:\*/|\Z))
      | (?P<string>"{3}.*?(?:"{3}|\Z) | '{3}.*?(?:'{3}|\Z) | `[^`]*+`
        | "(?:\\.|[^"\\\n])*+"? | '(?:\\.|[^'\\\n])*+')""",
    re.VERBOSE | re.DOTALL,
)
CONSTANT = r"\b(?:const|constexpr|final|val)\b[\w\s:]*$"
_HEAD = re.compile(r"(?<![\w:])([A-Za-z_][\w:]*+)\s*+(\()")
_BODY = re.compile(r"[\w\s:>,.&*-]{0,200}\{")
_KEYWORDS = frozenset(["if", "for", "while", "switch", "catch", "constexpr", "func", "function", "synchronized"])


def usage(source: Source, start: int, end: int) -> Usage:
    if source.span_at(start):
        return flags.in_string(source, start, end)
    return variable(source, start, end, CONSTANT)


def enclosing(source: Source, offset: int) -> tuple[str, bool]:
    around = [(name, is_test) for start, end, name, is_test in _functions(source) if start < offset < end]
    # The innermost test wins: braces that an #if leaves unbalanced make the tests before it seem to go on.
    return next((found for found in reversed(around) if found[1]), around[-1] if around else ("", False))


@lru_cache(maxsize=4)
def _functions(source: Source) -> list[tuple[int, int, str, bool]]:
    """Each function or test macro with a body: where the body starts and ends, its name, and whether it is a test."""
    rules, found = rulebook.load("markers")["tests"], []
    for head in _HEAD.finditer(source.code):
        name = head[1]
        if name in _KEYWORDS:
            continue
        end = source.closing(head.start(2))
        body = _BODY.match(source.code, end)
        if not body:
            continue
        arguments = [part.strip() for part in source.code[head.end() : end - 1].split(",")]
        is_test = True
        if re.fullmatch(rules["suite_and_name"], name):
            name = ".".join(arguments[:2])
        elif re.fullmatch(rules["name_only"], name):
            quoted = source.pieces(head.end(), end, comments=False)
            name = quoted[0].strip('"') if quoted else arguments[0]
        else:
            is_test = re.fullmatch(rules["functions"], name) is not None
        found.append((body.end() - 1, source.closing(body.end() - 1), name, is_test))
    return found
