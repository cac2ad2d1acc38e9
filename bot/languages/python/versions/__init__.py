"""Python's manifests and its tests of versions. Each part is loaded when it is first needed."""

from collections.abc import Iterable, Mapping, Sequence

from bot.formulas import VersionTest
from bot.syntax.edits import Edit
from bot.syntax.source import Source
from bot.syntax.versions import Files, FoundTest, Minimum, Versions

ECOSYSTEM = "python"

# Every way to learn a version that is understood is spelled with one of these.
NEEDLES = (
    "version_info",
    "hexversion",
    "__version__",
    "version_tuple",
    "version(",
    "import version",
    ".VERSION",
    "import VERSION",
    "PY2",
    "PY3",
)


def _minimums(name: str, text: str) -> Sequence[Minimum] | None:
    from bot.languages.python.versions.manifests import minimums

    return minimums(name, text)


def _tests(files: Files) -> Iterable[FoundTest]:
    sources = files.having(NEEDLES)
    if not sources:
        return []
    from bot.languages.python.versions.search import tests

    return tests(files, sources)


def _settled(source: Source, line: int, test: VersionTest, results: Mapping[str, bool]) -> list[Edit]:
    from bot.languages.python.versions.rewriting import settled

    return settled(source, line, test, results)


VERSIONS = Versions(ECOSYSTEM, minimums=_minimums, tests=_tests, settled=_settled)
