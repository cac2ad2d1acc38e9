"""What only a patch's removed code used: imports in all the JVM's languages, and variables and helpers in Java."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

import tree_sitter_java
from tree_sitter import Node

from bot.syntax.balance import unbalanced
from bot.syntax.change import Change, Fault
from bot.syntax.deletions import without_statement
from bot.syntax.edits import Edit
from bot.syntax.skips.effects import has_no_effect
from bot.syntax.source import Source
from bot.syntax.trees import Declaration, Role, TreeReader, ancestor, is_field, items_of, type_of

_IMPORT = re.compile(r"(?m)^import +(?:static +)?[\w.]+\.(?:\w+ +as +)?(\w+);?(?=[ \t]*$)")
_NAME = re.compile(r"(?<![\w.])\w+")
# Outside the code, a name may be read by a link in documentation or by a string's template.
_IN_TEXT = re.compile(r"(?:@(?:link|linkplain|see|throws) +|\[|\$)(\w+)|\$\{([^{}]*)")
_DECLARATIONS = ("local_variable_declaration", "field_declaration", "method_declaration")


def _role(source: Source, node: Node, offset: int) -> Role:
    parent = node.parent
    if node.type == "string_fragment":  # JUnit's annotations name methods
        return "use" if ancestor(node, "annotation").parent else None
    if not parent or node.type != "identifier":
        return None
    if not is_field(node, "name", "variable_declarator", "method_declaration"):
        return "use"
    if type_of(parent.parent) == "local_variable_declaration":
        return Declaration((node.end_byte, ancestor(node, "block", "constructor_body", "for_statement").end_byte))
    return Declaration((0, len(source.text) + 1), parent.byte_range)


_TREES = TreeReader(lambda path: tree_sitter_java.language(), _role, hides=False)


def _is_java(source: Source) -> bool:
    return source.path.endswith(".java")


def syntax_error(source: Source) -> int | None:
    if _is_java(source):
        return _TREES.syntax_error(source)
    return unbalanced(source)


def faults(change: Change) -> Iterable[Fault]:
    if _is_java(change.after):
        return _TREES.undeclared(change)
    return ()


def leftovers(change: Change) -> Iterator[Edit]:
    source = change.after
    old, new = change.before.once(_names_in_use), source.once(_names_in_use)
    for statement in _IMPORT.finditer(source.code):
        if old[statement[1]] and not new[statement[1]]:
            yield Edit(*statement.span())
    if not _is_java(source) or source.once(_TREES.root).has_error:
        return
    for binding in _TREES.orphaned(change):
        if len(binding.declarations) == 1:
            yield from _without(change, _TREES.node_at(source, binding.declarations[0]))
    yield from _TREES.emptied_branches(change)


def _names_in_use(source: Source) -> Counter[str]:
    in_text = " ".join(word for found in _IN_TEXT.findall(source.text) for word in found)
    return Counter(_NAME.findall(_IMPORT.sub("", source.code).replace("..", " ") + " " + in_text))


def _without(change: Change, name: Node) -> Iterator[Edit]:
    source, declaration = change.after, ancestor(name, *_DECLARATIONS)
    is_local = declaration.type == "local_variable_declaration"
    if is_local and type_of(declaration.parent) != "block":
        return
    if not is_local and (change.is_probe or not _is_only_private(source, declaration)):
        return
    if len(declaration.children_by_field_name("declarator")) > 1:
        return
    value = name.parent and name.parent.child_by_field_name("value")
    if not value or has_no_effect(source, *value.byte_range):
        yield without_statement(source, *declaration.byte_range)
    elif is_local and value.type in ("method_invocation", "object_creation_expression"):
        yield Edit(declaration.start_byte, value.start_byte)


def _is_only_private(source: Source, declaration: Node) -> bool:
    """With an annotation, a framework may use it."""
    first = items_of(declaration)[0]
    modifiers = source.code[slice(*first.byte_range)]
    return first.type == "modifiers" and "private" in modifiers.split() and "@" not in modifiers
