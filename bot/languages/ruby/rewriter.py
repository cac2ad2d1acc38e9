"""Takes out skips, with the branches and hooks that only they needed."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from bot.languages.ruby.branches import branches_at
from bot.languages.ruby.effects import only_asks
from bot.languages.ruby.frames import Frame, frames_at
from bot.languages.ruby.narrowing import narrowed
from bot.languages.ruby.reader import heredoc_of
from bot.languages.ruby.tree import BODIES, arguments, field, parts, path_to, statements, syntax_error
from bot.languages.script.macros import MACROS
from bot.syntax.rewriter import Rewriter
from bot.syntax.skips.cuts import Cut, LocatedSkip, Unsafe
from bot.syntax.source import Source

_UNWRITTEN = "the test has nothing else in it, and would pass untried; write it, or delete it"
_TANGLED = "it is in a branch that cannot go with it"
_ACTS = "its condition may do something that the test needs"


def _cuts(source: Source, located_skips: Sequence[LocatedSkip]) -> list[Cut]:
    made = []
    going: dict[Node, LocatedSkip] = {}
    for located in located_skips:
        if located.skip.decorates:
            made += _declaration(source, located)
        else:
            going[_statement(source, located)] = located
    for node, located in going.items():
        frame = frames_at(source, located.skip.start)[-1]
        if all(statement in going for statement in statements(frame.node)):
            node = _emptied(frame, located)
        made.append(Cut(node.start_byte, _end(source, node, located), located))
    return made


def _declaration(source: Source, located: LocatedSkip) -> list[Cut]:
    skip = located.skip
    call = frames_at(source, skip.start)[-1].node
    if not statements(call):
        raise Unsafe(located, _UNWRITTEN)
    if skip.name.endswith(":"):
        return [_metadata(source, call, located)]
    above = Cut(skip.first, skip.first, located, "piece")  # it finds the comment
    if skip.name.startswith("x"):
        return [Cut(skip.start, skip.start + 1, located, "exact"), above]
    return [Cut(skip.start, skip.start + len(skip.name), located, "exact", "it"), above]


def _metadata(source: Source, call: Node, located: LocatedSkip) -> Cut:
    given = arguments(call)
    item = next(one for one in given if one.end_byte >= located.skip.end)
    if len(parts(item)) > 1 and item.type == "hash":
        given = parts(item)
        item = next(one for one in given if one.end_byte >= located.skip.end)
    if heredoc_of(source, item) or not only_asks(source, item):
        raise Unsafe(located, "its value is a heredoc, or may do something that the test needs")
    if index := given.index(item):
        return Cut(given[index - 1].end_byte, item.end_byte, located, "piece")
    return Cut(item.start_byte, given[1].start_byte, located, "piece")


def _statement(source: Source, located: LocatedSkip) -> Node:
    """The largest that does nothing but skip."""
    skip = located.skip
    node = next(one for one in reversed(path_to(source, skip.start)) if one.end_byte >= skip.end)
    if node.parent and node.parent.child_by_field_name("method") == node:
        node = node.parent
    if node.child_by_field_name("block"):
        raise Unsafe(located, "it takes a block, which would have to be unwrapped")
    if not all(only_asks(source, one) for one in arguments(node) if one.type != "string"):
        raise Unsafe(located, _ACTS)
    if node.parent and node.parent.type == "argument_list":  # return skip "why"
        node = node.parent.parent or node
    for branch in branches_at(source, skip.start, skip.scope.body):
        if not _is_all_of(branch.node, node) or not branch.condition:
            if node.type.endswith(("if", "unless", "_modifier")):  # the branch has other work, which stays
                break
            raise Unsafe(located, _TANGLED)
        if not only_asks(source, branch.condition):
            raise Unsafe(located, _ACTS)
        node = branch.node
    _check_place(source, node, located)
    return node


def _is_all_of(branch: Node, node: Node) -> bool:
    if branch.type not in ("if", "unless"):
        return node.parent == branch
    return not branch.child_by_field_name("alternative") and parts(branch.child_by_field_name("consequence")) == [node]


def _check_place(source: Source, node: Node, located: LocatedSkip) -> None:
    siblings = parts(node.parent)
    if not node.parent or node.parent.type not in BODIES:
        raise Unsafe(located, "it is part of a larger expression")
    if any(one.type == "rescue" for one in path_to(source, node.start_byte)):
        raise Unsafe(located, "without it, the `rescue` would hide the failure")
    following = siblings[siblings.index(node) + 1 :]
    if following and following[0].type in ("return", "next"):
        raise Unsafe(located, "a `return` follows it, so without it the test would pass untried")
    if siblings == [node] and siblings != statements(frames_at(source, located.skip.start)[-1].node):
        raise Unsafe(located, "it is the whole body of a block that stays")


def _emptied(frame: Frame, located: LocatedSkip) -> Node:
    """A hook that is a block goes too. An empty method would still override its parent's."""
    if frame.is_a_test:
        raise Unsafe(located, _UNWRITTEN)
    if frame.kind != "hook" or frame.node.type != "call" or frame.title == "around":
        raise Unsafe(located, "its method has nothing else in it; delete that, and its calls")
    return frame.node


def _end(source: Source, node: Node, located: LocatedSkip) -> int:
    end = node.end_byte
    if (body := heredoc_of(source, node)) and body.end_byte > end:
        if source.code[end : body.start_byte].strip() or field(source, node, "arguments").count("<<") > 1:
            raise Unsafe(located, "other code shares the line of its heredoc")
        return body.end_byte
    if semicolon := re.compile(r"[ \t]*;").match(source.code, end):
        return semicolon.end()
    return end


REWRITER = Rewriter(cuts=_cuts, narrowed=narrowed, syntax_error=syntax_error, macros=MACROS)
