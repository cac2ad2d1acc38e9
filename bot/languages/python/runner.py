"""pytest's node ids."""

import re
import shlex
from collections.abc import Sequence
from functools import lru_cache
from pathlib import PurePosixPath

from bot.languages.python.driver import PYTEST
from bot.syntax.names import SkippedTest
from bot.syntax.runner import FilterPattern, Program, Runner
from bot.syntax.selectors import Selector
from bot.syntax.skips.cuts import LocatedSkip
from bot.syntax.source import Source

# pytest-retry's, and any decorator that is named for it. The tries of pytest-rerunfailures and flaky are reported.
_RETRY = r"(?:[\w.]*\bflaky\([^)]{0,200}\bretries\s*=(?!\s*0\b)|(?:\w+\.)*(?:retry|retries|retrying)(?![a-z]))"
_RETRIED = re.compile(rf"(?ms)^[ \t]*@{_RETRY}.{{0,2000}}?^[ \t]*(?:async def|def|class) (\w+)")
_RETRIED_MODULE = re.compile(rf"(?m)^pytestmark\b.{{0,200}}?{_RETRY}")
_SETTING = re.compile(r"""(?m)^(?:retries\s*=|addopts\b(?:.|\n[ \t])*?--retries\b)(?![\s="',]*0\b)""")
_CONFIGS = ("pytest.ini", "pytest.toml", "pyproject.toml", "tox.ini", "setup.cfg")
_PYTESTS_SECTION = re.compile(r"(?ms)^\[(?:tool[.:])?pytest(?:\.ini_options)?\](.*?)(?=^\[|\Z)")


def _joined(nodes: Sequence[str]) -> str:
    """pytest would run a test twice if its file were given too."""
    if "." in nodes:
        return "."
    given = set(nodes)
    return shlex.join(node for node in nodes if given.isdisjoint(_wider(node)))


def _wider(node: str) -> list[str]:
    return [node[: mark.start()] for mark in re.finditer("::|/", node)]


_PYTEST = Program("pytest", "pytest {}", _joined, takes_arguments=True)


def _patterns(source: Source, located: LocatedSkip) -> list[FilterPattern]:
    return [FilterPattern(_PYTEST, _node(source, located.test))]


def _node(source: Source, test: str | None) -> str:
    if test and _is_collected(source, test):
        return "::".join([source.path, *test.split(".")])
    folder, _, name = source.path.rpartition("/")
    if name == "conftest.py":
        return folder or "."
    if source.once(_has_tests):
        return source.path
    return "."


def _is_collected(source: Source, test: str) -> bool:
    """Under this name alone. A base class lends its tests to others."""
    names = test.split(".")
    return names[0] not in source.once(_bases) and all(name.lower().startswith("test") for name in names)


def _has_tests(source: Source) -> bool:
    return re.search(r"(?m)^\s*(?:async )?def test|^class Test", source.code) is not None


def _bases(source: Source) -> set[str]:
    return set(re.findall(r"\w+", " ".join(re.findall(r"class \w+\(([^)]*)", source.code))))


def _hidden_retries(test: SkippedTest) -> PurePosixPath | None:
    retried = _retried_names(test.read(test.file) or "")
    if retried and (not test.name or not retried.isdisjoint(["", *test.name.split(".")])):
        return test.file
    configs = (folder / name for folder in test.file.parents for name in _CONFIGS)
    return next((path for path in configs if _sets_retries(test.read(path) or "")), None)


@lru_cache(8)
def _retried_names(text: str) -> set[str]:
    """Of functions and classes. An empty one stands for the module."""
    if _RETRIED_MODULE.search(text):
        return {""}
    return set(_RETRIED.findall(text))


@lru_cache(8)
def _sets_retries(config: str) -> bool:
    return any(map(_SETTING.search, _PYTESTS_SECTION.findall(config)))


def _of_file(path: str) -> FilterPattern:
    return FilterPattern(_PYTEST, path)


def _of_selector(selector: Selector) -> FilterPattern:
    """With every variant."""
    return FilterPattern(_PYTEST, selector.file + selector.name.removeprefix(selector.file).partition("[")[0])


RUNNER = Runner((_PYTEST,), _patterns, _hidden_retries, _of_file, _of_selector, drivers=(PYTEST,))
