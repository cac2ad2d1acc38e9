"""Macros and functions that skip, whatever their names."""

import re
from collections.abc import Iterator
from dataclasses import replace

from bot import rulebook
from bot.languages.c import pasting
from bot.syntax.braces import call_end, starts_statement
from bot.syntax.findings import Helper, Nature, Reach, Scope, Skip
from bot.syntax.helpers import Definition, Helpers, first_words, function_around, statement_call, unless_redefined
from bot.syntax.source import Source

_DEFINE = re.compile(r"[ \t]*#[ \t]*define[ \t]+(\w+)")
# Before GoogleTest could skip, a project's macro said so and reported a success. Some still have one.
_PASSES = ("GTEST_SUCCESS_", "GTEST_SUCCEED", "SUCCEED")
_LEAVES_OUT = re.compile(r"BYPASS|OMIT|IGNORE|DISABLE|UNSUPPORTED|NOT_(?:SUPPORTED|APPLICABLE|RUN)")
_ONLY_REPORTS = "its macro only reports a success, and other code leaves the test"
_NATURES: tuple[Nature, ...] = ("conditional", "plain", "defect")


def _inner_skips(source: Source) -> Iterator[Skip]:
    yield from pasting.pasted(source)
    yield from _successes(source)
    rules = rulebook.load("markers")["skip"]
    for start, end in source.words(rules["needles"]):
        macro = _DEFINE.match(source.text, source.statement(start)[0])
        if not macro or macro.end() > start or source.span_at(start) or _is_known(macro[1]):
            continue
        nature = next((nature for nature in _NATURES if re.fullmatch(rules[nature], source.text[start:end])), None)
        last = call_end(source, end)
        if streamed := re.compile(r"[\s\\]*<<[^;]*").match(source.code, last, source.statement(start)[1]):
            last = streamed.end()
        if nature:
            yield Skip(source.text[start:end], start, last, Scope(), nature)


def _successes(source: Source) -> Iterator[Skip]:
    for start, end in source.words(_PASSES):
        macro = _DEFINE.match(source.code, source.statement(start)[0])
        if macro and _LEAVES_OUT.search(macro[1]) and source.code[start:end] in _PASSES:
            yield Skip(source.text[start:end], start, call_end(source, end), Scope(), reason="")


def _is_known(macro: str) -> bool:
    """Its calls are found by its name."""
    return any(needle in macro for needle in rulebook.load("markers")["skip"]["needles"])


def _definition(source: Source, skip: Skip) -> Definition | None:
    first, last = source.statement(skip.start)
    if macro := _DEFINE.match(source.code, first):
        pastes = skip.name == pasting.NAME
        declares_a_test = skip.scope.is_test or re.search(r"\bTEST(?:_[FP])?\b", source.code[first:last])
        if not pastes and (_is_known(macro[1]) or declares_a_test):
            return None
        has_parameters = source.code.startswith("(", macro.end())
        names = first_words(source, macro.end()) if has_parameters else ()
        body = (source.closing(macro.end()) if has_parameters else macro.end(), last)
        if skip.name in _PASSES:
            return Definition(macro[1], first, body, names, _reach(source), is_for_skipping=True, refusal=_ONLY_REPORTS)
        return Definition(macro[1], first, body, names, _reach(source), is_for_skipping=pastes)
    function = function_around(source, skip)
    if not function or function.name.isupper():  # a macro that declares a test
        return None
    return function._replace(reach=_reach(source))


def _reach(source: Source) -> Reach:
    return "file" if re.search(r"\.(?:c|cc|cpp|cxx|cu|hip|mm?)$", source.path) else "tree"


def _call(source: Source, start: int, end: int) -> Skip | None:
    if (macro := _DEFINE.match(source.code, source.statement(start)[0])) and _is_known(macro[1]):
        return None
    if use := pasting.use(source, start, end):
        return use
    if source.code.startswith(";", end) and source.text[start:end].isupper() and starts_statement(source, start):
        return Skip(source.text[start:end], start, end, source.reader.scope(source, start))
    if not (call := statement_call(source, start, end)) or source.code.endswith("::", 0, start):
        return _qualified(source, start, call)
    if streamed := re.compile(r"\s*<<[^;]{0,2000}").match(source.code, call.end):
        return replace(call, end=streamed.end())
    return call


def _qualified(source: Source, start: int, call: Skip | None) -> Skip | None:
    """`test::RequireGpu();`"""
    spaces = re.search(r"(?:\w*::)+\Z", source.before(start, 100))
    if not call or not spaces or not starts_statement(source, start - len(spaces[0])):
        return None
    return replace(call, start=start - len(spaces[0]))


def _means(source: Source, call: Skip, helper: Helper) -> bool:
    if call.decorates:
        return helper.nature == "defect" and (source.path == helper.path or f"define {helper.name}" not in source.code)
    return unless_redefined(source, call, helper)


HELPERS = Helpers(_definition, _inner_skips, _call, _means)
