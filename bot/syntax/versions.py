"""The part of a language that knows versions: its manifests, its tests of versions, and how a dead side goes."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from bot.config import Config
from bot.formulas import VersionTest
from bot.syntax.edits import Edit
from bot.syntax.macros.switch import Unresolved
from bot.syntax.source import Source

INHERITED = "inherited"  # in place of a version: it is the one that a manifest above shares


class Minimum(NamedTuple):
    """What a manifest says of the language itself, or of a dependency that every install has."""

    name: str  # in lower case
    version: str  # no supported version is lower
    line: int


class Wrapper(NamedTuple):
    """An entry for `wrappers` in the config."""

    version: str  # the name that it belongs under
    form: str
    meaning: str


class Files(Protocol):
    """The tree, as one language sees it. A file that cannot be read is left out: the scan reports it."""

    @property
    def config(self) -> Config: ...

    @property
    def paths(self) -> Sequence[str]:
        """Of the language's files."""

    def having(self, needles: Iterable[str]) -> list[Source]:
        """Those of them that hold a needle. Each call may cost a search of them all."""

    def get(self, path: str) -> Source | None:
        """Any file of the tree that has a language."""


@dataclass(frozen=True)
class FoundTest:
    source: Source
    line: int  # where its condition begins
    test: VersionTest
    skip_line: int | None = None  # if it is a skip's own condition: the line of that skip's site
    only_defines: frozenset[str] = frozenset()  # the macros that its branches define, if they do nothing else


def _no_minimums(name: str, text: str) -> None:
    return None


def _shares_nothing(text: str) -> None:
    return None


def _no_tests(files: Files) -> Iterable[FoundTest]:
    return ()


def _none_redefined(files: Files) -> frozenset[str]:
    return frozenset()


def _no_wrappers(files: Files) -> Iterable[Wrapper]:
    return ()


def _refused(source: Source, line: int, test: VersionTest, settled: Mapping[str, bool]) -> list[Edit]:
    raise Unresolved("Stopgap cannot rewrite a version test in this language")


@dataclass(frozen=True)
class Versions:
    ecosystem: str = ""  # tells its dependencies from those of other languages
    # From a manifest's name and text. None if it describes no package, so that the next one above it counts.
    # Raises ValueError, with a clause that says why, if it cannot be read.
    minimums: Callable[[str, str], Sequence[Minimum] | None] = _no_minimums
    # What a manifest offers to the packages below it, as a workspace does. None if it is no workspace.
    shared: Callable[[str], Sequence[Minimum] | None] = _shares_nothing
    tests: Callable[[Files], Iterable[FoundTest]] = _no_tests
    # Macros that would hold a version, and that the tree gives another meaning.
    redefined: Callable[[Files], frozenset[str]] = _none_redefined
    # Guesses at what the tree's own macros for versions mean, for `stopgap init`.
    wrappers: Callable[[Files], Iterable[Wrapper]] = _no_wrappers
    # The edits for the test whose condition begins on a line, given the results of some of its parts by their text.
    # With the whole condition among them, the live side stays. Otherwise those parts go. Raises Unresolved.
    settled: Callable[[Source, int, VersionTest, Mapping[str, bool]], list[Edit]] = _refused
