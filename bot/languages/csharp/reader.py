"""Reads C#. Its `#if` and its constants are read as C's are."""

import re
from contextlib import suppress
from dataclasses import replace

from bot.languages import c
from bot.languages.c.reader import READER as OF_C
from bot.languages.csharp.declarations import declaration_at
from bot.languages.csharp.lexer import SYNTAX, spans
from bot.languages.csharp.skips import scope_of, skips
from bot.syntax import conditions
from bot.syntax.findings import Scope
from bot.syntax.limits import PastLimit
from bot.syntax.source import Source


def scope(source: Source, offset: int) -> Scope:
    """Release 0.1.0 read these files as C, and made its ids from the names that it found so."""
    found = scope_of(declaration_at(source, offset))
    with suppress(PastLimit):
        return found._replace(name_in_ids=OF_C.scope(source.once(_as_c), offset).name)
    return found


def _as_c(source: Source) -> Source:
    return Source(source.path, source.text, c.LANGUAGE)


def own_conditions(name: str, code: str) -> list[str] | None:
    """Of a call. Those of an attribute are in `governed`."""
    given = conditions.arguments(code.partition("(")[2])
    if name in ("If", "When", "SkipWhen"):
        return given[:1]
    if name in ("IfNot", "Unless", "SkipUnless"):
        return [f"!({given[0]})"]
    if name == "That":
        return None
    if name in ("Ignore", "Inconclusive", "Test", "WithSkip") or name.endswith("Exception"):
        return []
    return conditions.of_call(name, code)


READER = replace(
    OF_C,
    syntax=SYNTAX,
    lexer=spans,
    test_start=r"\[(?:Fact|Theory|Test|TestMethod)\b",
    skips=skips,
    scope=scope,
    own_conditions=own_conditions,
    decorator_line=re.compile(r"\s*\[[A-Z]"),
)
