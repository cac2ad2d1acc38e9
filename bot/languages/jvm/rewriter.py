"""Takes out annotations that skip, and their imports. Flags in a build script go as in any other."""

import re
from collections.abc import Iterator, Sequence

from bot.languages.script.macros import MACROS
from bot.syntax.positions import items
from bot.syntax.rewriter import Grammar, Rewriter
from bot.syntax.skips import annotations, statements
from bot.syntax.skips.cuts import Cut, LocatedSkip
from bot.syntax.skips.leftovers import Removed, uses
from bot.syntax.skips.placeholders import braced_body
from bot.syntax.source import Source


def _cuts(source: Source, located_skips: Sequence[LocatedSkip]) -> list[Cut]:
    made = statements.cuts(source, [located for located in located_skips if located.skip.lead is None])
    for located in located_skips:
        if located.skip.lead is not None:
            made += _argument(source, located)
    return made


def _argument(source: Source, located: LocatedSkip) -> list[Cut]:
    """Of `@Test(enabled = false)`. The last one takes the brackets with it."""
    opening = source.enclosing(located.skip.start, "(")[0]
    if len(items(source, opening)) > 1:
        return annotations.argument(source, opening, located.skip.start, located)
    return [Cut(opening, source.closing(opening), located, "piece")]


def _unused_imports(source: Source, removed: Removed) -> Iterator[Cut]:
    for match in re.finditer(r"(?m)^import +(?:static +)?[\w.]+\.(\w+);?(?=[ \t]*$)", source.code):
        if (
            match[1] in removed.names
            and not uses(match[1], removed.left)
            and not re.search(rf"@link +{match[1]}\b", source.text)
        ):
            yield Cut(*match.span(), removed.names[match[1]], "syntax")


REWRITER = Rewriter(
    cuts=_cuts,
    unused_imports=_unused_imports,
    test_body=braced_body,
    grammar=Grammar(log_statement_end=";"),
    macros=MACROS,
)
