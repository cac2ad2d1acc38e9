"""Reads the annotations of JUnit, TestNG and Spock."""

import re
from collections.abc import Iterator

from bot.syntax import conditions
from bot.syntax.braces import (
    SYNTAX,
    call_end,
    dotted_start,
    function_at,
    guard,
    head_start,
    scope_by,
    starts_statement,
    type_at,
    usage,
)
from bot.syntax.findings import Nature, Scope, Skip
from bot.syntax.limits import REACH
from bot.syntax.positions import items
from bot.syntax.reader import Reader
from bot.syntax.source import Source

_FRAMEWORK = re.compile(r"junit|testng|kotlin\.test|spock|scalatest|@Test\b")
_ANNOTATION = re.compile(r"\s*@[\w.:]+")
_ASSUMPTION = re.compile(r"assume(?:True|False|That|NotNull|NoException)?")
_ENABLED = re.compile(r"Enabled(?:On|For|If|In|When|With)(?:[A-Z]\w*)?")
_NEXT_CALL = re.compile(r"\s*\.\s*\w+(?=\s*\()")
_DECLARED = re.compile(r"""\b(?:class|object|interface)\s+(\w+)|(\w++|"++)\s*+\(""")


def skips(source: Source) -> Iterator[Skip]:
    for start, end in source.words(("Disabled", "Ignore", "Enabled", "enabled", "assume")):
        word = source.text[start:end]
        if word == "enabled":
            yield from _switched_off(source, start, end)
        elif _ASSUMPTION.fullmatch(word):
            yield from _assumption(source, start, end)
        elif _ENABLED.fullmatch(word):
            yield from _enabled(source, start, end)
        elif re.fullmatch(r"Disabled(?:[A-Z]\w*)?|Ignore(?:If)?", word) and not source.span_at(start):
            sign = dotted_start(source, start) - 1
            # Database and serialisation libraries have an @Ignore for fields.
            if source.code[sign : sign + 1] == "@" and source.once(_has_tests):
                last = call_end(source, end)
                nature: Nature = "plain" if word in ("Disabled", "Ignore") else "conditional"
                yield Skip(f"@{word}", sign, last, _next_declaration(source, last), nature, decorates=True)


def _enabled(source: Source, start: int, end: int) -> Iterator[Skip]:
    """`@EnabledOnOs` and its like skip everywhere else. Their other strings are part of the condition."""
    sign = dotted_start(source, start) - 1
    if source.span_at(start) or source.code[sign : sign + 1] != "@" or not source.once(_has_tests):
        return
    last, reason = call_end(source, end), ""
    for item in items(source, source.code.index("(", end)) if last > end else ():
        if re.match(r"(?:disabledReason|reason)\s*=", source.code[slice(*item)]):
            reason = " ".join(source.strings(*item))
    name, test = f"@{source.text[start:end]}", _next_declaration(source, last)
    yield Skip(name, sign, last, test, "conditional", decorates=True, reason=reason, edition=2)


def _switched_off(source: Source, start: int, end: int) -> Iterator[Skip]:
    """TestNG's `@Test(enabled = false)`."""
    value = re.compile(r"\s*=\s*false\b").match(source.code, end)
    opening = source.inside(start)
    if value and opening and source.code.endswith("@Test(", 0, opening + 1):
        test = _next_declaration(source, source.closing(opening))
        yield Skip("enabled=false", start, value.end(), test, lead=opening - len("@Test"), decorates=True)


def _assumption(source: Source, start: int, end: int) -> Iterator[Skip]:
    first, last = dotted_start(source, start), call_end(source, end)
    if last == end or source.span_at(start) or not starts_statement(source, first) or not source.once(_has_tests):
        return
    is_bare = source.text[start:end] == "assume"
    if is_bare and not _NEXT_CALL.match(source.code, last):
        return
    while link := _NEXT_CALL.match(source.code, last):  # Truth's `assume().that(a).isTrue()`, and AssertJ's like it
        last = call_end(source, link.end())
    always = re.search(r"True\((?:\"+,)?\s*false\s*[,)]|False\((?:\"+,)?\s*true\s*[,)]", source.code[start:last])
    name, test = source.text[start:end], scope(source, start)
    yield Skip(name, first, last, test, has_condition=not always, reason=_message(source, end, last), edition=2)


def _message(source: Source, end: int, last: int) -> str:
    """JUnit 4 takes it first, JUnit 5 last, and a chain in a call. Other strings are part of the condition."""
    if link := re.compile(r"\.\s*(?:withMessage|as|describedAs)\b").search(source.code, end, last):
        return " ".join(source.strings(link.end(), call_end(source, link.end())))
    given = items(source, source.code.index("(", end))
    texts = (item for item in given if re.match(r'(?:\(\)\s*->\s*)?"', source.code[slice(*item)]))
    return " ".join(text for item in texts if len(given) > 1 for text in source.strings(*item))


def _has_tests(source: Source) -> bool:
    return _FRAMEWORK.search(source.code) is not None


def _next_declaration(source: Source, offset: int) -> Scope:
    outer = scope_by(source, offset, _declaration).name.rpartition(".")[2]
    limit = offset + 10 * REACH
    while offset < limit and (annotation := _ANNOTATION.match(source.code, offset)):
        offset = call_end(source, annotation.end())
    declared = _DECLARED.search(source.code, offset, offset + REACH)
    if not declared:
        return Scope()
    name = source.text[slice(*declared.span(declared.lastindex or 0))].strip("`\"'")
    return Scope(".".join(filter(None, [outer, name])), is_test=True)


def scope(source: Source, offset: int) -> Scope:
    if source.code[offset - 1 : offset] == "@":  # an annotation belongs to the next declaration
        return _next_declaration(source, offset - 1)
    return scope_by(source, offset, _declaration)


def _declaration(source: Source, brace: int) -> Scope | None:
    if found := type_at(source, brace):
        return found
    if function := function_at(source, brace):
        annotated = re.search(r"@\w*Test\b", source.code[head_start(source, brace) : brace])
        return Scope(function.name, is_test=bool(annotated) or function.name.startswith("test"))
    return None


def own_conditions(name: str, code: str) -> list[str] | None:
    if name in ("Disabled", "Ignore"):
        return []
    if _ENABLED.fullmatch(name):  # it names where the test runs, and a pass there shows nothing
        return None
    if _ASSUMPTION.fullmatch(name):
        given = [one for one in conditions.given_arguments(code) if not re.match(r'(?:\(\)\s*->\s*)?"', one)]
        if name not in ("assumeTrue", "assumeFalse") or len(given) != 1 or "->" in given[0]:
            return None
        if name == "assumeFalse":
            return given
        return [] if given == ["false"] else [f"!({given[0]})"]
    return conditions.of_call(name, code)


READER = Reader(
    SYNTAX, usage=usage, skips=skips, scope=scope, guard=guard, own_conditions=own_conditions, test_start=r"@\w*Test\b"
)
