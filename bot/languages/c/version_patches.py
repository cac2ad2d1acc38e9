"""Takes the dead branch of a version's `#if` out, or the dead operands."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from bot.formulas import VersionTest
from bot.syntax.edits import Edit
from bot.syntax.expressions import Expression
from bot.syntax.macros.blocks import Block, Head, blocks_of
from bot.syntax.macros.conditionals import with_result
from bot.syntax.macros.folding import SettledFolder
from bot.syntax.macros.lines import line_end
from bot.syntax.macros.logic import directive_tree, one_line
from bot.syntax.macros.switch import Unresolved
from bot.syntax.source import Source

# A label beside `#else` or `#endif` may also give the condition in words.
_LABEL = re.compile(r"(?i)\^\^\^|vvv|\b(?:gcc|clang|msvc|nvcc|cuda|ctk|rocm|hip)\W*[<>=]")


@dataclass(frozen=True)
class _DeadParts:
    texts: tuple[str, ...]
    name: str = ""

    def is_in(self, text: str) -> bool:
        macros = {word for part in self.texts for word in re.findall(r"\w*_\w*", part)}
        return not macros.isdisjoint(re.findall(r"\w+", text)) or _LABEL.search(text) is not None


def without_dead_side(source: Source, line: int, test: VersionTest, settled: Mapping[str, bool]) -> list[Edit]:
    block, head = _head_on(source, line)
    tree = directive_tree(source, *head.test)
    if not tree or one_line(source, tree.start, tree.end) != test.condition.text:
        raise Unresolved("another change has rewritten this condition")
    outcome = SettledFolder(source, settled).condition(tree)
    if isinstance(outcome, bool):
        return with_result(source, block, head, outcome, _DeadParts(tuple(settled)))
    return _narrowed(source, block, head, tree, outcome)


def _head_on(source: Source, line: int) -> tuple[Block, Head]:
    for block in source.once(blocks_of):
        for head in block:
            if source.line_of(head.start) == line:
                return block, head
    raise Unresolved("another change has taken this `#if` away")


def _narrowed(source: Source, block: Block, head: Head, tree: Expression, condition: str) -> list[Edit]:
    """The labels further down that repeat the condition follow it."""
    if source.text[tree.start - 1] not in " \t":
        condition = f" {condition}"
    edits = [Edit(tree.start, tree.end, condition)]
    if re.search(r"\n|/[/*]", condition):
        return edits
    old = one_line(source, tree.start, tree.end)
    for later in block[block.index(head) + 1 :]:
        for label in re.compile(re.escape(old)).finditer(source.text, later.end, line_end(source, later.end)):
            edits.append(Edit(*label.span(), condition.lstrip()))
    return edits
