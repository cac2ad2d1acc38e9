"""Takes the dead branch of a version's `if()` out, or the dead operands."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from bot.syntax.edits import Edit
from bot.syntax.macros.blocks import head_at
from bot.syntax.macros.conditionals import with_result
from bot.syntax.macros.switch import Unresolved
from bot.syntax.source import Source
from bot.syntax.terms import Term, narrowed


@dataclass(frozen=True)
class _Versions:
    """A comment that names one of them is about the test."""

    numbers: frozenset[str]
    name: str = ""

    def is_in(self, text: str) -> bool:
        return not self.numbers.isdisjoint(_numbers(text))


def without_dead_side(source: Source, condition: Term, results: Mapping[str, bool]) -> list[Edit]:
    found = head_at(source, condition.start)
    if not found:
        raise Unresolved("another change has taken this `if()` away")
    block, head = found
    text = condition.text(source)
    if text in results:
        return with_result(source, block, head, results[text], _Versions(_numbers(text)))
    edits = narrowed(source, condition, results)
    if head.opens:  # `else(...)` and `endif(...)` may repeat the condition, and would no longer match
        edits += [Edit(*later.test) for later in block if later.keyword in ("else", "endif")]
    return edits


def _numbers(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"\d+\.\d+", text))
