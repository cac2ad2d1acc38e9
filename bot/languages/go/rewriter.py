"""Takes `t.Skip` out, with what only it used."""

import re

from bot.languages.go.bindings import TREES
from bot.languages.go.leftovers import faults, leftovers
from bot.languages.go.narrowing import narrowed
from bot.syntax.braces import head_start
from bot.syntax.findings import Skip
from bot.syntax.rewriter import Grammar, Rewriter
from bot.syntax.skips import statements
from bot.syntax.skips.placeholders import braced_body
from bot.syntax.source import Range, Source


def _test_body(source: Source, skip: Skip) -> Range | None:
    """A subtest is a test of its own."""
    brace = source.inside(skip.start)
    if brace is not None and re.search(r"\.Run\(.*func\(.*$", source.code[head_start(source, brace) : brace]):
        return brace + 1, source.closing(brace) - 1
    return braced_body(source, skip)


REWRITER = Rewriter(
    cuts=statements.cuts,
    narrowed=narrowed,
    leftovers=leftovers,
    faults=faults,
    syntax_error=TREES.syntax_error,
    test_body=_test_body,
    grammar=Grammar(conditions_need_brackets=False, bodies_need_braces=True, cases_fall_through=False),
)
