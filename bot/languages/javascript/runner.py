"""The filter of Jest and Vitest."""

import re
from bisect import bisect_left

from bot.languages.javascript.drivers.jest import JEST
from bot.languages.javascript.drivers.mocha import MOCHA
from bot.languages.javascript.drivers.playwright import PLAYWRIGHT
from bot.languages.javascript.drivers.vitest import VITEST
from bot.languages.javascript.retries import hidden_retries
from bot.syntax.runner import FilterPattern, Program, Runner, escaped
from bot.syntax.skips.cuts import LocatedSkip
from bot.syntax.source import Source

_JEST = Program("javascript", "--testNamePattern {}", "|".join, everything=".*")


def _patterns(source: Source, located: LocatedSkip) -> list[FilterPattern]:
    title = (located.test or "").rpartition(" > ")[2]
    if not title or not _begins_a_string(source, title):
        return [FilterPattern(_JEST, ".*")]
    fixed_parts = re.split(r"%[a-z#]|\$\{.*\}|\$[\w.]+|\\.", title)
    return [FilterPattern(_JEST, ".*".join(map(escaped, fixed_parts)))]


def _begins_a_string(source: Source, title: str) -> bool:
    """If not, the title is a variable's name."""
    strings = source.once(_strings)
    index = bisect_left(strings, title)
    return index < len(strings) and strings[index].startswith(title)


def _strings(source: Source) -> list[str]:
    return sorted(source.text[span.start + 1 : span.end] for span in source.spans if not span.is_comment)


RUNNER = Runner((_JEST,), _patterns, hidden_retries, drivers=(JEST, VITEST, MOCHA, PLAYWRIGHT))
