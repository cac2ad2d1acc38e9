"""Takes out skip macros and DISABLED_ names, with the directives and variables that only they needed."""

from collections.abc import Sequence

from bot.languages.c import gtest, pasting
from bot.languages.c.directives import check_whole, with_directives
from bot.languages.c.leftovers import leftovers as unused_code
from bot.languages.c.leftovers import manual_work
from bot.languages.c.lost_names import faults
from bot.languages.c.macros import MACROS
from bot.languages.c.narrowing import narrowed
from bot.syntax.rewriter import Grammar, Rewriter
from bot.syntax.skips import leftovers, statements
from bot.syntax.skips.cuts import Cut, LocatedSkip
from bot.syntax.skips.placeholders import braced_body
from bot.syntax.source import Source


def _cuts(source: Source, located_skips: Sequence[LocatedSkip]) -> list[Cut]:
    names = [located for located in located_skips if located.skip.name == gtest.PREFIX]
    pasted = [located for located in located_skips if pasting.is_a_use(located.skip)]
    calls = [located for located in located_skips if located.skip.name != gtest.PREFIX and located not in pasted]
    made = statements.cuts(source, calls, with_directives=with_directives, with_variables=_with_variables)
    for cut in made:
        check_whole(source, cut)
    return gtest.cuts(source, names) + made + [cut for located in pasted for cut in pasting.cuts(source, located)]


def _with_variables(source: Source, cuts: Sequence[Cut]) -> list[Cut]:
    return leftovers.with_variables(source, cuts, leftovers.local_variable)


REWRITER = Rewriter(
    cuts=_cuts,
    narrowed=narrowed,
    test_body=braced_body,
    leftovers=unused_code,
    faults=faults,
    manual_work=manual_work,
    grammar=Grammar(needs_semicolons=True, log_statement_end=";"),
    macros=MACROS,
)
