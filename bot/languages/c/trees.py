"""Parses a file without preprocessing it. The parser gets a view of the code, in which every offset stays as it is."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import tree_sitter_cpp
from tree_sitter import Language, Node, Parser

from bot.syntax.macros.blocks import Block, blocks_of, directive_end
from bot.syntax.macros.switch import Unresolved
from bot.syntax.source import Range, Source

_MOST_VIEWS = 4
_DIRECTIVE = re.compile(r"(?m)^[ \t]*+#")
_STRING = re.compile(r'(?:\b(?:u8|[uUL]))?"+')
_MACRO = r"\b(?:[A-Z][A-Z0-9_]{2,}|__\w+)"
# What stands for an attribute or for nothing, and would derail the parser: `API int f()`, `class API A {`, CUDA's
# `__launch_bounds__(64)` and `<<<1, 2>>>`.
_DECORATION = re.compile(
    rf"""{_MACRO}(?=\s++(?:(?:const|volatile)\s++)*+[\w:]++(?:<[^;{{}}()]{{0,200}}>)?[\s*&]++[A-Za-z_~])
      | (?:(?<=class\ )|(?<=struct\ )){_MACRO}(?=\s++\w++\s*+[:{{])
      | \b__launch_bounds__\s*\([^()]*\)
      | <<<[^;]{{0,400}}?>>>""",
    re.VERBOSE,
)
# A macro that fills its line, with no semicolon.
_LONE_MACRO = re.compile(
    rf"(?:\A|(?<=[;{{}}]))(?:\s*+{_MACRO}(?:[ \t]*\((?:[^()]|\([^()]*\))*+\))?[ \t]*\n(?=\s*+(?:[\w}}]|\Z)))++"
)


class _View(NamedTuple):
    text: str
    root: Node


def node_at(source: Source, start: int, end: int) -> Node | None:
    """The smallest that spans the offsets. None for what no view shows, such as a directive."""
    for view in source.once(_views):
        if view.text[start:end].strip():
            return view.root.descendant_for_byte_range(start, end)
    return None


def ancestors(node: Node) -> Iterator[Node]:
    while node.parent:
        node = node.parent
        yield node


def descendants(node: Node) -> Iterator[Node]:
    """With the node itself."""
    pending = [node]
    while pending:
        yield (node := pending.pop())
        pending += reversed(node.children)


def code_of(source: Source, node: Node | None) -> str:
    if node is None:
        return ""
    return source.code[node.start_byte : node.end_byte]


def directives_of(source: Source) -> list[Range]:
    found: list[Range] = []
    for match in _DIRECTIVE.finditer(source.code):
        if not found or match.start() >= found[-1][1]:
            found.append((match.end() - 1, directive_end(source, match.end())))
    return found


def chains_of(source: Source) -> list[Block]:
    """Its `#if` chains, or none if they do not pair up."""
    try:
        return source.once(blocks_of)
    except Unresolved:
        return []


def _views(source: Source) -> list[_View]:
    """Whole statements of all branches can stand side by side. Branches that split one get a view each."""
    code = _blanked(source.code, source.once(directives_of))
    code = code.encode("ascii", "replace").decode()  # the parser counts bytes
    code = _STRING.sub(lambda match: '""'.ljust(len(match[0]))[: len(match[0])], code)
    split = [bodies for bodies in map(_bodies, chains_of(source)) if not all(_is_whole(code, one) for one in bodies)]
    views = []
    for index in range(min(max(map(len, split), default=1), _MOST_VIEWS)):
        hidden = [body for bodies in split for body in bodies if body != bodies[min(index, len(bodies) - 1)]]
        text = _blanked(code, hidden)
        for pattern in (_LONE_MACRO, _DECORATION):
            text = _blanked(text, [match.span() for match in pattern.finditer(text)])
        views.append(_View(text, Parser(_grammar()).parse(text.encode()).root_node))
    return views


def _bodies(chain: Block) -> list[Range]:
    return [(head.end, following.start) for head, following in pairwise(chain)]


def _is_whole(code: str, body: Range) -> bool:
    text = code[slice(*body)].strip()
    is_balanced = text.count("{") == text.count("}") and text.count("(") == text.count(")")
    return not text or (is_balanced and text.endswith((";", "}")) and not text.startswith(("{", "else")))


def _blanked(code: str, ranges: Iterable[Range]) -> str:
    pieces: list[str] = []
    done = 0
    for start, end in sorted(ranges):
        if end > done:
            start = max(start, done)
            pieces += (code[done:start], " " * (end - start))
            done = end
    return "".join([*pieces, code[done:]])


@cache
def _grammar() -> Language:
    return Language(tree_sitter_cpp.language())
