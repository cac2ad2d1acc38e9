"""The minimum versions in a `go.mod`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bot.syntax.semver import comparable
from bot.syntax.versions import Minimum


class _Directive(NamedTuple):
    verb: str
    arguments: list[str]
    line: int


def minimums(name: str, text: str) -> list[Minimum]:
    """`toolchain` is only a preference. A module that is replaced may be any code at all."""
    directives = [directive for directive in _directives(text) if directive.arguments]
    replaced = {directive.arguments[0] for directive in directives if directive.verb == "replace"}
    found = []
    for verb, arguments, line in directives:
        if verb == "go":
            if not re.fullmatch(r"\d+\.\d+(?:\.\d+|(?:rc|beta)\d+)?", arguments[0], re.ASCII):
                raise ValueError(f"line {line} names no version of Go")
            found.append(Minimum("go", arguments[0], line))
        elif verb == "require" and arguments[0] not in replaced and (version := comparable(arguments[-1])):
            found.append(Minimum(arguments[0].lower(), version, line))
    return found


def _directives(text: str) -> Iterator[_Directive]:
    """Each line of a block counts as one."""
    block = ""
    for number, line in enumerate(text.split("\n"), 1):
        words = re.findall(r"[()]|[^\s()\"`]+", line.partition("//")[0])
        if words == [")"]:
            block = ""
        elif block:
            yield _Directive(block, words, number)
        elif words[1:] == ["("]:
            block = words[0]
        elif words:
            yield _Directive(words[0], words[1:], number)
