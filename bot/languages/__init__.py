"""A folder for each language. Code outside this package asks a language for its parts, and never for its name."""

import re
from collections.abc import Hashable, Iterable, Sequence
from fnmatch import translate
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Protocol

from bot import rulebook
from bot.languages import (
    assembler,
    bats,
    braces,
    c,
    cmake,
    csharp,
    go,
    javascript,
    jvm,
    lists,
    lit,
    python,
    ruby,
    rust,
    script,
)

if TYPE_CHECKING:
    from bot.syntax.findings import ListedSkip
    from bot.syntax.governed import Governed
    from bot.syntax.helpers import Helpers
    from bot.syntax.names import Names
    from bot.syntax.reader import Reader
    from bot.syntax.rewriter import Rewriter
    from bot.syntax.runner import Runner
    from bot.syntax.source import Source
    from bot.syntax.versions import Versions


class Language(Hashable, Protocol):
    # Its files. Both are matched in lower case, and with a template suffix such as `.in` taken off.
    extensions: tuple[str, ...]
    file_names: tuple[str, ...]  # globs, which win over any extension
    takes_any_file: bool  # it gets the files that no other language claims, binary ones among them
    was_a_script: bool  # the first edition had no reader for it, and its comments' ids rest on that
    is_bulky: bool  # its files are mostly generated, and large. A comment there needs a keyword to be a marker.
    skip_needles: tuple[str, ...]  # a file has a skip of the language's own only if it holds one of these
    list_needles: tuple[str, ...]  # and it lists tests only if it holds one of these, or is named as a list
    directives: tuple[str, ...]  # the names of its skips, if they may stand in a file of any language
    manifests: tuple[str, ...]  # the names of the files that give its minimum versions
    masking_skips: tuple[str, ...]  # under a skip whose name has one of these parts, a failure is reported as a pass

    @property
    def reader(self) -> "Reader":
        """Finds comments, skips, scopes and branches."""

    @property
    def rewriter(self) -> "Rewriter":
        """Takes skips and macros out."""

    @property
    def helpers(self) -> "Helpers":
        """Follows a project's own functions, decorators, aliases and macros that skip to their calls."""

    @property
    def names(self) -> "Names":
        """Tells which results in a report are those of a test in the source."""

    @property
    def governed(self) -> "Governed":
        """Tells under which conditions a skip applies, and follows it to the tests of other files."""

    @property
    def runner(self) -> "Runner":
        """Tells its test programs which tests to run."""

    @property
    def versions(self) -> "Versions":
        """Reads its manifests, and finds and rewrites its tests of versions."""


# A probe prints its filters in this order.
LANGUAGES: tuple[Language, ...] = (
    c.LANGUAGE,
    assembler.LANGUAGE,
    cmake.LANGUAGE,
    lit.LANGUAGE,
    lists.LANGUAGE,
    python.LANGUAGE,
    go.LANGUAGE,
    rust.LANGUAGE,
    jvm.LANGUAGE,
    csharp.LANGUAGE,
    javascript.LANGUAGE,
    ruby.LANGUAGE,
    bats.LANGUAGE,
    braces.LANGUAGE,
    script.LANGUAGE,
)

FALLBACK = next(language for language in LANGUAGES if language.takes_any_file)
_GUESTS = tuple(language for language in LANGUAGES if language.directives)
GUEST_NEEDLES = tuple(needle for language in _GUESTS for needle in language.skip_needles)
_BY_EXTENSION = {extension: language for language in LANGUAGES for extension in language.extensions}


@lru_cache(maxsize=2**17)  # a scan asks for each file several times
def language_of(path: str) -> Language | None:
    """None for data, docs and archives."""
    language = _language_by_name(path)
    if not language and lists.is_named_as_a_list(path):
        return FALLBACK
    return language


def is_named_as_a_list(path: str, language: Language) -> bool:
    """Such a file may hold no needle, so it is always read."""
    return (language.takes_any_file or path.endswith((".py", ".def", ".xml"))) and lists.is_named_as_a_list(path)


def is_only_a_list(path: str) -> bool:
    """It is data, in which only its entries and its comments are read."""
    return not _language_by_name(path) and lists.is_named_as_a_list(path)


def entries_in(source: "Source") -> Sequence["ListedSkip"]:
    has_a_needle = any(needle in source.text for needle in source.language.list_needles)
    if not has_a_needle and not is_named_as_a_list(source.path, source.language):
        return ()
    from bot.languages.lists.reader import entries

    return entries(source)


def _language_by_name(path: str) -> Language | None:
    name = path.rpartition("/")[2].lower()
    stem, _, extension = name.rpartition(".")
    if stem and extension in _BY_EXTENSION and not _may_be_special(name):
        return _language_of(f"any.{extension}")  # which is cached
    return _language_of(name)


def language_for_comments(path: str) -> Language | None:
    """It also has the build files that are named like data, such as pom.xml. In those only comments are read."""
    if language := language_of(path):
        return language
    return FALLBACK if _only_comments().search(path) else None


@cache
def _only_comments() -> re.Pattern[str]:
    return re.compile(rulebook.load("files")["only_comments"])


def as_first_read(source: "Source") -> "Source":
    """With the comments that the first edition saw in it."""
    if source.language.was_a_script:
        return type(source)(source.path, source.text, FALLBACK)
    return source


def tests_with_no_reader(paths: Iterable[str]) -> list[str]:
    rules = rulebook.load("files")["no_reader"]
    extensions = frozenset(rules["extensions"])
    return [path for path in paths if path.rpartition(".")[2] in extensions and re.search(rules["tests"], path)]


def languages_in(language: Language) -> tuple[Language, ...]:
    """Those whose skips may stand in a file of this one."""
    return (*_GUESTS, language)


def language_of_skip(name: str, path: str) -> Language:
    for guest in _GUESTS:
        if name in guest.directives:
            return guest
    return language_of(path) or FALLBACK


def share_one(path: str, other: str) -> bool:
    """Whether two files are in one language, so that one can call what the other defines."""
    return language_of(path) is language_of(other)


def name_of_call(name: str) -> str:
    """A project's own XFAIL must not pass for another language's directive."""
    if any(name in guest.directives for guest in _GUESTS):
        return f"{name}()"
    return name


def masks_failures(name: str) -> bool:
    """Whether a skip of this name makes its runner report a failure as a pass."""
    return any(part in language.masking_skips for part in name.split(".") for language in LANGUAGES)


def skip_needles(path: str) -> tuple[str, ...]:
    """Those of the file's own language."""
    return (language_of(path) or FALLBACK).skip_needles


@lru_cache(maxsize=2**16)
def _language_of(name: str) -> Language | None:
    stem, _, extension = name.rpartition(".")
    rules = rulebook.load("files")
    if stem and extension in rules["template_suffixes"]:
        return _language_of(stem)
    if _is_never_opened(name):
        return None
    for pattern, language in _by_name():
        if pattern.match(name):
            return language
    if stem and extension in _BY_EXTENSION:
        return _BY_EXTENSION[extension]
    if stem in rules["never_opened"]["stems"]:
        return None
    return FALLBACK


def _is_never_opened(name: str) -> bool:
    stem, _, extension = name.rpartition(".")
    rules = rulebook.load("files")["never_opened"]
    if name in rules["files"]:
        return True
    if name in code_named_like_data():
        return False
    if stem:
        return extension in _data_extensions()
    return name in rules["names"]


@cache
def _by_name() -> list[tuple[re.Pattern[str], Language]]:
    named = [language for language in LANGUAGES if language.file_names]
    return [(re.compile("|".join(map(translate, language.file_names))), language) for language in named]


def _may_be_special(name: str) -> bool:
    """Whether it may say more than its extension. This is asked of every file, and a pattern is too slow for that."""
    starts, ends = _special_names()
    return name.startswith(starts) or name.endswith(ends)


@cache
def _special_names() -> tuple[tuple[str, ...], tuple[str, ...]]:
    """How they start, and how those end that may start with anything."""
    globs = [name for language in LANGUAGES for name in language.file_names]
    globs += rulebook.load("files")["never_opened"]["files"]
    starts = tuple(glob.partition("*")[0] for glob in globs if not glob.startswith("*"))
    return starts, tuple(glob.rpartition("*")[2] for glob in globs if glob.startswith("*"))


def data_extensions() -> list[str]:
    return list(rulebook.load("files")["never_opened"]["extensions"])


@cache
def _data_extensions() -> frozenset[str]:
    return frozenset(data_extensions())


@cache
def code_named_like_data() -> frozenset[str]:
    """Files such as CMakeLists.txt, which are read in spite of their extension."""
    names = (name for language in LANGUAGES for name in language.file_names)
    return frozenset(name for name in names if name.rpartition(".")[2] in _data_extensions())


def files_alike(path: str) -> list[str]:
    """`files_like`, and the same for each extension that the file may have had before."""
    for group in rulebook.load("files")["alike"]:
        if path.rpartition(".")[2] in group:
            return [files_like(f"any.{extension}") for extension in group]
    return [files_like(path)]


def files_like(path: str) -> str:
    """A git pathspec that finds the file wherever it has been, and no data file: a copy may lack those."""
    name = path.rpartition("/")[2]
    stem, _, extension = name.rpartition(".")
    if stem and extension.lower() not in _data_extensions():
        return f":(glob)**/*.{_literal(extension)}"
    return files_named_like(path)


def files_named_like(path: str) -> str:
    return f":(glob)**/{_literal(path.rpartition('/')[2])}"


@lru_cache(maxsize=1024)
def _literal(text: str) -> str:
    return re.sub(r"[][*?\\]", r"\\\g<0>", text)
