"""JavaScript's skips that are part of a test's declaration. Those that are statements go as in any other language."""

import re
from collections.abc import Sequence

from bot.languages.javascript.leftovers import faults, leftovers, syntax_error
from bot.languages.javascript.narrowing import narrowed
from bot.syntax.braces import call_end
from bot.syntax.findings import Skip
from bot.syntax.positions import items
from bot.syntax.rewriter import Grammar, Rewriter
from bot.syntax.skips import annotations, statements
from bot.syntax.skips.cuts import Cut, LocatedSkip, Unsafe
from bot.syntax.skips.effects import check_condition, only_asks
from bot.syntax.skips.placeholders import braced_body
from bot.syntax.source import Source

_MODIFIER = re.compile(r"\.(?:skipIf|runIf|skip|fixme|failing|fails|fail)\b")


def _is_declared(source: Source, skip: Skip) -> bool:
    is_a_value = "." in skip.name and not source.code.endswith(")", 0, skip.end)  # const slow = it.skip
    return skip.decorates or is_a_value


def _cuts(source: Source, located_skips: Sequence[LocatedSkip]) -> list[Cut]:
    made = []
    calls = []
    for located in located_skips:
        if located.skip.name == "skip:":
            made += _option(source, located)
        elif _is_declared(source, located.skip):
            made += _modifier(source, located)
        else:
            calls.append(located)
    return made + statements.cuts(source, calls)


def _option(source: Source, located: LocatedSkip) -> list[Cut]:
    offset = located.skip.start
    check_condition(source, offset, located.skip.end, located)
    opening = source.enclosing(offset, "{")[0]
    if len(items(source, opening)) < 2:  # with its only option, the object goes
        opening = source.enclosing(opening, "(")[0]
    return annotations.argument(source, opening, offset, located)


def _modifier(source: Source, located: LocatedSkip) -> list[Cut]:
    skip, code = located.skip, source.code
    call = source.inside(skip.end)
    if skip.decorates and call is not None and call > skip.start and len(items(source, call)) < 2:
        raise Unsafe(located, "the test has no body")
    if "." not in skip.name:
        imported = " ".join(
            re.findall(r"\bimport\s*\{([^}]*)\}|$", code) + re.findall(r"\{([^{}]*)\}\s*=\s*require", code)
        )
        if re.search(rf"\b{skip.name}\b", imported) and not re.search(rf"\b{skip.name[1:]}\b", imported):
            raise Unsafe(located, f"the file does not import `{skip.name[1:]}`")
        return [Cut(skip.start, skip.start + 1, located, "exact"), Cut(skip.start, skip.start, located, "piece")]
    word = "." + skip.name.rpartition(".")[2]
    found = next(match for match in _MODIFIER.finditer(code, skip.start) if match[0] == word)
    start, end = found.span()
    if word in (".skipIf", ".runIf"):
        end = call_end(source, end)
        check_condition(source, found.end(), end, located)
    return [_choice(source, located, start, end) or Cut(start, end, located, "piece")]


def _choice(source: Source, located: LocatedSkip, start: int, end: int) -> Cut | None:
    """`slow ? it.skip : it` is just `it`, where it fills its brackets or is assigned."""
    base, line = source.code[located.skip.start : start], source.line_of(start)
    name, whole = re.escape(base), re.escape(source.code[located.skip.start : end])
    choice = rf"\?\s*(?:{whole}\s*:\s*{name}|{name}\s*:\s*{whole})(?![\w.(])"
    first, last = source.bounds(line)
    for form in (rf"(?<![\w)\]])(\(([^?;]*){choice}\s*\))", rf" = (([^?;]*){choice})(?=;?\s*$)"):
        match = re.compile(form).search(source.code, first, last)
        if not match or not match.start() <= start < match.end() or "=>" in match[2]:
            continue
        is_balanced = match[2].count("(") == match[2].count(")")
        if is_balanced and only_asks(source, *match.span(2)):
            return Cut(*match.span(1), located, "piece", base)
    return None


REWRITER = Rewriter(
    cuts=_cuts,
    narrowed=narrowed,
    leftovers=leftovers,
    faults=faults,
    syntax_error=syntax_error,
    test_body=braced_body,
    grammar=Grammar(semicolon_may_open_line=True),
)
