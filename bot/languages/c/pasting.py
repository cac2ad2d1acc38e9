"""Macros that paste DISABLED_ onto a test's name, and their uses."""

import re
from collections.abc import Iterator

from bot import rulebook
from bot.syntax.braces import call_end
from bot.syntax.findings import Scope, Skip
from bot.syntax.positions import after, items
from bot.syntax.skips.cuts import Cut, LocatedSkip, Unsafe
from bot.syntax.source import Source

NAME = "DISABLED_##"
_PASTED = re.compile(r"\bDISABLED_[ \t]*##[ \t]*\w+")


def pasted(source: Source) -> Iterator[Skip]:
    if "DISABLED_" not in source.text:
        return
    for match in _PASTED.finditer(source.code):
        yield Skip(NAME, *match.span(), Scope(), "defect", has_condition=True)


def use(source: Source, start: int, end: int) -> Skip | None:
    """`TEST(Suite, MACRO(Name))`, or `MACRO(Suite, Name) {`."""
    name, last = source.text[start:end], call_end(source, end)
    if last == end or source.code.startswith("#", after(source, source.statement(start)[0])):
        return None
    opening = source.inside(start)
    if opening is not None and source.code[opening] == "(":
        macro = re.search(r"\w+\s*\Z", source.before(opening, 80))
        if not macro or not re.fullmatch(rulebook.load("markers")["tests"]["can_disable"], macro[0].strip()):
            return None
        return Skip(name, start, last, _test(source, opening), lead=opening - len(macro[0]), decorates=True)
    if name.isupper() and source.code.startswith("{", after(source, last)):
        return Skip(name, start, last, _test(source, after(source, end)), decorates=True)
    return None


def _test(source: Source, opening: int) -> Scope:
    words = (re.sub(r"\s|\w+\s*\(|\)", "", source.code[start:end]) for start, end in items(source, opening)[:2])
    return Scope(".".join(words), is_test=True)


def is_a_use(skip: Skip) -> bool:
    return skip.is_of_helper and skip.decorates


def cuts(source: Source, located: LocatedSkip) -> list[Cut]:
    """The name stays."""
    skip = located.skip
    given = items(source, source.code.index("(", skip.start))
    if skip.lead is None or len(given) != 1 or not source.code[slice(*given[0])].isidentifier():
        raise Unsafe(located, "its macro does more than wrap the test's name")
    return [
        Cut(skip.start, given[0][0], located, "exact"),
        Cut(given[0][1], skip.end, located, "exact"),
        Cut(skip.lead, skip.lead, located, "piece"),  # it finds the comment above
    ]
