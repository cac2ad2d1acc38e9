"""A file's functions and classes, as `ast` reads them.

Only the section that a scope is asked for is parsed. Where `ast` refuses one (a newer Python, Python 2, Cython),
indentation decides.
"""

import ast
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass

from bot.languages.python.sections import Section, section_at
from bot.syntax.positions import after
from bot.syntax.source import Source

_HEAD = re.compile(r"^([ \t]*+)(?:async +)?(def|class) +(\w+)", re.MULTILINE)
_LONGEST_SECTION = 2**18  # characters. A longer one is generated data, whose tree would fill the memory.

_Defines = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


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
    """At least those of the section around the offset, in the file's order."""
    section = section_at(source, offset)
    known = source.once(_parsed_sections)
    if section not in known:
        if tree := _parsed(source, section):
            known[section] = _of_tree(source, section, tree)
        else:
            known[section] = source.once(by_indentation)
    return known[section]


def _parsed_sections(source: Source) -> dict[Section, list[Definition]]:
    return {}


def _parsed(source: Source, section: Section) -> ast.Module | None:
    """Its first line is the head of the class that the section begins in, or is empty."""
    if section.end - section.start > _LONGEST_SECTION:
        return None
    head = f"class {section.owner.name}:" if section.owner else ""
    text = source.text[section.start : section.end].replace("\r", " ")  # to `ast`, a stray one would begin a line
    try:
        with warnings.catch_warnings(action="ignore"):  # such as of "\d": they are for the file's authors
            return ast.parse(f"{head}\n{text}")
    except (SyntaxError, ValueError, RecursionError, MemoryError):  # the last two: it nests too deeply
        return None


def _of_tree(source: Source, section: Section, tree: ast.Module) -> list[Definition]:
    found = []
    lines_above = source.line_of(section.start) - 2
    pending: list[tuple[ast.AST, Definition | None]] = [(tree, None)]
    while pending:
        outer, parent = pending.pop()
        for node in _compound_statements(outer):
            if not isinstance(node, _Defines):
                pending.append((node, parent))
                continue
            line = lines_above + node.lineno
            if section.owner and node.lineno == 1:
                line = source.line_of(section.owner.start)
            last_line = lines_above + (node.end_lineno or node.lineno)
            definition = Definition(
                node.name,
                is_class=isinstance(node, ast.ClassDef),
                start=source.bounds(line)[0],
                indent=source.indent_of(line),
                end=after(source, source.bounds(last_line)[1]),
                parent=parent,
                is_in_block=outer is not tree and not isinstance(outer, _Defines),
            )
            found.append(definition)
            pending.append((node, definition))
    return sorted(found, key=lambda definition: definition.start)


def _compound_statements(outer: ast.AST) -> Iterator[ast.AST]:
    """Those directly inside a node. No definition stands in an expression, so none is searched."""
    for field in ("body", "orelse", "handlers", "finalbody", "cases"):
        for node in getattr(outer, field, ()):
            if hasattr(node, "body") or isinstance(node, ast.Match):
                yield node


def by_indentation(source: Source) -> list[Definition]:
    """All of a file's. Each is taken for part of the last one that is indented less."""
    found = []
    parent = None
    for head in _HEAD.finditer(source.code):
        indent = len(head[1])
        while parent and parent.indent >= indent:
            parent = parent.parent
        parent = Definition(head[3], head[2] == "class", head.start(), indent, _dedent(source, head), parent)
        found.append(parent)
    return found


def _dedent(source: Source, head: re.Match[str]) -> int:
    """Where code that is indented no deeper than a definition's head begins."""
    for line in re.compile(rf'\n[ \t]{{0,{len(head[1])}}}[^\s")\]}}]').finditer(source.code, head.start()):
        if source.inside(line.end() - 1) is None or _HEAD.match(source.code, line.start() + 1):
            return line.start()
    return len(source.code)
