"""lit's filter."""

from collections.abc import Sequence

from bot.syntax.runner import FilterPattern, Program, Runner, escaped
from bot.syntax.skips.cuts import LocatedSkip
from bot.syntax.source import Source


def _joined(patterns: Sequence[str]) -> str:
    return f"[ /]({'|'.join(patterns)})$"


_LIT = Program("lit", "lit --filter {}", _joined)


def _patterns(source: Source, located: LocatedSkip) -> list[FilterPattern]:
    """lit names a test from its suite's folder, which only lit knows."""
    return [FilterPattern(_LIT, escaped(source.path.rpartition("/")[2]))]


RUNNER = Runner((_LIT,), _patterns)
