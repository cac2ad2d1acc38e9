"""What a name in a file stands for, and what a file exports. A name that may change stands for nothing."""

import re
from collections import defaultdict
from collections.abc import Iterator
from posixpath import dirname, join, normpath
from typing import NamedTuple

from tree_sitter import Node

from bot.languages.javascript.leftovers import TREES
from bot.syntax.source import Source
from bot.syntax.trees import ancestor, is_field, items_of, type_of
from bot.syntax.versions import Files

FUNCTIONS = (
    "function_declaration", "generator_function_declaration", "function_expression", "generator_function",
    "arrow_function", "method_definition",
)  # fmt: skip
NAMES = ("identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern")
_BLOCKS = ("statement_block", "switch_body", "for_statement", "for_in_statement", "catch_clause")
_PATTERNS = ("object_pattern", "array_pattern", "rest_pattern", "formal_parameters")
_PATTERN_FIELDS = {
    "pair_pattern": "value",
    "assignment_pattern": "left",
    "object_assignment_pattern": "left",
    "required_parameter": "pattern",
    "optional_parameter": "pattern",
}
_ASSIGNMENTS = ("assignment_expression", "augmented_assignment_expression", "for_in_statement")
_DECLARES = ("class_declaration", "class", "enum_declaration", *FUNCTIONS[:4])
_EXTENSIONS = (".js", ".ts", ".mjs", ".cjs", ".mts", ".cts", ".jsx", ".tsx")


class Binding(NamedTuple):
    name: Node
    scope: Node


def text_of(source: Source, node: Node | None) -> str:
    return source.text[slice(*node.byte_range)] if node else ""


def mentions(source: Source, name: str) -> Iterator[Node]:
    for word in re.finditer(rf"(?<![\w$]){re.escape(name)}(?![\w$])", source.text):
        node = TREES.node_at(source, word.start())
        if node.type in NAMES:
            yield node


def bindings_of(source: Source, use: Node) -> list[Binding]:
    """Those of the nearest scope that has any. An assignment counts as one in every scope."""
    name = text_of(source, use)
    known = source.once(_known_bindings)
    if name not in known:
        known[name] = [Binding(node, scope) for node in mentions(source, name) if (scope := _scope(node))]
    assigned = [one for one in known[name] if one.scope == one.name]
    around = [one for one in known[name] if one.scope.start_byte <= use.start_byte < one.scope.end_byte]
    by_size = defaultdict(list)
    for binding in around:
        by_size[binding.scope.end_byte - binding.scope.start_byte].append(binding)
    return assigned + by_size[min(by_size, default=0)]


def _known_bindings(source: Source) -> dict[str, list[Binding]]:
    return {}


def _scope(name: Node) -> Node | None:
    """None where the name is only read, and the name itself where it is assigned to."""
    target = name
    while (parent := target.parent) and _is_in_a_pattern(target, parent):
        target = parent
    if not parent:
        return None
    if is_field(target, "name", "variable_declarator"):
        is_hoisted = type_of(parent.parent) == "variable_declaration"
        if is_hoisted:
            return ancestor(parent, *FUNCTIONS)
        return ancestor(parent, *_BLOCKS)
    if is_field(target, "left", *_ASSIGNMENTS) or parent.type == "update_expression":
        return name
    if target.type == "formal_parameters" or is_field(target, "parameter", "arrow_function", "catch_clause"):
        return parent
    if is_field(target, "name", *_DECLARES):
        return ancestor(parent, *FUNCTIONS)
    is_renamed = parent.child_by_field_name("alias") not in (None, name)
    if parent.type in ("import_specifier", "import_clause", "namespace_import", "import_require_clause"):
        return None if is_renamed else ancestor(name)
    return None


def _is_in_a_pattern(node: Node, parent: Node) -> bool:
    if parent.type in _PATTERN_FIELDS:
        return is_field(node, _PATTERN_FIELDS[parent.type], parent.type)
    return parent.type in (*_PATTERNS, "parenthesized_expression")


def module_at(specifier: str, source: Source, files: Files) -> Source | None:
    """Only a relative one, and only if no other file could be meant."""
    if not specifier.startswith("."):
        return None
    path = normpath(join(dirname(source.path), specifier))
    stems = (path, re.sub(r"\.[cm]?js$", "", path), normpath(f"{path}/index"))
    if exact := files.get(path):
        return exact
    candidates = {stem + extension for stem in stems for extension in _EXTENSIONS}
    found = [module for candidate in candidates if (module := files.get(candidate))]
    if len(found) != 1:
        return None
    return found[0]


class Export(NamedTuple):
    value: Node  # an expression; or with `origin`, the name that it has there
    origin: Node | None = None  # the string that names another module


def exports_of(source: Source) -> dict[str, list[Export]]:
    """By name; and under `*`, the modules whose exports it passes on."""
    found = defaultdict(list)
    for statement in source.once(TREES.root).named_children:
        if statement.type == "export_statement":
            for name, export in _exported(source, statement):
                found[name].append(export)
    for target in re.finditer(r"\b(?:module\.)?exports(?:\.([\w$]+))?\s*=(?!=)", source.code):
        assignment = ancestor(TREES.node_at(source, target.start()), "assignment_expression")
        is_certain = type_of(assignment.parent and assignment.parent.parent) == "program"
        value = assignment.child_by_field_name("right")
        if not value or not is_certain or (not target[1] and (found or value.type != "object")):
            return {}
        if target[1]:
            found[target[1]].append(Export(value))
            continue
        for name, node in _properties(source, value):
            found[name].append(Export(node))
    if "..." in found:  # what is spread may replace any of them
        return {}
    return found


def _exported(source: Source, statement: Node) -> Iterator[tuple[str, Export]]:
    origin = statement.child_by_field_name("source")
    for child in statement.children:
        if child.type == "*":
            yield "*", Export(child, origin)
        elif child.type in ("export_clause", "lexical_declaration", "variable_declaration"):
            for item in items_of(child):
                if not (own := item.child_by_field_name("name")):
                    continue
                for name in declared_names(own):
                    yield text_of(source, item.child_by_field_name("alias") or name), Export(name, origin)
        elif is_field(child, "value", "export_statement"):
            yield "default", Export(child)
        elif declared := child.child_by_field_name("name"):
            yield text_of(source, declared), Export(declared)


def _properties(source: Source, literal: Node) -> Iterator[tuple[str, Node]]:
    for item in items_of(literal):
        if item.type == "spread_element":
            yield "...", item
        else:
            key = text_of(source, item.child_by_field_name("key") or item).strip("'\"")
            yield key, item.child_by_field_name("value") or item


def declared_names(pattern: Node) -> Iterator[Node]:
    if pattern.type in NAMES:
        yield pattern
    for child in pattern.named_children:
        if _is_in_a_pattern(child, pattern):
            yield from declared_names(child)
