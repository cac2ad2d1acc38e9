"""The names by which pytest finds tests, from the nearest file that configures it."""

import configparser
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, fields
from fnmatch import fnmatchcase
from pathlib import PurePosixPath
from typing import Any

from bot.syntax.governed import Project

# In the order in which pytest tries them, with the sections that may hold its options.
_FILES = {
    "pytest.toml": ("pytest",),
    ".pytest.toml": ("pytest",),
    "pytest.ini": ("pytest",),
    ".pytest.ini": ("pytest",),
    "pyproject.toml": ("tool.pytest.ini_options", "tool.pytest"),
    "tox.ini": ("pytest",),
    "setup.cfg": ("tool:pytest",),
}


@dataclass(frozen=True)
class Patterns:
    python_files: tuple[str, ...] = ("test_*.py", "*_test.py")
    python_classes: tuple[str, ...] = ("Test",)
    python_functions: tuple[str, ...] = ("test",)

    def takes_file(self, file: PurePosixPath) -> bool:
        return any(fnmatchcase(f"/{file}", f"*/{glob}") and _fits_name(file, glob) for glob in self.python_files)

    def takes_class(self, name: str) -> bool:
        return _takes(name, self.python_classes)

    def takes_function(self, name: str) -> bool:
        return _takes(name, self.python_functions)


def _fits_name(file: PurePosixPath, glob: str) -> bool:
    return "/" in glob or fnmatchcase(file.name, glob)


def _takes(name: str, patterns: tuple[str, ...]) -> bool:
    return any(name.startswith(pattern) or fnmatchcase(name, pattern) for pattern in patterns)


def patterns_in(project: Project, folder: PurePosixPath) -> Patterns:
    for above in (folder, *folder.parents):
        for name in _FILES:
            source = project.source(str(above / name))
            if source and (options := _options(name, source.text)) is not None:
                given = [field.name for field in fields(Patterns) if field.name in options]
                return Patterns(**{key: _as_list(options[key]) for key in given})
    return Patterns()


def _as_list(value: object) -> tuple[str, ...]:
    if isinstance(value, list):
        return tuple(map(str, value))
    return tuple(word.strip("\"'") for word in str(value).split())


def _options(name: str, text: str) -> Mapping[str, object] | None:
    """None if the file does not configure pytest. One that pytest could not read configures nothing."""
    try:
        if name.endswith(".toml"):
            found = _in_toml(tomllib.loads(text), _FILES[name])
        else:
            found = _in_ini(text, _FILES[name][0])
    except (ValueError, configparser.Error, RecursionError):
        return None
    if found is None and name.lstrip(".").startswith("pytest"):
        return {}
    return found


def _in_toml(document: dict[str, Any], sections: tuple[str, ...]) -> Mapping[str, object] | None:
    for section in sections:
        table: Any = document
        for key in section.split("."):
            table = table.get(key) if isinstance(table, dict) else None
        if isinstance(table, dict):
            return table
    return None


def _in_ini(text: str, section: str) -> Mapping[str, object] | None:
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    parser.read_string(text)
    if not parser.has_section(section):
        return None
    return dict(parser[section])
