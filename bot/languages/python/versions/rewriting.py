"""The edits for a test of versions: its live side stays, or its dead operands go.

What follows a live side that returns goes too. A mark in a variable goes with its uses, unless another file has one.
"""

import ast
import re
from collections.abc import Iterator, Mapping
from itertools import pairwise

from bot.formulas import VersionTest
from bot.languages.python.versions.branches import with_live_side
from bot.languages.python.versions.conditions import Condition, called_name, conditions_in, link_texts
from bot.languages.python.versions.statements import Statement, statement_at
from bot.syntax.edits import Edit
from bot.syntax.macros.switch import Unresolved
from bot.syntax.positions import after, before
from bot.syntax.source import Range, Source

_GIVES_A_BOOL = ("bool", "callable", "endswith", "hasattr", "isinstance", "issubclass", "startswith")


def settled(source: Source, line: int, test: VersionTest, results: Mapping[str, bool]) -> list[Edit]:
    """Raises Unresolved."""
    return with_results(_find(source, line, test.condition.text), results)


def with_results(condition: Condition, results: Mapping[str, bool]) -> list[Edit]:
    """`results` are those of its parts, by their text. Raises Unresolved."""
    statement, owner = condition.statement, condition.owner
    result = results.get(condition.text)
    if result is not None and isinstance(owner, ast.If):
        return with_live_side(statement, result)
    if result is not None and isinstance(owner, ast.IfExp):
        return _with_live_value(statement, owner, result)
    edits = list(_narrowed(statement, condition.node, results))
    if not edits:
        raise Unresolved("no operand of its condition can be dropped alone")
    if _would_be_evaluated(condition, results):
        start, end = statement.span(condition.node)
        return [Edit(start, start, "bool("), *edits, Edit(end, end, ")")]
    return edits


def _find(source: Source, line: int, text: str) -> Condition:
    statement = statement_at(source, source.bounds(line)[1])
    alike = [condition for condition in conditions_in(statement) if condition.text == text]
    if not alike:
        raise Unresolved("another edit has changed its condition; remove it in a second step")
    return min(alike, key=lambda condition: abs(condition.line - line))


def _with_live_value(statement: Statement, node: ast.IfExp, result: bool) -> list[Edit]:
    source = statement.source
    start, end = statement.span(node)
    live, dead = (node.body, node.orelse) if result else (node.orelse, node.body)
    if any(isinstance(inner, ast.Yield | ast.YieldFrom) for inner in ast.walk(dead)):
        raise Unresolved("without its dead side, the function may no longer be a generator")
    if result:
        edit = _without_tail(source, before(source, _keyword(statement, node.body, node.test)[0]), end)
    else:
        edit = Edit(start, after(source, _keyword(statement, node.test, node.orelse)[1]))
    if isinstance(live, ast.Name | ast.Attribute | ast.Call | ast.Subscript | ast.List | ast.Dict):
        return [edit, *_without_parentheses(source, start, end)]
    return [edit]


def _keyword(statement: Statement, left: ast.expr, right: ast.expr) -> Range:
    """The one between two operands."""
    match = re.compile(r"\w+").search(statement.source.code, statement.span(left)[1], statement.span(right)[0])
    assert match
    return match.span()


def _without_tail(source: Source, start: int, end: int) -> Edit:
    """Where they end their lines, what stays keeps its comment, and what goes takes its own."""
    kept_end, gone_end = source.bounds(source.line_of(start))[1], source.bounds(source.line_of(end))[1]
    if kept_end < gone_end and not (source.code[start:kept_end] + source.code[end:gone_end]).strip():
        return Edit(kept_end, gone_end)
    return Edit(start, end)


def _without_parentheses(source: Source, start: int, end: int) -> list[Edit]:
    """Those directly around a stretch of one line, unless they are a call's."""
    is_enclosed = source.code[start - 1 : start] + source.code[end : end + 1] == "()"
    lead = source.before(start - 1)
    is_a_group = re.search(r"(?:[=,(\[]\s*|\b(?:and|or|not|if|elif|return) )\Z", lead)
    if not (is_enclosed and is_a_group) or "\n" in source.text[start:end] or re.match(r"\w", source.code[end + 1 :]):
        return []
    return [Edit(start - 1, start), Edit(end, end + 1)]


def _narrowed(statement: Statement, node: ast.expr, results: Mapping[str, bool]) -> Iterator[Edit]:
    match node:
        case ast.UnaryOp(ast.Not(), operand):
            yield from _narrowed(statement, operand, results)
        case ast.BoolOp():
            kept = _kept(statement, node, results)
            yield from _without_operands(statement, node, kept)
            for operand in kept:
                yield from _narrowed(statement, operand, results)
        case ast.Compare(left, _, [middle, right]) if texts := link_texts(node, statement):
            if results.get(texts[0]):
                yield Edit(statement.span(left)[0], statement.span(middle)[0])
            elif results.get(texts[1]):
                yield Edit(statement.span(middle)[1], statement.span(right)[1])


def _kept(statement: Statement, node: ast.BoolOp, results: Mapping[str, bool]) -> list[ast.expr]:
    idle = isinstance(node.op, ast.And)  # the result with which an operand changes nothing
    kept = [operand for operand in node.values if results.get(statement.text_of(operand)) is not idle]
    return kept or node.values


def _without_operands(statement: Statement, node: ast.BoolOp, kept: list[ast.expr]) -> Iterator[Edit]:
    source = statement.source
    start, end = statement.span(node)
    keywords = [_keyword(statement, left, right) for left, right in pairwise(node.values)]
    ends = [*(before(source, keyword[0]) for keyword in keywords), end]  # with their parentheses
    indexes = [node.values.index(operand) for operand in kept]
    if indexes[0]:
        yield Edit(start, after(source, keywords[indexes[0] - 1][1]))
    for index, following in pairwise([*indexes, len(node.values)]):
        if following > index + 1:
            yield _without_tail(source, ends[index], ends[following - 1])
    if len(kept) == 1 and isinstance(kept[0], ast.Name | ast.Attribute | ast.Call | ast.Compare):
        yield from _without_parentheses(source, start, end)


def _would_be_evaluated(condition: Condition, results: Mapping[str, bool]) -> bool:
    """pytest runs a condition that is a string as code, and `os.getenv("CI") and NEW` gave a bool until now."""
    if not isinstance(condition.owner, ast.Call) or called_name(condition.owner) not in ("skipif", "xfail"):
        return False
    return _may_become_a_string(condition.statement, condition.node, results)


def _may_become_a_string(statement: Statement, node: ast.expr, results: Mapping[str, bool]) -> bool:
    if not isinstance(node, ast.BoolOp):
        return False
    kept = _kept(statement, node, results)
    if kept[-1] is not node.values[-1] and not _is_a_bool(kept[-1]):
        return True
    return any(_may_become_a_string(statement, operand, results) for operand in kept)


def _is_a_bool(node: ast.expr) -> bool:
    match node:
        case ast.Compare() | ast.UnaryOp(ast.Not()):
            return True
        case ast.BoolOp(_, operands):
            return all(map(_is_a_bool, operands))
        case ast.Call():
            return called_name(node) in _GIVES_A_BOOL
    return False
