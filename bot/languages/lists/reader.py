"""Finds the entries in any file that can list tests. Each format is loaded only for a file that may have it."""

import re
from typing import TYPE_CHECKING

from bot.languages import cmake, lists, script
from bot.syntax.reader import Reader
from bot.syntax.source import Source

if TYPE_CHECKING:
    from bot.languages.lists.entry import Entry

_OPTIONS = (
    "--deselect",
    "--ignore",
    "-k",
    " -E",
    "--exclude-regex",
    "EXCLUDE",
    "-skip",
    "-Dtest",
    "Name!",
    " -//",
    "-ginkgo.skip",
)


def entries(source: Source) -> list["Entry"]:
    return source.once(_entries)


def _entries(source: Source) -> list["Entry"]:
    found = _in_a_list(source) if lists.is_named_as_a_list(source.path) else []
    name = source.path.rpartition("/")[2]
    if source.language is cmake.LANGUAGE and "CTEST_CUSTOM_TESTS_IGNORE" in source.text:
        from bot.languages.lists.builds import of_ctest

        found += of_ctest(source)
    if name.endswith((".gradle", ".gradle.kts")) and "exclude" in source.text:
        from bot.languages.lists.builds import of_gradle

        found += of_gradle(source)
    if not found and _has_commands(source):
        from bot.languages.lists.commands import of_commands

        found += of_commands(source)
    return found


def _has_commands(source: Source) -> bool:
    if source.language not in (cmake.LANGUAGE, script.LANGUAGE):
        return False
    if not any(needle in source.text for needle in source.language.list_needles):
        return False
    has_a_filter = re.search(r"(?:gtest_filter|GTEST_FILTER)[=:] ?\S*-", source.text)
    return bool(has_a_filter) or any(option in source.text for option in _OPTIONS)


def _in_a_list(source: Source) -> list["Entry"]:
    from bot.languages.lists import builds, files, tables

    ending = source.path.lower().rpartition(".")[2]
    if ending == "xml":
        return builds.of_maven(source)
    if ending == "json":
        return tables.of_json(source)
    if ending in ("py", "toml"):
        return tables.of_tables(source)
    if ending in ("yaml", "yml"):
        return files.of_yaml(source)
    return files.of_lines(source)


READER = Reader(re.compile("(?!)"), skips=entries)
