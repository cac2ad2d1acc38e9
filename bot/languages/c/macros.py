"""Takes a macro out of C's directives and constants, or switches it off."""

import re
from collections.abc import Iterator

from bot.languages.c import environment
from bot.languages.c.logic import is_operand
from bot.languages.c.statements import resolved_use
from bot.syntax.edits import Edit
from bot.syntax.expressions import Defined, Expression, Unary
from bot.syntax.findings import Usage
from bot.syntax.macros import switching
from bot.syntax.macros.blocks import Head, directive_end, directives
from bot.syntax.macros.definitions import follows_flag
from bot.syntax.macros.logic import UNREADABLE, directive_tree, trimmed
from bot.syntax.macros.rewriter import MacroRewriter
from bot.syntax.macros.switch import Switch, Unresolved
from bot.syntax.source import Range, Source

_DIRECTIVE = re.compile(r"\s*(?:#\s*(?:define|undef|cmakedefine(?:01)?)|\.(?:set|equ|equiv))\s+")
_CONSTANT = re.compile(r"\s*(?=.*\bconst(?:expr)?\b)(?:(?:static|inline|const|constexpr|bool|int|unsigned|auto)\s+)+")
_HEAD = re.compile(r"(?m)^[ \t]*(#)[ \t]*((?:el)?if(?:n?def)?|else|endif)\b")
_VALUE = re.compile(r"\s*=\s*([^;]+);")
PLAIN_KEYWORDS = ("if", "elif", "elseif")


def _heads(source: Source) -> Iterator[Head]:
    return directives(source, _HEAD)


def condition(source: Source, head: Head, switch: Switch) -> Expression:
    start, end = trimmed(source, *head.test)
    if head.keyword.endswith("def") and source.code[start:end] == switch.name:
        defined = Defined(switch.name, start=start, end=end)
        if head.keyword.endswith(("ndef", "notdef")):
            return Unary("!", defined, start=start, end=end)
        return defined
    if head.keyword not in PLAIN_KEYWORDS or not (node := directive_tree(source, start, end)):
        raise Unresolved(UNREADABLE)
    return node


def definition_at(source: Source, start: int, end: int, switch: Switch) -> Range | None:
    first, last = source.statement(start)
    before, after = source.code[first:start], source.code[end:last]
    first += len(before) - len(before.lstrip())
    if _DIRECTIVE.fullmatch(before) and not after.startswith("("):
        return first, directive_end(source, end)
    if _CONSTANT.fullmatch(before) and re.fullmatch(r"\s*=(?:[^;(,]|(?<!\w)\()+;\s*", after):
        return first, end + len(after.rstrip())
    return environment.statement_at(source, start, end, switch)


def _switched_off(source: Source, start: int, end: int, usage: Usage) -> list[Edit]:
    if usage.sets in (None, "off"):
        return []
    if usage.role == "definition" and (value := _VALUE.match(source.code, end)):
        before = source.code[source.statement(start)[0] : start]
        if re.search(r"\bbool\b", before) or value[1] == "true":
            return [Edit(*value.span(1), "false")]
        return [Edit(*value.span(1), "0")]
    if edit := switching.literal_off(source, end, usage, is_flag=follows_flag(source, start)):
        return [edit]
    if usage.role == "definition":
        raise Unresolved(switching.WORKED_OUT)
    return []


MACROS = MacroRewriter(
    heads=_heads,
    condition=condition,
    is_operand=is_operand,
    as_switch=environment.as_switch,
    declares_variable=environment.declares_variable,
    definition_at=definition_at,
    resolved_use=resolved_use,
    switched_off=_switched_off,
    reads_compiler_flags=True,
    defines_numbers=True,
    compiled_alone=(".c", ".cc", ".cpp", ".cxx", ".cu", ".hip", ".cl", ".m", ".mm"),
)
