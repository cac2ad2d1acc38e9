"""The minimum versions in a `package.json`."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from bot.syntax.semver import lower_bound
from bot.syntax.versions import Minimum

_OF_A_PACKAGE = ("name", "engines", "dependencies", "peerDependencies", "devDependencies", "workspaces")
_TOKEN = re.compile(r'("(?:\\.|[^"\\])*+")(\s*:)?|[{}\n]')


class _Key(NamedTuple):
    section: str
    name: str


def minimums(name: str, text: str) -> list[Minimum] | None:
    """A file that only says `{"type": "module"}` describes no package."""
    try:
        manifest = json.loads(text)
    except (ValueError, RecursionError):
        raise ValueError("it is not valid JSON") from None
    if not isinstance(manifest, dict) or not any(key in manifest for key in _OF_A_PACKAGE):
        return None
    bounds = {key: lower_bound(str(manifest[key.section][key.name])) for key in _required(manifest)}
    unbounded = {key.name for key, bound in bounds.items() if not bound}
    lines = _lines(text)
    return [
        Minimum(key.name.lower(), bound, lines[key])
        for key, bound in bounds.items()
        if bound and key.name not in unbounded
    ]


def _required(manifest: dict[str, Any]) -> Iterator[_Key]:
    if "node" in _table(manifest, "engines"):
        yield _Key("engines", "node")
    # The package called node is a copy of the runtime for scripts, and not the one that users have.
    left_out = {"node", *_table(manifest, "optionalDependencies"), *_overridden(manifest)}
    for name in _table(manifest, "dependencies"):
        if name not in left_out:
            yield _Key("dependencies", name)
    about_peers = _table(manifest, "peerDependenciesMeta")
    for name in _table(manifest, "peerDependencies"):
        if name not in left_out and not _table(about_peers, name).get("optional"):
            yield _Key("peerDependencies", name)


def _overridden(manifest: dict[str, Any]) -> Iterator[str]:
    """These may be installed at a version outside their range."""
    pnpm = _table(manifest, "pnpm")
    for selector in (*_table(manifest, "overrides"), *_table(manifest, "resolutions"), *_table(pnpm, "overrides")):
        yield re.sub(r"^\*\*/|(?<=\w)@.*", "", selector)


def _table(parent: dict[str, Any], key: str) -> dict[str, Any]:
    value = parent.get(key)
    return value if isinstance(value, dict) else {}


def _lines(text: str) -> dict[_Key, int]:
    """Of the keys on the second level, which `json` does not tell."""
    lines = {}
    line, depth, section = 1, 0, ""
    for token in _TOKEN.finditer(text):
        if token[0] == "{":
            depth += 1
        elif token[0] == "}":
            depth -= 1
        elif token[2] and depth == 1:
            section = json.loads(token[1])
        elif token[2] and depth == 2:
            lines[_Key(section, json.loads(token[1]))] = line
        line += token[0].count("\n")
    return lines
