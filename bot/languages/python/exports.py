"""What other files, and pytest, take from a module's top level."""

import re
import sys
from collections.abc import Iterator
from pathlib import PurePosixPath

from bot.syntax.change import Change
from bot.syntax.source import Source

_FROM = re.compile(r"\bfrom +([\w.]+) +import\b *(\([^()]*\)|(?:\\\n|[^\n;])*)")
# pytest and unittest find these by their names.
_FOUND_BY_NAME = re.compile(
    r"test(?!ing$)\w*|Test\w*|(?:set[uU]p|tear[dD]own)\w*|\w*Test(?:s|Case)?|"
    r"pytest\w+|collect_ignore\w*|load_tests|__\w+__"
)


def is_found_by_name(name: str) -> bool:
    return _FOUND_BY_NAME.fullmatch(name) is not None


def is_of_tests(path: str) -> bool:
    """No one outside the repository imports such a file."""
    return re.search(r"(?:^|/)(?:test_[^/]*|[^/]*_test\.py|conftest\.py|tests?/.*)$", path) is not None


def uses_elsewhere(change: Change, name: str) -> Iterator[tuple[Source, int]]:
    """The places where other files take the name from this module."""
    path = PurePosixPath(change.after.path)
    module = path.parent if path.stem == "__init__" else path.with_suffix("")
    others = change.others_holding(name if path.stem == "__init__" else module.name)
    for other in others:
        if other.language is change.after.language and name in other.text:
            yield from ((other, at) for at in _uses(other, module, name))


def _uses(other: Source, module: PurePosixPath, name: str) -> Iterator[int]:
    word = re.compile(rf"(?<![\w.]){name}\b")
    for statement in _FROM.finditer(other.code):
        if not _may_name(other, statement[1], module):
            continue
        if statement[2].strip() == "*" and (use := word.search(other.code, statement.end())):
            yield use.start()
        elif listed := word.search(other.code, *statement.span(2)):
            yield listed.start()
    stem = re.escape(module.name)
    for alias in [_spelling(other, module.name), *re.findall(rf"\b{stem} +as +(\w+)", other.code)]:
        # Strings count: `patch("pkg.module.name")` and `setattr(module, "name", 1)` need the name to be there.
        for use in re.finditer(rf"""\b{alias}(?:\.|:|,\s*["']){name}\b""", other.text):
            if not other.in_comment(use.start()):
                yield use.start()


def _spelling(other: Source, stem: str) -> str:
    """A pattern. Alone, a name such as `typing` is the standard library's, unless the file takes it from a package."""
    is_taken = any(stem in re.findall(r"\w+", statement[2]) for statement in _FROM.finditer(other.code))
    if stem in sys.stdlib_module_names and not is_taken:
        return rf"(?<=\.){stem}"
    return re.escape(stem)


def _may_name(other: Source, dotted: str, module: PurePosixPath) -> bool:
    parts = tuple(filter(None, dotted.split(".")))
    if level := len(dotted) - len(dotted.lstrip(".")):
        return (*PurePosixPath(other.path).parts[:-level], *parts) == module.parts
    if parts[0] in sys.stdlib_module_names and parts[0] not in module.parts[:-1]:
        return False
    shared = min(len(parts), len(module.parts))
    return parts[-shared:] == module.parts[-shared:]
