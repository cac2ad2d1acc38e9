"""Resolves one chain of `#if` or of CMake's `if()`."""

import re
from collections.abc import Callable
from itertools import pairwise

from bot.syntax.edits import Edit
from bot.syntax.macros.blocks import Block, Head, block_around
from bot.syntax.macros.folding import Folder, spaced
from bot.syntax.macros.lines import dedented, deleted, line_end, whole_lines
from bot.syntax.macros.logic import trimmed
from bot.syntax.macros.switch import Subject, Switch, Unresolved
from bot.syntax.source import Source

_STOPS = re.compile(
    r"(?m)^[ \t]*(?:#[ \t]*error\b|\.err(?:or)?\b|(?:static_assert|_Static_assert)\s*\(\s*(?:false|0)\s*[,)]"
    r"|(?i:message)\s*\(\s*(?:FATAL|SEND)_ERROR\b)"
)


Outcome = bool | str | None  # of a branch's condition: its result, its new text, or None for no change


def resolved(source: Source, block: Block, switch: Switch) -> list[Edit]:
    live = _live(block, lambda head: _outcome(source, head, switch))
    _check_errors(source, block, live, switch)
    return _with_only(source, block, live, switch)


def with_result(source: Source, block: Block, head: Head, result: bool, subject: Subject) -> list[Edit]:
    """For a chain in which one condition always comes to the same."""
    return _with_only(source, block, _live(block, {head: result}.get), subject)


def _live(block: Block, outcome_of: Callable[[Head], Outcome]) -> dict[Head, Outcome]:
    """The branches that can still be reached."""
    live: dict[Head, Outcome] = {}
    for head in block[:-1]:
        if head.keyword == "else" or (outcome := outcome_of(head)) is True:
            return live | {head: True}
        if outcome is not False:
            live[head] = outcome
    return live


def _with_only(source: Source, block: Block, live: dict[Head, Outcome], subject: Subject) -> list[Edit]:
    if not live:
        return [vanished(source, block[0].start, block[-1].end, subject)]
    first, edits = next(iter(live)), []
    unwraps = live[first] is True
    for head, following in pairwise(block):
        if head not in live:
            edits.append(Edit(_line_start(source, head), _line_start(source, following)))
        elif unwraps:
            if not source.text[line_end(source, head.end) : following.start].strip():
                return [vanished(source, block[0].start, block[-1].end, subject)]
            edits.append(_without_head(source, head, subject))
            if head.is_command:
                indent = source.indent_of(source.line_of(head.start))
                edits += dedented(source, line_end(source, head.end) + 1, following.start, indent)
        else:
            edits += _reworded(source, head, live[head], head is first) + _unlabelled(source, head, subject)
    if unwraps:
        return [*edits, whole_lines(source, block[-1].start, block[-1].end)]
    return edits + _reworded(source, block[-1], None, False) + _unlabelled(source, block[-1], subject)


def vanished(source: Source, start: int, end: int, subject: Subject, *, defines: bool = False) -> Edit:
    """Deletes a statement, and the branch or the chain around it if that holds nothing else."""
    edit = deleted(source, start, end, subject, defines=defines)
    block = block_around(source, start, end)
    if not block:
        return edit

    def is_empty(head: Head, following: Head) -> bool:
        body = line_end(source, head.end), following.start
        if body[0] <= start < body[1]:
            return not (source.text[body[0] : edit.start] + source.text[edit.end : body[1]]).strip()
        return not source.text[slice(*body)].strip()

    if all(is_empty(*pair) for pair in pairwise(block)):
        return vanished(source, block[0].start, block[-1].end, subject, defines=defines)
    if block[-2].start < start and is_empty(*block[-2:]):
        return Edit(_line_start(source, block[-2]), _line_start(source, block[-1]))
    return edit


def _outcome(source: Source, head: Head, switch: Switch) -> Outcome:
    if not switch.is_in(source.without_comments(*head.test)):
        return None
    try:
        node = source.language.rewriter.macros.condition(source, head, switch)
        outcome = Folder(source, switch, defined=switch.on).condition(node)
        # "Off" may mean defined as 0, or not defined. Where both occur, only a test that cannot tell is safe.
        may_be_zero = {"", source.path} & switch.zero_in and not switch.on
        if may_be_zero and Folder(source, switch, defined=True).condition(node) != outcome:
            raise Unresolved("this asks whether it is defined, which it is even when it is 0")
    except Unresolved as unresolved:
        raise Unresolved(unresolved.why, head.start) from None
    return outcome


def _check_errors(source: Source, block: Block, live: dict[Head, Outcome], switch: Switch) -> None:
    """A branch that stops the build says that the other way was never written."""
    for head, following in pairwise(block):
        if head not in live:
            continue
        certain = live[head] is True and len(live) == 1
        for stop in _STOPS.finditer(source.code, head.end, following.start):
            always = certain and block_around(source, stop.end(), stop.end()) == block
            if always or (not switch.unchanged and _is_opened_by(source, block, head, switch)):
                raise Unresolved("this error would become live, and stop the build", stop.end() - 1)


def _is_opened_by(source: Source, block: Block, head: Head, switch: Switch) -> bool:
    """Whether some build reaches the branch that does not with the macro the other way."""
    other = Switch(switch.name, not switch.on, int(not switch.on))
    for earlier in block[: block.index(head) + 1]:
        now, before = _outcome(source, earlier, switch), _outcome(source, earlier, other)
        wider, narrower = before, now
        if earlier is head:
            wider, narrower = now, before
        if now != before and wider is not False and narrower is not True:
            return True
    return False


def _line_start(source: Source, head: Head) -> int:
    start = source.bounds(source.line_of(head.start))[0]
    if source.text[start : head.start].strip():
        return head.start
    return start


def _without_head(source: Source, head: Head, subject: Subject) -> Edit:
    """A comment beside it explains the code that stays, unless it only repeats the condition."""
    comment = source.text[head.end : line_end(source, head.end)]
    if comment.strip() and not subject.is_in(comment):
        return Edit(head.start, head.end + len(comment) - len(comment.lstrip()))
    return whole_lines(source, head.start, head.end)


def _reworded(source: Source, head: Head, outcome: Outcome, is_first: bool) -> list[Edit]:
    if head.keyword in ("else", "endif"):
        if head.is_command and source.code[slice(*head.test)].strip():  # it would have to match that of `if`
            return [Edit(*head.test)]
        return []
    if outcome is True:
        return [Edit(head.word, head.end, _else_for(source, head))]
    edits = []
    if is_first and not head.opens:
        edits.append(Edit(head.word, head.word + head.keyword.index("if")))
    if isinstance(outcome, str):
        start, end = trimmed(source, *head.test)
        edits.append(Edit(start, end, spaced(source.text[start - 1], outcome)[1:]))
    return edits


def _else_for(source: Source, head: Head) -> str:
    word = "else"
    if source.text[head.word : head.word + len(head.keyword)].isupper():
        word = "ELSE"
    if head.is_command:
        return f"{word}()"
    return word


def _unlabelled(source: Source, head: Head, subject: Subject) -> list[Edit]:
    """Takes off a comment such as the one in `#endif // NAME`."""
    end = line_end(source, head.end)
    is_label = head.keyword in ("else", "endif") and not source.code[head.end : end].strip()
    if is_label and subject.is_in(source.text[head.end : end]):
        return [Edit(head.end, end)]
    return []
