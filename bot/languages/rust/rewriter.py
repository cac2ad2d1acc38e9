"""Takes `#[ignore]` out, also from a `cfg_attr`."""

from collections.abc import Sequence

from bot.languages.rust.leftovers import TREES, leftovers
from bot.languages.rust.narrowing import narrowed
from bot.syntax.positions import items
from bot.syntax.rewriter import Grammar, Rewriter
from bot.syntax.skips import annotations, statements
from bot.syntax.skips.cuts import Cut, LocatedSkip
from bot.syntax.skips.placeholders import braced_body
from bot.syntax.source import Source


def _cuts(source: Source, located_skips: Sequence[LocatedSkip]) -> list[Cut]:
    made = statements.cuts(source, [located for located in located_skips if located.skip.lead is None])
    for located in located_skips:
        if located.skip.lead is not None:
            made += _attribute(source, located)
    return made


def _attribute(source: Source, located: LocatedSkip) -> list[Cut]:
    """A `cfg_attr` that has nothing left but its condition goes too. Nested, they go from the inside out."""
    offset = located.skip.start
    while (opening := source.inside(offset)) is not None and source.code[opening] == "(":
        if len(items(source, opening)) > 2:
            return annotations.argument(source, opening, offset, located)
        offset = opening
    return [Cut(located.skip.first, located.skip.end, located, "piece")]


REWRITER = Rewriter(
    cuts=_cuts,
    narrowed=narrowed,
    test_body=braced_body,
    leftovers=leftovers,
    faults=TREES.undeclared,
    syntax_error=TREES.syntax_error,
    grammar=Grammar(conditions_need_brackets=False),
)
