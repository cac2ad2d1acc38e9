"""One parsed file: what stands around each node, what each scope binds, and where each name is mentioned."""

import ast
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from pathlib import PurePosixPath

from bot.syntax.source import Source

Function = ast.FunctionDef | ast.AsyncFunctionDef
Definition = Function | ast.ClassDef
Binding = Definition | ast.alias | ast.Name


class Module:
    def __init__(self, source: Source, tree: ast.Module) -> None:
        self.source = source
        self.tree = tree
        self.file = PurePosixPath(source.path)
        self._bindings: dict[ast.AST, dict[str, list[Binding]]] = {}

    @cached_property
    def parents(self) -> dict[ast.AST, ast.AST]:
        return {child: node for node in ast.walk(self.tree) for child in ast.iter_child_nodes(node)}

    def steps_up(self, node: ast.AST) -> Iterator[tuple[ast.AST, ast.AST]]:
        """Each node with its parent, from this one to the top."""
        while parent := self.parents.get(node):
            yield node, parent
            node = parent

    def bindings(self, scope: ast.AST) -> dict[str, list[Binding]]:
        """Of the module, a class or a function, in the file's order. Star imports are under `*`."""
        if scope not in self._bindings:
            found = defaultdict(list)
            for name, node in _bound_in(scope):
                found[name].append(node)
            self._bindings[scope] = dict(found)
        return self._bindings[scope]

    def live(self, scope: ast.AST, name: str, before: int | None = None) -> list[Binding]:
        """The bindings that a name may have at the end of a scope, or before a line."""
        found: list[Binding] = []
        for node in self.bindings(scope).get(name, ()):
            if before is not None and node.lineno >= before:
                break
            statement = node if isinstance(node, Definition) else self.parents[node]
            if self.parents[statement] is scope and not isinstance(statement, ast.AugAssign):
                found.clear()
            found.append(node)
        return found

    def assigned(self, node: ast.AST) -> ast.expr | None:
        """The value, if the node is the name in `name = value`."""
        statement = self.parents.get(node)
        if isinstance(node, ast.Name) and isinstance(statement, ast.Assign | ast.AnnAssign):
            return statement.value
        return None

    @cached_property
    def mentions(self) -> dict[str, list[ast.AST]]:
        """By word: names that are read, attributes, arguments, strings, and imports that rename it."""
        found = defaultdict(list)
        for node in self.parents:
            if word := _word_of(node):
                found[word].append(node)
        return dict(found)

    @cached_property
    def run_time_bases(self) -> dict[str, ast.AST]:
        """By name, the bases of the classes that `type` or a function makes."""
        found: dict[str, ast.AST] = {}
        for node in self.parents:
            bases: list[ast.expr] = []
            if isinstance(node, ast.Call) and last_name(node) in ("type", "new_class"):
                bases = node.args[1:2]
            elif isinstance(node, ast.ClassDef) and self.is_in_function(node):
                bases = node.bases
            found |= {last_name(name): node for base in bases for name in ast.walk(base)}
        return found

    def is_in_function(self, node: ast.AST) -> bool:
        return any(isinstance(outer, Function) for _, outer in self.steps_up(node))

    @cached_property
    def _names_by_line(self) -> dict[int, list[ast.Name]]:
        found = defaultdict(list)
        for node in self.parents:
            if isinstance(node, ast.Name):
                found[node.lineno].append(node)
        return found

    def expression_at(self, offset: int) -> ast.expr | None:
        """The dotted name at an offset, or the call of it."""
        line = self.source.line_of(offset)
        column = len(self.source.text[self.source.bounds(line)[0] : offset].encode(errors="replace"))
        names = [name for name in self._names_by_line[line] if name.col_offset <= column]
        if not names:
            return None
        return self.whole(max(names, key=lambda name: name.col_offset))

    def whole(self, node: ast.expr) -> ast.expr:
        """`a.b.c(d)`, given `a`."""
        while isinstance(parent := self.parents[node], ast.Attribute):
            node = parent
        if isinstance(parent, ast.Call) and parent.func is node:
            return parent
        return node


def parsed(source: Source) -> Module | None:
    text = re.sub(r"\r(?!\n)", " ", source.text.removeprefix("\ufeff"))  # to `ast`, a stray one would begin a line
    try:
        with warnings.catch_warnings(action="ignore"):  # they are for the file's authors
            return Module(source, ast.parse(text))
    except (SyntaxError, ValueError, RecursionError, MemoryError):  # the last two: it nests too deeply
        return None


def last_name(node: ast.AST) -> str:
    """`fixture`, of `pytest.fixture` or of a call of it."""
    if isinstance(node, ast.Call):
        node = node.func
    if isinstance(node, ast.Attribute):
        return node.attr
    if isinstance(node, ast.Name):
        return node.id
    return ""


def keyword(call: ast.AST, name: str) -> ast.expr | None:
    if not isinstance(call, ast.Call):
        return None
    return next((given.value for given in call.keywords if given.arg == name), None)


def literal(node: ast.AST | None) -> object:
    if isinstance(node, ast.Constant):
        return node.value
    return None


def _bound_in(scope: ast.AST) -> Iterator[tuple[str, Binding]]:
    pending: list[ast.AST] = list(reversed(getattr(scope, "body", ())))
    while pending:
        node = pending.pop()
        if isinstance(node, Definition):
            yield node.name, node
        elif isinstance(node, ast.alias):
            yield node.asname or node.name.partition(".")[0], node
        elif isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            yield node.id, node
        elif not isinstance(node, ast.Lambda | ast.comprehension | ast.Call):
            pending += reversed(list(ast.iter_child_nodes(node)))


def _word_of(node: ast.AST) -> str:
    if isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load):
        return last_name(node)
    if isinstance(node, ast.arg):
        return node.arg
    if isinstance(node, ast.alias) and node.asname:
        return node.name
    if isinstance(text := literal(node), str) and text.isidentifier():
        return text
    return ""
