"""lit's filter."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from bot.languages.lit.driver import LIT
from bot.languages.lit.names import CONFIGS
from bot.syntax.names import SkippedTest
from bot.syntax.runner import FilterPattern, Program, Runner, escaped
from bot.syntax.skips.cuts import LocatedSkip
from bot.syntax.source import Source

_RETRIES = re.compile(r"\b(?:ALLOW_RETRIES|test_retry_attempts|maxRetriesPerTest)\s*[:=](?!=|\s*0\b)")


def _joined(patterns: Sequence[str]) -> str:
    return f"[ /]({'|'.join(patterns)})$"


_LIT = Program("lit", "lit --filter {}", _joined)


def _patterns(source: Source, located: LocatedSkip) -> list[FilterPattern]:
    """lit names a test from its suite's folder, which only lit knows."""
    return [FilterPattern(_LIT, escaped(source.path.rpartition("/")[2]))]


def _hidden_retries(test: SkippedTest) -> PurePosixPath | None:
    """What lit prints as FLAKYPASS is a plain pass in its report."""
    configs = (folder / name for folder in test.file.parents for name in (*CONFIGS, "lit.local.cfg"))
    return next((path for path in (test.file, *configs) if _RETRIES.search(test.read(path) or "")), None)


RUNNER = Runner((_LIT,), _patterns, _hidden_retries, drivers=(LIT,))
