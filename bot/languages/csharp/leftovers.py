"""What only a patch's removed code used, and the names that it leaves undeclared.

`using` directives stay, since only a compiler knows what a namespace holds.
"""

import re
from collections.abc import Iterator

import tree_sitter_c_sharp
from tree_sitter import Node

from bot.languages.csharp import declarations
from bot.syntax.bindings import still_used
from bot.syntax.change import Change, Fault
from bot.syntax.deletions import without_statement
from bot.syntax.edits import Edit
from bot.syntax.skips.effects import has_no_effect
from bot.syntax.source import Source
from bot.syntax.trees import Declaration, Role, TreeReader, ancestor, is_field, items_of, type_of

_EMPTY_DIRECTIVE = re.compile(r"(?m)^[ \t]*#[ \t]*if\b.*\n\s*#[ \t]*endif\b.*")
_SHARED = ("public", "protected", "internal")


def _role(source: Source, node: Node, offset: int) -> Role:
    if node.type != "identifier":
        return None
    if is_field(node, "name", "local_function_statement", "declaration_expression", "declaration_pattern"):
        return Declaration(ancestor(node, "block").byte_range)
    if is_field(node, "name", "method_declaration", "property_declaration"):
        return Declaration((0, len(source.text) + 1))
    if not is_field(node, "name", "variable_declarator"):
        return "use"
    around = ancestor(node, "block", "for_statement", "declaration_list")
    if around.type == "declaration_list":
        return Declaration((0, len(source.text) + 1))
    return Declaration((node.end_byte, around.end_byte))


_TREES = TreeReader(lambda path: tree_sitter_c_sharp.language(), _role, hides=False)
syntax_error = _TREES.syntax_error


def leftovers(change: Change) -> Iterator[Edit]:
    source = change.after
    for block in _EMPTY_DIRECTIVE.finditer(source.text):
        was_at = change.was_at(block.start())
        was_empty = was_at is None or _EMPTY_DIRECTIVE.match(change.before.text, was_at)
        if not was_empty and not source.span_at(block.start()):
            yield Edit(*block.span())
    if source.once(_TREES.root).has_error:
        return
    for binding in _TREES.orphaned(change):
        if len(binding.declarations) == 1:
            yield from _without(source, _TREES.node_at(source, binding.declarations[0]))
    yield from _TREES.emptied_branches(change)


def _without(source: Source, name: Node) -> Iterator[Edit]:
    """A local variable, or a constant that no other file can see."""
    statement = ancestor(name, "local_declaration_statement", "field_declaration", "block")
    code = source.code[slice(*statement.byte_range)]
    if not name.parent or name.parent.type != "variable_declarator" or not code.endswith(";"):
        return
    if len(items_of(ancestor(name, "variable_declaration"))) > 2 or re.match(r"(?:await|using)\b", code):
        return
    is_local = statement.type == "local_declaration_statement" and type_of(statement.parent) == "block"
    value = source.code.find("=", name.end_byte, statement.end_byte) + 1
    if (is_local or _is_own_constant(source, name)) and value and has_no_effect(source, value, statement.end_byte):
        yield without_statement(source, *statement.byte_range)


def _is_own_constant(source: Source, name: Node) -> bool:
    field = declarations.declaration_at(source, name.start_byte)
    return field is not None and "const" in field.words and not field.attributes and not _is_shared(field)


def _is_shared(member: declarations.Declaration) -> bool:
    if not member.owner or not member.owner.words.isdisjoint(("partial", "interface")):
        return True
    return not member.words.isdisjoint(_SHARED)


def faults(change: Change) -> Iterator[Fault]:
    yield from _TREES.undeclared(change)
    staying = {one.name for one in change.after.once(declarations.declarations)}
    for lost in change.before.once(declarations.declarations):
        if not lost.name or lost.name in staying or "override" in lost.words:
            continue
        others = change.others_holding(lost.name) if _is_shared(lost) else ()
        for source in (change.after, *others):
            is_alike = source.language is change.after.language
            if is_alike and (use := re.search(rf"\b{lost.name}\b", source.code)):
                yield Fault(source, use.start(), still_used(lost.name))
