"""Whether a name is declared at an offset, as what, and how far that reaches."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from tree_sitter import Node

from bot.languages.c.trees import ancestors, code_of, node_at
from bot.syntax.source import Range, Source

Kind = Literal[
    "macro", "symbol", "function", "variable", "parameter", "type", "alias", "constant", "label", "namespace"
]

_DEFINES = re.compile(r"\s*#\s*(?:define|cmakedefine(?:01)?)\s+")
_DECLARING_MACRO = re.compile(r"\s*\w*(?:DECLARE|DEFINE)[A-Z0-9_]*\s*\(\s*")
_ASSEMBLER = re.compile(r'(?m)^[ \t]*\.(?:set|equ|macro|include|if\w*|section|globl)[ \t]+[\w"(.!]')
_SETS_A_SYMBOL = re.compile(r"\s*\.(?:set|equ|equiv|macro)\s+\.?|\s*(?:\.\w*ALLOC\w*|default)\s+")
_BLOCKS = (
    "compound_statement", "for_statement", "for_range_loop", "if_statement", "while_statement", "switch_statement",
)  # fmt: skip
_CLASSES = ("struct_specifier", "class_specifier", "union_specifier")
_PARAMETERS = ("parameter_declaration", "optional_parameter_declaration", "variadic_parameter_declaration")
_TYPE_PARAMETERS = (
    "type_parameter_declaration", "optional_type_parameter_declaration", "variadic_type_parameter_declaration",
)  # fmt: skip
_WITH_DECLARATORS = ("declaration", "field_declaration", "function_definition", "type_definition", "for_range_loop")
_NAMED: dict[str, Kind] = {
    **dict.fromkeys((*_CLASSES, "enum_specifier", "concept_definition"), "type"),
    "alias_declaration": "alias",
    "namespace_alias_definition": "alias",
    "namespace_definition": "namespace",
    "enumerator": "constant",
}


@dataclass(frozen=True)
class Declaration:
    name: str
    at: int
    kind: Kind
    scope: Range  # where in its file it can be named
    is_local: bool = False  # to a function or a template
    path: tuple[str, ...] = ()  # the namespaces and classes that it is in
    is_member: bool = False
    enum: str = ""  # that it is a constant of
    defines: bool = True  # it is more than a prototype or an `extern`
    is_qualified: bool = False  # `A::f() {}` defines a name that must have been declared
    statement: Node | None = None
    declarator: Node | None = None  # its part of the statement, with any initialiser

    @property
    def owner(self) -> str:
        return "".join(self.path[-1:])


def is_assembler(source: Source) -> bool:
    """An `.inc` file may hold either that or C."""
    return source.path.lower().endswith((".s", ".asm")) or _ASSEMBLER.search(source.code) is not None


def declaration_at(source: Source, start: int, end: int) -> Declaration | None:
    name, whole_file = source.code[start:end], (0, len(source.code))
    before, after = source.around(start, end)
    if _DEFINES.fullmatch(before):
        return Declaration(name, start, "macro", (start, len(source.code)))
    if source.once(is_assembler):
        is_set = before.strip() in ("", ".") and re.match(r"\s*(?::|=(?!=))", after)
        if is_set or _SETS_A_SYMBOL.fullmatch(before):
            return Declaration(name, start, "symbol", whole_file)
        return None
    if _DECLARING_MACRO.fullmatch(before) and re.match(r"\s*[,)]", after):
        return Declaration(name, start, "symbol", whole_file)
    node = node_at(source, start, end)
    if node is None or node.byte_range != (start, end):
        return None
    return _of_node(source, node)


def context_of(source: Source, node: Node) -> tuple[str, ...]:
    """The namespaces and classes whose names code at the node can use unqualified, from the outside in."""
    names: list[str] = []
    for outer in ancestors(node):
        name = outer.child_by_field_name("name")
        if name and name.end_byte <= node.start_byte and _opens_a_scope(source, outer):
            names[:0] = _parts(code_of(source, name))
        elif outer.type == "function_definition":
            head = outer.child_by_field_name("declarator")
            if head and (opening := source.code.find("(", head.start_byte, node.start_byte)) >= 0:
                names[:0] = _parts(source.code[head.start_byte : opening])[:-1]
    return tuple(names)


def _opens_a_scope(source: Source, node: Node) -> bool:
    if node.type == "namespace_definition":
        return not source.code.startswith("inline", node.start_byte)
    if node.type == "enum_specifier":
        return any(child.type in ("class", "struct") for child in node.children)
    return node.type in _CLASSES


def _parts(qualified: str) -> list[str]:
    return re.findall(r"\w+", re.sub(r"<.*>", "", qualified, flags=re.DOTALL))


def _of_node(source: Source, name: Node) -> Declaration | None:
    top = name
    while top.parent and top.parent.type == "qualified_identifier" and top.parent.child_by_field_name("name") == top:
        top = top.parent
    parent = top.parent
    if parent is None:
        return None
    if parent.type == "using_declaration":
        if any(child.type == "namespace" for child in parent.children):
            return None
        return _placed(source, name, "alias", parent)
    if parent.type == "nested_namespace_specifier":
        if next(one.type for one in ancestors(name) if one.type != parent.type) != "namespace_definition":
            return None
        return _placed(source, name, "namespace", parent)
    if parent.type == "labeled_statement" and parent.child_by_field_name("label") == top:
        bodies = [outer for outer in ancestors(name) if outer.type == "compound_statement"] or [parent]
        label = code_of(source, name)
        return Declaration(label, name.start_byte, "label", bodies[-1].byte_range, is_local=True, statement=parent)
    if parent.type == "lambda_capture_initializer" and parent.child_by_field_name("left") == top:
        return _parameter(source, name, parent, top)
    if parent.type in _TYPE_PARAMETERS and parent.child_by_field_name("default_type") != top:
        return _parameter(source, name, parent, top)
    if parent.type in _NAMED and parent.child_by_field_name("name") == top:
        return _named(source, name, parent)
    return _with_declarator(source, name, top)


def _named(source: Source, name: Node, statement: Node) -> Declaration | None:
    found = _placed(source, name, _NAMED[statement.type], statement)
    if statement.type == "enumerator":
        enum = next((outer for outer in ancestors(name) if outer.type == "enum_specifier"), statement)
        return replace(found, enum=code_of(source, enum.child_by_field_name("name")))
    if statement.type.endswith("_specifier") and not statement.child_by_field_name("body"):
        if not re.compile(r"\s*;").match(source.code, statement.end_byte):
            return None  # `struct stat info;`
        return replace(found, defines=False)
    return found


def _with_declarator(source: Source, name: Node, qualified: Node) -> Declaration | None:
    top = qualified
    while top.parent and top.parent.type.endswith("_declarator"):
        if top.parent.child_by_field_name("declarator") not in (top, None):
            return None
        top = top.parent
    statement = top.parent
    if statement is None or top not in statement.children_by_field_name("declarator"):
        return None
    if statement.type in _PARAMETERS:
        return _parameter(source, name, statement, top)
    if statement.type not in _WITH_DECLARATORS or not statement.child_by_field_name("type"):
        return None  # with no type, it is a constructor or a macro
    found = replace(_placed(source, name, "variable", statement), declarator=top)
    if qualifiers := _parts(code_of(source, qualified))[:-1]:
        found = replace(found, path=(*found.path, *qualifiers), is_qualified=True)
    if statement.type == "type_definition":
        return replace(found, kind="alias")
    if statement.type == "function_definition":
        return replace(found, kind="function")
    # In a function, `Lock guard(mutex);` looks like a prototype.
    if qualified.parent and qualified.parent.type == "function_declarator" and not found.is_local:
        return replace(found, kind="function", defines=False)
    is_extern = re.search(r"\bextern\b", source.code[statement.start_byte : top.start_byte]) is not None
    return replace(found, defines=not is_extern or top.type == "init_declarator")


def _parameter(source: Source, name: Node, statement: Node, declarator: Node) -> Declaration | None:
    holders = ("function_definition", "lambda_expression", "catch_clause", "template_declaration")
    others = ("declaration", "field_declaration", "type_definition", "alias_declaration", *_PARAMETERS)
    holder = next((outer for outer in ancestors(statement) if outer.type in (*holders, *others)), statement)
    if holder.type not in holders and any(outer.type == "compound_statement" for outer in ancestors(holder)):
        return None  # `Buffer copy(rows * columns);`
    start, scope = name.start_byte, (name.start_byte, holder.end_byte)
    text = code_of(source, name)
    return Declaration(text, start, "parameter", scope, is_local=True, statement=statement, declarator=declarator)


def _placed(source: Source, name: Node, kind: Kind, statement: Node) -> Declaration:
    start, end = name.start_byte, len(source.code)
    path = context_of(source, name)
    found = Declaration(code_of(source, name), start, kind, (start, end), path=path, statement=statement)
    for outer in ancestors(name):
        if outer.type == "friend_declaration":
            return replace(found, path=path[:-1])
        if outer.type == "field_declaration_list":
            return replace(found, is_member=True, scope=(0, end))
        if outer.type in _BLOCKS:
            return replace(found, is_local=True, scope=(start, outer.end_byte))
    return found
