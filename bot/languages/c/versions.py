"""Tests of versions in `#if`. The rest is loaded only if the config gives a minimum that a macro can hold."""

from collections.abc import Iterable, Mapping

from bot.formulas import VersionTest
from bot.syntax.edits import Edit
from bot.syntax.source import Source
from bot.syntax.versions import Files, FoundTest, Versions, Wrapper


def _tests(files: Files) -> Iterable[FoundTest]:
    if not files.config.names_versions:
        return ()
    from bot.languages.c.version_tests import find_tests

    return find_tests(files)


def _redefined(files: Files) -> frozenset[str]:
    if not files.config.names_versions:
        return frozenset()
    from bot.languages.c.version_macros import search

    return search(files).redefined


def _wrappers(files: Files) -> Iterable[Wrapper]:
    from bot.languages.c.wrappers import guess_wrappers

    return guess_wrappers(files)


def _settled(source: Source, line: int, test: VersionTest, settled: Mapping[str, bool]) -> list[Edit]:
    from bot.languages.c.version_patches import without_dead_side

    return without_dead_side(source, line, test, settled)


VERSIONS = Versions("c", tests=_tests, redefined=_redefined, wrappers=_wrappers, settled=_settled)
