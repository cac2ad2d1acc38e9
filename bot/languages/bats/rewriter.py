"""Takes out a `skip` that has its line to itself, or a plain test before it."""

import re
from collections.abc import Sequence

from bot.languages.bats.reader import function_at, guard
from bot.languages.script.macros import MACROS
from bot.syntax.positions import after
from bot.syntax.rewriter import Rewriter
from bot.syntax.skips.cuts import Cut, LocatedSkip, Unsafe, remaining
from bot.syntax.source import Source

_TEST = r"(?:! )?(?:\[\[? [^\n;]* \]\]?|(?:test|command -v) [^\n;&|]*|(?:is|has)_\w+)"
# What may stand before a skip, and what then follows it.
_FORMS = ((rf"if {_TEST}\s*;?\s*then\s+", r"[\s;]+fi\b"), (rf"{_TEST}\s*(?:&&|\|\|)[\s\\]*", ""))
_RUNS_A_COMMAND = re.compile(r"`|\$\((?!(?:uname|id|arch)\b[\w -]*\))")


def _cuts(source: Source, located_skips: Sequence[LocatedSkip]) -> list[Cut]:
    made = [_cut(source, located) for located in located_skips]
    for cut in made:
        scope, end = function_at(source, cut.start)
        if not remaining(source, max(scope.body, 0), end, made).strip():
            raise Unsafe(cut.located, "its test or function has nothing else in it; write it, or delete it")
    return made


def _cut(source: Source, located: LocatedSkip) -> Cut:
    skip = located.skip
    start, end = skip.start, skip.end
    if branch := guard(source, start, skip.scope.body):
        start = after(source, branch.start)
        end = _end_of_branch(source, start, located)
        if guard(source, start, skip.scope.body):
            raise Unsafe(located, "it is in a branch that cannot go with it")
    if source.around(start, start)[0].strip() or source.around(end, end)[1].strip():
        raise Unsafe(located, "it is part of a larger command")
    if re.compile(r"(?:return|done)\b").match(source.code, after(source, end)):
        raise Unsafe(located, "a `return` or the end of a loop follows it")
    return Cut(start, end, located, always=not branch)


def _end_of_branch(source: Source, start: int, located: LocatedSkip) -> int:
    skip = located.skip
    if _RUNS_A_COMMAND.search(source.text, start, skip.start):
        raise Unsafe(located, "its condition may do something that the test needs")
    for head, tail in _FORMS:
        closing = re.compile(tail).match(source.code, skip.end)
        if closing and re.fullmatch(head, source.code[start : skip.start]):
            return closing.end()
    raise Unsafe(located, "it is in a branch that cannot go with it")


REWRITER = Rewriter(cuts=_cuts, macros=MACROS)
