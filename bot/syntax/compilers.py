"""The macros that compilers and toolkits define, as `rules/compilers.yaml` gives them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from bot import rulebook


@dataclass(frozen=True)
class Definitions:
    macros: Mapping[str, str]  # each one's value: a number, `any`, or a formula of the version's parts
    version: str = ""

    @cached_property
    def versioned(self) -> frozenset[str]:
        return frozenset(macro for macro, value in self.macros.items() if not value.isdecimal() and value != "any")


@dataclass(frozen=True)
class Variant:
    """One compiler, or one way to run it."""

    definitions: tuple[Definitions, ...]
    maybe: frozenset[str] = frozenset()  # macros of its family that it may define or not
    where: str = "1"  # an expression that holds in all its builds
    if_configured: str = ""  # it exists only if the config names this version


@dataclass(frozen=True, eq=False)
class Family:
    """Its variants exclude each other."""

    variants: tuple[Variant, ...]
    needles: tuple[str, ...]
    posers: frozenset[str]
    is_header: bool
    files: tuple[str, ...]  # to include one of them defines its macros
    home: str  # part of the path of the files that rightly define them

    @cached_property
    def definitions(self) -> list[Definitions]:
        return [one for variant in self.variants for one in variant.definitions]

    @cached_property
    def macros(self) -> frozenset[str]:
        listed = [one.macros for one in self.definitions]
        return self.posers.union(*listed, *(variant.maybe for variant in self.variants))

    @cached_property
    def versions(self) -> frozenset[str]:
        return frozenset(one.version for one in self.definitions if one.version)


@cache
def families() -> tuple[Family, ...]:
    rules = rulebook.load("compilers")
    built_in = [_family(entry, is_header=False) for entry in rules["families"].values()]
    return (*built_in, *(_family(entry, is_header=True) for entry in rules["headers"].values()))


@cache
def version_macros() -> Mapping[str, frozenset[str]]:
    """By the name under `versions`: the macros that hold that version."""
    found: dict[str, frozenset[str]] = {}
    for family in families():
        for one in family.definitions:
            if one.version:
                found[one.version] = one.versioned.union(found.get(one.version, ()))
    return found


def _family(entry: Mapping[str, Any], *, is_header: bool) -> Family:
    return Family(
        tuple(map(_variant, entry["variants"])),
        tuple(entry["needles"]),
        frozenset(entry.get("posers", ())),
        is_header,
        tuple(entry.get("files", ())),
        entry.get("home", ""),
    )


def _variant(entry: Mapping[str, Any]) -> Variant:
    definitions = [_definitions(entry)]
    if "beside" in entry:
        definitions.append(_definitions(entry["beside"]))
    maybe = frozenset(entry.get("maybe", ()))
    return Variant(tuple(definitions), maybe, entry.get("where", "1"), entry.get("if_configured", ""))


def _definitions(entry: Mapping[str, Any]) -> Definitions:
    return Definitions({macro: str(value) for macro, value in entry["macros"].items()}, entry.get("version", ""))
