"""The filter of `cargo test`."""

import shlex
from collections.abc import Sequence

from bot.languages.rust.driver import CARGO
from bot.languages.rust.nextest import NEXTEST
from bot.syntax.runner import FilterPattern, Program, Runner
from bot.syntax.skips.cuts import LocatedSkip
from bot.syntax.source import Source


def _joined(names: Sequence[str]) -> str:
    return shlex.join(name for name in names if name)


_CARGO = Program("cargo", "cargo test -- {}", _joined, everything="", takes_arguments=True)


def _patterns(source: Source, located: LocatedSkip) -> list[FilterPattern]:
    if not located.test or "$" in located.test:  # a macro gives it its name
        return [FilterPattern(_CARGO, "")]
    return [FilterPattern(_CARGO, located.test)]


RUNNER = Runner((_CARGO,), _patterns, drivers=(CARGO, NEXTEST), is_compiled=True)
