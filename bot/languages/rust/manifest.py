"""The minimum versions in a `Cargo.toml`."""

import re
import tomllib
from collections.abc import Iterator
from typing import Any

from bot.syntax.semver import comparable, lower_bound
from bot.syntax.versions import INHERITED, Minimum

Table = dict[str, Any]


def minimums(name: str, text: str) -> list[Minimum]:
    manifest = _parsed(text)
    if "package" not in manifest:
        return [one for one in shared(text) or () if one.name == "rust"]
    found = list(_minimums(manifest, text, ""))
    if "workspace" in _table(manifest, "package"):  # it names a workspace that need not be the one above it
        return [one for one in found if one.version != INHERITED]
    return found


def shared(text: str) -> list[Minimum] | None:
    manifest = _parsed(text)
    if "workspace" not in manifest:
        return None
    return list(_minimums(_table(manifest, "workspace"), text, "workspace."))


def _parsed(text: str) -> Table:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError):
        raise ValueError("it is not valid TOML") from None


def _minimums(manifest: Table, text: str, prefix: str) -> Iterator[Minimum]:
    """The tables of other dependencies, such as those for one target or for tests, are not in every build."""
    lines = _lines(text)

    def line_of(table: str, key: str) -> int:
        return lines.get(f"{prefix}{table}.{key}") or lines.get(prefix + table, 1)

    if version := _rust_version(_table(manifest, "package").get("rust-version")):
        yield Minimum("rust", version, line_of("package", "rust-version"))
    for name, entry in _table(manifest, "dependencies").items():
        if name != "rust" and (version := _dependency_version(entry)):
            yield Minimum(name.lower(), version, line_of("dependencies", name))


def _rust_version(entry: object) -> str | None:
    if entry == {"workspace": True}:
        return INHERITED
    return comparable(str(entry))


def _dependency_version(entry: object) -> str | None:
    if not isinstance(entry, dict):
        entry = {"version": entry}
    if entry.get("optional"):
        return None
    if entry.get("workspace"):
        return INHERITED
    return lower_bound(str(entry.get("version", "*")).replace(",", " "))


def _table(parent: Table, key: str) -> Table:
    value = parent.get(key)
    return value if isinstance(value, dict) else {}


def _lines(text: str) -> dict[str, int]:
    """The line that first names each dotted key, which `tomllib` does not tell."""
    lines: dict[str, int] = {}
    table: list[str] = []
    for number, line in enumerate(text.split("\n"), 1):
        if header := re.match(r"\s*\[([^]]+)\]", line):
            keys = table = re.findall(r"[\w-]+", header[1])
        elif assignment := re.match(r"""([\w\s."'-]+)=""", line):
            keys = table + re.findall(r"[\w-]+", assignment[1])
        else:
            continue
        for length in range(1, 4):
            lines.setdefault(".".join(keys[:length]), number)
    return lines
