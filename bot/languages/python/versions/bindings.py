"""The statements that may have given a name its value."""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from bot.languages.python.versions.statements import Statement, statement_at
from bot.syntax.source import Source

_STAR = re.compile(r"import[ \t]*\*")
_DECLARES = re.compile(r"\b(?:import|def|class)\b")


class Imported(NamedTuple):
    module: str  # with the dots of a relative import
    name: str = ""  # that is taken from it


class Assigned(NamedTuple):
    value: ast.expr
    item: int | None = None  # if the value is unpacked


class Binding(NamedTuple):
    statement: Statement
    scope: Statement | None  # the function or class in which it can be seen
    how: Imported | Assigned | None  # None for any other way, and for an assignment that may not be reached


def visible_bindings(source: Source, name: str, place: Statement | None) -> list[Binding]:
    """Those of every scope around the place, shadowed or not. With no place, those of the module."""
    known = source.once(_known)
    if name not in known:
        known[name] = list(_bindings(source, name))
    scopes: list[Statement | None] = [None]
    if place:
        scopes += [place, *place.ancestors]
    return [binding for binding in known[name] if binding.scope in scopes]


def star_imports(source: Source) -> list[Binding]:
    found = []
    for match in _STAR.finditer(source.code):
        statement = statement_at(source, match.start())
        found += [Binding(statement, None, how) for how in _ways(statement, "*")]
    return found


def names_bound(statement: Statement) -> Iterator[str]:
    """By an assignment or an import."""
    if not statement.tree:
        return
    for node in ast.walk(statement.tree):
        if isinstance(node, ast.alias):
            yield node.asname or node.name
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id


def _known(source: Source) -> dict[str, list[Binding]]:
    return {}


def _bindings(source: Source, name: str) -> Iterator[Binding]:
    seen = set()
    # With `\b` before it, the engine could not leap from one to the next.
    for match in re.finditer(rf"{name}(?<![\w.]{name})\b([.(\[])?", source.code):
        statement = statement_at(source, match.start())
        is_only_used = match[1] and not _DECLARES.search(source.code, statement.start, match.start())
        if is_only_used or statement in seen:
            continue
        seen.add(statement)
        if match.start() < statement.origin:  # in the head of an `except` or a `case`
            yield Binding(statement, statement.scope, None)
        elif re.search(r"\b(?:global|nonlocal)\b", statement.code):
            yield Binding(statement, None, None)
        else:
            yield from (Binding(statement, _scope(statement, name), how) for how in _ways(statement, name))


def _scope(statement: Statement, name: str) -> Statement | None:
    is_a_parameter = statement.keyword == "def" and not re.match(rf"(?:async\s+)?def\s+{name}\b", statement.code)
    if is_a_parameter:
        return statement
    return statement.scope


def _ways(statement: Statement, name: str) -> Iterator[Imported | Assigned | None]:
    if not statement.tree:
        yield None
        return
    for node in ast.walk(statement.tree):
        match node:
            case ast.Import(aliases):
                yield from _modules(aliases, name)
            case ast.ImportFrom(module, aliases, level):
                taken = [alias.name for alias in aliases if (alias.asname or alias.name) == name]
                yield from (Imported("." * level + (module or ""), one) for one in taken)
            case ast.Name(bound, ast.Store() | ast.Del()) if bound == name:
                yield _assignment(statement, node)
            case ast.arg(bound) | ast.FunctionDef(bound) | ast.AsyncFunctionDef(bound) | ast.ClassDef(bound):
                if bound == name:
                    yield None


def _modules(aliases: list[ast.alias], name: str) -> Iterator[Imported]:
    for alias in aliases:
        if alias.asname == name:
            yield Imported(alias.name)
        elif not alias.asname and alias.name.partition(".")[0] == name:
            yield Imported(name)


def _assignment(statement: Statement, name: ast.Name) -> Assigned | None:
    assert statement.tree
    is_in_a_class = statement.parent and statement.parent.keyword == "class"  # a subclass may have another value
    if statement.keyword or statement.parent is not statement.scope or is_in_a_class:
        return None
    match statement.tree.body:
        case [ast.AnnAssign(target, _, ast.expr() as value)] if target is name:
            return Assigned(value)
        case [ast.Assign(targets, value)] if name in targets:
            return Assigned(value)
        case [ast.Assign([ast.Tuple(targets)], value)] if name in targets:
            index = targets.index(name)
            if not any(isinstance(target, ast.Starred) for target in targets[:index]):
                return Assigned(value, index)
    return None
