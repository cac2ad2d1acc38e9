"""Reads the skips of Jest, Vitest, Mocha, Playwright and node:test."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from bot.languages.javascript import LANGUAGE
from bot.languages.javascript.lexer import SYNTAX, spans
from bot.syntax import conditions
from bot.syntax.braces import call_end, dotted_start, guard, usage
from bot.syntax.findings import Nature, Scope, Skip
from bot.syntax.limits import REACH
from bot.syntax.reader import Reader
from bot.syntax.source import Source

_DECLARES = (
    r"(?:it|test|describe|suite|context|specify|bench|[a-z]\w*(?:Test|It|Describe)|(?:it|test|describe)[A-Z]\w*)"
)
_DECLARATION = re.compile(rf"(?:\w+\.)?[xf]?{_DECLARES}(?:\.\w+)*")
_SKIPPED = re.compile(
    rf"(?:\w+\.)?{_DECLARES}(?:\.\w+)*\.(?:skip|skipIf|runIf|fixme|failing|fails)|test\.fail"
    r"|x(?:it|test|describe|context|specify)"
)
_AT_RUN_TIME = re.compile(r"(?:this|t|ctx|context|testInfo|task)\.skip|testInfo\.(?:fail|fixme)")
_SINCE_EDITION_2 = (".runIf", ".fail", "testInfo.fixme")
# Where `test` is a parameter, as in tape and nodeunit, its `fail` is an assertion.
_TAKES_A_TEST = re.compile(r"\(test\)\s*(?:=>|\{)|\btest\s*=>")
_TITLE = re.compile(r'\(\s*("[\n"]*)')


class _Title(NamedTuple):
    text: str
    end: int


def skips(source: Source) -> Iterator[Skip]:
    for start, end in source.words(needle.strip(".( ") for needle in LANGUAGE.skip_needles):
        is_its_word = re.fullmatch(r"skip(?:If)?|runIf|fixme|fail(?:ing|s)?|x[a-z]+", source.text[start:end])
        if is_its_word and not source.span_at(start) and (found := _skip(source, start, end)):
            yield replace(found, edition=2) if found.name.endswith(_SINCE_EDITION_2) else found


def _skip(source: Source, start: int, end: int) -> Skip | None:
    first = dotted_start(source, start)
    name = source.code[first:end]
    if (
        source.text[start:end] == "skip"
        and source.code.endswith(").", 0, first)
        and (call := source.opening(first - 2))
    ):
        first = call - len(_callee(source, call))  # describe.runIf(isBuild).skip
        name = f"{source.code[first:call].partition('.')[0]}.skip"
    if name == "test.fail" and source.once(_takes_a_test):
        return None
    if name.endswith(".runIf") and source.code.startswith(".skip", call_end(source, end)):
        return None  # that is its skip
    if _SKIPPED.fullmatch(name):
        return declared_skip(source, name, first, end)
    if _AT_RUN_TIME.fullmatch(name):
        return _at_run_time(source, name, first, end)
    if name == "skip":
        return _option(source, start, end)
    return None


def declared_skip(source: Source, name: str, start: int, end: int) -> Skip | None:
    """`it.skip("title", ...)`, with any calls between the two as in `.each([...])` or `skipIf(...)`."""
    if re.search(r"\b(?:function|const|let|var)\s+$", source.before(start, 20)):
        return None
    chosen = re.search(r"\?\s*(?:[\w.]+\s*:\s*)?$", source.before(start, 60)) is not None  # slow ? it.skip : it
    outer = scope(source, start)
    opening = _arguments_after(source, end, chosen=chosen)
    if opening is None:
        if "." in name and (chosen or _is_handed_on(source, start)):
            return Skip(name, start, end, outer, has_condition=chosen)  # a value, to be called elsewhere
        return None
    title = _title(source, opening)
    nature: Nature = "expected" if name.endswith(("fixme", "failing", "fails", "fail")) else "plain"
    # Playwright's `test.skip(condition, "why")` stands inside a test or a group, and declares none.
    last = min(source.closing(opening), start + REACH)
    declares = title and (not outer.name or "," in source.code[title.end : last])
    if name in ("test.skip", "test.fixme", "test.fail") and not declares:
        conditional = not re.compile(r'\(\s*(?:true\b|[)"])').match(source.code, opening)
        return Skip(name, start, last, outer, nature, has_condition=conditional)
    if not title and (name[0] == "x" or not (outer.name or "=>" in source.code[opening:last])):
        return None
    title = title or _Title("", opening)
    return Skip(
        name,
        start,
        title.end,
        Scope(" > ".join(filter(None, [outer.name, title.text])), is_test=True),
        nature,
        decorates=True,
        has_condition=chosen or name.endswith(("skipIf", "runIf")),
        reason=" ".join(source.strings(end, opening)),  # a title says what is tested, not why it is skipped
    )


def _takes_a_test(source: Source) -> bool:
    return _TAKES_A_TEST.search(source.code) is not None


def _is_handed_on(source: Source, start: int) -> bool:
    """`const slow = it.skip`. Not so `context.xit = it.skip`, with which a framework defines its own words."""
    lead = source.before(start, 40)
    defines_a_skip = re.search(r"(?:\bx(?:it|test|describe|context|specify)|\.skip)\s*=\s*$", lead)
    return not defines_a_skip and re.search(r"(?:(?<![=!])=|return)\s*$", lead) is not None


def _arguments_after(source: Source, end: int, *, chosen: bool) -> int | None:
    """Where those that hold the title open, past other modifiers and a table. None if nothing is called."""
    modifiers = r"(?:\.\w+)*(?:\s*:\s*[\w.]+)?\s*\)?" if chosen else r"(?:\.\w+)* ?"
    call = re.compile(f'(?>{modifiers})[("]').match(source.code, end)
    if not call:
        return None
    opening = call.end() - 1
    if table := source.span_at(opening):  # as a tagged template
        return table.end
    if source.code.startswith("(", source.closing(opening)):
        return source.closing(opening)
    return opening


def _at_run_time(source: Source, name: str, start: int, end: int) -> Skip | None:
    """Tokenisers have a `this.skip()` too, so it counts only inside a test or its hooks."""
    test, last = scope(source, start), call_end(source, end)
    if last == end or not test.name or re.fullmatch(r"\(\s*\d+\s*\)", source.code[end : min(last, end + 20)]):
        return None
    nature: Nature = "plain" if name.endswith("skip") else "expected"
    return Skip(name, start, last, test, nature, has_condition=not re.compile(r'\(\s*[")]').match(source.code, end))


def _option(source: Source, start: int, end: int) -> Skip | None:
    """`test("title", { skip: why }, ...)`. Queries have a `skip` option too."""
    value = re.compile(r"\s*(?::\s*|(?=[,}]))").match(source.code, end)
    if not value or source.before(start).rstrip()[-1:] not in ("{", ","):
        return None
    brace = source.inside(start)
    if brace is None or source.code[brace] != "{":
        return None
    call = source.inside(brace)
    if call is None or source.before(brace).rstrip()[-1:] not in (",", "("):
        return None
    if not _declares(source, call) or re.compile(r"false\s*[,}]").match(source.code, value.end()):
        return None
    conditional = not re.compile(r'(?:true|"[\n"]*)\s*[,}]').match(source.code, value.end())
    last = min(source.closing(brace) - 1, start + REACH)
    commas = (match.start() for match in re.compile(",").finditer(source.code, end, last))
    last = next((comma for comma in commas if source.inside(comma) == brace), last)
    lead = dotted_start(source, call - len(_callee(source, call).rpartition(".")[2]))
    return Skip("skip:", start, last, scope(source, start), lead=lead, decorates=True, has_condition=conditional)


def _callee(source: Source, opening: int) -> str:
    while source.code[opening - 1 : opening] == ")" and (earlier := source.opening(opening - 1)) is not None:
        opening = earlier  # it.each([...])("title", ...)
        if source.code[opening - 1 : opening] == ")":
            break
    if backwards := re.match(r"[\w.]+", source.before(opening, 80)[::-1]):
        return backwards[0][::-1]
    return ""


def _declares(source: Source, opening: int) -> bool:
    return source.code[opening] == "(" and _DECLARATION.fullmatch(_callee(source, opening)) is not None


def _title(source: Source, opening: int) -> _Title | None:
    """The first argument, if it is a string or is followed by a function."""
    if title := _TITLE.match(source.code, opening, opening + REACH):
        return _Title(source.folded(*title.span(1))[1:-1], title.end())
    named = re.compile(r"\(\s*([\w.]+)\s*,\s*(?:async\b|function\b|\()").match(source.code, opening, opening + REACH)
    if named:
        return _Title(named[1], named.end(1))
    return None


def scope(source: Source, offset: int) -> Scope:
    calls = (opening for opening in source.enclosing(offset, "(") if _declares(source, opening))
    titles = [title for opening in calls if (title := _title(source, opening))]
    if not titles:
        return Scope()
    body = source.code.find("{", titles[0].end, offset) + 1
    return Scope(" > ".join(title.text for title in reversed(titles)), True, body or titles[0].end)


def own_conditions(name: str, code: str) -> list[str] | None:
    if option := re.search(r"\b(?:skip|todo)\s*:(.*)", code):
        value = conditions.arguments(option[1])[0]
        is_a_reason = value[:1] in conditions.QUOTES
        return [] if is_a_reason else [value]
    if name == "runIf":
        return [f"!({given})" for given in conditions.given_arguments(code)[:1]] or None
    if name in ("fixme", "fail"):
        return conditions.before_reason(code)
    if re.fullmatch(r"x(?:it|test|describe|context|specify)|todo|failing|fails", name):
        return []
    return conditions.of_call(name, code)


READER = Reader(
    SYNTAX,
    lexer=spans,
    usage=usage,
    skips=skips,
    scope=scope,
    test_start=r"(?<![\w.])(?:it|test)\(",
    guard=guard,
    own_conditions=own_conditions,
    heading_above_test=re.compile(r"(?:\w+:? )?\S*\d\S*"),
)
