"""The imports, variables and private items that only a patch's removed code used. Many crates deny such warnings."""

import re
from collections.abc import Iterator

import tree_sitter_rust
from tree_sitter import Node

from bot.syntax.change import Change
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

_ITEMS = ("function_item", "const_item", "static_item")
_HARMLESS_ATTRIBUTE = re.compile(r"#\[(?:cfg|inline|allow|must_use|doc)\b")


def _role(source: Source, node: Node, offset: int) -> Role:
    parent = node.parent
    if node.type == "string_content":  # `"{name}"` reads it, and an attribute may name a function
        is_read = source.text[offset - 1] in "{:" or ancestor(node, "attribute_item").parent is not None
        return "use" if is_read else None
    if not parent or node.type not in ("identifier", "type_identifier", "shorthand_field_identifier"):
        return None
    if is_field(node, "pattern", "let_declaration"):
        return Declaration((parent.end_byte, ancestor(parent, "block").end_byte))
    if is_field(node, "name", *_ITEMS) and not _is_a_member(parent):
        return Declaration(_item_scope(source, parent), parent.byte_range)
    if _imported(node):
        return Declaration(_item_scope(source, node), ancestor(node, "use_declaration").byte_range)
    return "use"


def _is_a_member(item: Node) -> bool:
    return type_of(ancestor(item, "block", "mod_item", "impl_item", "trait_item")) in ("impl_item", "trait_item")


def _item_scope(source: Source, node: Node) -> tuple[int, int]:
    """An inner module may take its parent's names, so modules are not told apart."""
    block = ancestor(node, "block")
    if block.parent is None:
        return 0, len(source.text) + 1
    return block.byte_range


def _imported(name: Node) -> Node | None:
    """The part of a `use` that brings the name in."""
    if is_field(name, "name", "scoped_identifier") or is_field(name, "alias", "use_as_clause"):
        name = name.parent or name
    return name if type_of(name.parent) in ("use_declaration", "use_list") else None


TREES = TreeReader(lambda path: tree_sitter_rust.language(), _role, hides=False)


def leftovers(change: Change) -> Iterator[Edit]:
    source = change.after
    if source.once(TREES.root).has_error:
        return
    imports = []
    for binding in TREES.orphaned(change):
        name = TREES.node_at(source, binding.declarations[0])
        if len(binding.declarations) > 1 or not name.parent:
            continue
        if name.parent.type == "let_declaration":
            yield _without_variable(source, name.parent, name)
        elif _may_be_needed(change, name, binding.name):
            continue
        elif part := _imported(name):
            imports.append(part)
        else:
            yield from _without_item(source, name.parent)
    for parent, gone in losses(imports, _goes_with).items():
        if parent.type == "use_list":
            yield from without_children(source, parent, gone)
        else:
            yield from _without_item(source, parent)
    yield from TREES.emptied_branches(change)


def _without_variable(source: Source, statement: Node, name: Node) -> Edit:
    value = statement.child_by_field_name("value")
    is_idle = not value or has_no_effect(source, *value.byte_range)
    if is_idle and type_of(statement.prev_named_sibling) != "attribute_item":
        return without_statement(source, *statement.byte_range)
    return Edit(*name.byte_range, f"_{source.text[slice(*name.byte_range)]}")  # a bare `_` would drop a guard at once


def _may_be_needed(change: Change, node: Node, name: str) -> bool:
    """A trait is used without being named, and a module in another file may use its parent's private items."""
    item = ancestor(node, "use_declaration", *_ITEMS)
    may_be_a_trait = name[0].isupper() and not name.isupper()
    if may_be_a_trait or name == "main" or items_of(item)[0].type == "visibility_modifier":
        return True
    has_files = re.search(r"\bmod +\w+ *;|\binclude!", change.after.code)
    return bool(has_files) and any(other.language is change.after.language for other in change.others_holding(name))


def _goes_with(parent: Node, gone: list[Node]) -> bool:
    return parent.type == "scoped_use_list" or (parent.type == "use_list" and len(gone) == len(items_of(parent)))


def _without_item(source: Source, item: Node) -> Iterator[Edit]:
    first = item
    while (above := first.prev_named_sibling) and above.type == "attribute_item":
        if not _HARMLESS_ATTRIBUTE.match(source.code, above.start_byte):
            return
        first = above
    while (above := first.prev_named_sibling) and source.text.startswith(("///", "/**"), above.start_byte):
        first = above  # or it would document the next item
    if type_of(first.prev_named_sibling) != "attribute_item":
        yield without_statement(source, first.start_byte, item.end_byte)
