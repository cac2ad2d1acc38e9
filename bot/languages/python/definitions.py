"""A file's functions and classes, as `ast` reads them.

Only the section that a scope is asked for is parsed: from one top-level definition to the next. Where `ast` refuses
a section (a newer Python, Python 2, Cython), indentation decides, for that section alone.
"""

import ast
import re
import warnings
from bisect import bisect_right
from dataclasses import dataclass

from bot.syntax.positions import after
from bot.syntax.source import Range, Source

_TOP_LEVEL = re.compile(r"^(?:(@)|(?:async +)?def |class )", re.MULTILINE)
_HEAD = re.compile(r"^([ \t]*+)(?:async +)?(def|class) +(\w+)", re.MULTILINE)
_LONGEST_SECTION = 2**20  # characters. A longer one is generated data, whose tree would take gigabytes.


@dataclass(frozen=True, eq=False)
class Definition:
    name: str
    is_class: bool
    start: int  # of the line with `def` or `class`
    indent: int
    end: int  # where the code after it begins
    parent: "Definition | None"
    is_in_block: bool = False  # it stands under an `if`, a `try` or their like


def definitions_near(source: Source, offset: int) -> list[Definition]:
    """Those of the section around the offset, in the file's order."""
    section = _section_at(source, offset)
    known = source.once(_parsed_sections)
    if section not in known:
        tree = _parsed(source.text[slice(*section)])
        if tree:
            known[section] = _of_tree(source, tree, source.line_of(section[0]) - 1)
        else:
            known[section] = by_indentation(source, offset)
    return known[section]


def _parsed_sections(source: Source) -> dict[Range, list[Definition]]:
    return {}


def _section_at(source: Source, offset: int) -> Range:
    starts = source.once(_section_starts)
    index = bisect_right(starts, offset)
    return starts[index - 1], next(iter(starts[index : index + 1]), len(source.text))


def _section_starts(source: Source) -> list[int]:
    """A definition begins at its first decorator."""
    starts = [0]
    is_decorated = False
    for match in _TOP_LEVEL.finditer(source.code):
        if not is_decorated:
            starts.append(match.start())
        is_decorated = match[1] is not None
    return starts


def _parsed(text: str) -> ast.Module | None:
    if len(text) > _LONGEST_SECTION:
        return None
    try:
        with warnings.catch_warnings(action="ignore"):  # such as of "\d": they are for the file's authors
            return ast.parse(text.replace("\r", " "))  # to `ast`, a stray carriage return would begin a line
    except (SyntaxError, ValueError, RecursionError, MemoryError):  # the last two: it nests too deeply
        return None


def _of_tree(source: Source, tree: ast.Module, lines_above: int) -> list[Definition]:
    found = []
    pending: list[tuple[ast.AST, Definition | None]] = [(tree, None)]
    while pending:
        outer, parent = pending.pop()
        is_block = not isinstance(outer, ast.Module | ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)
        for node in ast.iter_child_nodes(outer):
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
                line = lines_above + node.lineno
                last_line = lines_above + (node.end_lineno or node.lineno)
                definition = Definition(
                    node.name,
                    is_class=isinstance(node, ast.ClassDef),
                    start=source.bounds(line)[0],
                    indent=source.indent_of(line),
                    end=after(source, source.bounds(last_line)[1]),
                    parent=parent,
                    is_in_block=is_block,
                )
                found.append(definition)
                pending.append((node, definition))
            elif hasattr(node, "body") or isinstance(node, ast.Match):
                pending.append((node, parent))
    return sorted(found, key=lambda definition: definition.start)


def by_indentation(source: Source, offset: int) -> list[Definition]:
    """As `definitions_near`, but each is taken for part of the last one that is indented less."""
    found = []
    parent = None
    start, end = _section_at(source, offset)
    for head in _HEAD.finditer(source.code, start, end):
        indent = len(head[1])
        while parent and parent.indent >= indent:
            parent = parent.parent
        parent = Definition(head[3], head[2] == "class", head.start(), indent, _dedent(source, head, end), parent)
        found.append(parent)
    return found


def _dedent(source: Source, head: re.Match[str], limit: int) -> int:
    """Where code that is indented no deeper than a definition's head begins."""
    lines = re.compile(rf'\n[ \t]{{0,{len(head[1])}}}[^\s")\]}}]').finditer(source.code, head.start(), limit)
    for line in lines:
        if source.inside(line.end() - 1) is None or _HEAD.match(source.code, line.start() + 1):
            return line.start()
    return limit
