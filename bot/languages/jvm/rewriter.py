"""Takes out annotations that skip, and their imports. Flags in a build script go as in any other."""

import re
from collections.abc import Sequence

from bot.languages.jvm.leftovers import faults, leftovers, syntax_error
from bot.languages.jvm.narrowing import narrowed
from bot.languages.script.macros import MACROS
from bot.syntax.braces import head_start
from bot.syntax.positions import items
from bot.syntax.rewriter import Grammar, Rewriter
from bot.syntax.skips import annotations, statements
from bot.syntax.skips.cuts import Cut, LocatedSkip, Unsafe
from bot.syntax.skips.placeholders import braced_body
from bot.syntax.source import Source


def _cuts(source: Source, located_skips: Sequence[LocatedSkip]) -> list[Cut]:
    for located in located_skips:
        if located.skip.name.startswith("assume") and _is_in_a_catch(source, located.skip.start):
            raise Unsafe(located, "without it, the `catch` would hide the failure")
    made = statements.cuts(source, [located for located in located_skips if located.skip.lead is None])
    for located in located_skips:
        if located.skip.lead is not None:
            made += _argument(source, located)
    return made


def _is_in_a_catch(source: Source, offset: int) -> bool:
    heads = (source.code[head_start(source, brace) : brace] for brace in source.enclosing(offset, "{"))
    return any(re.search(r"\bcatch\b", head) for head in heads)


def _argument(source: Source, located: LocatedSkip) -> list[Cut]:
    """Of `@Test(enabled = false)`. The last one takes the brackets with it."""
    opening = source.enclosing(located.skip.start, "(")[0]
    if len(items(source, opening)) > 1:
        return annotations.argument(source, opening, located.skip.start, located)
    return [Cut(opening, source.closing(opening), located, "piece")]


REWRITER = Rewriter(
    cuts=_cuts,
    narrowed=narrowed,
    leftovers=leftovers,
    faults=faults,
    syntax_error=syntax_error,
    test_body=braced_body,
    grammar=Grammar(log_statement_end=";"),
    macros=MACROS,
)
