"""The blocks that a change left with nothing in them."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from bot.languages.c.effects import has_no_effect
from bot.languages.c.other_files import namespace_openings, namespace_uses
from bot.languages.c.trees import code_of, node_at
from bot.syntax.change import Change
from bot.syntax.edits import Edit
from bot.syntax.source import Source

_EMPTY = re.compile(r"\{\s*\}")


def emptied_blocks(change: Change) -> Iterator[Edit]:
    """One that holds a comment stays."""
    after = change.after
    for braces in _EMPTY.finditer(after.text):
        origin = change.was_at(braces.start())
        if after.span_at(braces.start()) or (origin is not None and _EMPTY.match(change.before.code, origin)):
            continue
        block = node_at(after, *braces.span())
        if block and block.byte_range == braces.span() and (edit := _without(change, block)):
            has_comment = any(span.is_comment for span in after.spans_in(edit.start, edit.end))
            if "#" not in after.code[edit.start : edit.end] and not has_comment:
                yield edit


def stands_in_a_list(source: Source, statement: Node) -> bool:
    """Whether it can go and leave no `if`, `else` or label without its statement, in any `#if` branch."""
    lists = ("compound_statement", "declaration_list", "translation_unit")
    if not statement.parent or statement.parent.type not in lists:
        return False
    previous = re.sub(r"(?m)^[ \t]*#.*$", "", source.before(statement.start_byte, 2000)).rstrip()
    return statement.parent.type != "compound_statement" or previous.endswith((";", "{", "}"))


def _without(change: Change, block: Node) -> Edit | None:
    source, holder = change.after, block.parent
    if not holder or holder.has_error:
        return None
    if holder.type == "compound_statement" and stands_in_a_list(source, block):
        return Edit(*block.byte_range)
    if holder.type == "else_clause":
        return _without_else(source, holder)
    if holder.type == "if_statement" and _only_tests(source, holder):
        if holder.parent and holder.parent.type == "else_clause":
            return _without_else(source, holder.parent)
    elif not (_is_idle_loop(source, holder) or _is_needless_scope(change, holder)):
        return None
    if stands_in_a_list(source, holder):
        return Edit(*holder.byte_range)
    return None


def _without_else(source: Source, clause: Node) -> Edit | None:
    if _else_follows(source, clause.end_byte):
        return None  # that one would pass to this `if`
    return Edit(len(source.text[: clause.start_byte].rstrip(" \t")), clause.end_byte)


def _else_follows(source: Source, offset: int) -> bool:
    return re.compile(r"(?:\s*#.*)*\s*else\b").match(source.code, offset) is not None


def _only_tests(source: Source, statement: Node) -> bool:
    condition = statement.child_by_field_name("condition")
    if not condition or statement.child_by_field_name("alternative") or _else_follows(source, statement.end_byte):
        return False
    return ";" not in code_of(source, condition) and has_no_effect(source, condition) and not _declares(condition)


def _declares(condition: Node) -> bool:
    return any(child.type == "declaration" for child in condition.named_children)


def _is_idle_loop(source: Source, loop: Node) -> bool:
    """It counts with a variable of its own, or walks a range. A `while` may be waiting for something."""
    if loop.type == "for_range_loop":
        walked = loop.child_by_field_name("right")
        return walked is not None and not loop.child_by_field_name("initializer") and has_no_effect(source, walked)
    if loop.type != "for_statement":
        return False
    start, test = loop.child_by_field_name("initializer"), loop.child_by_field_name("condition")
    counter = re.fullmatch(r"[\w:\s]+\s(\w+)\s*=[^,]*", code_of(source, start))
    if not start or not test or not counter:
        return False
    step = code_of(source, loop.child_by_field_name("update"))
    counts = re.fullmatch(rf"(?:\+\+|--){counter[1]}|{counter[1]}\s*(?:\+\+|--|[-+]=\s*\w+)", step) is not None
    return counts and has_no_effect(source, start) and has_no_effect(source, test)


def _is_needless_scope(change: Change, holder: Node) -> bool:
    if holder.type != "namespace_definition":
        return holder.type == "linkage_specification"
    name = code_of(change.after, holder.child_by_field_name("name")).rpartition("::")[2]
    return not name or len(namespace_openings(change.files, name)) > 1 or not any(namespace_uses(change.files, name))
