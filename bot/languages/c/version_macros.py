"""Which macros hold a version, by the config and by what is built in, and which of them the tree redefines."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from bot import rulebook
from bot.config import Config, Version
from bot.syntax.compilers import families, version_macros
from bot.syntax.expressions import Binary, names_in, walk
from bot.syntax.source import Source
from bot.syntax.versions import Files
from bot.syntax.wrappers import Wrappers, name_of, spelt_out, with_built_in

DEFINITION = re.compile(r"#[ \t]*(define|undef)[ \t]+(\w+)")
_COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")


@dataclass(frozen=True)
class VersionMacros:
    """Those of some entries of `versions`."""

    entries: Sequence[tuple[str, Version]]

    @classmethod
    def in_area(cls, config: Config, area: str) -> "VersionMacros":
        entries = {name.lower(): version for name, version in config.versions.items()}
        if area:
            entries |= {name.lower(): version for name, version in config.areas[area].versions.items()}
        return cls(list(entries.items()))

    @classmethod
    def anywhere(cls, config: Config) -> "VersionMacros":
        areas = (config, *config.areas.values())
        return cls([(name.lower(), version) for area in areas for name, version in area.versions.items()])

    @cached_property
    def own(self) -> frozenset[str]:
        return frozenset(macro for _, version in self.entries for macro in version.macros)

    @cached_property
    def wrappers(self) -> Wrappers:
        return with_built_in(version.wrappers.items() for _, version in self.entries)

    @cached_property
    def needles(self) -> set[str]:
        names = {name for name, _ in self.entries}
        found = {name_of(form) for _, version in self.entries for form in version.wrappers}
        found.update(self.own, *(family.needles for family in families() if family.versions & names))
        for group in rulebook.load("compilers")["wrappers"]:
            if names.intersection(group["versions"]):
                found.update(group["needles"])
        return found

    def is_compared_in(self, text: str) -> bool:
        tree = spelt_out(text, self.wrappers)
        if not tree:
            return False
        comparisons = (node for node in walk(tree) if isinstance(node, Binary) and node.operator in _COMPARISONS)
        return any(names_in(node) & self._all for node in comparisons)

    @cached_property
    def _all(self) -> frozenset[str]:
        return self.own.union(*(version_macros().get(name, ()) for name, _ in self.entries))


@dataclass(frozen=True)
class Searched:
    sources: Sequence[Source]  # that may name a version's macro
    redefined: frozenset[str]


def search(files: Files) -> Searched:
    macros = VersionMacros.anywhere(files.config)
    sources = files.having(macros.needles)
    return Searched(sources, frozenset(_redefined(sources, macros)))


def _redefined(sources: Iterable[Source], macros: VersionMacros) -> Iterator[str]:
    """The config says what its own macros are defined as, so only an `#undef` makes them unsure."""
    homes = {macro: family.home for family in families() for macro in family.macros - macros.own}
    for source in sources:
        for match in DEFINITION.finditer(source.text):
            keyword, name = match.groups()
            is_undone = keyword == "undef" and name in macros.own
            is_taken_over = name in homes and not (homes[name] and homes[name] in source.path)
            if (is_undone or is_taken_over) and not source.in_comment(match.start()):
                yield name
