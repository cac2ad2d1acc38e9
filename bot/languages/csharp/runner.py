"""The filter of `dotnet test`."""

import re
from pathlib import PurePosixPath

from bot.languages.csharp.declarations import declaration_at, declarations
from bot.languages.csharp.driver import DOTNET
from bot.languages.csharp.names import source_of
from bot.syntax.names import SkippedTest
from bot.syntax.runner import FilterPattern, Program, Runner
from bot.syntax.selectors import Selector
from bot.syntax.skips.cuts import LocatedSkip
from bot.syntax.source import Source

_EVERYTHING = "FullyQualifiedName~."
_DOTNET = Program("dotnet", "dotnet test --filter {}", "|".join, everything=_EVERYTHING)


def _patterns(source: Source, located: LocatedSkip) -> list[FilterPattern]:
    """Other classes may inherit the test, and run it under their own names."""
    declaration = declaration_at(source, located.skip.start)
    if not declaration or not declaration.name:
        return [FilterPattern(_DOTNET, _EVERYTHING)]
    if declaration.kind == "method" and located.test:
        return [FilterPattern(_DOTNET, f"FullyQualifiedName~.{declaration.name}")]
    owner = declaration if declaration.kind == "type" else declaration.owner
    if not owner or not owner.words.isdisjoint(("abstract", "static")):
        return [FilterPattern(_DOTNET, _EVERYTHING)]
    return [FilterPattern(_DOTNET, f"FullyQualifiedName~{owner.name}")]


def _of_selector(selector: Selector) -> FilterPattern:
    """A plus, or a fixture's arguments, may stand between the last two parts of its name."""
    parts = [f"FullyQualifiedName~{part}" for part in selector.name.split(".")[-2:]]
    return FilterPattern(_DOTNET, f"({'&'.join(parts)})")


def _hidden_retries(test: SkippedTest) -> PurePosixPath | None:
    """NUnit's and MSTest's [Retry], and [RetryFact] with its like, report only the last try."""
    text = test.read(test.file) or ""
    if "Retry" in text and source_of(test.file, text).once(_asks_for_retries):
        return test.file
    return None


def _asks_for_retries(source: Source) -> bool:
    attributes = (attribute for one in source.once(declarations) for attribute in one.attributes)
    return any(re.search(r"Retry|Retries", source.code[attribute.start : attribute.end]) for attribute in attributes)


RUNNER = Runner((_DOTNET,), _patterns, _hidden_retries, of_selector=_of_selector, drivers=(DOTNET,), is_compiled=True)
