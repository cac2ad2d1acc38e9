"""The results that are an entry's. Only pytest, GoogleTest and CTest are known to report a test as it is listed."""

import re
from functools import partial
from pathlib import PurePosixPath

from bot.languages.lists import CTEST, CTEST_CUSTOM, GTEST, KEYWORD
from bot.languages.python.names import of_collected
from bot.results.records import Result
from bot.syntax.names import Names, SkippedTest
from bot.syntax.selectors import Hit, Selector, by_name, fits

NODE = re.compile(r"(?P<file>[\w./-]+\.py)(?P<names>(?:::\w+)*)(?P<variant>\[.*\])?")
CTEST_NAME = re.compile(r"\^?[\w.:/ -]+\$?")


def _of_test(test: SkippedTest) -> list[Selector]:
    if test.skip == GTEST:
        return [Selector(test.name, partial(_of_gtest, test.name))]
    if test.skip == CTEST_CUSTOM:
        return [by_name(test.name, partial(_of_ctest, re.compile(f"^{re.escape(test.name)}$")))]
    if test.skip == CTEST and CTEST_NAME.fullmatch(test.name):
        return [Selector(test.name, partial(_of_ctest, re.compile(test.name)))]
    if test.skip != KEYWORD and (node := NODE.fullmatch(test.name)):
        return _of_node(test.name, node)
    return []


def _of_gtest(glob: str, result: Result) -> Hit | None:
    name = f"{result.suite}.{result.name}"
    if result.outcome != "disabled" and fits(name, glob):
        return Hit(name)
    return None


def _of_ctest(pattern: re.Pattern[str], result: Result) -> Hit | None:
    if result.suite in ("", result.name) and pattern.search(result.name):
        return Hit(result.name)
    return None


def _of_node(name: str, node: re.Match[str]) -> list[Selector]:
    """pytest takes a node id for the beginning of others too, so none of those may fail either."""
    file = PurePosixPath(node["file"])
    own, module = of_collected(file, node["names"].split("::")[1:]), of_collected(file, [])
    return [
        Selector(name, partial(_of_variant, own, node["variant"]), own.words),
        Selector(
            f"{name}*", partial(_beginning_with, module, f"{file}{name[node.end('file') :]}"), module.words, False
        ),
    ]


def _of_variant(whole: Selector, variant: str | None, result: Result) -> Hit | None:
    hit = whole.match(result)
    if hit and variant in (None, hit.variant):
        return hit
    return None


def _beginning_with(module: Selector, beginning: str, result: Result) -> Hit | None:
    hit = module.match(result)
    if hit and f"{hit.test}{hit.variant}".startswith(beginning):
        return hit
    return None


NAMES = Names(_of_test)
