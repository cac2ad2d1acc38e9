"""Reads `t.Skip` and the helpers that wrap it."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from bot.languages.go import LANGUAGE, ginkgo
from bot.syntax import conditions
from bot.syntax.braces import COMMENT, QUOTED, call_end, dotted_start, guard, starts_statement, usage
from bot.syntax.findings import Scope, Skip
from bot.syntax.reader import Reader
from bot.syntax.source import Source

SYNTAX = re.compile(
    rf"""(?=[/"'`])(?:(?P<comment>{COMMENT}) | (?P<string>`[^`]*+`? | {QUOTED} | '(?:\\.|[^'\\\n]){{1,10}}+'))""",
    re.VERBOSE | re.DOTALL,
)
_FUNCTION = re.compile(r"^func *(?:\([^()\n]{0,200}\) *)?(\w+)", re.MULTILINE)
_TESTER = re.compile(r"\b(\w++) +\*?(?:testing\.(?:TB|[TBF])|check\.C|\w*Testing\w*|TB)\b")


class _Function(NamedTuple):
    name: str
    start: int
    end: int


def skips(source: Source) -> Iterator[Skip]:
    yield from ginkgo.pending(source)
    for start, end in source.words(LANGUAGE.skip_needles):
        method = source.text[start:end]
        if _is_declared(source, start):
            continue
        if _is_a_helpers_call(source, start, end):
            yield Skip(method, start, call_end(source, end), _test(source, start), "conditional")
        if method not in ("Skip", "Skipf", "SkipNow") or source.span_at(start) or source.code[end : end + 1] != "(":
            continue
        first = dotted_start(source, start)
        receiver = source.code[first:start].removesuffix(".")
        if not starts_statement(source, first):
            continue
        if _is_of_a_test(source, receiver, method, end):
            yield Skip(f"t.{method}" if receiver else method, first, call_end(source, end), _test(source, start))
        elif receiver in ("", "ginkgo") and ginkgo.name_at(source, start):  # its reason is a variable
            yield Skip(method, first, call_end(source, end), _test(source, start), edition=2)


def _test(source: Source, offset: int) -> Scope:
    function = scope(source, offset)
    if spec := ginkgo.name_at(source, offset):
        return Scope(spec, True, function.body, name_in_ids=function.name)
    return function


def _is_declared(source: Source, start: int) -> bool:
    """As a method of a type that stands in for `testing.T`, or of an interface."""
    brace = source.inside(start)
    if brace is None:
        return source.code_on(source.line_of(start)).startswith("func")
    return source.before(brace, 20).rstrip().endswith("interface")


def _is_a_helpers_call(source: Source, start: int, end: int) -> bool:
    """Such as `testutil.SkipIfRoot(t)`."""
    call = re.compile(r"[Ss]kip(?:If|On|Unless|Without)(?![a-z])\w*\(\s*(\w+)[,)]").match(source.code, start, end + 200)
    return (
        call is not None and call[1] in source.once(_testers) and starts_statement(source, dotted_start(source, start))
    )


def _is_of_a_test(source: Source, receiver: str, method: str, end: int) -> bool:
    """Readers and decoders have a Skip too, which takes a number or nothing."""
    testers = source.once(_testers)
    last = receiver.rpartition(".")[2]
    if last in testers or last in ("T()", "T", "TB", "GinkgoT()"):
        return True
    gives_a_reason = re.compile(r'\(\s*(?:"|fmt\.Sprint)').match(source.code, end) is not None
    if testers or source.path.endswith("_test.go"):
        return gives_a_reason or method == "SkipNow" or last == "t"
    return (method == "Skipf" or receiver.lower() == "ginkgo") and gives_a_reason


def _testers(source: Source) -> set[str]:
    return set(_TESTER.findall(source.code))


def scope(source: Source, offset: int) -> Scope:
    functions = source.once(_functions)
    index = bisect_right(functions, offset, key=lambda function: function.start) - 1
    braces = source.enclosing(offset, "{")
    if index < 0 or not braces or offset > functions[index].end:
        return Scope()
    name = functions[index].name
    return Scope(name, re.match(r"(?:[Tt]est|Benchmark|Fuzz|Example)(?![a-z])", name) is not None, braces[-1] + 1)


def _functions(source: Source) -> list[_Function]:
    """Each ends at a brace that begins a line, or else where the next one begins."""
    functions = []
    limit = len(source.code)
    for head in reversed(list(_FUNCTION.finditer(source.code))):
        end = source.code.find("\n}", head.start(), limit)
        functions.append(_Function(head[1], head.start(), limit if end < 0 else end))
        limit = head.start()
    return functions[::-1]


def _own_conditions(name: str, code: str) -> list[str] | None:
    if re.fullmatch(r"[XP][A-Z][a-z]\w*|Pending", name):
        return []
    return conditions.of_call(name, code)


READER = Reader(SYNTAX, usage=usage, skips=skips, scope=scope, guard=guard, own_conditions=_own_conditions)
