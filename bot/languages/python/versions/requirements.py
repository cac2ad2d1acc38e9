"""The lower bounds in requirements, as PEP 508 and Poetry spell them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from packaging.markers import Marker
from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import Version

from bot.syntax.versions import Minimum

_PYTHONS = ("2.7", *(f"3.{minor}" for minor in range(50)), "4.0")
_ON_PYTHON_ALONE = re.compile(r'(?:python_version [<>=!]=? "[\d.]+"|and|or|[ ()])+')
_POETRY_CLAUSE = re.compile(r"([<>=!~^]*)\s*([^\s,<>=!~^]+)")


class Written(NamedTuple):
    """A requirement or a range, as a manifest has it."""

    text: str
    line: int


class _Bound(NamedTuple):
    version: Version
    line: int
    marker: Marker | None


def minimums_of(python: Written | None, requirements: Iterable[Written]) -> list[Minimum]:
    """Raises ValueError if Python's own range is none."""
    found = []
    pythons: Sequence[str] = _PYTHONS
    if python and (oldest := _oldest_python(python.text)):
        found.append(Minimum("python", str(oldest), python.line))
        pythons = [one for one in _PYTHONS if Version(one).release >= oldest.release[:2]]
    for name, bounds in _bounds_by_name(requirements).items():
        if name != "python" and (bound := _in_every_install(bounds, pythons)):
            found.append(Minimum(name, str(bound.version), bound.line))
    return found


def from_poetry(constraint: str) -> str:
    """A PEP 440 range with the same lower bound. It is empty if there is none."""
    bounds = []
    for alternative in re.split(r"\|\|?", constraint):
        clauses = _POETRY_CLAUSE.findall(alternative)
        lower = [version for operator, version in clauses if operator in ("", "^", "~", "~=", "=", "==", ">", ">=")]
        try:
            bound = _lower_bound(SpecifierSet(",".join(f">={version.removesuffix('.*')}" for version in lower)))
        except InvalidSpecifier:
            return ""
        if not bound:
            return ""
        bounds.append(bound)
    return f">={min(bounds)}"


def _oldest_python(text: str) -> Version | None:
    try:
        return _lower_bound(SpecifierSet(text))
    except InvalidSpecifier:
        raise ValueError(f"{text[:60]!r} is no range of Python versions") from None


def _lower_bound(specifiers: SpecifierSet) -> Version | None:
    """Of `>3.8` it is 3.8, since 3.8.1 is allowed."""
    lower = [one.version for one in specifiers if one.operator in (">=", ">", "==", "~=")]
    # `==2.*` allows 2.0rc1, as `>=2` does not. But that is installed only by someone who asks for it.
    bound = max((Version(version.removesuffix(".*")) for version in lower), default=None)
    if bound and bound.epoch:  # the numbers that code compares have started again
        return None
    return bound


def _bounds_by_name(requirements: Iterable[Written]) -> dict[str, list[_Bound]]:
    found: dict[str, list[_Bound]] = defaultdict(list)
    for text, line in requirements:
        try:
            requirement = Requirement(re.sub(r"\s#.*", "", text))
        except InvalidRequirement:  # it proves nothing, and the others still hold
            continue
        if version := _lower_bound(requirement.specifier):
            found[canonicalize_name(requirement.name)].append(_Bound(version, line, requirement.marker))
    return found


def _in_every_install(bounds: Sequence[_Bound], pythons: Sequence[str]) -> _Bound | None:
    """Lines under a marker count only if they ask for nothing but Python's version, and leave none out."""
    if plain := [bound for bound in bounds if not bound.marker]:
        return max(plain, key=lambda bound: bound.version)
    by_python = [bound for bound in bounds if _ON_PYTHON_ALONE.fullmatch(str(bound.marker))]
    applied = []
    for python in pythons:
        own = [bound for bound in by_python if bound.marker and bound.marker.evaluate({"python_version": python})]
        if not own:
            return None
        applied += own
    return min(applied, key=lambda bound: bound.version, default=None)
