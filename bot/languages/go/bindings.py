"""What each word in a Go file declares or uses."""

import tree_sitter_go
from tree_sitter import Node

from bot.syntax.source import Source
from bot.syntax.trees import Declaration, Role, TreeReader, ancestor, is_field, type_of

_FUNCTIONS = ("function_declaration", "method_declaration", "func_literal", "function_type", "method_elem")
_SCOPES = (
    "block", "if_statement", "for_statement", "expression_switch_statement", "type_switch_statement",
    "expression_case", "type_case", "default_case", "communication_case",
)  # fmt: skip


def _role(source: Source, node: Node, offset: int) -> Role:
    parent = node.parent
    if not parent or node.type not in ("identifier", "package_identifier", "type_identifier"):
        return None
    if parent.type in ("import_spec", "package_clause") or is_field(node, "name", "qualified_type"):
        return None
    if is_field(node, "name", "parameter_declaration", "variadic_parameter_declaration"):
        function = ancestor(node, *_FUNCTIONS)
        body = function.child_by_field_name("body") or node
        return Declaration(body.byte_range)
    if is_field(node, "name", "function_declaration", "var_spec", "const_spec", "type_spec", "type_alias"):
        return _declared(parent, parent.end_byte)
    if is_field(parent, "alias", "type_switch_statement"):
        switch = ancestor(node, "type_switch_statement")
        return Declaration(((switch.child_by_field_name("value") or node).end_byte, switch.end_byte))
    if is_field(parent, "left", "short_var_declaration", "range_clause", "receive_statement", "assignment_statement"):
        return _on_the_left(parent)
    if _is_a_fields_name(source, parent):
        return None
    return "use"


def _declared(declaration: Node, start: int) -> Declaration:
    scope = ancestor(declaration, *_SCOPES)
    if scope.parent is None:
        return Declaration((0, scope.end_byte + 1), declaration.byte_range)
    if declaration.type == "type_spec":  # it may refer to itself
        start = declaration.start_byte
    return Declaration((start, scope.end_byte))


def _on_the_left(names: Node) -> Role:
    operator = type_of(names.next_sibling)
    if operator == ":=" and names.parent:
        return _declared(names.parent, names.parent.end_byte)
    return "write" if operator == "=" else "use"


def _is_a_fields_name(source: Source, element: Node) -> bool:
    """`T{name: 1}`. In a map, the key is a value."""
    if not is_field(element, "key", "keyed_element"):
        return False
    literal = ancestor(element, "composite_literal")
    written = source.code[slice(*(literal.child_by_field_name("type") or element).byte_range)]
    if ancestor(element, "literal_value").parent == literal:
        return not written.startswith(("map[", "["))
    return "]map[" not in written.partition("{")[0]


TREES = TreeReader(lambda path: tree_sitter_go.language(), _role)
