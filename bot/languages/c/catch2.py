"""The titles of Catch2's tests, and of doctest's, which has the same macros."""

import re
from functools import lru_cache
from typing import NamedTuple

_DECLARATION = re.compile(
    r'\b(\w*(?:TEST_CASE|SCENARIO)\w*)\s*\(\s*(?:[\w:<> ]+,\s*)?((?:"(?:\\.|[^"\\\n])*"\s*)+)(?:,\s*"([^"\n]*)")?'
)


class Case(NamedTuple):
    title: str  # as the runner gives it, less the type
    is_template: bool
    may_fail: bool


@lru_cache(8)
def cases(text: str) -> dict[str, Case]:
    """By the title in the source."""
    found = {}
    for macro, strings, tags in _DECLARATION.findall(text):
        written = "".join(re.findall(r'"((?:\\.|[^"\\])*)"', strings))
        title = re.sub(r"\\(.)", r"\1", written)
        if "SCENARIO" in macro:
            title = f"Scenario: {title}"
        found[written] = Case(title, "TEMPLATE" in macro, "[!shouldfail]" in tags or "[!mayfail]" in tags)
    return found
