"""The imports, variables and helpers that only a patch's removed code used, and the names that it took from others.

These stay: a name in `__all__`, or that another file imports or patches; an import in `__init__.py`, with `noqa`, for a
side effect, or of what may be a fixture or a test.
"""

import ast
import re
import sys
from collections import defaultdict
from collections.abc import Iterator

from bot.languages.python.bindings import Function, Module, modules_of
from bot.languages.python.blocks import without_statements
from bot.languages.python.exports import is_found_by_name, is_of_tests, uses_elsewhere
from bot.syntax.bindings import Binding, is_gone, orphaned, still_used, undeclared
from bot.syntax.change import Change, Fault
from bot.syntax.deletions import without_some
from bot.syntax.edits import Edit
from bot.syntax.positions import after, before
from bot.syntax.skips.effects import has_no_effect

_MEANT_TO_STAY = re.compile(r"(?i)noqa(?!: *(?![^#]*F401)\w)|unused.import|side.effect|\bregisters?\b|re-?export")
_CACHES = re.compile(r"(?:functools\.)?(?:lru_)?cache\b")


def leftovers(change: Change) -> Iterator[Edit]:
    old, module = modules_of(change)
    unused = [*orphaned(change, old.bindings, module.bindings), *_new_and_unused(change, module)]
    statements: list[ast.stmt] = [node for node in module.passes if change.was_at(module.span(node)[0]) is None]
    aliases: dict[ast.AST, list[ast.alias]] = defaultdict(list)
    for binding in unused:
        if not _may_go(change, module, binding):
            continue
        for at in binding.declarations:
            node = module.declared[at].node
            if isinstance(node, ast.alias):
                aliases[module.parents[node]].append(node)
            elif statement := _idle_statement(module, node):
                statements.append(statement)
            else:
                yield from _without_name(module, node)
    for parent, gone in aliases.items():
        assert isinstance(parent, ast.Import | ast.ImportFrom)
        if len(gone) == len(parent.names):
            statements.append(parent)
        else:
            yield from without_some(change.after, list(map(module.span, parent.names)), set(map(module.span, gone)))
    yield from without_statements(module, statements)


def faults(change: Change) -> Iterator[Fault]:
    old, new = modules_of(change)
    yield from undeclared(change, old.bindings, new.bindings)
    for name, binding in old.top.bindings.items():
        is_declared = name in new.top.bindings and new.top.bindings[name].declarations
        if is_gone(change, binding) and not is_declared and name != "pytestmark":
            yield from (Fault(other, at, still_used(name)) for other, at in uses_elsewhere(change, name))


def _new_and_unused(change: Change, module: Module) -> Iterator[Binding]:
    """An import that took the place of `importorskip`. A probe keeps it, to show that it works."""
    for binding in module.bindings:
        is_new = binding.declarations and all(change.was_at(at) is None for at in binding.declarations)
        if is_new and not binding.uses and not change.is_probe:
            yield binding


def _may_go(change: Change, module: Module, binding: Binding) -> bool:
    namespace = module.declared[binding.declarations[0]].namespace
    nodes = [module.declared[at].node for at in binding.declarations]
    imports = [node for node in nodes if isinstance(node, ast.alias)]
    if namespace.is_inspected or any(_is_meant_to_stay(change, module, alias) for alias in imports):
        return False
    if namespace is not module.top:
        return isinstance(namespace.node, Function)
    if not all(isinstance(node, ast.alias) or _idle_statement(module, node) for node in nodes):
        return False
    name, path = binding.name, change.after.path
    if imports:
        is_offered = path.endswith(("__init__.py", ".pyi")) or any(_may_be_collected(module, one) for one in imports)
    else:
        is_offered = is_found_by_name(name) or not (name.startswith("_") or is_of_tests(path))
    if is_offered or (change.is_probe and not imports):
        return False
    return not any(uses_elsewhere(change, name))


def _is_meant_to_stay(change: Change, module: Module, alias: ast.alias) -> bool:
    source, statement = change.after, module.parents[alias]
    assert isinstance(statement, ast.stmt)
    said = " ".join(source.comment_on(line) for line in {statement.lineno, alias.lineno})
    if alias.asname == alias.name or _MEANT_TO_STAY.search(said):
        return True
    if "." not in alias.name or alias.asname:
        return False
    # If `import a.b` was never followed by `a.b`, it is there for what loading `b` does.
    is_named = len(re.findall(rf"\b{re.escape(alias.name)}\b", change.before.code)) > 1
    return not is_named and alias.name.partition(".")[0] not in sys.stdlib_module_names


def _may_be_collected(module: Module, alias: ast.alias) -> bool:
    """pytest takes an imported test, hook or fixture for the module's own."""
    statement, name = module.parents[alias], alias.asname or alias.name
    if not isinstance(statement, ast.ImportFrom):
        return False
    if not statement.level and str(statement.module).partition(".")[0] in {"pytest", *sys.stdlib_module_names}:
        return False
    is_requested = re.search(rf"""(?:usefixtures|getfixturevalue)\([^()]*["']{name}["']""", module.source.text)
    return is_found_by_name(name) or name in module.parameters or bool(is_requested)


def _idle_statement(module: Module, node: ast.AST) -> ast.stmt | None:
    """The statement that declares the name, if it does nothing else."""
    if isinstance(node, Function):
        is_plain = all(_CACHES.match(ast.unparse(decorator)) for decorator in node.decorator_list)
        return node if is_plain else None
    statement = module.parents[node]
    if not isinstance(statement, ast.Assign | ast.AnnAssign) or len(getattr(statement, "targets", ())) > 1:
        return None
    if isinstance(statement.value, ast.Lambda | None) or has_no_effect(module.source, *module.span(statement.value)):
        return statement
    return None


def _without_name(module: Module, node: ast.AST) -> Iterator[Edit]:
    """What gave the name its value is still done."""
    source, parent = module.source, module.parents[node]
    if isinstance(node, ast.ExceptHandler):
        head = re.compile(r"\s+as\s+\w+(?=\s*:)").search(source.code, module.span(node)[0])
        assert head
        yield Edit(*head.span())
    if not isinstance(node, ast.Name):
        return
    start, end = module.span(node)
    if isinstance(parent, ast.withitem) and source.code.endswith("as", 0, before(source, start)):
        yield Edit(before(source, before(source, start) - len("as")), end)
    elif isinstance(parent, ast.Assign | ast.NamedExpr):
        yield Edit(start, after(source, source.code.index("=", end) + 1))
    elif isinstance(parent, ast.AnnAssign):
        yield Edit(start, after(source, source.code.index("=", module.span(parent.annotation)[1]) + 1))
