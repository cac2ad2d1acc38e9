"""The tests of C and C++: GoogleTest, Catch2 and their like."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from bot import rulebook
from bot.syntax import braces, conditions
from bot.syntax.findings import Guard, Scope, Skip
from bot.syntax.limits import REACH, check_nesting
from bot.syntax.source import Source

_CONDITIONAL = re.compile(r"^[ \t]*+#[ \t]*+(if|el|endif)", re.MULTILINE)


def skips(source: Source) -> Iterator[Skip]:
    """Names that begin with DISABLED_. Skip macros look the same in every language, and are found elsewhere."""
    last_opening = None
    for start, end in source.words(["DISABLED_"]):
        if not source.text.startswith("DISABLED_", start) or source.span_at(start):
            continue
        before, _ = source.around(start, end)
        if re.fullmatch(r"\s*#\s*define\s+MAYBE_\w+\s+", before):  # Chromium's way to disable one on some platforms
            test = Scope(source.text[start:end], is_test=True)
            yield Skip("DISABLED_", start, end, test, "defect", lead=source.statement(start)[0])
            continue
        if re.match(r"\s*#\s*define\b", before):  # a macro's own definition
            continue
        opening = source.inside(start)
        if opening is None or opening == last_opening or source.code[opening] != "(":
            continue
        macro = re.search(r"\w+\s*\Z", source.before(opening, 80))
        if macro and re.fullmatch(rulebook.load("markers")["tests"]["can_disable"], macro[0].strip()):
            last_opening = opening
            test = Scope(".".join(_arguments(source, opening)[:2]), is_test=True)
            yield Skip("DISABLED_", start, end, test, "defect", opening - len(macro[0]), decorates=True)


def scope(source: Source, offset: int) -> Scope:
    return braces.scope_by(source, offset, _declaration)


def _declaration(source: Source, brace: int) -> Scope | None:
    function = braces.function_at(source, brace)
    if not function:
        return braces.type_at(source, brace)
    name, opening = function
    rules = rulebook.load("markers")["tests"]
    if re.fullmatch(rules["suite_and_name"], name):
        return Scope(".".join(_arguments(source, opening)[:2]), is_test=True)
    if re.fullmatch(rules["name_only"], name):
        quoted = source.strings(opening, source.closing(opening))
        titles = [text for text in quoted if text and not text.startswith("[")]  # "[tag]"
        return Scope((titles or _arguments(source, opening))[0], is_test=True)
    return Scope(name, is_test=re.fullmatch(rules["functions"], name.rpartition(":")[2]) is not None)


def _arguments(source: Source, opening: int) -> list[str]:
    text = source.code[opening + 1 : min(source.closing(opening) - 1, opening + REACH)]
    return ["".join(part.replace("\\", "").split()) for part in text.split(",")]


def guard(source: Source, offset: int, floor: int) -> Guard | None:
    """An `if` or an `#if`, whichever is nearer."""
    offsets, open_after = source.once(_conditionals)
    index = bisect_right(offsets, offset) - 1
    found = [braces.guard(source, offset, floor)]
    if index >= 0 and open_after[index] >= max(floor, 0):
        found.append(Guard(*source.statement(open_after[index])))
    return max(filter(None, found), default=None)


def _conditionals(source: Source) -> tuple[list[int], list[int]]:
    """The offset of each #if, #else and #endif, and of the one whose branch goes on after it."""
    offsets, open_after, stack = [], [], [-1]
    for match in _CONDITIONAL.finditer(source.code):
        if match[1] != "if" and len(stack) > 1:
            stack.pop()
        if match[1] != "endif":
            stack.append(match.start())
            check_nesting(len(stack) - 1)
        offsets.append(match.start())
        open_after.append(stack[-1])
    return offsets, open_after


def outer_guard(source: Source, inner: Guard, floor: int) -> Guard | None:
    return guard(source, inner.start - 1, floor)  # at its own start, an `#if` would be found again


def own_conditions(name: str, code: str) -> list[str] | None:
    if name == "DISABLED_":
        return []
    return conditions.of_call(name, code)
