"""Names that are variables of a programming language, not macros."""

import re

from bot.languages.source import Source, Usage, truth

_ASSIGNMENT = re.compile(r"\s*(?::\s*[\w.\[\]]+\s*)?([|^+:]?)=(?!=)([^;]*)")


def variable(source: Source, start: int, end: int, constant: str) -> Usage:
    """`constant` matches what stands before the name when it is declared as one that nothing can change."""
    before, after = source.around(start, end)
    assignment = _ASSIGNMENT.match(after)
    if assignment and not assignment[1] and re.search(constant, before):
        return Usage("definition", truth(assignment[2]))
    if assignment:
        # Its address may be handed to a setter, so a variable that starts as false proves nothing.
        return Usage(sets="on" if truth(assignment[2]) == "on" else "unknown")
    return Usage()
