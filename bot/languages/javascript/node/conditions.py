"""The places where JavaScript chooses by a condition."""

from typing import Literal, NamedTuple

from tree_sitter import Node

from bot.languages.javascript.node.names import text_of
from bot.syntax.source import Source
from bot.syntax.terms import Operator, Term
from bot.syntax.trees import is_field, items_of, type_of

STATEMENT_LISTS = ("program", "statement_block", "switch_case", "switch_default")
_OPERATORS: dict[str, Operator] = {"&&": "and", "||": "or"}
_DEEPEST = 60


class Logic(NamedTuple):
    operator: Operator | None = None
    operands: tuple[Node, ...] = ()


class Choice(NamedTuple):
    kind: Literal["if", "ternary", "skip", "runIf"]
    condition: Node
    owner: Node  # the statement, the expression, the call or the option


def logic_of(node: Node) -> Logic:
    sign = type_of(node.child_by_field_name("operator"))
    if node.type == "parenthesized_expression" and len(items_of(node)) == 1:
        return Logic("brackets", tuple(items_of(node)))
    if node.type == "unary_expression" and sign == "!":
        return Logic("not", tuple(items_of(node)))
    if node.type != "binary_expression" or sign not in _OPERATORS:
        return Logic()
    operands = []
    while node.type == "binary_expression" and type_of(node.child_by_field_name("operator")) == sign:
        node, right = items_of(node)[0], items_of(node)[-1]
        operands.append(right)
    return Logic(_OPERATORS[sign], (node, *reversed(operands)))


def shape_of(node: Node, depth: int = 0) -> Term:
    """With no meanings."""
    operator, operands = logic_of(node)
    if depth > _DEEPEST:
        return Term(*node.byte_range)
    return Term(*node.byte_range, operator, tuple(shape_of(operand, depth + 1) for operand in operands))


def choice_by(source: Source, node: Node) -> Choice | None:
    """If the node is the whole of a condition."""
    parent = node.parent
    if not parent:
        return None
    if parent.parent and is_field(parent, "condition", "if_statement"):
        return Choice("if", node, parent.parent)
    if is_field(node, "condition", "ternary_expression"):
        return Choice("ternary", node, parent)
    if is_field(node, "value", "pair") and text_of(source, parent.child_by_field_name("key")) == "skip":
        return Choice("skip", node, parent)
    if node.type == "shorthand_property_identifier" and text_of(source, node) == "skip":
        return Choice("skip", node, node)
    if parent.type != "arguments" or items_of(parent)[:1] != [node] or not (call := parent.parent):
        return None
    function = call.child_by_field_name("function")
    name = text_of(source, function and function.child_by_field_name("property"))
    if name in ("skipIf", "skip", "fixme"):
        return Choice("skip", node, call)
    if name == "runIf":
        return Choice("runIf", node, call)
    return None


def arms_of(choice: Choice) -> tuple[Node | None, Node | None]:
    """What an `if` or a conditional expression takes when its condition holds, and when it does not."""
    otherwise = choice.owner.child_by_field_name("alternative")
    if otherwise and otherwise.type == "else_clause":
        otherwise = items_of(otherwise)[0]
    return choice.owner.child_by_field_name("consequence"), otherwise


def statements_of(node: Node | None) -> list[Node]:
    if not node:
        return []
    if node.type == "statement_block":
        return items_of(node)
    return [node]


def unreached_after(statement: Node, taken: Node | None) -> list[Node]:
    """The statements below an `if` that do not run once it has taken that arm."""
    last = statements_of(taken)[-1:]
    leaves = ("return_statement", "throw_statement", "break_statement", "continue_statement")
    parent = statement.parent
    if not last or last[0].type not in leaves or not parent or parent.type not in STATEMENT_LISTS:
        return []
    return [later for later in items_of(parent) if later.start_byte >= statement.end_byte]
