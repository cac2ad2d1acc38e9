"""The conditions in a statement: of an `if`, of a conditional expression, and of a skip."""

import ast
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from bot.languages.python.versions.statements import Statement

_SKIPS = ("skipif", "xfail", "skipIf", "skipUnless")
# No types are known, so a call is judged by its name.
_ONLY_ASKS = re.compile(
    r"_*(?:is|has|have|can|supports)(?:_\w+|[A-Z]\w*)?|isinstance|issubclass|hasattr|getattr|callable|len|type|bool|"
    r"int|str|get|getenv|get_origin|get_args|startswith|endswith|lower|upper|exists|find_spec|system|machine|"
    r"python_implementation"
)


@dataclass(frozen=True)
class Condition:
    statement: Statement
    node: ast.expr
    owner: ast.If | ast.IfExp | ast.Call
    under: tuple[tuple[ast.expr, bool], ...] = ()  # the conditional expressions' tests that lead to it

    @property
    def line(self) -> int:
        return self.statement.source.line_of(self.statement.span(self.node)[0])

    @property
    def is_negated(self) -> bool:
        """Its skip applies when it is false."""
        return isinstance(self.owner, ast.Call) and called_name(self.owner) == "skipUnless"

    @property
    def text(self) -> str:
        text = self.statement.text_of(self.node)
        return f"not ({text})" if self.is_negated else text


def conditions_in(statement: Statement) -> list[Condition]:
    """The outer ones first. A call is listed if it is named like a skip."""
    if not statement.tree:
        return []
    return list(_conditions(statement, statement.tree, ()))


def _conditions(statement: Statement, node: ast.AST, under: tuple[tuple[ast.expr, bool], ...]) -> Iterator[Condition]:
    match node:
        case ast.JoinedStr():  # what is inside has no sure place before Python 3.12
            return
        case ast.IfExp(test, body, orelse):
            yield Condition(statement, test, node, under)
            yield from _conditions(statement, body, (*under, (test, True)))
            yield from _conditions(statement, orelse, (*under, (test, False)))
            return
        case ast.If(test):
            yield Condition(statement, test, node)
        case ast.Call(_, arguments, keywords) if called_name(node) in _SKIPS:
            if called_name(node) in ("skipIf", "skipUnless"):  # their second argument is the reason
                arguments = arguments[:1]
            given = [*arguments, *(keyword.value for keyword in keywords if keyword.arg == "condition")]
            if len(given) == 1:
                yield Condition(statement, given[0], node, under)
    for child in ast.iter_child_nodes(node):
        yield from _conditions(statement, child, under)


def called_name(call: ast.Call) -> str:
    match call.func:
        case ast.Name(name) | ast.Attribute(_, name):
            return name
    return ""


def may_act(node: ast.AST, is_understood: Callable[[ast.Call], bool]) -> bool:
    """Whether to evaluate it may do more than give a value."""
    if isinstance(node, ast.NamedExpr | ast.Await | ast.Yield | ast.YieldFrom):
        return True
    if isinstance(node, ast.Call):
        if is_understood(node):
            return False
        if not _ONLY_ASKS.fullmatch(called_name(node)):
            return True
    return any(may_act(child, is_understood) for child in ast.iter_child_nodes(node))


def link_texts(node: ast.Compare, statement: Statement) -> list[str]:
    """The two halves of `a < b < c`. Empty for any other comparison, and if a side has parentheses to spare."""
    if len(node.ops) != 2:
        return []
    left, middle, right = map(statement.span, (node.left, *node.comparators))
    start, end = statement.span(node)
    code = statement.source.code
    around = code[start : left[0]] + code[left[1] : middle[0]] + code[middle[1] : right[0]] + code[right[1] : end]
    if "(" in around:
        return []
    return [statement.text_between(left[0], middle[1]), statement.text_between(middle[0], right[1])]
