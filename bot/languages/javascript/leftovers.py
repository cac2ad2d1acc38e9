"""The imports, variables and functions that only a patch's removed code used, in JavaScript and TypeScript.

Exports stay, and so do React where there is JSX, and everything in a Vue or Svelte file.
"""

import re
from collections.abc import Iterable, Iterator
from functools import partial

import tree_sitter_javascript
import tree_sitter_typescript
from tree_sitter import Node

from bot.languages.javascript.lexer import is_a_component
from bot.syntax.balance import unbalanced
from bot.syntax.change import Change, Fault
from bot.syntax.deletions import without_statement
from bot.syntax.edits import Edit
from bot.syntax.skips.effects import has_no_effect
from bot.syntax.source import Source
from bot.syntax.trees import (
    Declaration,
    Role,
    TreeReader,
    ancestor,
    is_field,
    items_of,
    losses,
    type_of,
    without_children,
)

_FUNCTIONS = (
    "function_declaration", "generator_function_declaration", "function_expression", "generator_function",
    "arrow_function", "method_definition",
)  # fmt: skip
_BLOCKS = ("statement_block", "for_statement", "switch_body")
_NAMES = ("identifier", "type_identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern")
_REQUIRE = re.compile(r'require\(\s*"+\s*\)(?:\.\w+)*')


def _grammar(path: str) -> object:
    if path.endswith(".tsx"):
        return tree_sitter_typescript.language_tsx()
    if path.endswith((".ts", ".mts", ".cts")):
        return tree_sitter_typescript.language_typescript()
    return tree_sitter_javascript.language()


def _role(source: Source, node: Node, offset: int) -> Role:
    parent = node.parent
    if source.once(TREES.root).has_error and node.type not in (*_NAMES, "comment"):
        return "use"  # it may have been misread
    if not parent or node.type not in _NAMES:
        return None
    if parent.type in ("import_specifier", "import_clause", "namespace_import"):
        is_renamed = parent.child_by_field_name("alias") not in (None, node)
        return None if is_renamed else Declaration(_scope(node))
    if is_field(node, "name", "function_declaration", "generator_function_declaration", "class_declaration"):
        return Declaration(_scope(parent, *_BLOCKS), parent.byte_range)
    if declarator := _declarator(node):
        is_hoisted = type_of(declarator.parent) == "variable_declaration"
        return Declaration(_scope(declarator, *(_FUNCTIONS if is_hoisted else _BLOCKS)))
    is_plain_parameter = parent.type == "formal_parameters" or is_field(node, "parameter", "arrow_function")
    if is_plain_parameter or is_field(node, "pattern", "required_parameter", "optional_parameter"):
        return Declaration(ancestor(node, *_FUNCTIONS, "function_type", "method_signature").byte_range)
    return "use"


def _scope(node: Node, *types: str) -> tuple[int, int]:
    around = ancestor(node, *types)
    if around.parent is None:
        return 0, around.end_byte + 1
    return around.byte_range


def _declarator(name: Node) -> Node | None:
    """That of `const name = ...` or `const { name } = ...`."""
    if is_field(name, "value", "pair_pattern") and name.parent:
        name = name.parent
    if type_of(name.parent) == "object_pattern" and name.parent:
        name = name.parent
    return name.parent if is_field(name, "name", "variable_declarator") else None


TREES = TreeReader(_grammar, _role)


def syntax_error(source: Source) -> int | None:
    if is_a_component(source):
        return unbalanced(source)
    return TREES.syntax_error(source)


def faults(change: Change) -> Iterable[Fault]:
    if is_a_component(change.after):
        return ()
    return TREES.undeclared(change)


def leftovers(change: Change) -> Iterator[Edit]:
    source = change.after
    if is_a_component(source):  # the markup uses the script's names, in spellings of its own
        return
    going = []
    for binding in TREES.orphaned(change):
        is_for_jsx = binding.name in ("React", "h", "jsx", "Fragment") and re.search(r"</|/>", source.code)
        if len(binding.declarations) == 1 and not is_for_jsx:
            going.append(TREES.node_at(source, binding.declarations[0]))
    yield from _without(source, going)
    yield from TREES.emptied_branches(change)


def _without(source: Source, names: list[Node]) -> Iterator[Edit]:
    for parent, gone in losses(names, partial(_goes_with, source)).items():
        if parent.type in ("program", "statement_block"):
            yield from (_without_statement(source, statement) for statement in gone)
        elif parent.type == "variable_declarator":
            yield from _only_the_call(source, parent)
        elif _is_a_plain_list(parent):
            yield from without_children(source, parent, gone)


def _without_statement(source: Source, statement: Node) -> Edit:
    start, end = statement.byte_range
    if source.code[end - 1] == ";" and source.code_on(source.line_of(end)).lstrip().startswith(";"):
        end = start + len(source.code[start : end - 1].rstrip())  # that semicolon guards the line which it opens
    return without_statement(source, start, end)


def _goes_with(source: Source, parent: Node, gone: list[Node]) -> bool:
    if parent.type == "variable_declarator":
        value = parent.child_by_field_name("value")
        if not value or value.type in _FUNCTIONS or _REQUIRE.fullmatch(source.code, *value.byte_range):
            return True
        return has_no_effect(source, *value.byte_range)
    if _is_a_plain_list(parent):
        return len(gone) == len(items_of(parent))
    return parent.type in ("import_specifier", "namespace_import", "import_statement", "pair_pattern", *_FUNCTIONS[:2])


def _is_a_plain_list(node: Node) -> bool:
    """`...rest` would gain what its neighbours stop taking, and an export is for other files."""
    lists = ("named_imports", "import_clause", "object_pattern", "lexical_declaration", "variable_declaration")
    if node.type not in lists or type_of(node.parent) in ("export_statement", "for_statement"):
        return False
    return all(item.type != "rest_pattern" for item in node.children)


def _only_the_call(source: Source, declarator: Node) -> Iterator[Edit]:
    statement, value = declarator.parent, declarator.child_by_field_name("value")
    if not statement or not value or not _is_a_plain_list(statement) or len(items_of(statement)) > 1:
        return
    # A statement that begins with a bracket might continue the one above, and one with a keyword might declare.
    if re.match(r"(?!function\b|class\b|async\b)[\w$]", source.code[slice(*value.byte_range)]):
        yield Edit(statement.start_byte, value.start_byte)
