"""One small reader per language. `rules/files.yaml` says which files each one gets."""

import re
from collections.abc import Iterator
from fnmatch import translate
from functools import cache, lru_cache
from importlib import import_module
from typing import TYPE_CHECKING, Protocol, cast

from bot import rulebook

if TYPE_CHECKING:
    from bot.syntax.findings import Guard, Scope, Skip, Usage
    from bot.syntax.source import Source


class Reader(Protocol):
    SYNTAX: re.Pattern[str]  # finds comments and strings, as the groups `comment` and `string`

    def usage(self, source: "Source", start: int, end: int) -> "Usage":
        """What the name between the offsets does. It is not in a comment."""

    def skips(self, source: "Source") -> Iterator["Skip"]:
        """The language's own forms of skip."""

    def scope(self, source: "Source", offset: int) -> "Scope":
        """The function or the test around the offset."""

    def guard(self, source: "Source", offset: int, floor: int) -> "Guard | None":
        """The nearest branch around the statement at the offset that begins after `floor`."""


@cache
def reader(language: str) -> Reader:
    """Loaded when it is first needed: compiling every reader's patterns would double the start-up time."""
    return cast(Reader, import_module(f"bot.languages.{language}.reader"))


def language_of(path: str) -> str | None:
    """The name of the file's reader, or None for data, docs and archives."""
    return _language_of(path.rpartition("/")[2].lower())


@lru_cache(maxsize=2**16)
def _language_of(name: str) -> str | None:
    stem, _, extension = name.rpartition(".")
    rules = rulebook.load("files")
    if stem and extension in rules["template_suffixes"]:
        return _language_of(stem)
    is_data = extension in _never_opened() if stem else name in rules["never_opened"]["names"]
    if (is_data and name not in code_named_like_data()) or name in rules["never_opened"]["files"]:
        return None
    if named := _by_name().match(name):
        return named.lastgroup
    return _by_extension().get(extension if stem else "", None if stem in rules["never_opened"]["stems"] else "script")


@cache
def _never_opened() -> frozenset[str]:
    return frozenset(data_extensions())


@cache
def _by_name() -> re.Pattern[str]:
    groups = [(name, group["names"]) for name, group in rulebook.load("files")["readers"].items() if "names" in group]
    return re.compile("|".join(f"(?P<{name}>{'|'.join(map(translate, globs))})" for name, globs in groups))


def data_extensions() -> list[str]:
    return list(rulebook.load("files")["never_opened"]["extensions"])


@cache
def code_named_like_data() -> frozenset[str]:
    """Files such as CMakeLists.txt, which are read in spite of their extension."""
    names = (name for group in rulebook.load("files")["readers"].values() for name in group.get("names", ()))
    return frozenset(name for name in names if name.rpartition(".")[2] in data_extensions())


@cache
def _by_extension() -> dict[str, str]:
    groups = rulebook.load("files")["readers"].items()
    return {extension: language for language, group in groups for extension in group.get("extensions", ())}


def files_alike(path: str) -> list[str]:
    """`files_like`, and the same for each extension that the file may have had before."""
    extension = path.rpartition(".")[2]
    group = next((group for group in rulebook.load("files")["alike"] if extension in group), ())
    return [files_like(f"any.{other}") for other in group] or [files_like(path)]


def files_like(path: str) -> str:
    """A git pathspec that finds the file wherever it has been, and no data file: a copy may lack those."""
    name = path.rpartition("/")[2]
    stem, _, extension = name.rpartition(".")
    ending = f".{extension}" if stem and extension.lower() not in _never_opened() else None
    return ":(glob)**/" + "*" * bool(ending) + re.sub(r"[][*?\\]", r"\\\g<0>", ending or name)


@cache
def skip_needles(language: str) -> tuple[str, ...]:
    """A file of this language has a skip of the language's own only if it holds one of these."""
    return tuple(rulebook.load("files")["readers"][language].get("skip_needles", ()))
