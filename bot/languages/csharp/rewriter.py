"""Takes out the attributes, arguments and statements that skip. An unused `using` stays, as it breaks no build."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.languages.c.rewriter import REWRITER as OF_C
from bot.languages.csharp.arguments import arguments
from bot.languages.csharp.declarations import Attribute, attribute_at, declaration_at
from bot.languages.csharp.governed import HOLLOW, is_hollow
from bot.languages.csharp.leftovers import faults, leftovers, syntax_error
from bot.languages.csharp.narrowing import narrowed
from bot.languages.csharp.skips import CONDITIONAL_TESTS, CONDITIONS, REASONS
from bot.syntax.findings import Skip
from bot.syntax.positions import before, item_at, items
from bot.syntax.skips.cuts import Cut, LocatedSkip, Unsafe, without_items
from bot.syntax.source import Range, Source

_ONLY_RETURNS = re.compile(r"\b(?:Value)?Task\.CompletedTask[\s;]*\Z")
_OF_ANY_TEST = ("DisplayName", "Timeout", "Explicit", *REASONS)


def _cuts(source: Source, located_skips: Sequence[LocatedSkip]) -> list[Cut]:
    made: list[Cut] = []
    statements: list[LocatedSkip] = []
    by_attribute: dict[Attribute, list[LocatedSkip]] = defaultdict(list)
    for located in located_skips:
        skip = located.skip
        if is_hollow(source, skip):
            raise Unsafe(located, HOLLOW)
        if attribute := attribute_at(source, skip.start):
            by_attribute[attribute].append(located)
        elif source.code.startswith(".", skip.start):  # new TestCaseData(1).Ignore("why")
            made.append(Cut(before(source, skip.start), skip.end, located, "piece"))
        elif skip.name == "Skip" or (source.code.startswith("throw", skip.start) and skip.has_condition):
            raise Unsafe(located, "it is part of a larger expression")
        else:
            statements.append(located)
    return [*made, *_of_attributes(source, by_attribute), *OF_C.cuts(source, statements)]


def _of_attributes(source: Source, by_attribute: dict[Attribute, list[LocatedSkip]]) -> Iterator[Cut]:
    by_section: dict[int, dict[Range, LocatedSkip]] = defaultdict(dict)
    for attribute, own in by_attribute.items():
        whole = next((located for located in own if located.skip.start == attribute.start), None)
        if whole and not (attribute.name in CONDITIONAL_TESTS or whole.skip.is_of_helper):
            by_section[attribute.section][item_at(source, attribute.section, attribute.start)] = whole
            continue
        if whole:
            yield _as_plain_test(source, attribute, whole)
        yield from _of_arguments(source, attribute, own)
    for section, gone in by_section.items():
        yield from _without(source, section, gone)


def _as_plain_test(source: Source, attribute: Attribute, located: LocatedSkip) -> Cut:
    """The method must stay a test."""
    plain = "Theory" if "Theory" in attribute.name else "Fact"
    if not re.search(r"\b(?:Xunit|Fact|Theory|InlineData|MemberData)\b", source.code):
        plain = f"Xunit.{plain}"
    return Cut(attribute.start, attribute.opening or attribute.end, located, "exact", plain)


def _of_arguments(source: Source, attribute: Attribute, own: list[LocatedSkip]) -> list[Cut]:
    gone = {}
    for argument in arguments(source, attribute):
        for located in own:
            is_own = located.skip.start == argument.extent[0]
            if located.skip.start == attribute.start:
                is_own = argument.name not in _OF_ANY_TEST
            elif located.skip.name in REASONS:
                is_own |= argument.name in (*CONDITIONS, "SkipType", "Until")
            if is_own:
                gone[argument.extent] = located
    if attribute.opening is None or not gone:
        return []
    return _without(source, attribute.opening, gone)


def _without(source: Source, opening: int, gone: dict[Range, LocatedSkip]) -> list[Cut]:
    """The last item takes the brackets with it."""
    every, located = items(source, opening), next(iter(gone.values()))
    if "#" in source.code[opening : source.closing(opening)]:
        raise Unsafe(located, "an `#if` stands inside its brackets")
    if len(gone) < len(every):
        return without_items(source, every, gone)
    return [Cut(opening, source.closing(opening), located, "piece")]


def _test_body(source: Source, skip: Skip) -> Range | None:
    declaration = declaration_at(source, skip.start)
    if not declaration or declaration.kind != "method":
        return None
    if done := _ONLY_RETURNS.search(source.code, *declaration.body):
        return declaration.body[0], done.start()
    return declaration.body


REWRITER = replace(
    OF_C,
    macros=replace(OF_C.macros, defines_values=False),
    cuts=_cuts,
    narrowed=narrowed,
    test_body=_test_body,
    leftovers=leftovers,
    faults=faults,
    syntax_error=syntax_error,
)
