"""Reads the skips of pytest and unittest, and a project's own that are named like them."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from bot.languages.python import LANGUAGE
from bot.syntax import conditions, flags
from bot.syntax.braces import call_end, dotted_start
from bot.syntax.findings import Guard, Nature, Scope, Skip, Usage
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
_DEFINITION = re.compile(r"^([ \t]*+)(?:async +)?(def|class) +(\w+)", re.MULTILINE)
_BRANCH = re.compile(r"\s*(?:if|elif|else|except|case)\b")
_MARK = re.compile(r"(?:\w+\.)*mark\.((?:skip|xfail)\w*)")
_CALL = re.compile(
    r"(?:pytest|py\.test)\.(?:skip|xfail|importorskip)|[\w.]+\.skipTest|unittest\.(?:skip\w*|expectedFailure)"
)
_DECORATOR = re.compile(r"(?:\w+\.)*_?(?:skip|xfail|expectedFailure)(?:if\w*|[_A-Z]\w*)?")
_CARRIER = re.compile(r"[\w.]*\b(?:param|applymarker|add_marker)\Z")


def usage(source: Source, start: int, end: int) -> Usage:
    if source.span_at(start):
        return flags.in_string(source, start, end)
    return variable(source, start, end, constant=r"^$")


def skips(source: Source) -> Iterator[Skip]:
    for start, end in source.words(LANGUAGE.skip_needles):
        if source.span_at(start) or source.code.startswith(".", end):  # as in pytest.skip.Exception
            continue
        first = dotted_start(source, start)
        name, decorates = source.code[first:end], source.code[first - 1 : first] == "@"
        last, line = call_end(source, end), source.before(first).rpartition("\n")[2]
        if (module := name.partition(".")[0]) != name and module in source.once(_aliases):
            name = "pytest" + name.removeprefix(module)
        if mark := _MARK.fullmatch(name):
            name = f"pytest.mark.{mark[1]}"
        elif name.endswith("SkipTest"):
            if not line.rstrip().endswith("raise"):
                continue
        elif not (_DECORATOR.fullmatch(name) and _is_applied(source, name, line, first, last > end)):
            imported = name in source.once(_imported) and not re.search(r"(?:def\s+|\.)$", line)
            if last == end or not (imported or _CALL.fullmatch(name)):
                continue
        yield _skip(source, name, first, last, decorates)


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


def _skip(source: Source, name: str, start: int, end: int, decorates: bool) -> Skip:
    word, lead = name.rpartition(".")[2], start
    nature: Nature = "expected" if re.match("_?xfail|expectedFailure", word) else "plain"
    if nature == "plain" and word not in ("skip", "skipTest", "SkipTest"):
        nature = "conditional"
    for opening in source.enclosing(start, "(")[:2]:
        if carrier := _CARRIER.search(source.before(opening, 60)):
            lead = opening - len(carrier[0])
    statement = _statement_start(source, start)
    head = source.code[statement : min(start, statement + 200)]
    alias = re.fullmatch(r"(\w+)\s*=[\s(]*", head)
    marked = word == "xfail" and ("mark" in name or decorates)
    has_condition = marked and re.compile(r'[\w.]*\(\s*(?!["\s)]|(?:reason|strict|raises|run)\s*=)').match(
        source.code, start
    )
    return Skip(
        name,
        start - decorates,
        end,
        scope(source, start),
        nature,
        lead=statement if alias else min(lead, start - decorates),
        decorates=decorates,
        has_condition=bool(has_condition) or (lead != start and head.lstrip().startswith("@") and nature == "expected"),
        defines=alias[1] if alias and _DECORATOR.fullmatch(alias[1]) else "",
    )


def _aliases(source: Source) -> set[str]:
    return set(re.findall(r"import pytest as (\w+)", source.code))


def _imported(source: Source) -> set[str]:
    """The skipping functions that the file calls by their bare names."""
    lists = re.findall(r"\bfrom [\w.]*(?:test|testing|outcomes)\b[\w.]* import (\([^()]{0,2000}|.{0,500})", source.code)
    return set(re.findall(r"\b(?:skip|xfail|importorskip)\b", " ".join(lists)))


def _statement_start(source: Source, offset: int) -> int:
    brackets = [found[-1] for kind in "([{" if (found := source.enclosing(offset, kind))]
    return source.statement(min([offset, *brackets]))[0]


def scope(source: Source, offset: int) -> Scope:
    definitions = source.once(_definitions)
    statement = _statement_start(source, offset)
    index = bisect_right(definitions, offset, key=lambda definition: definition[0]) - 1
    indent = source.indent_of(source.line_of(statement))
    if source.code.startswith("@", statement + indent) and index + 1 < len(definitions):
        index += 1  # a decorator belongs to the next definition
    elif index >= 0 and definitions[index][0] < statement:
        while index >= 0 and (definitions[index][1] >= indent or _has_ended(source, definitions[index], statement)):
            index = definitions[index][3]
    chain: list[tuple[int, int, str, int]] = []
    while index >= 0 and len(chain) < 20:
        chain.append(definitions[index])
        index = definitions[index][3]
    # A function inside a test is part of the test.
    tests = [at for at, (_, _, name, _) in enumerate(chain) if re.match(r"test", name)]
    chain = chain[tests[-1] if tests else 0 :]
    if not chain:
        return Scope()
    start, _, name, _ = chain[0]
    is_class = source.code[start : start + REACH].lstrip().startswith("class")
    opening = source.code.find("(", start, source.statement(start)[1])
    body = source.code.find(":", start if opening < 0 else source.closing(opening)) + 1
    is_test = bool(tests) or is_class or (start > offset and not name.lower().startswith(("setup", "_")))
    return Scope(".".join(name for _, _, name, _ in reversed(chain)), is_test, body)


def _has_ended(source: Source, definition: tuple[int, int, str, int], statement: int) -> bool:
    """Whether code that is indented no deeper than the definition stands between the two."""
    ends: dict[int, int] = source.once(_ends)
    start, indent = definition[:2]
    if start not in ends:
        lines = re.compile(rf'\n[ \t]{{0,{indent}}}[^\s")\]}}]').finditer(source.code, start)
        found = (line.start() for line in lines if source.inside(line.end() - 1) is None)
        ends[start] = next(found, len(source.code))
    return ends[start] < statement


def _ends(source: Source) -> dict[int, int]:
    return {}


def _definitions(source: Source) -> list[tuple[int, int, str, int]]:
    """For each `def` and `class`: where it starts, its indent, its name, and the index of the one around it."""
    found: list[tuple[int, int, str, int]] = []
    for match in _DEFINITION.finditer(source.code):
        parent = len(found) - 1
        while parent >= 0 and found[parent][1] >= len(match[1]):
            parent = found[parent][3]
        found.append((match.start(), len(match[1]), match[3], parent))
    return found


def guard(source: Source, offset: int, floor: int) -> Guard | None:
    line = source.line_of(_statement_start(source, offset))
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
                colon = re.compile(r":[ \t]*$", re.MULTILINE).search(source.code, start, offset)
                return Guard(start + indent, colon.start() + 1 if colon else offset)
    return None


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
    usage=usage,
    skips=skips,
    scope=scope,
    guard=guard,
    outer_guard=outer_guard,
    own_conditions=own_conditions,
    is_docstring=is_docstring,
    heading_in_test=re.compile(r"(?i)gh.*"),
)
