"""Takes `t.Skip` out, with what only it used."""

import re
from collections.abc import Sequence

from bot.languages.go import ginkgo
from bot.languages.go.bindings import TREES
from bot.languages.go.leftovers import faults, leftovers
from bot.languages.go.narrowing import narrowed
from bot.syntax.braces import head_start
from bot.syntax.findings import Skip
from bot.syntax.positions import items
from bot.syntax.rewriter import Grammar, Rewriter
from bot.syntax.skips import annotations, statements
from bot.syntax.skips.cuts import Cut, LocatedSkip, Unsafe
from bot.syntax.skips.placeholders import braced_body
from bot.syntax.source import Range, Source

_OPENS_A_TEST = re.compile(r"(?:\.Run|\bIt|\bSpecify)\(.*func\(.*$")


def _cuts(source: Source, located_skips: Sequence[LocatedSkip]) -> list[Cut]:
    made = statements.cuts(source, [located for located in located_skips if not located.skip.decorates])
    for located in located_skips:
        if located.skip.decorates:
            made += _pending(source, located)
    return made


def _pending(source: Source, located: LocatedSkip) -> list[Cut]:
    """Only a pending spec may lack a body."""
    skip = located.skip
    opening = ginkgo.nodes_of(source, skip)[-1].opening
    rest = [source.code[start:end] for start, end in items(source, opening)[1:] if start != skip.start]
    has_a_body = any(not re.fullmatch(r"(?s)func\(\)\s*\{\s*\}|(?:\w+\.)?Label\(.*", item) for item in rest)
    if not has_a_body:
        raise Unsafe(located, "the test has nothing else in it; write it, or delete it")
    if skip.name == "Pending":
        return annotations.argument(source, opening, skip.start, located)
    return [Cut(skip.start, skip.start + 1, located, "exact"), Cut(skip.start, skip.start, located, "piece")]


def _test_body(source: Source, skip: Skip) -> Range | None:
    """A subtest is a test of its own."""
    brace = source.inside(skip.start)
    if brace is not None and _OPENS_A_TEST.search(source.code[head_start(source, brace) : brace]):
        return brace + 1, source.closing(brace) - 1
    return braced_body(source, skip)


REWRITER = Rewriter(
    cuts=_cuts,
    narrowed=narrowed,
    leftovers=leftovers,
    faults=faults,
    syntax_error=TREES.syntax_error,
    test_body=_test_body,
    grammar=Grammar(conditions_need_brackets=False, bodies_need_braces=True, cases_fall_through=False),
)
