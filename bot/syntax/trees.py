"""Syntax trees from tree-sitter, for the languages whose rewriters need scopes. No scan loads this."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from tree_sitter import Language, Node, Parser

from bot.syntax.balance import unbalanced
from bot.syntax.bindings import Binding, orphaned, undeclared
from bot.syntax.change import Change, Fault
from bot.syntax.deletions import without_some, without_statement
from bot.syntax.edits import Edit
from bot.syntax.positions import before
from bot.syntax.skips.effects import only_asks
from bot.syntax.source import Range, Source

_WORD = re.compile(r"[^\W\d]\w*")
_HOLDS_STATEMENTS = ("block", "statement_block", "statement_list", "expression_statement", "program")


class Declaration(NamedTuple):
    scope: Range  # where the name means this one
    own: Range = (0, 0)  # a function's code: a call from there does not keep it in use


Role = Declaration | Literal["use", "write"] | None


class _Mention(NamedTuple):
    at: int
    role: Role


@dataclass(frozen=True, eq=False)
class TreeReader:
    grammar: Callable[[str], object]  # for a path
    # What the word at an offset does, given the smallest node around it.
    role: Callable[[Source, Node, int], Role]
    # An inner declaration hides an outer one. Not so where functions, types and values may share a name.
    hides: bool = True

    def root(self, source: Source) -> Node:
        # With one byte for each character, the tree's offsets are the text's.
        data = re.sub(r"[^\0-\x7f]", "_", source.text).encode()
        return Parser(Language(self.grammar(source.path))).parse(data).root_node

    def node_at(self, source: Source, offset: int) -> Node:
        root = source.once(self.root)
        return root.descendant_for_byte_range(offset, offset + 1) or root

    def syntax_error(self, source: Source) -> int | None:
        node = source.once(self.root)
        if not node.has_error:
            return None
        while broken := next((child for child in node.children if child.has_error), None):
            node = broken
        return node.start_byte

    def orphaned(self, change: Change) -> Iterator[Binding]:
        return orphaned(change, *self.compared(change))

    def undeclared(self, change: Change) -> Iterator[Fault]:
        yield from undeclared(change, *self.compared(change))
        # The grammar may be older than the file, and then says nothing of what the patch did.
        is_unparsed = change.before.once(self.root).has_error
        if is_unparsed and (at := unbalanced(change.after)) is not None and unbalanced(change.before) is None:
            yield Fault(change.after, at, "with the patch, this bracket would have no partner")

    def compared(self, change: Change) -> tuple[list[Binding], list[Binding]]:
        """Before and after, the bindings of the words in the removed code. No others can have changed."""
        return self._bindings(change.before, change.removed_words), self._bindings(change.after, change.removed_words)

    def emptied_branches(self, change: Change) -> Iterator[Edit]:
        """An `if` or an `else` that the patch left with nothing in it."""
        source = change.after
        for braces in re.finditer(r"\{\s*\}", source.text):
            opening = change.was_at(braces.start())
            if opening is None or not change.before.code[opening + 1 : change.before.closing(opening) - 1].strip():
                continue
            block = self.node_at(source, braces.start()).parent
            if source.code.endswith("else", 0, keyword_end := before(source, braces.start())):
                yield Edit(before(source, keyword_end - len("else")), braces.end())
            elif block and (branch := block.parent) and _is_an_idle_if(source, branch, block):
                yield without_statement(source, *branch.byte_range)

    def _bindings(self, source: Source, names: set[str]) -> list[Binding]:
        known = source.once(_known_bindings)
        mentions: dict[str, list[_Mention]] = defaultdict(list)
        for word in _WORD.finditer(source.text):
            if word[0] in names and word[0] not in known:
                node = self.node_at(source, word.start())
                mentions[word[0]].append(_Mention(word.start(), self.role(source, node, word.start())))
        known.update({name: self._resolved(name, own) for name, own in mentions.items()})
        return [binding for name in sorted(names) for binding in known.get(name, ())]

    def _resolved(self, name: str, mentions: list[_Mention]) -> list[Binding]:
        """Scopes nest, so those that end at one place are one, and a stack holds those that are open."""
        by_end: dict[int, Binding] = {}
        waiting: list[Declaration] = []
        for at, role in mentions:
            if isinstance(role, Declaration):
                by_end.setdefault(role.scope[1], Binding(name)).declarations.append(at)
                waiting.append(role)
        waiting.sort(key=lambda declaration: (-declaration.scope[0], declaration.scope[1]))
        free = Binding(name)
        opened: list[Declaration] = []
        for at, role in mentions:
            while waiting and waiting[-1].scope[0] <= at:
                opened.append(waiting.pop())
            opened = [declaration for declaration in opened if at < declaration.scope[1]]
            if role == "write" and opened:
                by_end[opened[-1].scope[1]].writes.append(at)
            elif role == "use" and not opened:
                free.uses.append(at)
            elif role == "use":
                for scope, own in opened[-1:] if self.hides else opened:
                    if not own[0] <= at < own[1]:
                        by_end[scope[1]].uses.append(at)
        return [*by_end.values(), free]


def _known_bindings(source: Source) -> dict[str, list[Binding]]:
    return {}


def _is_an_idle_if(source: Source, branch: Node, block: Node) -> bool:
    is_an_if = branch.type in ("if_statement", "if_expression") and branch.end_byte == block.end_byte
    is_a_statement = type_of(branch.parent) in _HOLDS_STATEMENTS
    return is_an_if and is_a_statement and only_asks(source, branch.start_byte, block.start_byte)


def type_of(node: Node | None) -> str:
    return node.type if node else ""


def ancestor(node: Node, *types: str) -> Node:
    """The nearest of one of those types, or else the root."""
    while parent := node.parent:
        node = parent
        if node.type in types:
            break
    return node


def is_field(node: Node, field: str, *parent_types: str) -> bool:
    parent = node.parent
    return parent is not None and parent.type in parent_types and node in parent.children_by_field_name(field)


def losses(nodes: list[Node], goes_with: Callable[[Node, list[Node]], bool]) -> dict[Node, list[Node]]:
    """Some nodes go, and outwards each parent that goes with them. Returns those that stay, and what each loses."""
    lost: dict[Node, list[Node]] = defaultdict(list)
    gone: set[Node] = set()
    waiting = list(nodes)
    while waiting:
        node = waiting.pop()
        gone.add(node)
        if parent := node.parent:
            lost[parent].append(node)
            if goes_with(parent, lost[parent]):
                waiting.append(parent)
    return {parent: children for parent, children in lost.items() if parent not in gone}


def without_children(source: Source, parent: Node, gone: list[Node]) -> Iterator[Edit]:
    return without_some(source, [item.byte_range for item in items_of(parent)], {item.byte_range for item in gone})


def items_of(node: Node) -> list[Node]:
    return [child for child in node.named_children if not child.is_extra]
