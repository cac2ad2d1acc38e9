"""Macros that declare an ignored test, or that leave a test early and say that they skip it."""

import re
from collections.abc import Iterator

from bot.syntax.braces import starts_statement
from bot.syntax.findings import Scope, Skip
from bot.syntax.helpers import Definition, Helpers
from bot.syntax.source import Source

_MACRO = re.compile(r"macro_rules!\s*(\w+)\s*\{")
_BY_HAND = "what a macro expands to must be checked by hand"


def _inner_skips(source: Source) -> Iterator[Skip]:
    """Rust's tests cannot skip once they run, so they return. A parser's `skip!` is in no file of tests."""
    for macro in source.once(_macros):
        end = source.closing(macro.end() - 1)
        leaves = re.compile(r"\breturn(?: Ok\(\(\)\))?\s*[;}]").search(source.code, macro.end(), end)
        if leaves and macro[1].startswith("skip") and re.search("test", source.path + source.text[macro.end() : end]):
            yield Skip(
                macro[1], macro.end(), leaves.end(), Scope(), has_condition="if " in source.code[macro.end() : end]
            )


def _macros(source: Source) -> list[re.Match[str]]:
    return list(_MACRO.finditer(source.code))


def _definition(source: Source, skip: Skip) -> Definition | None:
    for macro in source.once(_macros):
        end = source.closing(macro.end() - 1)
        if macro.end() <= skip.start < end:
            return Definition(macro[1], macro.start(), (macro.end(), end), refusal=_BY_HAND)
    return None


def _call(source: Source, start: int, end: int) -> Skip | None:
    opening = re.compile(r"!\s*[({\[]").match(source.code, end)
    if not opening or not starts_statement(source, start):
        return None
    scope = source.reader.scope(source, start)
    return Skip(source.text[start : end + 1], start, source.closing(opening.end() - 1), scope)


HELPERS = Helpers(_definition, _inner_skips, _call)
