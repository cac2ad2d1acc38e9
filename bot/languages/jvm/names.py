"""How Surefire and Gradle name a test: its package and classes, and its method or its display name."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import PurePosixPath

from bot.languages.jvm import LANGUAGE
from bot.languages.jvm.display_names import display_names
from bot.results.records import Result
from bot.syntax.names import Names, SkippedTest
from bot.syntax.selectors import Hit, Selector, by_name, fits
from bot.syntax.source import Source


@lru_cache(8)
def _source(file: PurePosixPath, text: str) -> Source:
    return Source(str(file), text, LANGUAGE)


def _of_test(test: SkippedTest) -> list[Selector]:
    source = _source(test.file, test.read(test.file) or "")
    owner, _, method = test.name.rpartition(".")
    shown = source.once(display_names).get(owner, {})
    match = partial(_match_method, test.file, test.name.split("."), shown)
    selector = by_name(test.name, match)
    if shown.get(method):
        selector = by_name(owner, match)
    found = [replace(selector, name=test.name)]
    if owner not in ("", test.file.stem):
        found.append(source.once(_failure_of_outer_class))
    return found


def _of_shared_code(source: Source, scope: str) -> list[Selector]:
    if not scope:
        return []
    file = PurePosixPath(source.path)
    owners = scope.split(".")[:-1] or [file.stem]
    return [by_name(".".join(owners), partial(_match, file, owners))]


def _failure_of_outer_class(source: Source) -> Selector:
    """Gradle writes a report for each nested class, and a hook that failed around it is in another."""
    file = PurePosixPath(source.path)
    selector = by_name(f"{file.stem}.executionError", partial(_match, file, [file.stem, "executionError"]))
    return replace(selector, required=False)


def _match_method(file: PurePosixPath, covered: list[str], shown: Mapping[str, str], result: Result) -> Hit | None:
    """`shown` has the display names in its class, by method."""
    owners = [method for method, glob in shown.items() if glob and fits(result.name, glob)]
    if not owners:
        return _match(file, covered, result)
    if covered[-1] not in owners or re.split(r"[.$]", result.suite)[-1:] != covered[-2:-1]:
        return None
    if len(owners) > 1 and result.outcome != "failed":  # it may be another method's
        return None
    hit = _match(file, covered, result._replace(name=covered[-1]))
    if hit and "*" in shown[covered[-1]]:
        return hit._replace(variant=f" {result.name}")
    return hit


def _match(file: PurePosixPath, covered: list[str], result: Result) -> Hit | None:
    method = re.split(r"[(\[{]", result.name, maxsplit=1)[0].strip()
    *package, classes = result.suite.split(".")
    parts = [*classes.split("$"), method]
    if package and "java" in file.parts and list(file.parent.parts[-len(package) :]) != package:
        return None
    if method.replace(" ", "_") == covered[-1]:  # as JUnit's ReplaceUnderscores shows it
        parts[-1] = covered[-1]
    if not any(parts[at : at + len(covered)] == covered for at in range(len(parts))):
        return None
    if method in ("", result.suite) and result.outcome != "failed" and not result.name.startswith("["):
        return None  # the class as a whole, while it is disabled
    return Hit(".".join(parts), result.name[len(method) :].removeprefix("()"))


NAMES = Names(_of_test, _of_shared_code)
