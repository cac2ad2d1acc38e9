"""Takes a symbol out of the assembler's directives. The preprocessor's go as in C."""

import re
from collections.abc import Iterator

from bot.languages.c import macros as c
from bot.languages.c.logic import cpp_tree, is_operand
from bot.syntax.expressions import Expression
from bot.syntax.macros.blocks import Head, directives
from bot.syntax.macros.rewriter import MacroRewriter
from bot.syntax.macros.switch import Switch
from bot.syntax.source import Range, Source

_HEAD = re.compile(r"(?m)^[ \t]*([#.])[ \t]*((?:el)?if\w*|elseif|else|endif)\b")


def _heads(source: Source) -> Iterator[Head]:
    return directives(source, _HEAD)


def _condition(source: Source, head: Head, switch: Switch) -> Expression:
    if head.keyword in c.PLAIN_KEYWORDS and head.sign == ".":  # an assembler's names may hold dots
        return cpp_tree(source, *head.test, switch)
    return c.condition(source, head, switch)


def _definition_at(source: Source, start: int, end: int, switch: Switch) -> Range | None:
    first, last = source.statement(start)
    after = source.code[end:last]
    if not source.code[first:start].strip() and re.fullmatch(r"\s*=[^=;]+", after):
        return start, end + len(after.rstrip())
    return c.definition_at(source, start, end, switch)


MACROS = MacroRewriter(
    heads=_heads,
    condition=_condition,
    is_operand=is_operand,
    definition_at=_definition_at,
    computes_like_c=False,
    reads_compiler_flags=True,
)
