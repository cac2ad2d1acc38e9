"""The filters of Maven and Gradle."""

import re
import shlex
from collections.abc import Sequence
from functools import lru_cache
from pathlib import PurePosixPath

from bot.languages.jvm import LANGUAGE
from bot.languages.jvm.gradle import GRADLE
from bot.languages.jvm.maven import MAVEN
from bot.syntax.names import SkippedTest
from bot.syntax.runner import FilterPattern, Program, Runner
from bot.syntax.skips.cuts import LocatedSkip
from bot.syntax.source import Source

# These try again inside one test, or report a failed try as skipped. Surefire's and Gradle's own retries show.
_RETRY = re.compile(r"@(?:Retry\w*|RepeatedIfExceptionsTest)\b|\bretryAnalyzer\b|Retry(?:Rule|Extension)\b")


def _options(patterns: Sequence[str]) -> str:
    return shlex.join(word for pattern in patterns for word in ("--tests", pattern))


_MAVEN = Program("maven", "mvn test -Dtest={}", ",".join, everything="*")
_GRADLE = Program("gradle", "gradle test {} --rerun", _options, takes_arguments=True)  # or it is up to date


def _patterns(source: Source, located: LocatedSkip) -> list[FilterPattern]:
    file_class = source.path.rpartition("/")[2].partition(".")[0]
    owner, _, method = (located.test or file_class).partition(".")
    if method in source.once(_types):
        owner, method = method, ""  # a nested class
    if owner in source.once(_abstract_types):
        owner = ""  # its tests run under the names of other classes
    return [FilterPattern(_MAVEN, _glob(owner, "#", method)), FilterPattern(_GRADLE, _glob(owner, ".", method))]


def _types(source: Source) -> set[str]:
    return set(re.findall(r"\b(?:class|object|interface) (\w+)", source.code))


def _abstract_types(source: Source) -> set[str]:
    return set(re.findall(r"\b(?:abstract class|interface) (\w+)", source.code))


def _glob(owner: str, separator: str, method: str) -> str:
    """The last star takes in a class's nested classes, and a method's parameters."""
    if method:
        return f"*{owner}{separator}{method}*"
    if owner:
        return f"*{owner}*"
    return "*"


def _hidden_retries(test: SkippedTest) -> PurePosixPath | None:
    if _asks_for_retries(test.file, test.read(test.file) or ""):
        return test.file
    return None


@lru_cache(8)
def _asks_for_retries(file: PurePosixPath, text: str) -> bool:
    return _RETRY.search(Source(str(file), text, LANGUAGE).code) is not None


RUNNER = Runner((_MAVEN, _GRADLE), _patterns, _hidden_retries, drivers=(MAVEN, GRADLE), is_compiled=True)
