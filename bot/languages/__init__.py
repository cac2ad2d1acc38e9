"""One small reader per language. `rules/files.yaml` says which files each one gets."""

import re
from fnmatch import fnmatchcase
from functools import cache
from typing import Protocol

from bot import rulebook
from bot.languages import assembler, braces, c, cmake, python, script
from bot.languages.source import Source, Usage


class Reader(Protocol):
    SYNTAX: re.Pattern[str]

    def usage(self, source: Source, start: int, end: int) -> Usage:
        """What the name between the offsets does. It is not in a comment."""

    def enclosing(self, source: Source, offset: int) -> tuple[str, bool]:
        """The name of the function around the offset ("" for none), and whether it is a test."""


READERS: dict[str, Reader] = {
    "assembler": assembler,
    "braces": braces,
    "c": c,
    "cmake": cmake,
    "python": python,
    "script": script,
}


def reader_for(path: str) -> Reader | None:
    """None for data, docs and archives."""
    rules = rulebook.load("files")
    name = path.rpartition("/")[2].lower()
    stem, _, extension = name.rpartition(".")
    if stem and extension in rules["template_suffixes"]:
        return reader_for(stem)
    is_data = extension in rules["never_opened"]["extensions" if stem else "names"]
    if is_data and name not in code_named_like_data():
        return None
    for reader, group in rules["readers"].items():
        if any(fnmatchcase(name, pattern) for pattern in group.get("names", ())):
            return READERS[reader]
    return _by_extension().get(extension, script) if stem else script


def data_extensions() -> list[str]:
    return list(rulebook.load("files")["never_opened"]["extensions"])


@cache
def code_named_like_data() -> frozenset[str]:
    """Files such as CMakeLists.txt, which are read in spite of their extension."""
    names = (name for group in rulebook.load("files")["readers"].values() for name in group.get("names", ()))
    return frozenset(name for name in names if name.rpartition(".")[2] in data_extensions())


@cache
def _by_extension() -> dict[str, Reader]:
    groups = rulebook.load("files")["readers"].items()
    return {extension: READERS[reader] for reader, group in groups for extension in group.get("extensions", ())}
