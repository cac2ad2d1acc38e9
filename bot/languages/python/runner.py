"""pytest's node ids."""

import re
import shlex
from collections.abc import Sequence

from bot.syntax.runner import FilterPattern, Program, Runner
from bot.syntax.skips.cuts import LocatedSkip
from bot.syntax.source import Source


def _joined(nodes: Sequence[str]) -> str:
    """pytest would run a test twice if its file were given too."""
    if "." in nodes:
        return "."
    wider = tuple(node + mark for node in nodes for mark in ("::", "/"))
    return shlex.join(node for node in nodes if not node.startswith(wider))


_PYTEST = Program("pytest", "pytest {}", _joined, takes_arguments=True)


def _patterns(source: Source, located: LocatedSkip) -> list[FilterPattern]:
    return [FilterPattern(_PYTEST, _node(source, located.test))]


def _node(source: Source, test: str | None) -> str:
    if test and _is_collected(source, test):
        return "::".join([source.path, *test.split(".")])
    folder, _, name = source.path.rpartition("/")
    if name == "conftest.py":
        return folder or "."
    if re.search(r"(?m)^\s*(?:async )?def test|^class Test", source.code):
        return source.path
    return "."


def _is_collected(source: Source, test: str) -> bool:
    """Under this name alone. A base class lends its tests to others."""
    names = test.split(".")
    is_lent = re.search(rf"class \w+\([^)]*\b{re.escape(names[0])}\b", source.code)
    return not is_lent and all(name.lower().startswith("test") for name in names)


RUNNER = Runner((_PYTEST,), _patterns)
