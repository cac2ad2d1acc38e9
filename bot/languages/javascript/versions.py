"""The versions of Node and of npm's packages."""

from collections.abc import Iterable, Mapping

from bot.formulas import VersionTest
from bot.languages.javascript.manifest import minimums
from bot.syntax.edits import Edit
from bot.syntax.source import Source
from bot.syntax.versions import Files, FoundTest, Versions

_NEEDLES = ("process.version", "} = process", "node:process", "'process'", '"process"')


def _tests(files: Files) -> Iterable[FoundTest]:
    sources = [source for source in files.having(_NEEDLES) if "version" in source.text]
    if not sources:
        return ()
    from bot.languages.javascript.node.search import tests_from  # loads the parser

    return tests_from(sources, files)


def _settled(source: Source, line: int, test: VersionTest, results: Mapping[str, bool]) -> list[Edit]:
    from bot.languages.javascript.node.rewriting import without_dead_side

    return without_dead_side(source, line, test, results)


VERSIONS = Versions(ecosystem="npm", minimums=minimums, tests=_tests, settled=_settled)
