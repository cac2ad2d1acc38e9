"""What only a patch's removed code used. Go refuses to compile an unused variable or import.

What another file of the package names stays, and so does a constant that `iota` counts.
"""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from tree_sitter import Node

from bot.languages.go.bindings import TREES
from bot.syntax.bindings import Binding, is_gone, still_used
from bot.syntax.change import Change, Fault
from bot.syntax.deletions import without_statement
from bot.syntax.edits import Edit
from bot.syntax.skips.effects import has_no_effect
from bot.syntax.source import Source
from bot.syntax.trees import ancestor, items_of, type_of

_DECLARATIONS = ("short_var_declaration", "var_spec", "const_spec", "function_declaration")
_UNUSED = "it would leave a variable unused, which Go does not compile"


def leftovers(change: Change) -> Iterator[Edit]:
    source = change.after
    orphans = [one for one in TREES.orphaned(change) if len(one.declarations) == 1 and not one.writes]
    unused = {binding.declarations[0] for binding in orphans}
    for binding in orphans:
        name = TREES.node_at(source, binding.declarations[0])
        declaration = ancestor(name, *_DECLARATIONS, "block")
        names = _names(declaration)
        if name not in names or any(one.start_byte not in unused and one.text != b"_" for one in names):
            continue
        if _is_local(name):
            yield from _without_local(source, declaration, names)
        elif not change.is_probe and _is_private_and_idle(change, binding, declaration):
            yield _without(source, declaration)
    yield from _without_imports(change)
    yield from TREES.emptied_branches(change)


def faults(change: Change) -> Iterator[Fault]:
    yield from TREES.undeclared(change)
    for binding in TREES.orphaned(change):
        names = [TREES.node_at(change.after, at) for at in binding.declarations]
        if _is_local(names[0]) and all(type_of(name.parent) in ("expression_list", "var_spec") for name in names):
            yield Fault(change.after, binding.declarations[0], _UNUSED)
    for binding in TREES.compared(change)[0]:
        if is_gone(change, binding) and not _is_local(TREES.node_at(change.before, binding.declarations[0])):
            yield from (Fault(other, at, still_used(binding.name)) for other, at in _in_package(change, binding.name))


def _is_local(name: Node) -> bool:
    return ancestor(name, "block", "parameter_list").parent is not None


def _names(declaration: Node) -> list[Node]:
    if left := declaration.child_by_field_name("left"):
        return items_of(left)
    return [name for name in declaration.children_by_field_name("name") if name.is_named]


def _without_local(source: Source, declaration: Node, names: list[Node]) -> Iterator[Edit]:
    value = declaration.child_by_field_name("right") or declaration.child_by_field_name("value")
    is_a_statement = type_of(declaration.parent) == "statement_list"
    if declaration.type == "short_var_declaration" and not is_a_statement:
        return  # it is in the head of an `if` or a loop
    if not value or has_no_effect(source, *value.byte_range):
        if not _is_counted(declaration):
            yield _without(source, declaration)
    elif is_a_statement:
        yield Edit(declaration.start_byte, value.start_byte, ", ".join("_" for _ in names) + " = ")
    else:
        yield from (Edit(*name.byte_range, "_") for name in names)


def _is_private_and_idle(change: Change, binding: Binding, declaration: Node) -> bool:
    value = declaration.child_by_field_name("value")
    if not binding.name[0].islower() or binding.name in ("init", "main") or _is_counted(declaration):
        return False
    if value and not has_no_effect(change.after, *value.byte_range):
        return False
    return not any(_in_package(change, binding.name))


def _is_counted(declaration: Node) -> bool:
    """The constants after it in its group may take their values from their places."""
    group = declaration.parent
    if declaration.type != "const_spec" or not group:
        return False
    return b"iota" in (group.text or b"") or not all(one.child_by_field_name("value") for one in items_of(group))


def _without(source: Source, declaration: Node) -> Edit:
    """The last of a `var`, a `const` or an `import` takes the keyword with it."""
    while (parent := declaration.parent) and re.match(r"(?:var|const|import)_", parent.type):
        if len(items_of(parent)) > 1:
            break
        declaration = parent
    return without_statement(source, *declaration.byte_range)


def _in_package(change: Change, name: str) -> Iterator[tuple[Source, int]]:
    folder = PurePosixPath(change.after.path).parent
    for other in change.others_holding(name):
        if PurePosixPath(other.path).parent == folder and (use := re.search(rf"(?<![\w.]){name}\b", other.code)):
            yield other, use.start()


def _without_imports(change: Change) -> Iterator[Edit]:
    source = change.after
    old, new = ({one.name for one in side if one.uses and not one.declarations} for side in TREES.compared(change))
    for declaration in source.once(TREES.root).children:
        if declaration.type != "import_declaration":
            continue
        for child in items_of(declaration):
            for spec in items_of(child) if child.type == "import_spec_list" else [child]:
                names = _package_names(source, spec)
                if names & (old - new) and not any(_qualifies(source, name) for name in names - old):
                    yield _without(source, spec)


def _package_names(source: Source, spec: Node) -> set[str]:
    """A package's name is in its own files, so these are the ones that custom allows for the path."""
    if alias := spec.child_by_field_name("name"):
        return {source.text[slice(*alias.byte_range)]}
    path = source.text[slice(*spec.byte_range)].strip('"`')
    last = re.sub(r"[/.]v\d+$", "", path).rpartition("/")[2]
    return {path.rpartition("/")[2], re.sub(r"^go[-.]|[-.]go$|-", "", last), last.rpartition("-")[2]}


def _qualifies(source: Source, name: str) -> bool:
    return re.search(rf"(?<![\w.]){re.escape(name)}\.", source.code) is not None
