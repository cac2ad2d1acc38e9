"""What must hold for Python to reach an expression, with each named constant spelt out."""

import ast
import copy
from collections.abc import Iterator
from itertools import takewhile

from bot.languages.python.imports import Dotted, Imports, Meaning, Place
from bot.languages.python.modules import Definition, Function, Module, last_name
from bot.languages.python.variants import parameter_names
from bot.syntax.conditions import UNKNOWN, Conditions

_DEEPEST = 5  # constants that are made from constants
_LONGEST = 10  # lines of a constant
_OPAQUE = "opaque"  # stands for one that only a run could tell
_PASSES_MARKS_ON = ("param", "parametrize", "fixture", "applymarker", "add_marker", "append", "extend", "list", "tuple")
_HOLDS_MARKS = (ast.List, ast.Tuple, ast.Starred, ast.keyword, ast.BinOp, ast.Attribute)
_LOOP = ast.For | ast.AsyncFor | ast.While
_MAY_NOT_RUN = ast.Try | ast.TryStar | ast.match_case | ast.Lambda
_COMPREHENSION = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


def conditions_at(imports: Imports, module: Module, node: ast.AST, *, is_value: bool) -> Conditions:
    """With `is_value` it is a mark or a decorator, which does nothing unless it is handed on to a test."""
    found = Conditions()
    has_namesake = True  # or is no test at all
    for inner, outer in module.steps_up(node):
        if isinstance(inner, Definition):
            has_namesake = not _is_the_only_test_so_named(module, inner)
        conditions = list(_of_step(imports, module, inner, outer))
        if is_value and _may_drop(module, inner, outer):
            conditions.append(UNKNOWN)
        if isinstance(inner, ast.stmt) and isinstance(outer, Function) and module.is_in_function(outer):
            conditions.append(UNKNOWN)  # nothing shows that it is called
        found = found.around_test(conditions, has_namesake=has_namesake)
    return found


def _of_step(imports: Imports, module: Module, inner: ast.AST, outer: ast.AST) -> Iterator[str]:
    if isinstance(outer, ast.If | ast.IfExp) and inner is not outer.test:
        is_taken = inner is outer.body or (isinstance(outer.body, list) and _block_of(inner, outer) is outer.body)
        yield _held(spelled(imports, module, outer.test), holds=is_taken)
    elif isinstance(outer, ast.BoolOp):
        for earlier in takewhile(lambda value: value is not inner, outer.values):
            yield _held(spelled(imports, module, earlier), holds=isinstance(outer.op, ast.And))
    elif isinstance(outer, _LOOP | _COMPREHENSION | _MAY_NOT_RUN):
        yield UNKNOWN
    if isinstance(inner, ast.stmt) and module.is_in_function(inner):
        yield from _of_returns(imports, module, inner, outer)


def _of_returns(imports: Imports, module: Module, statement: ast.stmt, outer: ast.AST) -> Iterator[str]:
    """Some runs return before they get to the statement."""
    for earlier in _block_of(statement, outer):
        if earlier is statement:
            return
        if not _may_return(earlier):
            continue
        is_plain = isinstance(earlier, ast.If) and isinstance(earlier.body[-1], ast.Return)
        if is_plain and isinstance(earlier, ast.If) and not any(map(_may_return, earlier.orelse)):
            yield _held(spelled(imports, module, earlier.test), holds=False)
        else:
            yield UNKNOWN


def _block_of(statement: ast.AST, outer: ast.AST) -> list[ast.AST]:
    return next(block for _, block in ast.iter_fields(outer) if isinstance(block, list) and statement in block)


def _may_return(node: ast.AST) -> bool:
    if isinstance(node, Definition | ast.expr):
        return False
    return isinstance(node, ast.Return) or any(map(_may_return, ast.iter_child_nodes(node)))


def _held(text: str, *, holds: bool) -> str:
    if holds:
        return text
    return f"not ({text})"


def _may_drop(module: Module, inner: ast.AST, outer: ast.AST) -> bool:
    """Whether a mark may go no further, as in `{"win32": mark}.get(sys.platform)` or `maybe(mark)`."""
    if isinstance(inner, ast.stmt) or not isinstance(inner, ast.expr | ast.keyword):
        return False
    if isinstance(outer, ast.Call):
        return inner is not outer.func and last_name(outer) not in _PASSES_MARKS_ON
    if isinstance(outer, ast.Assign | ast.AnnAssign | ast.AugAssign):
        return module.is_in_function(outer)  # a local variable
    return not isinstance(outer, (*_HOLDS_MARKS, ast.IfExp, ast.BoolOp, ast.stmt))


def _is_the_only_test_so_named(module: Module, definition: Definition) -> bool:
    scope = next(outer for _, outer in module.steps_up(definition) if isinstance(outer, Definition | ast.Module))
    if isinstance(scope, Function) or (isinstance(scope, ast.ClassDef) and scope.bases):
        return False
    bindings = module.bindings(scope)
    return definition.name.lower().startswith("test") and len(bindings[definition.name]) == 1 and "*" not in bindings


def spelled(imports: Imports, module: Module, node: ast.AST) -> str:
    """`sys.platform == 'win32'`, for an `IS_WINDOWS` that is imported from where it is defined as that."""
    try:
        return ast.unparse(_expanded(imports, module, node, 0))
    except RecursionError:
        return UNKNOWN


def _expanded(imports: Imports, module: Module, node: ast.AST, depth: int) -> ast.AST:
    if replacement := _replacement(imports, module, node, depth):
        return replacement
    twin = copy.copy(node)
    for name, value in ast.iter_fields(node):
        if isinstance(value, ast.AST):
            setattr(twin, name, _expanded(imports, module, value, depth))
        elif isinstance(value, list):
            setattr(twin, name, [item and _expanded(imports, module, item, depth) for item in value])
    if isinstance(twin, ast.Attribute) and last_name(twin.value) == _OPAQUE:
        return twin.value
    return twin


def _replacement(imports: Imports, module: Module, node: ast.AST, depth: int) -> ast.AST | None:
    if isinstance(node, ast.Call) and not node.args and not node.keywords:
        return _result_of(imports, imports.meanings(module, node.func), depth)
    meanings = list(dict.fromkeys(imports.meanings(module, node)))
    if not meanings:
        return None
    meaning = meanings[0]
    if len(meanings) > 1 or depth > _DEEPEST:
        return ast.Name(_OPAQUE)
    if isinstance(meaning, Dotted):
        return ast.Name(".".join(meaning.parts))
    if isinstance(meaning.node, ast.arg):
        return ast.Name(_argument(*meaning))
    if isinstance(meaning.node, Definition):
        return None
    value = meaning.module.assigned(meaning.node)
    if not value or (value.end_lineno or 0) - value.lineno > _LONGEST:
        return ast.Name(_OPAQUE)
    return _expanded(imports, meaning.module, value, depth + 1)


def _result_of(imports: Imports, functions: list[Meaning], depth: int) -> ast.AST | None:
    """Of a function that only returns an expression."""
    if len(functions) != 1 or not isinstance(functions[0], Place) or depth > _DEEPEST:
        return None
    module, function = functions[0]
    if not isinstance(function, Function):
        return None
    statements = [node for node in function.body if not isinstance(node, ast.Expr | ast.Import | ast.ImportFrom)]
    if len(statements) == 1 and isinstance(statements[0], ast.Return) and statements[0].value:
        return _expanded(imports, module, statements[0].value, depth + 1)
    return ast.Name(_OPAQUE)


def _argument(module: Module, argument: ast.AST) -> str:
    assert isinstance(argument, ast.arg)
    if argument.arg == "request":
        return "request"
    if any(argument.arg in parameter_names(outer) for _, outer in module.steps_up(argument)):
        return "request.param"
    return _OPAQUE
