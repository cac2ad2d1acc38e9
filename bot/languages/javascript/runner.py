"""The filter of Jest and Vitest."""

import re

from bot.languages.javascript.retries import hidden_retries
from bot.syntax.runner import FilterPattern, Program, Runner, escaped
from bot.syntax.skips.cuts import LocatedSkip
from bot.syntax.source import Source

_JEST = Program("javascript", "--testNamePattern {}", "|".join, everything=".*")


def _patterns(source: Source, located: LocatedSkip) -> list[FilterPattern]:
    title = (located.test or "").rpartition(" > ")[2]
    is_quoted = re.search(rf"""["'`]{re.escape(title)}""", source.text)
    if not title or not is_quoted:
        return [FilterPattern(_JEST, ".*")]
    fixed_parts = re.split(r"%[a-z#]|\$\{.*\}|\$[\w.]+|\\.", title)
    return [FilterPattern(_JEST, ".*".join(map(escaped, fixed_parts)))]


RUNNER = Runner((_JEST,), _patterns, hidden_retries)
