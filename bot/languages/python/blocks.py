"""Takes statements out of Python's blocks. A block that is left with none goes too, or else gets `pass`."""

import ast
from collections.abc import Iterable, Iterator

from bot.languages.python.bindings import Function, Module
from bot.languages.python.lines import line_at
from bot.syntax.deletions import without_statement
from bot.syntax.edits import Edit
from bot.syntax.positions import after, before
from bot.syntax.skips.effects import has_no_effect
from bot.syntax.source import Range


def without_statements(module: Module, statements: Iterable[ast.stmt]) -> Iterator[Edit]:
    gone = set(statements)
    parents = {module.parents[statement] for statement in gone}
    waiting = list(parents)
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.ExceptHandler):
            node = module.parents[node]
        if isinstance(node, ast.stmt) and node not in gone and _does_nothing(module, node, gone):
            gone.add(node)
            parents.add(module.parents[node])
            waiting.append(module.parents[node])
    for parent in parents - gone:
        for field in ("body", "orelse", "finalbody"):
            yield from _of_block(module, parent, field, gone)


def _does_nothing(module: Module, node: ast.stmt, gone: set[ast.stmt]) -> bool:
    if isinstance(node, ast.If):
        return _is_empty([*node.body, *node.orelse], gone) and has_no_effect(module.source, *module.span(node.test))
    if isinstance(node, ast.For):
        return _is_empty([*node.body, *node.orelse], gone) and has_no_effect(module.source, *module.span(node.iter))
    if isinstance(node, ast.Try):
        handling = [statement for handler in node.handlers for statement in handler.body]
        return _is_empty([*node.body, *handling, *node.orelse, *node.finalbody], gone)
    if isinstance(node, ast.With):
        managers = [ast.unparse(item.context_expr).removeprefix("contextlib.") for item in node.items]
        return _is_empty(node.body, gone) and all(manager.startswith("suppress(") for manager in managers)
    return False


def _is_empty(block: list[ast.stmt], gone: set[ast.stmt]) -> bool:
    return all(statement in gone or isinstance(statement, ast.Pass) for statement in block)


def _of_block(module: Module, parent: ast.AST, field: str, gone: set[ast.stmt]) -> Iterator[Edit]:
    source = module.source
    block: list[ast.stmt] = getattr(parent, field, [])
    going = [statement for statement in block if statement in gone]
    if going and len(going) == len(block) and not isinstance(parent, ast.Module):
        start, end = _extent(module, going.pop(0))
        if source.code.startswith("elif", start):
            yield Edit(start, end)
        elif field == "orelse":
            yield Edit(line_at(source, before(source, start) - 1).start, module.span(block[-1])[1])
        else:
            yield Edit(start, end, "pass")
    for statement in going:
        start, end = _extent(module, statement)
        if source.code.startswith(";", after(source, end)):
            yield Edit(start, min(after(source, after(source, end) + 1), line_at(source, start).end))
        elif source.code.endswith(";", 0, before(source, start)) and line_at(source, start).start < start:
            yield Edit(before(source, start) - 1, end)
        else:
            yield without_statement(source, start, end)


def _extent(module: Module, statement: ast.stmt) -> Range:
    start, end = module.span(statement)
    if isinstance(statement, Function) and statement.decorator_list:
        start = module.source.code.rfind("@", 0, module.span(statement.decorator_list[0])[0])
    return start, end
