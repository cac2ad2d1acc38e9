"""Features that name a compiler's version. The rest is loaded only if the config gives a minimum."""

from collections.abc import Iterable, Mapping

from bot.formulas import VersionTest
from bot.syntax.edits import Edit
from bot.syntax.source import Source
from bot.syntax.versions import Files, FoundTest, Versions


def _tests(files: Files) -> Iterable[FoundTest]:
    if not files.config.names_versions:
        return ()
    from bot.languages.lit.features import find_tests

    return find_tests(files)


def _settled(source: Source, line: int, test: VersionTest, settled: Mapping[str, bool]) -> list[Edit]:
    from bot.languages.lit.features import without_dead_features

    return without_dead_features(source, line, settled)


VERSIONS = Versions("lit", tests=_tests, settled=_settled)
