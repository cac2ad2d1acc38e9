"""Keeps the live side of a test of Node's version, or drops its dead operands."""

import re
from collections.abc import Mapping, Sequence

from tree_sitter import Node

from bot.formulas import Part, VersionTest, walk
from bot.languages.javascript.leftovers import TREES
from bot.languages.javascript.node.conditions import (
    STATEMENT_LISTS,
    Choice,
    arms_of,
    choice_by,
    shape_of,
    statements_of,
    unreached_after,
)
from bot.languages.javascript.node.names import declared_names, mentions, text_of
from bot.syntax.deletions import without_statement
from bot.syntax.edits import Edit
from bot.syntax.macros.lines import dedented, whole_lines, without_gap
from bot.syntax.macros.switch import Unresolved
from bot.syntax.positions import before
from bot.syntax.skips.effects import only_asks
from bot.syntax.source import Source
from bot.syntax.terms import Term, names_a_version, narrowed
from bot.syntax.trees import items_of, type_of

_CONTINUES_A_LINE = tuple("([`+-/")
_HOISTED = ("function_declaration", "generator_function_declaration", "import_statement", "export_statement")


def without_dead_side(source: Source, line: int, test: VersionTest, results: Mapping[str, bool]) -> list[Edit]:
    choice = _choice_on(source, line, test.condition.text)
    condition = shape_of(choice.condition)
    of_versions = {part.text for part in walk(test.condition) if isinstance(part, Part) and names_a_version(part)}
    for term in condition.walk():
        if term.text(source) in results:
            _check_effects(source, term, of_versions)
    result = results.get(test.condition.text)
    if result is None:
        return narrowed(source, condition, results)
    live = arms_of(choice)[not result]
    if choice.kind == "if":
        return _of_statement(source, choice.owner, live)
    if choice.kind == "ternary" and live:
        return _of_expression(source, choice.owner, live)
    function = choice.owner.child_by_field_name("function")
    if choice.kind == "runIf" and result and function:
        return [Edit(items_of(function)[0].end_byte, choice.owner.end_byte)]
    raise Unresolved("its test never runs, so it is for a person to delete or to mend")


def _choice_on(source: Source, line: int, text: str) -> Choice:
    for match in re.compile(re.escape(text[0])).finditer(source.text, *source.bounds(line)):
        node: Node | None = TREES.node_at(source, match.start())
        while node and node.start_byte == match.start():
            choice = choice_by(source, node)
            if choice and not choice.owner.has_error and Term(*node.byte_range).text(source) == text:
                return choice
            node = node.parent
    raise Unresolved("another change has rewritten this condition")


def _check_effects(source: Source, dead: Term, of_versions: set[str]) -> None:
    """The last test of the version decides, so what follows it is never evaluated."""
    leaves = [term for term in dead.walk() if not term.operands]
    last = max((leaf.start for leaf in leaves if leaf.text(source) in of_versions), default=dead.end)
    for leaf in leaves:
        if leaf.start < last and leaf.text(source) not in of_versions and not only_asks(source, leaf.start, leaf.end):
            raise Unresolved("what is evaluated before it may have an effect, which would be lost")


def _of_expression(source: Source, whole: Node, live: Node) -> list[Edit]:
    text = text_of(source, live)
    if type_of(whole.parent) == "expression_statement" and whole.parent:
        _check_semicolons(source, whole.parent, [live])
    opens_a_body = type_of(whole.parent) in ("arrow_function", "expression_statement", "export_statement")
    if opens_a_body and re.match(r"\{|(?:async\s+)?function\b|class\b", text):
        return [Edit(whole.start_byte, live.start_byte, "("), Edit(live.end_byte, whole.end_byte, ")")]
    gap = " " if re.match(r"[\w$]", source.text[whole.start_byte - 1 : whole.start_byte]) else ""
    edits = [Edit(whole.start_byte, live.start_byte, gap), Edit(live.end_byte, whole.end_byte)]
    return edits + _shifted(source, live, source.line_of(whole.start_byte))


def _of_statement(source: Source, statement: Node, live: Node | None) -> list[Edit]:
    parent = statement.parent
    if parent and parent.type == "else_clause" and not live:
        return [Edit(before(source, parent.start_byte), parent.end_byte)]
    if type_of(parent) not in STATEMENT_LISTS:
        if not live:
            return [Edit(*statement.byte_range, "{}")]
        return _only(source, statement, live)
    kept = statements_of(live)
    _check_semicolons(source, statement, kept)
    if not live or not kept:
        return [_deleted(source, statement)]
    edits = _without_unreached(source, statement, live)
    if _can_unwrap(source, statement, live):
        return edits + _unwrapped(source, statement, live)
    return edits + _only(source, statement, live)


def _only(source: Source, statement: Node, live: Node) -> list[Edit]:
    edits = [Edit(statement.start_byte, live.start_byte), Edit(live.end_byte, statement.end_byte)]
    return edits + _shifted(source, live, source.line_of(statement.start_byte))


def _shifted(source: Source, live: Node, to_line: int) -> list[Edit]:
    """Its later lines move left as far as its first one does."""
    first, last = source.line_of(live.start_byte), source.line_of(live.end_byte - 1)
    by = source.indent_of(first) - source.indent_of(to_line)
    starts = [source.bounds(line)[0] for line in range(first + 1, last + 1) if source.indent_of(line) >= by > 0]
    return [Edit(start, start + by) for start in starts if not source.span_at(start) or source.in_comment(start)]


def _deleted(source: Source, statement: Node) -> Edit:
    start, end, _ = without_statement(source, *statement.byte_range)
    if not _fills_its_lines(source, statement):
        return whole_lines(source, start, end)
    return without_gap(source, source.line_of(start), source.line_of(end - 1))


def _fills_its_lines(source: Source, node: Node) -> bool:
    first, last = source.bounds(source.line_of(node.start_byte))[0], source.bounds(source.line_of(node.end_byte - 1))[1]
    return not (source.code[first : node.start_byte] + source.code[node.end_byte : last]).strip()


def _can_unwrap(source: Source, statement: Node, live: Node) -> bool:
    """The block stays if a name that it declares means something else around it."""
    if live.type != "statement_block" or not _fills_its_lines(source, statement):
        return False
    dead_or_own = range(*statement.byte_range)
    around = range(*(statement.parent or statement).byte_range)
    if type_of(statement.parent).startswith("switch"):
        return not any(inner.type.endswith("declaration") for inner in items_of(live))
    for inner in items_of(live):
        declarators = items_of(inner) if inner.type == "lexical_declaration" else [inner]
        patterns = filter(None, (one.child_by_field_name("name") for one in declarators))
        for name in (text_of(source, name) for pattern in patterns for name in [*declared_names(pattern)] or [pattern]):
            if any(_clashes(one, around, dead_or_own) for one in mentions(source, name)):
                return False
    return True


def _clashes(mention: Node, around: range, own: range) -> bool:
    """A parameter, too, cannot be declared again in its function's body."""
    return mention.start_byte not in own and (mention.start_byte in around or mention.start_byte < around.start)


def _unwrapped(source: Source, statement: Node, block: Node) -> list[Edit]:
    first, last = block.named_children[0], block.named_children[-1]
    opening_line, closing_line = source.line_of(block.start_byte), source.line_of(block.end_byte - 1)
    if source.line_of(first.start_byte) == opening_line or source.line_of(last.end_byte - 1) == closing_line:
        edits = [Edit(statement.start_byte, first.start_byte), Edit(last.end_byte, statement.end_byte)]
        return edits + _shifted_body(source, statement, first, last)
    start, end = source.bounds(source.line_of(first.start_byte))[0], source.bounds(closing_line)[0]
    whole = whole_lines(source, *statement.byte_range)
    indent = source.indent_of(source.line_of(statement.start_byte))
    return [Edit(whole.start, start), *dedented(source, start, end, indent), Edit(end, whole.end)]


def _shifted_body(source: Source, statement: Node, first: Node, last: Node) -> list[Edit]:
    below, last_line = source.line_of(first.start_byte) + 1, source.line_of(last.end_byte - 1)
    if below > last_line:
        return []
    indent = source.indent_of(source.line_of(statement.start_byte))
    return dedented(source, source.bounds(below)[0], source.bounds(last_line)[1] + 1, indent)


def _without_unreached(source: Source, statement: Node, live: Node) -> list[Edit]:
    """What follows a `return` that now always happens is the dead side."""
    unreached = unreached_after(statement, live)
    if not unreached:
        return []
    if any(one.type in _HOISTED for one in unreached):
        raise Unresolved("the code below it would never run, yet declares what the code above may use")
    if not _fills_its_lines(source, statement) or not _fills_its_lines(source, unreached[-1]):
        return [Edit(statement.end_byte, unreached[-1].end_byte)]
    return [Edit(whole_lines(source, *statement.byte_range).end, whole_lines(source, *unreached[-1].byte_range).end)]


def _check_semicolons(source: Source, statement: Node, kept: Sequence[Node]) -> None:
    """Without them, a statement that opens with a bracket goes on the one that it comes to stand under."""
    siblings = items_of(statement.parent or statement)
    index = siblings.index(statement)
    above, below = siblings[:index][-1:], siblings[index + 1 :][:1]
    joints: list[tuple[Sequence[Node], Sequence[Node]]] = [(above, below)]
    if kept:
        joints = [(above, kept), (kept[-1:], below)]
    for upper, lower in joints:
        is_open = upper and not text_of(source, upper[0]).endswith(";")
        if is_open and lower and text_of(source, lower[0]).startswith(_CONTINUES_A_LINE):
            raise Unresolved("with no semicolon between them, two statements would become one")
