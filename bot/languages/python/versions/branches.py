"""Takes the dead side out of an `if` statement. It only deletes, so what is in the live side keeps its lines."""

import re
from collections.abc import Iterator, Sequence

from bot.languages.python.versions.statements import Statement
from bot.syntax.edits import Edit
from bot.syntax.macros.switch import Unresolved
from bot.syntax.positions import after
from bot.syntax.source import Source

_LEAVES = re.compile(r"(?:return|raise|continue|break)\b")


def unreachable_after(branch: Statement) -> list[Statement]:
    """The rest of the block, if the branch leaves that, and is one of the two sides of the first test."""
    is_a_side = branch.keyword == "if" or (branch.keyword == "else" and len(branch.earlier_branches) == 1)
    ending = branch.source.code[branch.colon : branch.end].lstrip()
    if branch.body:
        ending = branch.body[-1].code
    # At the top level, other modules and tools may still name what follows.
    if not (is_a_side and _LEAVES.match(ending) and branch.scope):
        return []
    return branch.siblings[[branch, *branch.later_branches][-1].position + 1 :]


def with_live_side(head: Statement, result: bool) -> list[Edit]:
    """Raises Unresolved."""
    later = head.later_branches
    if result and head.keyword == "elif":
        return [Edit(head.start, head.colon - 1, "else"), *_without_rest(head, later)]
    if result and _does_nothing(head):
        return _without_statement(head)
    if result:
        return _unwrapped(head, []) + _without_rest(head, later + unreachable_after(head))
    if head.keyword == "elif":
        return _without_rest(head.earlier_branches[-1], [head])
    if not later or (later[0].keyword == "else" and _does_nothing(later[0])):
        return _without_statement(head)
    if later[0].keyword == "else":
        return _unwrapped(later[0], [head]) + _without_rest(later[0], unreachable_after(later[0]))
    _check_scope_is_kept([head])
    return [_lines(head.source, _first_line(head), _lead_line(later[0]) - 1), Edit(later[0].start, later[0].origin)]


def _does_nothing(branch: Statement) -> bool:
    return branch.source.code[branch.colon : branch.last].strip() == "pass"


def _without_rest(kept: Statement, dead: Sequence[Statement]) -> list[Edit]:
    """`dead` follow `kept` directly."""
    if not dead:
        return []
    _check_scope_is_kept(dead)
    return [_lines(kept.source, _last_line(kept) + 1, _last_line(dead[-1]))]


def _unwrapped(live: Statement, dead_above: Sequence[Statement]) -> list[Edit]:
    source = live.source
    edits = []
    if dead_above:
        _check_scope_is_kept(dead_above)
        edits.append(_lines(source, _first_line(dead_above[0]), _lead_line(live) - 1))
    if not live.body:
        return [*edits, Edit(live.start, after(source, live.colon))]
    head_end = source.line_of(live.end)
    head_end += _blank_lines(source, head_end + 1, 1)
    edits.append(_lines(source, _first_line(live), head_end))
    return edits + list(_dedented(live, range(head_end + 1, _last_line(live) + 1)))


def _dedented(head: Statement, lines: range) -> Iterator[Edit]:
    source = head.source
    step = head.body[0].indent - head.indent
    for line in lines:
        start = source.bounds(line)[0]
        is_in_a_string = source.span_at(start - 1) is not None
        width = min(step, source.indent_of(line) - head.indent)
        if width > 0 and not is_in_a_string:
            yield Edit(start + head.indent, start + head.indent + width)


def _without_statement(head: Statement) -> list[Edit]:
    branches = [head, *head.later_branches]
    _check_scope_is_kept(branches)
    source = head.source
    first, last = _first_line(head), _last_line(branches[-1])
    if head.parent and head.siblings == branches:
        return _without_only_statement(head, head.parent)
    is_last = branches[-1] is head.siblings[-1]
    below = _blank_lines(source, last + 1, 1)
    lead = _lead_line(head)
    # A comment above is the statement's own only if they make a paragraph. One that opens the file is the file's.
    if (below or is_last) and (head.position or head.parent):
        first = lead
    above = _blank_lines(source, first - 1, -1)
    opens_its_block = not head.position and first == lead
    if is_last or (above <= below and not opens_its_block):
        return [_lines(source, first - above, last)]
    return [_lines(source, first, last + below)]


def _without_only_statement(head: Statement, parent: Statement) -> list[Edit]:
    if parent.keyword == "else":
        return [_lines(head.source, _lead_line(parent), _last_line(parent))]
    start = head.source.bounds(_lead_line(head))[0] + head.indent
    return [Edit(start, head.source.bounds(_last_line(head.siblings[-1]))[1], "pass")]


def _check_scope_is_kept(dead: Sequence[Statement]) -> None:
    """Some words change their function even where they are never reached."""
    scope = dead[0].scope
    if not scope:
        return
    gone = set(_of_same_scope(dead))
    if any(re.search(r"\b(?:global|nonlocal)\b", statement.code) for statement in gone):
        raise Unresolved("its dead side declares a name for the whole function")
    yielding = {statement for statement in _of_same_scope(scope.body) if re.search(r"\byield\b", statement.code)}
    if yielding and yielding <= gone:
        raise Unresolved("without its dead side, the function would no longer be a generator")


def _of_same_scope(statements: Sequence[Statement]) -> Iterator[Statement]:
    for statement in statements:
        if statement.keyword not in ("def", "class"):
            yield statement
            yield from _of_same_scope(statement.body)


def _first_line(statement: Statement) -> int:
    return statement.source.line_of(statement.start)


def _lead_line(statement: Statement) -> int:
    """The first line of the comment directly above it, or else its own."""
    source, line = statement.source, _first_line(statement)
    while _is_a_comment(source, line - 1) and source.indent_of(line - 1) == statement.indent:
        line -= 1
    return line


def _last_line(statement: Statement) -> int:
    """With the comments that are indented as part of its block."""
    source = statement.source
    last = source.line_of(statement.last)
    line = last + 1 + _blank_lines(source, last + 1, 1)
    while _is_a_comment(source, line) and source.indent_of(line) > statement.indent:
        last = line
        line = last + 1 + _blank_lines(source, last + 1, 1)
    return last


def _is_a_comment(source: Source, line: int) -> bool:
    return source.has_comment(line) and not source.code_on(line).strip()


def _blank_lines(source: Source, first: int, step: int) -> int:
    """How many there are in a row."""
    lines = range(1, source.line_of(len(source.text) - 1) + 1)
    line = first
    while line in lines and not source.text_on(line).strip():
        line += step
    return abs(line - first)


def _lines(source: Source, first: int, last: int) -> Edit:
    return Edit(source.bounds(first)[0], min(source.bounds(last)[1] + 1, len(source.text)))
