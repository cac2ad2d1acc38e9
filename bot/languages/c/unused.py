"""The declarations that only the removed code used."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from bot.languages.c.branches import conditions_at
from bot.languages.c.declarations import Declaration
from bot.languages.c.mentions import WORD, Use, always_reached, can_mean, is_within, local_meant, mentions, uses_within
from bot.languages.c.other_files import INCLUDE, are_apart, is_compiled_alone, may_meet, naming, words_of_macros
from bot.languages.c.overloads import arity, fits
from bot.languages.c.trees import ancestors, code_of, directives_of, node_at
from bot.syntax.change import Change
from bot.syntax.source import Range, Source

# The language or a library calls these without naming them here.
_CALLED_UNSEEN = re.compile(r"main|begin|end|swap|get|hash_value|PrintTo|Absl\w+|(?:to|from)_json|format_as|tag_invoke")
_ATTRIBUTE = re.compile(r"__attribute__|__declspec|\[\[(?!nodiscard|noreturn)|\b(?:volatile|__global__|__?kernel)\b")
_FRAGMENT = re.compile(r'(?m)^[ \t]*#[ \t]*include[ \t]*+(?!<|"[^"]*\.h(?:h|pp|xx)?")')
_MACRO_CALL = re.compile(r"\b([A-Z][A-Z0-9_]{2,})\s*\(([\w\s,]*)")
_TO_THE_LINKER = re.compile(r'(?:asm\w*|alias|ifunc|weakref)[\s\w]*\(\s*"[^;]*')
_PASTED = re.compile(r"\b(\w+)\s*##|##\s*(\w+)")


class Unused(NamedTuple):
    declarations: list[Declaration]  # of one name in one scope: a prototype and its body, or one for each `#if` branch
    writes: list[Node]  # the statements that do nothing but set it
    is_read_in_some_builds: bool = False


def unused(change: Change) -> Iterator[Unused]:
    for name in sorted(_names_that_lost_a_use(change)):
        for at, group in _groups(change.after, name).items():
            if (
                at == group[0].at
                and all(_is_private(change.after, one) for one in group)
                and (found := _unused(change, group))
            ):
                yield found


def is_captured(source: Source, use: Use) -> bool:
    """Whether it is no more than the `x` or the `&x` in a lambda's brackets."""
    node = node_at(source, use.at, use.at + 1)
    return node is not None and node.parent is not None and node.parent.type == "lambda_capture_specifier"


def _names_that_lost_a_use(change: Change) -> set[str]:
    """With those in the bodies of the macros among them."""
    before = change.before
    names = {word for extent in change.removed for word in WORD.findall(before.code, *extent)}
    for start, end in reversed(before.once(directives_of)):
        words = WORD.findall(before.code, start, end)
        if words[:1] == ["define"] and names.intersection(words[1:2]):
            names.update(words[2:])
    return names


def _groups(source: Source, name: str) -> dict[int, list[Declaration]]:
    """For the offset of each declaration, those that are of one thing with it."""
    known = source.once(_known_groups)
    if name not in known:
        groups: dict[tuple[object, ...], list[Declaration]] = {}
        for one in mentions(source, name).declarations:
            groups.setdefault((one.is_local, one.scope[1], one.path, one.kind, arity(source, one).stop), []).append(one)
        known[name] = {one.at: group for group in groups.values() for one in group}
    return known[name]


def _known_groups(source: Source) -> dict[str, dict[int, list[Declaration]]]:
    return {}


def _is_private(source: Source, declared: Declaration) -> bool:
    """Whether it is of a kind that no other compilation can name, and that was understood."""
    statement = declared.statement
    if declared.kind == "macro":
        return is_compiled_alone(source) and not INCLUDE.search(source.text, declared.at)
    if not statement or declared.is_member or declared.is_qualified or declared.kind in ("constant", "namespace"):
        return False
    if declared.kind == "label":
        return True
    if _is_unclear(source, declared, statement):
        return False
    if declared.is_local:
        return True
    return not _CALLED_UNSEEN.fullmatch(declared.name) and _has_internal_linkage(source, declared, statement)


def _is_unclear(source: Source, declared: Declaration, statement: Node) -> bool:
    """The parser stumbled over it, or an attribute may give it a use."""
    parts = statement.children
    if declared.kind == "function":
        parts = [part for part in parts if part != statement.child_by_field_name("body")]
    if any(part.has_error for part in parts) or (statement.parent and statement.parent.is_error):
        return True
    start = statement.start_byte
    if not declared.is_local:
        start = source.bounds(source.line_of(start))[0]  # the parser's view leaves out `__global__` and its like
    return _ATTRIBUTE.search(source.code, start, parts[-1].end_byte) is not None


def _has_internal_linkage(source: Source, declared: Declaration, statement: Node) -> bool:
    words = set(WORD.findall(source.code, statement.start_byte, declared.at))
    if not is_compiled_alone(source):  # a header is written for others, who may be outside the tree
        return declared.kind == "function" and "static" in words and not words & {"inline", "constexpr", "__inline__"}
    if "static" in words or declared.kind == "alias" or _is_in_unnamed_namespace(statement):
        return True
    if declared.kind == "function":
        return not declared.defines
    is_constant = "constexpr" in words or re.search(
        r"\bconst\b[^*]*\Z", source.code[statement.start_byte : declared.at]
    )
    is_c = source.path.endswith((".c", ".cl", ".m"))
    return declared.kind == "variable" and bool(is_constant) and not is_c and "extern" not in words


def _is_in_unnamed_namespace(node: Node) -> bool:
    return any(one.type == "namespace_definition" and not one.child_by_field_name("name") for one in ancestors(node))


def _unused(change: Change, group: list[Declaration]) -> Unused | None:
    after, first = change.after, group[0]
    uses = _uses(after, group)
    writes = [write for use in uses if (write := _write(after, first, use))]
    reads = [use for use in uses if not _write(after, first, use)]
    if reads and (not first.is_local or always_reached(after, first.at, [use.at for use in reads], first.name)):
        return None
    # With fewer calls than overloads, one of them was unused before.
    bodies = Counter(conditions_at(after, one.at) for one in group if one.kind == "function" and one.defines)
    if _reads_before(change, group) - len(reads) < max(bodies.values(), default=1) or _may_be_used_unseen(
        change, first
    ):
        return None
    return Unused(group, writes, is_read_in_some_builds=bool(reads))


def _uses(source: Source, group: list[Declaration]) -> list[Use]:
    """Whatever may be one, outside the declarations themselves."""
    first = group[0]
    own = [one.statement.byte_range for one in group if one.statement and one.kind in ("function", "type")]
    found = []
    reach = (0, len(source.code))
    if first.is_local:
        reach = first.scope
    # Another declaration may give it defaults, so a call with fewer arguments is its own unless an overload takes it.
    overloads = [arity(source, one) for one in _overloads(source, group)]
    for use in uses_within(source, first.name, reach):
        if any(is_within(use.at, extent) for extent in own):
            continue
        is_its_own = not overloads or any(fits(source, use, arity(source, one)) for one in group)
        if not is_its_own and any(fits(source, use, counts) for counts in overloads):
            continue
        inner = local_meant(source, first.name, use)
        if first.kind == "macro" or not (use.form == "member" or (inner and _hides(source, inner, group, use))):
            found.append(use)
    return found


def _overloads(source: Source, group: list[Declaration]) -> list[Declaration]:
    if group[0].kind != "function":
        return []
    return [one for one in mentions(source, group[0].name).declarations if one.kind == "function" and one not in group]


def _hides(source: Source, inner: Declaration, group: list[Declaration], use: Use) -> bool:
    if inner in group or not inner.statement or inner.statement.has_error or "label" in (inner.kind, group[0].kind):
        return False
    if group[0].is_local and inner.at < group[0].at:
        return False
    is_in_its_own_statement = is_within(use.at, inner.statement.byte_range)  # as in `[n = n]`
    return not is_in_its_own_statement and always_reached(source, use.at, [inner.at], inner.name)


def _write(source: Source, declared: Declaration, use: Use) -> Node | None:
    """The statement, if it is `name = ...;` or `name++;` in a block."""
    node = node_at(source, use.at, use.at + len(declared.name))
    if declared.kind not in ("variable", "parameter") or not declared.is_local:
        return None
    if not node or code_of(source, node) != declared.name:
        return None
    is_array = declared.kind == "variable" and source.code.startswith("[", declared.at + len(declared.name))
    if is_array and node.parent and re.fullmatch(r"\w+\[\w+\]", code_of(source, node.parent)):
        node = node.parent
    change = node.parent
    if not change or change.type not in ("assignment_expression", "update_expression"):
        return None
    statement = change.parent
    if change.named_children[0] != node or not statement or statement.type != "expression_statement":
        return None
    if declared.statement and "&" in source.code[declared.statement.start_byte : declared.at]:
        return None  # a reference sets something else
    if is_array and "*" in code_of(source, declared.declarator):
        return None  # it may point to an array
    return statement


def _reads_before(change: Change, group: list[Declaration]) -> int:
    before = change.before
    # A namesake in the removed branch may be what the removed code used.
    namesakes = _groups(before, group[0].name).get(change.was_at(group[0].at) or -1)
    if not namesakes:
        return 0
    uses = [use for use in _uses(before, namesakes) if not _write(before, namesakes[0], use)]
    return sum(not use.macro or bool(mentions(before, use.macro).uses) for use in uses)


def _may_be_used_unseen(change: Change, declared: Declaration) -> bool:
    """By another file, by another file's macro, by a name that a macro puts together, or from a string."""
    after, files, name = change.after, change.files, declared.name
    if _may_be_pasted(change, name):
        return True
    if name in after.once(_named_in_strings):
        return True
    if declared.is_local:
        return bool(INCLUDE.search(after.text, *declared.scope)) or name in words_of_macros(
            files, after, declared.scope
        )
    if _FRAGMENT.search(after.text, declared.at):
        return True  # it may be generated, and so be in no search
    for other in naming(files, name):
        if other.path == after.path or are_apart(files, after, other):
            continue
        if _uses_without_declaring(other, declared) and may_meet(files, after, other):
            return True
    return False


def _may_be_pasted(change: Change, name: str) -> bool:
    after = change.after
    pieces = after.once(_pasted_pieces)
    if any(name.startswith(piece) or name.endswith(piece) for piece in pieces - {name}):
        return True
    calls = after.once(_macro_calls)
    for length in range(1, len(name)):
        head, tail = name[:length], name[length:]
        for argument, rest in ((head, tail), (tail, head)):
            if "_" not in rest and len(argument) < 3:
                continue  # too short to be worth a search of the tree
            if any(rest in words_of_macros(change.files, after, call) for call in calls.get(argument, {}).values()):
                return True
    return False


def _pasted_pieces(source: Source) -> set[str]:
    return {piece for pair in _PASTED.findall(source.code) for piece in pair if len(piece) > 1}


def _macro_calls(source: Source) -> dict[str, dict[str, Range]]:
    """For each plain argument, the name of one call of each macro that is given it."""
    calls: dict[str, dict[str, Range]] = {}
    for call in _MACRO_CALL.finditer(source.code):
        for argument in re.findall(r"\w+", call[2]):
            calls.setdefault(argument, {})[call[1]] = call.span(1)
    return calls


def _named_in_strings(source: Source) -> set[str]:
    return {word for found in _TO_THE_LINKER.findall(source.text) for word in WORD.findall(found)}


def _uses_without_declaring(source: Source, declared: Declaration) -> bool:
    declarations, uses = mentions(source, declared.name)
    for use in uses:
        is_own = any(can_mean(source, use, one) and is_within(use.at, one.scope) for one in declarations)
        if use.form != "member" and (use.macro or not is_own):
            return True
    return False
