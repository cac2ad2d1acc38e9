"""Tells functions of one name apart by how many arguments they take, and finds the uses that name no function."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from bot.languages.c.declarations import Declaration, context_of
from bot.languages.c.mentions import WORD, Use, mentions, type_of_variable
from bot.languages.c.trees import ancestors, code_of, descendants, node_at
from bot.syntax.change import Change, Fault
from bot.syntax.source import Source

ANY_NUMBER = range(1000)
_OPERATOR = re.compile(r"\boperator\s*(==|!=|<<|>>|<=|>=|[-+*/%|&^]=?|<|>|\[\]|\(\))\s*\(")
_CALLED = re.compile(r"\b(\w+)\s*\(")


def arity(source: Source, declared: Declaration) -> range:
    """Defaults may stand in another declaration, so only that of a function's first one is sure."""
    if declared.kind != "function" or not declared.declarator:
        return ANY_NUMBER
    return _arity(source, declared.declarator)


def fits(source: Source, use: Use, counts: range) -> bool:
    """Whether the use may be a call with that many arguments. One that is no plain call may be."""
    node = node_at(source, use.at, use.at + 1)
    while node and node.parent and node.parent.type in ("qualified_identifier", "field_expression"):
        node = node.parent
    if not node or not node.parent or node.parent.type != "call_expression" or use.macro:
        return True
    count = _count(source, node.parent.child_by_field_name("arguments"))
    return count is None or count in counts


def uses_of_unnamed(change: Change) -> Iterator[Fault]:
    """Of an operator or a constructor that has gone, on a variable of the changed file whose type is written out."""
    before, after = change.before, change.after
    staying = set(_OPERATOR.findall(after.code))
    for start, end in change.removed:
        for found in _OPERATOR.finditer(before.code, start, end):
            if found[1] not in staying and change.was_supported(found.start()):
                yield from _uses_of_operator(change, found)
        for found in _CALLED.finditer(before.code, start, end):
            if change.was_supported(found.start()) and (declarator := _constructor_at(before, found.start(), found[1])):
                yield from _uses_of_constructor(after, found[1], _arity(before, declarator))


def _arity(source: Source, declarator: Node) -> range:
    parameters = next((one for one in descendants(declarator) if one.type == "parameter_list"), None)
    if not parameters or parameters.has_error or "..." in code_of(source, parameters):
        return ANY_NUMBER
    given = [one.type for one in parameters.named_children if code_of(source, one) != "void"]
    if not given and source.path.endswith((".c", ".h")):
        return ANY_NUMBER  # in C, `()` says nothing
    return range(given.count("parameter_declaration"), len(given) + 1)


def _count(source: Source, arguments: Node | None) -> int | None:
    """A macro, a pack or a template's commas may hide how many there are."""
    if not arguments or arguments.has_error or re.search(r"\.\.\.|[<#]|\b[A-Z_]{3,}\b", code_of(source, arguments)):
        return None
    return len(arguments.named_children)


def _uses_of_operator(change: Change, operator: re.Match[str]) -> Iterator[Fault]:
    before, after = change.before, change.after
    node = node_at(before, operator.start(), operator.start() + 1)
    if not node:
        return
    named = {
        *context_of(before, node)[-1:],
        *WORD.findall(before.code, operator.end(), before.closing(operator.end() - 1)),
    }
    types = {name for name in named if any(one.kind == "type" for one in mentions(after, name).declarations)}
    sign = re.escape(operator[1].rstrip("])"))
    for use in re.finditer(
        rf"(?:\b(\w+)\s*)?(?<![-+<>=!&|]){sign}(?![-+<>=&|])(?=\s*(\w*)(?!\s*[\w.(]|->))", after.code
    ):
        operands = [name for name in use.groups() if name and not after.code.endswith((".", "->"), 0, use.start())]
        is_declaration = bool(use[1]) and (use[1] in types or use[1] == "const")
        if not is_declaration and any(
            types.intersection(type_of_variable(after, one, use.start())) for one in operands
        ):
            yield Fault(after, use.start(), f"this may need the `operator{operator[1]}` that the patch would take out")
            return


def _constructor_at(source: Source, offset: int, name: str) -> Node | None:
    """Its declarator. The compiler supplies those that copy or move, and an aggregate needs none."""
    node = node_at(source, offset, offset + len(name))
    if not node or not node.parent or node.parent.type != "function_declarator":
        return None
    is_in_class = any(one.type == "field_declaration_list" for one in ancestors(node))
    if not is_in_class or context_of(source, node)[-1:] != (name,):
        return None
    if name in WORD.findall(code_of(source, node.parent.child_by_field_name("parameters"))):
        return None
    return node.parent


def _uses_of_constructor(source: Source, name: str, counts: range) -> Iterator[Fault]:
    declarations, uses = mentions(source, name)
    if not any(one.kind == "type" for one in declarations):
        return
    staying = [_arity(source, one) for use in uses if (one := _constructor_at(source, use.at, name))]
    for use in uses:
        call = re.compile(r"(?:\s+\w+)?\s*(\()\s*[\d\"]").match(source.code, use.at + len(name))
        if not call:
            continue
        count = _count(source, node_at(source, call.start(1), source.closing(call.start(1))))
        if count in counts and not any(count in other for other in staying):
            yield Fault(source, use.at, f"this needs the constructor of `{name}` that the patch would take out")
            return
