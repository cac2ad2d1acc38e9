"""Names that are variables of a programming language, not macros."""

import re

from bot.syntax.findings import Usage, truth
from bot.syntax.source import Source

_ASSIGNMENT = re.compile(r"\s*(?::\s*[\w.\[\]]+\s*)?([|^+:]?)=(?!=)([^;]*)(;?)")
_GOES_ON = re.compile(r"\s*(?:[-+*|&^?:=<>.,)#]|(?:or|and|if)\b(?!.*[:{(]))")
_TEST_BEFORE = re.compile(
    r"(?:\b(?:if|elif|while|constexpr|not|and|or)|[.%]\w*if|!|&&|\|\|)[\s(]*(?:[\w.]+(?:\.|::))?$"
)
_TEST_AFTER = re.compile(r"[\s)]*(?:\?|&&|\|\||and\b|or\b)|\s*[=!]=\s*(?:[01]|true|false|True|False)\b")
_COMPARED = re.compile(r"\s*(?:[=!]=|[<>+*])")


def variable(source: Source, start: int, end: int, constant: str) -> Usage:
    """`constant` matches what stands before the name when it is declared as one that nothing can change."""
    before, after = source.around(start, end)
    if assignment := _ASSIGNMENT.match(after):
        ends_here = assignment[3] or not _GOES_ON.match(source.code, source.statement(start)[1])
        value = truth(assignment[2]) if ends_here else "unknown"
        if not assignment[1] and re.search(constant, before):
            return Usage("definition", value)
        # Its address may be handed to a setter, so a variable that starts as false proves nothing.
        return Usage(sets="on" if value == "on" else "unknown")
    # An initialiser's argument, one of several targets of an assignment, an alias or a loop's variable.
    if re.match(r"[({]|\s*,[\w\s,.*]*[)\]]?\s*:?=(?!=)", after) or re.search(r"\b(?:as|for)\s+$", before):
        return Usage(sets="unknown")
    return reading(source.code[max(start - 200, 0) : start], after)  # a condition may begin on an earlier line


def reading(before: str, after: str) -> Usage:
    """A use that only reads the name. A 0 that is never tested may be a count or a mode, not a switch that is off."""
    tested = _TEST_AFTER.match(after) or (_TEST_BEFORE.search(before[-200:]) and not _COMPARED.match(after))
    return Usage(as_value=not tested)
