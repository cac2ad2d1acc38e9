"""Lists of tests that are left out or expected to fail. They stand in files of their own, in builds and in CI."""

import re
from functools import cache

from bot import rulebook
from bot.languages.folder import LanguageFolder

# The names of the entries. Those of a runner's own option say whose it is.
SKIPPED, FAILING = "skip-list", "xfail-list"
DESELECT, KEYWORD, IGNORE = "pytest --deselect", "pytest -k", "pytest --ignore"
GTEST, CTEST, CTEST_CUSTOM = "gtest_filter", "ctest -E", "CTEST_CUSTOM_TESTS_IGNORE"
GO, CARGO, BAZEL, DOTNET = "go test -skip", "cargo test --skip", "bazel test -", "dotnet test --filter"
GRADLE, MAVEN, GINKGO = "gradle exclude", "maven exclude", "ginkgo.skip"

LANGUAGE = LanguageFolder(
    __name__,
    directives=(
        SKIPPED, FAILING, DESELECT, KEYWORD, IGNORE, GTEST, CTEST, CTEST_CUSTOM, GO, CARGO, BAZEL, DOTNET,
        GRADLE, MAVEN, GINKGO,
    ),
)  # fmt: skip


def is_named_as_a_list(path: str) -> bool:
    """Such a file is always read, and what it holds decides."""
    path = path.lower()
    name = path.rpartition("/")[2]
    if name == "pom.xml" or (name.startswith("conftest") and name.endswith(".py")):
        return True
    if not any(hint in path for hint in rulebook.load("lists")["hints"]) or not rule("endings").fullmatch(name):
        return False
    if says_so(path):
        return True
    return not name.endswith(".json") and bool(rule("vague_names").search(path) and rule("near_tests").search(path))


def says_so(path: str) -> bool:
    """Its name can hardly mean anything but a list of tests."""
    return rule("names").search("/".join(path.lower().split("/")[-2:])) is not None


@cache
def rule(key: str) -> re.Pattern[str]:
    """A pattern of `rules/lists.yaml`."""
    return re.compile(rulebook.load("lists")[key], re.ASCII)
