"""Skips that are known by their name in any language: SKIP_IF_*, GTEST_SKIP, and a repository's own."""

import re

from bot import rulebook
from bot.model import Site
from bot.scan.macros import about, own_comment
from bot.scan.occurrences import SkipOccurrence
from bot.scan.vocabulary import Vocabulary, rule
from bot.syntax.braces import call_end
from bot.syntax.findings import Nature, Scope, Skip
from bot.syntax.limits import REACH
from bot.syntax.source import Source

_NATURES: tuple[Nature, ...] = ("conditional", "plain", "defect")
_DEFINES = re.compile(
    r"\s*+(?:#\s*define|def|(?:pub |export |static |inline )*(?:func|fn|function|void)|(?:macro|function)\s*\()\s*"
)
_TYPE_OR_NOTHING = re.compile(r"(?!.*\b(?:if|while|else)\b)[\w\s:<>*&]*")
_BODY = re.compile(r"\s{0,200}\{")
_DIRECTIVE = re.compile(r"\s*#\s*(?:define\s+(\w+))?")
_FRAMEWORK = re.compile(r"""#\s*include\s*[<"][^\n]{0,100}(?i:catch|gtest)""")


def find(source: Source, vocabulary: Vocabulary, taken: set[int]) -> tuple[list[Skip], list[SkipOccurrence]]:
    """The calls and the definitions."""
    own = {start: end for start, end, _ in vocabulary.names("skip", source.text)}
    words = dict(source.words(rulebook.load("markers")["skip"]["needles"])) | own
    calls, definitions = [], []
    for start, end in words.items():
        name = source.text[start:end]
        nature = _nature(name)
        if not nature and start in own:
            nature = "conditional"
        may_wrap = source.reader.has_statement_macros and rule("skip", "wrappers").fullmatch(name)
        if not (nature or may_wrap) or source.span_at(start):
            continue
        if _DEFINES.fullmatch(source.around(start, end)[0]):
            definitions.append(_definition(source, start, end, taken))
        elif call := _call(source, start, end, nature, vocabulary):
            calls.append(call)
    return calls, definitions


def _nature(name: str) -> Nature | None:
    return next((nature for nature in _NATURES if rule("skip", nature).fullmatch(name)), None)


def _definition(source: Source, start: int, end: int, taken: set[int]) -> SkipOccurrence:
    name = source.text[start:end]
    first, last = source.statement(start)
    body = re.findall(r"\w+", source.code[end : min(last, end + REACH)])
    holds_a_skip = any(_nature(word) for word in body if "SKIP" in word and len(word) < 200)
    lines = own_comment(source, first, last)
    if holds_a_skip or _nature(name):
        taken.update(lines)
    text = " . ".join([about(name, [source.comment_on(line) for line in lines]), *source.strings(end, last)])
    site = Site(source.path, source.line_of(start), "definition", code=source.folded(first, last))
    return SkipOccurrence("skip", name, site, text, sure=holds_a_skip)


def _call(source: Source, start: int, end: int, nature: Nature | None, vocabulary: Vocabulary) -> Skip | None:
    name = source.text[start:end]
    before, after = source.around(start, end)
    is_statement = before.rstrip()[-1:] in ("", ";", "{", "}", ")", ":") or before.rstrip().endswith("else")
    decorates = re.fullmatch(r"\s*@[\w.]*", before) is not None
    stands_alone = is_statement and (after.lstrip().startswith(";") or not (before + after).strip())
    if not (after.lstrip().startswith("(") or decorates or (stands_alone and source.reader.has_statement_macros)):
        return None
    test, last = source.reader.scope(source, start), call_end(source, end)
    if (not nature and not is_statement) or (last == end and not after.strip() and not (decorates or test.is_test)):
        return None
    if _BODY.match(source.code, last) and _TYPE_OR_NOTHING.fullmatch(before) and not test.name:
        return None  # a function's definition
    if _is_wrapped(source, before, test, nature, vocabulary):
        return None
    if not nature and rule("skip", "in_tests").fullmatch(name):
        takes_a_message = re.compile(r'\s*\(\s*[")]').match(source.code, end)
        if takes_a_message and (test.is_test or source.once(_includes_a_framework)):
            nature = "plain"
    if re.compile(r"\s*<<").match(source.code, last):  # GTEST_SKIP() << "why";
        last = max(source.code.find(";", last, last + REACH), last)
    return Skip(name, start, last, test, nature or "conditional", decorates=decorates, sure=nature is not None)


def _is_wrapped(source: Source, before: str, test: Scope, nature: Nature | None, vocabulary: Vocabulary) -> bool:
    """What is inside a skip macro is part of that macro. So is a bare GTEST_SKIP in any macro that defines no test."""
    wrapper = re.split(r"[.:]", test.name)[-1]
    if source.reader.has_preprocessor and (directive := _DIRECTIVE.match(before)):
        wrapper = directive[1] or "SKIP"
        if not test.is_test and ("SKIP" in wrapper or nature != "conditional"):
            return True
    return _nature(wrapper) is not None or any(vocabulary.names("skip", wrapper))


def _includes_a_framework(source: Source) -> bool:
    return _FRAMEWORK.search(source.text) is not None
