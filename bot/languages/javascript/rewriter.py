"""JavaScript's skips that are part of a test's declaration. Those that are statements go as in any other language."""

import re
from collections.abc import Sequence

from bot.syntax.skips.effects import check_condition, only_asks
from bot.syntax.skips.cuts import Cut, LocatedSkip, Unsafe, item_at, items, without_items
from bot.syntax.braces import call_end
from bot.syntax.findings import Skip
from bot.syntax.source import Source

_MODIFIER = re.compile(r"\.(?:skipIf|skip|fixme|failing|fails)\b")


def is_declared(source: Source, skip: Skip) -> bool:
    is_a_value = "." in skip.name and not source.code.endswith(")", 0, skip.end)  # const slow = it.skip
    return skip.decorates or is_a_value


def cuts(source: Source, lifts: Sequence[LocatedSkip]) -> list[Cut]:
    return [cut for lift in lifts for cut in (_option if lift.skip.name == "skip:" else _modifier)(source, lift)]


def _option(source: Source, lift: LocatedSkip) -> list[Cut]:
    offset = lift.skip.start
    check_condition(source, offset, lift.skip.end, lift)
    brace = source.enclosing(offset, "{")[0]
    opening = brace if len(items(source, brace)) > 1 else source.enclosing(brace, "(")[0]
    return without_items(source, items(source, opening), {item_at(source, opening, offset): lift})


def _modifier(source: Source, lift: LocatedSkip) -> list[Cut]:
    skip, code = lift.skip, source.code
    call = source.inside(skip.end)
    if skip.decorates and call is not None and call > skip.start and len(items(source, call)) < 2:
        raise Unsafe(lift, "the test has no body")
    if "." not in skip.name:
        imported = " ".join(
            re.findall(r"\bimport\s*\{([^}]*)\}|$", code) + re.findall(r"\{([^{}]*)\}\s*=\s*require", code)
        )
        if re.search(rf"\b{skip.name}\b", imported) and not re.search(rf"\b{skip.name[1:]}\b", imported):
            raise Unsafe(lift, f"the file does not import `{skip.name[1:]}`")
        return [Cut(skip.start, skip.start + 1, lift, "exact"), Cut(skip.start, skip.start, lift, "piece")]
    word = "." + skip.name.rpartition(".")[2]
    found = next(match for match in _MODIFIER.finditer(code, skip.start) if match[0] == word)
    start, end = found.span()
    if word == ".skipIf":
        end = call_end(source, end)
        check_condition(source, found.end(), end, lift)
    return [_choice(source, lift, start, end) or Cut(start, end, lift, "piece")]


def _choice(source: Source, lift: LocatedSkip, start: int, end: int) -> Cut | None:
    """`slow ? it.skip : it` is just `it`, where it fills its brackets or is assigned."""
    base, line = source.code[lift.skip.start : start], source.line_of(start)
    name, whole = re.escape(base), re.escape(source.code[lift.skip.start : end])
    choice = rf"\?\s*(?:{whole}\s*:\s*{name}|{name}\s*:\s*{whole})(?![\w.(])"
    first, last = source.bounds(line)
    for form in (rf"(?<![\w)\]])(\(([^?;]*){choice}\s*\))", rf" = (([^?;]*){choice})(?=;?\s*$)"):
        match = re.compile(form).search(source.code, first, last)
        if not match or not match.start() <= start < match.end() or "=>" in match[2]:
            continue
        is_balanced = match[2].count("(") == match[2].count(")")
        if is_balanced and only_asks(source, *match.span(2)):
            return Cut(*match.span(1), lift, "piece", base)
    return None
