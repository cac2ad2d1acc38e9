"""Reads the skips of pytest and unittest, and a project's own that are named like them."""

import re
from collections.abc import Iterator
from dataclasses import replace

from bot.languages.python import LANGUAGE
from bot.languages.python.scopes import scope, statement_start
from bot.syntax import conditions, flags
from bot.syntax.braces import call_end, dotted_start
from bot.syntax.findings import Guard, Nature, Skip, Usage
from bot.syntax.limits import REACH
from bot.syntax.reader import Reader
from bot.syntax.source import Source, Span
from bot.syntax.variables import variable

# A docstring stays a string: taking a generated `#define` for a comment could make a live macro look dead.
SYNTAX = re.compile(
    r"""(?=[#"'])(?:(?P<comment>\#[^\n]*)
      | (?P<string>"{3}(?:[^"\\]++|\\.?|"(?!""))*+(?:"{3})? | '{3}(?:[^'\\]++|\\.?|'(?!''))*+(?:'{3})?
        | "(?:\\.|[^"\\\n])*+"? | '(?:\\.|[^'\\\n])*+'?))""",
    re.VERBOSE | re.DOTALL,
)
_BRANCH = re.compile(r"\s*(?:if|elif|else|except|case)\b")
_MARK = re.compile(r"(?:\w+\.)*mark\.((?:skip|xfail)\w*)")
_CALL = re.compile(
    r"(?:pytest|py\.test)\.(?:skip|xfail|importorskip)|[\w.]+\.skipTest|unittest\.(?:skip\w*|expectedFailure)"
)
_DECORATOR = re.compile(r"(?:\w+\.)*_?(?:skip|xfail|expectedFailure)(?:if\w*|[_A-Z]\w*)?")
_FIRST_ARGUMENT_IS_NO_REASON = re.compile(r'[\w.]*\(\s*(?!["\s)]|(?:reason|strict|raises|run)\s*=)')
# With `\b` before its first word, the engine could not leap from one "from" to the next.
_FROM_A_FRAMEWORK = re.compile(
    r"from(?<!\wfrom) [\w.]*(?:test|testing|outcomes)\b[\w.]* import (\([^()]{0,2000}|.{0,500})"
)
_CARRIER = re.compile(r"[\w.]*\b(?:param|applymarker|add_marker)\Z")


def usage(source: Source, start: int, end: int) -> Usage:
    if source.span_at(start):
        return flags.in_string(source, start, end)
    return variable(source, start, end, constant=r"^$")


def skips(source: Source) -> Iterator[Skip]:
    for start, end in source.words(LANGUAGE.skip_needles):
        if source.span_at(start) or source.code.startswith(".", end):  # as in pytest.skip.Exception
            continue
        first, last = dotted_start(source, start), call_end(source, end)
        name = _usual_name(source, source.code[first:end])
        if _is_a_skip(source, name, first, is_called=last > end):
            yield skip_at(source, name, first, last)


def _usual_name(source: Source, name: str) -> str:
    """Whichever way the file imports pytest or its `mark`."""
    if mark := _MARK.fullmatch(name):
        return f"pytest.mark.{mark[1]}"
    module, dot, rest = name.partition(".")
    if dot and module in source.once(_aliases):
        return f"pytest.{rest}"
    return name


def _is_a_skip(source: Source, name: str, start: int, *, is_called: bool) -> bool:
    line = source.before(start).rpartition("\n")[2]
    if _MARK.fullmatch(name):
        return True
    if name.endswith("SkipTest"):
        return line.rstrip().endswith("raise")
    if _DECORATOR.fullmatch(name) and _is_applied(source, name, line, start, is_called):
        return True
    is_imported = name in source.once(_imported) and not re.search(r"(?:def\s+|\.)$", line)
    return is_called and (is_imported or _CALL.fullmatch(name) is not None)


def _is_applied(source: Source, name: str, line: str, start: int, is_called: bool) -> bool:
    """A project's own decorator on a test, its mark among a parameter's marks, or its helper called in a test."""
    if line.endswith("@"):  # a parser may have a @skip_whitespace
        return bool(
            re.search(r"(?i)skip(?:_?(?:if|unless|on)|$)|fail", name)
            or "test" in source.path.lower() + scope(source, start).name.lower()
        )
    if re.search(r"\b(?:marks|pytestmark)\s*=[\s(\[]*$", line):
        return True
    is_helper = re.fullmatch(r"(?:\w+\.)*_?(?:xfail\w*|skip_?(?:if|unless)\w*)", name, re.IGNORECASE)
    return bool(is_helper and is_called and not line.strip()) and scope(source, start).is_test


def skip_at(source: Source, name: str, start: int, end: int) -> Skip:
    decorates = source.code.endswith("@", 0, start)
    token = start - 1 if decorates else start
    nature = _nature(name.rpartition(".")[2])
    carrier = _carrier(source, start)
    statement = statement_start(source, start)
    head = source.code[statement : min(start, statement + 200)]
    is_a_mark = name.rpartition(".")[2] == "xfail" and ("mark" in name or decorates)
    takes_a_condition = is_a_mark and _FIRST_ARGUMENT_IS_NO_REASON.match(source.code, start) is not None
    is_on_a_parameter = carrier != start and head.lstrip().startswith("@") and nature == "expected"
    skip = Skip(
        name,
        token,
        end,
        scope(source, start),
        nature,
        min(carrier, token),
        decorates,
        has_condition=takes_a_condition or is_on_a_parameter,
    )
    assigned = re.fullmatch(r"(\w+)\s*=[\s(]*", head)
    if assigned and _DECORATOR.fullmatch(assigned[1]):
        return replace(skip, lead=statement, defines=assigned[1])
    if assigned:
        return replace(skip, lead=statement)
    return skip


def _nature(word: str) -> Nature:
    if re.match("_?xfail|expectedFailure", word):
        return "expected"
    if word in ("skip", "skipTest", "SkipTest"):
        return "plain"
    return "conditional"


def _carrier(source: Source, start: int) -> int:
    """Where the call that a mark is handed to begins, such as `pytest.param`. With none, the mark's own start."""
    for opening in reversed(source.enclosing(start, "(")[:2]):
        if carrier := _CARRIER.search(source.before(opening, 60)):
            return opening - len(carrier[0])
    return start


def _aliases(source: Source) -> set[str]:
    return set(re.findall(r"import pytest as (\w+)", source.code))


def _imported(source: Source) -> set[str]:
    """The skipping functions that the file calls by their bare names."""
    lists = _FROM_A_FRAMEWORK.findall(source.code)
    return set(re.findall(r"\b(?:skip|xfail|importorskip)\b", " ".join(lists)))


def guard(source: Source, offset: int, floor: int) -> Guard | None:
    line = source.line_of(statement_start(source, offset))
    if _BRANCH.match(source.code_on(line)):
        return Guard(source.bounds(line)[0] + source.indent_of(line), offset)
    indent = source.indent_of(line)
    for above in range(line - 1, max(line - 60, 0), -1):
        start, code = source.bounds(above)[0], source.code_on(above)
        if start < floor or not indent:
            break
        if code.strip(' \t")]}:') and source.indent_of(above) < indent and source.inside(start) is None:
            indent = source.indent_of(above)
            if _BRANCH.match(code):
                return Guard(start + indent, _head_end(source, start, offset))
    return None


def _head_end(source: Source, start: int, limit: int) -> int:
    if colon := re.compile(r":[ \t]*$", re.MULTILINE).search(source.code, start, limit):
        return colon.start() + 1
    return limit


def outer_guard(source: Source, inner: Guard, floor: int) -> Guard | None:
    """`guard` would take an `if` for its own branch."""
    line = source.line_of(inner.start)
    for above in range(line - 1, source.line_of(max(floor, 0)), -1):
        if source.code_on(above).strip() and source.indent_of(above) < source.indent_of(line):
            return guard(source, source.bounds(above)[1], floor)
    return None


def own_conditions(name: str, code: str) -> list[str] | None:
    if name == "xfail" and "mark" in code:
        return conditions.given_arguments(code)[:1]
    if name in ("xfail", "expectedFailure"):
        return []
    return conditions.of_call(name, code)


def is_docstring(source: Source, span: Span) -> bool:
    if not source.text.startswith(('"""', "'''"), span.start):
        return False
    before = source.before(span.start, REACH).removesuffix("r").rstrip()
    return (not before or before.endswith(":")) and source.inside(span.start) is None


READER = Reader(
    SYNTAX,
    test_start=r"def test",
    usage=usage,
    skips=skips,
    scope=scope,
    guard=guard,
    outer_guard=outer_guard,
    own_conditions=own_conditions,
    is_docstring=is_docstring,
    heading_in_test=re.compile(r"(?i)gh.*"),
)
