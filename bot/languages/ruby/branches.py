"""The branches around a statement: `if` and `unless` before it or after it, `and`, `when` and `rescue`."""

from itertools import pairwise
from typing import NamedTuple

from tree_sitter import Node

from bot.languages.ruby.tree import field, path_to
from bot.syntax.findings import Guard
from bot.syntax.source import Source

_TESTS = ("if", "unless", "elsif", "if_modifier", "unless_modifier", "conditional")
_OTHERS = ("else", "when", "in_clause", "rescue")


class Branch(NamedTuple):
    node: Node
    head: Guard
    condition: Node | None  # None if more than that decides
    is_denied: bool = False  # it is taken where the condition does not hold


def branches_at(source: Source, offset: int, floor: int) -> list[Branch]:
    """From the inside out, those that begin after `floor`."""
    pairs = pairwise(path_to(source, offset))
    found = (_branch(source, node, child) for node, child in pairs if node.start_byte >= floor)
    return [branch for branch in found if branch][::-1]


def _branch(source: Source, node: Node, child: Node) -> Branch | None:
    if not child.is_named:
        return None
    if node.type in _OTHERS:
        line_end = source.bounds(source.line_of(node.start_byte))[1]
        return Branch(node, Guard(node.start_byte, min(line_end, child.start_byte)), None)
    if node.type == "binary" and child == node.child_by_field_name("right"):
        sign = field(source, node, "operator")
        if sign not in ("&&", "and", "||", "or"):
            return None
        head = Guard(node.start_byte, child.start_byte)
        return Branch(node, head, node.child_by_field_name("left"), sign in ("||", "or"))
    condition = node.child_by_field_name("condition")
    if node.type not in _TESTS or not condition or child == condition or child.type in ("else", "elsif"):
        return None
    keyword = condition.prev_sibling or condition
    if node.type == "elsif" or child == node.child_by_field_name("alternative"):
        return Branch(node, Guard(keyword.start_byte, condition.end_byte), None)
    return Branch(node, Guard(keyword.start_byte, condition.end_byte), condition, node.type.startswith("unless"))


def guard(source: Source, offset: int, floor: int) -> Guard | None:
    return next((branch.head for branch in branches_at(source, offset, floor)), None)
