"""Takes out what only the removed code used, and lists what a person must judge.

A function, constant, variable or struct goes if it is `static` or in an unnamed namespace, and so does a source file's
`const`, alias or macro that is no switch. Of a header, only a `static` function that is not `inline` goes. A local goes
with the statements that only set it, and `int n = next();` becomes `(void)next();`. A parameter becomes `int /*n*/` in
C++, and gets `(void)n;` in C, OpenCL and `.h` files. Captures and labels go. An emptied block goes, unless it holds a
comment or its head may do something.

What has an attribute stays, and so does what another `#if` branch, a macro or another file may use.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import pairwise

from tree_sitter import Node

from bot.languages.c.declarations import Declaration
from bot.languages.c.effects import has_no_effect, holds_only_a_value, is_inert, is_scalar, value_of
from bot.languages.c.empty_blocks import emptied_blocks, stands_in_a_list
from bot.languages.c.lost_names import is_undefined_now, lost_declarations
from bot.languages.c.mentions import DEFINE, WORD, Use, directive_at, is_within, local_meant, mentions
from bot.languages.c.other_files import words_of_macros
from bot.languages.c.trees import ancestors, chains_of, code_of, node_at
from bot.languages.c.unused import Unused, is_captured, unused
from bot.syntax.change import Change, Fault
from bot.syntax.edits import Edit
from bot.syntax.macros.blocks import Block
from bot.syntax.macros.conditionals import resolved
from bot.syntax.macros.lines import comment_above, ends_a_paragraph, line_end
from bot.syntax.macros.switch import Switch, Unresolved
from bot.syntax.source import Range, Source

_C = (".c", ".h", ".cl", ".clh")
_CPP = (".cc", ".cpp", ".cxx", ".c++", ".hh", ".hpp", ".hxx", ".h++", ".inl", ".ipp", ".tpp", ".cu", ".cuh", ".hip")
_GPU_QUALIFIERS = re.compile(r"(?:\b__(?:device|host|forceinline|constant|local|private)(?:__)?\s+)+\Z")
_CONSTANT_BODY = re.compile(r"\s*(?:0|1|true|false)?\s*")


def leftovers(change: Change) -> list[Edit]:
    """One kind in a round, so that no two edits overlap."""
    if not _is_c_or_cpp(change.after):
        return []
    steps: list[Callable[[Change], Iterable[Edit]]] = [_dead_branches, _captures, _declarations]
    if not change.is_probe:
        steps += [emptied_blocks, _emptied_chains]
    return next((edits for step in steps if (edits := list(step(change)))), [])


def manual_work(change: Change) -> Iterator[Fault]:
    """Call it once there are no more leftovers."""
    if change.is_probe or not _is_c_or_cpp(change.after):
        return
    for found in unused(change):
        first = found.declarations[0]
        if found.is_read_in_some_builds:
            yield Fault(change.after, first.at, f"`{first.name}` is now used only under an `#if`")
        elif first.kind in ("variable", "function"):
            yield Fault(
                change.after, first.at, f"`{first.name}` is no longer used, and stays since it may do something"
            )


def _is_c_or_cpp(source: Source) -> bool:
    """The shader languages are only read as if they were."""
    return source.path.lower().removesuffix(".in").endswith(_C + _CPP)


def _dead_branches(change: Change) -> Iterator[Edit]:
    """The first chain that tests a macro which only the removed code defined, if the macro is this file's alone."""
    after = change.after
    for name in sorted({lost.name for lost in lost_declarations(change) if lost.kind == "macro"}):
        chains = [chain for chain in chains_of(after) if _tests(after, chain, name)]
        if not chains or name.startswith("_") or not is_undefined_now(change, name) or _had_a_default(change, name):
            continue
        if all(other.path == after.path for other in change.files.holding(name)):
            with suppress(Unresolved):
                yield from resolved(after, chains[0], Switch(name))
                return


def _tests(source: Source, chain: Block, name: str) -> bool:
    return any(
        head.keyword not in ("else", "endif") and name in WORD.findall(source.code, *head.test) for head in chain
    )


def _had_a_default(change: Change, name: str) -> bool:
    """Then a compiler's flag may set it."""
    return (
        re.search(rf"(?:ifndef|undef|!\s*defined)[\s(]*{name}\b[\s)]*#\s*define\s+{name}\b", change.before.code)
        is not None
    )


def _captures(change: Change) -> Iterator[Edit]:
    after = change.after
    listed = re.findall(r"[\[,&]\s*(\w+)\s*(?=[\],])", after.code)
    for name in sorted(change.removed_words.intersection(listed)):
        for use in mentions(after, name).uses:
            if is_captured(after, use) and (edit := _without_capture(change, name, use)):
                yield edit
                return


def _without_capture(change: Change, name: str, use: Use) -> Edit | None:
    after, origin = change.after, change.was_at(use.at)
    if origin is None or _is_used_in_lambda(after, name, use.at) or not _is_used_in_lambda(change.before, name, origin):
        return None
    start = use.at - after.code.endswith("&", 0, use.at)
    declared = local_meant(after, name, use)
    is_copy_of_an_object = start == use.at and not (declared and is_inert(after, declared))
    if is_copy_of_an_object or name in words_of_macros(change.files, after, _lambda_at(after, use.at)):
        return None
    return _without_item(after, start, use.at + len(name))


def _lambda_at(source: Source, offset: int) -> Range:
    node = node_at(source, offset, offset + 1)
    if not node:
        return (0, 0)
    return next((one.byte_range for one in ancestors(node) if one.type == "lambda_expression"), (0, 0))


def _is_used_in_lambda(source: Source, name: str, capture: int) -> bool:
    extent = _lambda_at(source, capture)
    return any(use.at != capture and is_within(use.at, extent) for use in mentions(source, name).uses)


def _without_item(source: Source, start: int, end: int) -> Edit:
    """Of a list with commas."""
    if comma := re.compile(r"\s*,\s*").match(source.code, end):
        return Edit(start, comma.end())
    if comma := re.search(r"\s*,\s*\Z", source.before(start)):
        return Edit(start - len(comma[0]), end)
    return Edit(start, end)


def _declarations(change: Change) -> list[Edit]:
    """Of two that touch, the second waits for the next round."""
    taken: list[Edit] = []
    touched: set[int] = set()
    for found in unused(change):
        edits = _without(change, found)
        offsets = {offset for edit in edits for offset in range(edit.start, edit.end + 1)}
        if touched.isdisjoint(offsets):
            taken += edits
            touched |= offsets
    return taken


def _without(change: Change, found: Unused) -> list[Edit]:
    """All of it, or nothing."""
    source = change.after
    if found.is_read_in_some_builds or (found.writes and not is_scalar(source, found.declarations[0])):
        return []
    edits = [_without_declaration(source, declared) for declared in found.declarations]
    edits += [_without_write(source, statement) for statement in found.writes]
    if None in edits:
        return []
    return [edit for edit in edits if edit]


def _without_declaration(source: Source, declared: Declaration) -> Edit | None:
    statement = declared.statement
    if not statement:
        return _without_macro(source, declared)
    if declared.kind == "label":
        return _without_label(source, declared, statement)
    if declared.kind == "parameter":
        return _unnamed(source, declared, statement)
    if declared.kind == "variable" and not holds_only_a_value(source, declared):
        return _only_its_effect(source, declared, statement)
    declarators = statement.children_by_field_name("declarator")
    if len(declarators) > 1 and declared.declarator:
        return _without_item(source, *declared.declarator.byte_range)
    if declared.declarator and "structured_binding_declarator" in str(declared.declarator):
        return None
    if declared.kind != "function" and _defines_more(source, declared, statement):
        return None
    return _without_statement(source, statement)


def _defines_more(source: Source, declared: Declaration, statement: Node) -> bool:
    """As `enum Mode { FAST } mode;` does."""
    kind = statement.child_by_field_name("type")
    if declared.kind == "type":
        return (
            statement.type == "enum_specifier"
            or re.search(r"\b(?:friend|static)\b", code_of(source, statement)) is not None
        )
    return kind is not None and kind.child_by_field_name("body") is not None


def _without_statement(source: Source, statement: Node) -> Edit | None:
    while statement.parent and statement.parent.type == "template_declaration":
        statement = statement.parent
    start, end = statement.byte_range
    if not stands_in_a_list(source, statement):
        return None
    if qualifiers := _GPU_QUALIFIERS.search(source.before(start)):
        start -= len(qualifiers[0])
    if (macro := re.search(r"\w\s*\Z", source.before(start))) and not directive_at(source, start - len(macro[0])):
        return None  # it belongs to the statement, and may export the name
    if semicolon := re.compile(r"[ \t]*;").match(source.code, end):
        end = semicolon.end()
    if any(len({start < head.start < end for head in chain}) > 1 for chain in chains_of(source)):
        return None
    if re.search(r"#\s*(?:define|undef|include|pragma\s+(?!unroll|omp))", source.code[start:end]):
        return None
    return _with_comment(source, start, end)


def _with_comment(source: Source, start: int, end: int) -> Edit:
    """A comment above is its own, unless it heads more code."""
    line = source.line_of(start)
    first = source.bounds(line)[0]
    if source.code[first:start].strip() or source.code[end : source.bounds(source.line_of(end))[1]].strip():
        return Edit(start, end + source.text.startswith(" ", end))
    above = comment_above(source, line)
    is_alone = ends_a_paragraph(source, source.line_of(end) + 1) or source.code[end - 1] == "}"
    if above and is_alone:
        return Edit(source.bounds(above[0])[0], end)
    return Edit(start, end)


def _without_macro(source: Source, declared: Declaration) -> Edit | None:
    """A switch stays: it may be a marker of its own, and have a ticket."""
    directive = directive_at(source, declared.at)
    if not directive or not (define := DEFINE.match(source.code, directive[0])):
        return None
    if _CONSTANT_BODY.fullmatch(source.code, define.end(), directive[1]) or "WORKAROUND" in declared.name.upper():
        return None
    return _with_comment(source, *directive)


def _without_label(source: Source, declared: Declaration, statement: Node) -> Edit | None:
    label = re.compile(r"\w+\s*:[ \t]*;?[ \t]*").match(source.text, declared.at)
    if not label or not stands_in_a_list(source, statement):
        return None
    return Edit(*label.span())


def _unnamed(source: Source, declared: Declaration, statement: Node) -> Edit | None:
    bodies = (one.child_by_field_name("body") for one in ancestors(statement) if one.end_byte == declared.scope[1])
    body = next(bodies, None)
    if not body or not statement.parent or statement.parent.type != "parameter_list":
        return None
    if source.path.endswith(_CPP):
        comment = f"/*{declared.name}*/"
        if source.code.endswith("*", 0, declared.at):
            comment = f" {comment}"  # `*/` would seem to end one
        return Edit(declared.at, declared.at + len(declared.name), comment)
    # In C a parameter must have a name.
    opening = body.start_byte + 1
    line = source.line_of(opening)
    if source.code[opening : source.bounds(line)[1]].strip():
        return Edit(opening, opening, f" (void){declared.name};")
    indent = next(iter(re.findall(r"\n([ \t]+)\S", code_of(source, body))), "    ")
    end = source.bounds(line)[1]
    return Edit(end, end, f"\n{indent}(void){declared.name};")


def _only_its_effect(source: Source, declared: Declaration, statement: Node) -> Edit | None:
    """`int n = next();` becomes `(void)next();`."""
    value = value_of(declared)
    runs_each_time = declared.is_local and not re.search(r"\b(?:static|thread_local)\b", code_of(source, statement))
    if not value or not runs_each_time or not is_scalar(source, declared) or not stands_in_a_list(source, statement):
        return None
    if len(statement.children_by_field_name("declarator")) > 1:
        return None
    return _discarding(source, statement, value)


def _without_write(source: Source, statement: Node) -> Edit | None:
    value = statement.named_children[0].child_by_field_name("right")
    if value and not has_no_effect(source, value):
        return _discarding(source, statement, value)
    if stands_in_a_list(source, statement):
        return Edit(*statement.byte_range)
    return Edit(*statement.byte_range, "{}")


def _discarding(source: Source, statement: Node, value: Node) -> Edit | None:
    if value.type in ("call_expression", "update_expression"):
        return Edit(statement.start_byte, value.start_byte, "(void)")
    if value.type in ("argument_list", "initializer_list"):
        if len(value.named_children) != 1:
            return None
        value = value.named_children[0]
    return Edit(*statement.byte_range, f"(void)({source.text[value.start_byte : value.end_byte]});")


def _emptied_chains(change: Change) -> Iterator[Edit]:
    after = change.after
    for chain in chains_of(after):
        origin = change.was_at(chain[0].start)
        if origin is not None and _holds_nothing(after, chain):
            earlier = next(
                (one for one in chains_of(change.before) if is_within(origin, (one[0].start, one[0].end))), None
            )
            if earlier and not _holds_nothing(change.before, earlier):
                yield Edit(chain[0].start, chain[-1].end)


def _holds_nothing(source: Source, chain: Block) -> bool:
    return not any(
        source.text[line_end(source, head.end) : following.start].strip() for head, following in pairwise(chain)
    )
