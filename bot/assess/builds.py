"""The values that the preprocessor's macros can have, in the builds that a project supports."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations, product
from math import prod
from typing import NamedTuple

from bot import rulebook
from bot.assess.floors import Floor, Release, releases_from
from bot.config import VERSION_PARTS
from bot.syntax.compilers import Definitions, Family, Variant, families, version_macros
from bot.syntax.evaluation import LARGEST, truth_of, value_of
from bot.syntax.expressions import Defined, Expression, names_in, parse, walk
from bot.syntax.wrappers import Wrappers, spelt_out, with_built_in

_MOST_BUILDS = 600  # for one condition. The macros that would make more are left unknown.
_LARGEST_BUILD_NUMBER = 99_999


class _Macro(NamedTuple):
    name: str
    low: int = 0
    high: int = 0
    defined: bool | None = False
    header: Family | None = None  # that defines it, so that it was missing further up


_Macros = frozenset[_Macro]


class _Choice(NamedTuple):
    """Some versions of one compiler or dependency."""

    macros: _Macros
    where: str = "1"


@dataclass(frozen=True)
class Build:
    """Some of the supported builds. A macro that it does not name may have any value, or none."""

    macros: _Macros = frozenset()
    wrappers: Wrappers = ()

    def truth(self, text: str) -> bool | None:
        """What an `#if` comes to in all of them."""
        return _truth(text, self.wrappers, self._read_by(text))

    def may_pass(self, texts: Sequence[str]) -> bool:
        """Whether these can hold one after the other. A header may be included between two of them."""
        apart = [text for text in texts if any(macro.header for macro in self._read_by(text))]
        together = all_of(text for text in texts if text not in apart)
        if not spelt_out(together, self.wrappers):  # too long, or none
            apart = list(texts)
        elif self.truth(together) is False:
            return False
        return all(any(build.truth(text) is not False for build in self._so_far(text)) for text in apart)

    def _read_by(self, text: str) -> _Macros:
        return _among(self.macros, _names(text, self.wrappers))

    def _so_far(self, text: str) -> Iterator["Build"]:
        """Itself, and what it was before some of its headers were included."""
        macros = self._read_by(text)
        headers = {macro.header for macro in macros if macro.header}
        for count in range(len(headers) + 1):
            for missing in combinations(headers, count):
                later = {macro for macro in macros if macro.header in missing}
                yield replace(self, macros=macros - later | {_Macro(macro.name) for macro in later})


def all_of(texts: Iterable[str]) -> str:
    return " && ".join(f"({text})" for text in texts)


def floors_cited(texts: Iterable[str], floors: Mapping[str, Floor]) -> list[Floor]:
    """Those whose versions the expressions test."""
    if not floors:
        return []
    wrappers = _wrappers(floors)
    read = {name for text in texts if (tree := spelt_out(text, wrappers)) for name in names_in(tree)}
    built_in = read - _own_macros(floors)
    return [
        floor
        for name, floor in floors.items()
        if floor.macros & read or built_in.intersection(version_macros().get(name, ()))
    ]


def has_macros(floor: Floor) -> bool:
    return bool(floor.macros) or floor.name.lower() in version_macros()


def builds(texts: Sequence[str], floors: Mapping[str, Floor]) -> list[Build]:
    """Between them, every supported build, as far as these expressions can tell builds apart."""
    if not texts:
        return [Build()]
    wrappers = _wrappers(floors)
    named = frozenset().union(*(_names(text, wrappers) for text in texts))
    built_in = named - _own_macros(floors)
    minimums = tuple((name, floor.parts) for name, floor in floors.items() if name in version_macros())
    groups = [_own_choices(floor, named) for floor in floors.values() if floor.macros & named and floor.releases]
    groups += [_choices(family, built_in, minimums) for family in families() if family.macros & built_in]
    while prod(map(len, groups)) > _MOST_BUILDS:
        groups.pop()
    found = []
    for choices in product(*groups):
        build = Build(frozenset().union(*(choice.macros for choice in choices)), wrappers)
        if all(build.truth(choice.where) is not False for choice in choices):
            found.append(build)
    return found


def _wrappers(floors: Mapping[str, Floor]) -> Wrappers:
    return with_built_in(floor.wrappers for floor in floors.values())


def _own_macros(floors: Mapping[str, Floor]) -> frozenset[str]:
    """What the config says of a macro overrules what is built in."""
    return frozenset().union(*(floor.macros for floor in floors.values()))


@lru_cache(maxsize=4096)
def _names(text: str, wrappers: Wrappers) -> frozenset[str]:
    tree = spelt_out(text, wrappers)
    if not tree:
        return frozenset()
    return frozenset(names_in(tree)).union(node.name for node in walk(tree) if isinstance(node, Defined))


@lru_cache(maxsize=2**14)
def _among(macros: _Macros, names: frozenset[str]) -> _Macros:
    return frozenset(macro for macro in macros if macro.name in names)


@lru_cache(maxsize=2**14)
def _truth(text: str, wrappers: Wrappers, macros: _Macros) -> bool | None:
    tree = spelt_out(text, wrappers)
    if not tree:
        return None
    ranges = {macro.name: (macro.low, macro.high) for macro in macros}
    return truth_of(tree, ranges, {macro.name: macro.defined for macro in macros if macro.defined is not None})


def _own_choices(floor: Floor, named: frozenset[str]) -> list[_Choice]:
    found = []
    for release in floor.releases:
        found.append(_Choice(frozenset(_Macro(name, *release[name], None) for name in named & release.keys())))
    return list(dict.fromkeys(found))


@lru_cache(maxsize=1024)
def _choices(
    family: Family, named: frozenset[str], minimums: tuple[tuple[str, tuple[int, int, int] | None], ...]
) -> list[_Choice]:
    configured = dict(minimums)
    found = [_Choice(frozenset({_Macro(poser, 1, LARGEST, True)})) for poser in sorted(family.posers & named)]
    if family.is_header:
        found.append(_Choice(frozenset(map(_Macro, family.macros & named))))
    for variant in family.variants:
        if not variant.if_configured or variant.if_configured in configured:
            found += _of_variant(variant, family, named, configured)
    return list(dict.fromkeys(found))


def _of_variant(
    variant: Variant, family: Family, named: frozenset[str], configured: Mapping[str, tuple[int, int, int] | None]
) -> Iterator[_Choice]:
    known = (family.macros & named) - variant.maybe
    each = [releases_from(*_minimum(one.version, named, configured)) for one in variant.definitions]
    for releases in product(*each):
        macros = {name: _Macro(name) for name in known}
        for definitions, release in zip(variant.definitions, releases, strict=True):
            macros |= {name: _defined(name, definitions, release) for name in known & definitions.macros.keys()}
        if family.is_header:
            macros = {name: macro._replace(header=family) for name, macro in macros.items()}
        yield _Choice(frozenset(macros.values()), variant.where)


def _minimum(
    version: str, named: frozenset[str], configured: Mapping[str, tuple[int, int, int] | None]
) -> tuple[int, int, int]:
    """With none, any version is supported."""
    follower = rulebook.load("compilers")["followers"].get(version)
    if version in configured or not follower or named.intersection(follower["unless_named"]):
        return configured.get(version) or (0, 0, 0)
    major, _, _ = _minimum(follower["follows"], named, configured)
    reached = [own for leader, own in follower["majors"].items() if leader <= major]
    return max(reached, default=major), 0, 0


def _defined(name: str, definitions: Definitions, release: Release) -> _Macro:
    value = definitions.macros[name]
    if value == "any":
        return _Macro(name, 0, LARGEST, True)
    formula = parse(value)
    assert formula
    lows, highs = zip(*release, strict=True)
    return _Macro(name, _value(formula, lows, 0), _value(formula, highs, _LARGEST_BUILD_NUMBER), True)


def _value(formula: Expression, parts: Sequence[int], build: int) -> int:
    value = value_of(formula, {**dict(zip(VERSION_PARTS, parts, strict=True)), "build": build})
    assert value is not None
    return value
