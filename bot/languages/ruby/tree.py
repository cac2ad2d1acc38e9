"""A file's syntax tree. Only a parser can tell what `/`, `%`, `?` and `<<` open in Ruby, or what an `end` closes."""

import re

import tree_sitter_ruby
from tree_sitter import Language, Node, Parser

from bot.syntax.limits import check_nesting
from bot.syntax.source import Source, Span

_GRAMMAR = Language(tree_sitter_ruby.language())
_OPENS_A_SPAN = re.compile(r"""[#"'`/%?]|^=begin|^__END__|<<[-~]?["'`\w]""", re.MULTILINE)
_LITERALS = ("string", "regex", "subshell", "string_array", "symbol_array", "delimited_symbol", "character")
BODIES = ("program", "body_statement", "block_body", "then", "else", "begin", "ensure", "do")


def root(source: Source) -> Node:
    # With one byte for each character, the tree's offsets are the text's.
    return Parser(_GRAMMAR).parse(re.sub(r"[^\0-\x7f]", "_", source.text).encode()).root_node


def spans(source: Source) -> list[Span]:
    found: list[Span] = []
    waiting = [source.once(root)]
    while waiting:
        node = waiting.pop()
        start, end = node.byte_range
        if node.type == "comment":
            found.append(Span(start, end - source.text.endswith("\n", start, end), True))
        elif node.type in (*_LITERALS, "heredoc_body", "uninterpreted"):
            found.append(Span(start + source.text.startswith("\n", start), end, False))
        elif node.child_count and _OPENS_A_SPAN.search(source.text, start, end):
            waiting += reversed(node.named_children)
    return [span for span in found if span.start < span.end]


def path_to(source: Source, offset: int) -> list[Node]:
    """From the root to the smallest node at an offset."""
    path = [source.once(root)]
    leaf = path[0].descendant_for_byte_range(offset, offset + 1)
    while leaf and path[-1] != leaf and (child := path[-1].child_with_descendant(leaf)):
        path.append(child)
        check_nesting(len(path))
    return path


def text_of(source: Source, node: Node | None) -> str:
    return source.text[node.start_byte : node.end_byte] if node else ""


def field(source: Source, node: Node, name: str) -> str:
    return text_of(source, node.child_by_field_name(name))


def parts(node: Node | None) -> list[Node]:
    """Less comments and the bodies of heredocs."""
    children = node.named_children if node else []
    return [child for child in children if child.type not in ("comment", "heredoc_body")]


def arguments(call: Node) -> list[Node]:
    return parts(call.child_by_field_name("arguments"))


def statements(owner: Node) -> list[Node]:
    """Of a method, a class, or a call's block."""
    return parts((owner.child_by_field_name("block") or owner).child_by_field_name("body"))


def descendants(node: Node) -> list[Node]:
    """With itself."""
    found = [node]
    for one in found:
        found += one.named_children
    return found


def syntax_error(source: Source) -> int | None:
    node = source.once(root)
    if not node.has_error:
        return None
    while broken := next((child for child in node.children if child.has_error), None):
        node = broken
    return node.start_byte
