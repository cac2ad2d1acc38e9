"""Semantic versions, and npm's ranges of them. Cargo's ranges have the same lower bounds."""

import re
from typing import NamedTuple

_LONGEST_RANGE = 256
_VERSION = re.compile(r"v?(\d{1,16}(?:\.\d{1,16}){0,2})(?:-([\w.-]+))?(?:\+[\w.-]+)?", re.ASCII)


class Comparator(NamedTuple):
    operator: str  # one of < <= = >= >
    version: str  # as `comparable` gives it


def comparable(version: str) -> str | None:
    """In the notation that minimums are compared in. A pre-release that has no name there becomes the earliest."""
    match = _VERSION.fullmatch(version)
    if not match:
        return None
    if not match[2]:
        return match[1]
    if re.fullmatch(r"(?:alpha|beta|rc)(?:\.\d+)?", match[2]):
        return f"{match[1]}-{match[2]}"
    return f"{match[1]}.dev0"


def alternatives(text: str) -> list[list[Comparator]] | None:
    """A version is in the range if it meets all comparators of one. None for what is no range, such as a URL."""
    import nodesemver  # compiles many patterns

    if len(text) > _LONGEST_RANGE:
        return None
    try:
        parsed = nodesemver.make_range(text, loose=False)
    except ValueError:
        return None
    return [
        [Comparator(one.operator or "=", comparable(one.semver.version) or "0") for one in group if one.value]
        for group in parsed.set
    ]


def lower_bound(text: str) -> str | None:
    """No version in the range is lower. None if it has no such bound."""
    from packaging.version import Version

    bounds = []
    for group in alternatives(text) or [[]]:
        lower = [Version(one.version) for one in group if not one.operator.startswith("<")]
        bounds.append(max(lower, default=Version("0")))
    if not any(min(bounds).release):
        return None
    return str(min(bounds))
