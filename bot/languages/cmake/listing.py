"""The tests that `ctest --show-only=json-v1` lists, and which of them a trial wants."""

import json
import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import PurePath
from typing import NamedTuple

from bot.errors import StopgapError
from bot.results.gtest_output import SIGNATURES
from bot.syntax.driver import Built, Wanted
from bot.syntax.gtest_filters import may_share_a_test
from bot.syntax.options import values
from bot.syntax.selectors import fits


class Listed(NamedTuple):
    name: str
    files: tuple[PurePath, ...]  # what its command may name: an emulator or a script comes before the program
    gtest_filter: str  # its own, if it has one

    @property
    def is_one_gtest(self) -> bool:
        return re.fullmatch(r"[\w/]+\.[\w/]+", self.gtest_filter) is not None

    def is_rebuilt(self, built: Built) -> bool:
        return any(map(built.is_new, self.files))

    def is_gtest(self, built: Built) -> bool:
        return bool(self.gtest_filter) or any(built.holds(file, text) for file in self.files for text in SIGNATURES)


@lru_cache(1)
def read_listing(listing: str) -> list[Listed]:
    """Lines of CTest's own may stand around the JSON."""
    try:
        tests = json.JSONDecoder().raw_decode(listing, f"\n{listing}".index("\n{"))[0]["tests"]
    except (ValueError, KeyError):
        tests = []
    if not tests:
        raise StopgapError("CTest lists no tests. Give it the build folder with --test-dir, or a preset.")
    found = []
    for test in tests:
        command = test.get("command", [])
        properties = {one["name"]: one["value"] for one in test.get("properties", [])}
        folder = PurePath(properties.get("WORKING_DIRECTORY", ""))
        # gtest_discover_tests may go through `cmake -D TEST_EXECUTABLE=FILE`.
        files = tuple(folder / word.rpartition("=")[2] for word in command if not word.startswith("--gtest_"))
        own = [*values(properties.get("ENVIRONMENT", []), "GTEST_FILTER"), *values(command, "--gtest_filter")]
        found.append(Listed(test["name"], files, "".join(own[-1:])))
    return found


def is_named(test: Listed, wanted: Sequence[Wanted]) -> bool:
    """By a skip in a CMake file, which no compiler reads."""
    return any(re.fullmatch(one.pattern, test.name) for one in wanted if one.program == "ctest")


def is_reproducer(test: Listed, wanted: Sequence[Wanted]) -> bool:
    """By its name in CTest. A reproducer may be a gtest filter too."""
    return any(_is_found(one.pattern, test.name) for one in wanted if not one.program)


def _is_found(expression: str, name: str) -> bool:
    try:
        return re.search(expression, name) is not None
    except re.error:
        return False


def runs_compiled(test: Listed, wanted: Sequence[Wanted], built: Built) -> bool:
    """Whether it may run a wanted test of gtest or Catch2."""
    titles = (re.sub(r"\\(.)", r"\1", one.pattern) for one in wanted if one.program == "catch2")
    if any(fits(test.name, title) for title in titles):
        return True
    filters = gtest_filters(wanted)
    return any(may_share_a_test(test.gtest_filter, filter) for filter in filters) and test.is_gtest(built)


def gtest_filters(wanted: Sequence[Wanted]) -> list[str]:
    return list(dict.fromkeys(one.pattern for one in wanted if one.program in ("gtest", "")))
