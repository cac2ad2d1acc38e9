"""From a marker and its file to its tests and its platforms."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import PurePosixPath

from bot import languages
from bot.assess.platforms import Where, where_of
from bot.git import GitError
from bot.model import Marker, Scan
from bot.results import joining
from bot.syntax.selectors import Selector
from bot.syntax.skips.cuts import located
from bot.syntax.skips.placeholders import is_placeholder
from bot.scan import Target
from bot.syntax.conditions import last_word, of_branches, offset_of
from bot.syntax.source import Source
from bot.text import decode

_LIT = ("XFAIL", "UNSUPPORTED")
_LIT_CONFIGS = ("lit.cfg", "lit.cfg.py", "lit.site.cfg.py.in", "lit.site.cfg.in")
_UNITS = {
    ".go": ("go.mod", r'(?m)^module\s+"?([^\s"]+)'),
    ".rs": ("Cargo.toml", r"""(?m)^\[package\].*\n(?:(?!\[).*\n)*?name\s*=\s*["']([\w-]+)"""),
}
_SUITE_AND_TEST = re.compile(r"\b(?:TYPED_)?TEST(?:_[FP])?\s*\(\s*(\w+)\s*,\s*(\w+)")
_DERIVED = re.compile(r"\b(?:class|struct)\s+(\w+)(?:\s+final)?\s*:([^{;]{0,300})|\busing\s+(\w+)\s*=([^;]{0,300})")


class Finder:
    """It reads a file once, and only when it must."""

    def __init__(self, target: Target, scan: Scan) -> None:
        self._target, self._source, self._read = target, cache(self._open), cache(self._bytes)
        self._xfails: dict[str, list[Marker]] = defaultdict(list)
        for marker in scan.markers:
            if marker.name == "XFAIL":
                self._xfails[marker.sites[0].path].append(marker)

    def _bytes(self, path: str) -> bytes | None:
        try:
            return self._target.tree.read(path)
        except (OSError, GitError):
            return None

    def _open(self, path: str) -> Source | None:
        data = self._read(path)
        return None if data is None else Source(path, decode(data), languages.language_of(path) or languages.FALLBACK)

    def selectors(self, marker: Marker, probed: Sequence[str]) -> list[Selector]:
        """`probed` are the names that manifests gave for it. They tell what the code does not."""
        named = [selector for text in probed if text != marker.sites[0].test for selector in joining.by_filter(text)]
        if marker.kind != "skip":
            return named
        return (self._from_code(marker) or named) if marker.sites[0].test else (named or self._from_code(marker))

    def _from_code(self, marker: Marker) -> list[Selector]:
        site = marker.sites[0]
        language = getattr(languages.language_of(site.path), "package", "").rpartition(".")[2]
        if marker.name in _LIT:
            folders = PurePosixPath(site.path).parents
            roots = (
                folder for folder in folders for name in _LIT_CONFIGS if self._read(str(folder / name)) is not None
            )
            return [joining.lit_test(site.path, next(map(str, roots), None))]
        if site.test:
            is_group = language == "javascript" and re.search("describe|suite|context", marker.name)
            return joining.selectors(language, site.path, site.test, is_test=not is_group, unit=self._unit(site.path))
        if not (source := self._source(site.path)):
            return []
        scope = source.reader.scope(source, offset_of(source, site.line, marker.name)).name
        found = joining.selectors(language, site.path, scope, is_test=False)
        return list(_with_users(found[0], source)) if found and language == "c" else found

    def _unit(self, path: str) -> str:
        """The Go package or the crate that a file is in."""
        file = PurePosixPath(path)
        name, declared = _UNITS.get(file.suffix, ("", ""))
        for folder in file.parents if name else ():
            if (data := self._read(str(folder / name))) is not None:
                found = re.search(declared, decode(data))
                below = file.parent.parts[len(folder.parts) :] if file.suffix == ".go" else ()
                return "/".join([found[1], *below]) if found else ""
        return ""

    def where(self, marker: Marker) -> Where | None:
        config, site = self._target.config.evidence, marker.sites[0]
        if declared := next(filter(None, map(config.applies.get, (marker.id, site.test or "", marker.name))), None):
            return Where(declared=declared)
        if marker.kind != "skip":
            return Where() if config.platforms else None
        source = self._source(site.path)
        conditions = _conditions(source, marker) if source else None
        return None if conditions is None else where_of(conditions, config.platforms, features=marker.name in _LIT)

    def is_placeholder(self, marker: Marker) -> bool:
        source = self._source(marker.sites[0].path) if marker.kind == "skip" else None
        return bool(source and any(is_placeholder(source, lift) for lift in located(source, [marker])[0]))

    def xfails(self, marker: Marker) -> dict[str, Where | None]:
        return {other.id: self.where(other) for other in self._xfails.get(marker.sites[0].path, ())}


def _with_users(fixture: Selector, source: Source) -> Iterator[Selector]:
    """A gtest fixture, those in its file that derive from it, and their tests there: each of those must pass."""
    names = {fixture.name}
    for match in _DERIVED.finditer(source.code):
        if names.intersection(re.findall(r"\w+", match[2] or match[4] or "")):
            names.add(match[1] or match[3])
    yield from (joining.fixture(name, required=False) for name in sorted(names))
    for match in _SUITE_AND_TEST.finditer(source.code):
        if match[1] in names and "DISABLED_" not in match[0]:
            # One under an #if may not be built on every platform.
            is_sure = not source.reader.guard(source, match.start(), 0)
            own = joining.selectors("c", source.path, f"{match[1]}.{match[2]}", is_test=True)
            yield from (replace(selector, required=is_sure) for selector in own)


def _conditions(source: Source, marker: Marker) -> list[str] | None:
    """All must hold for the skip to apply. None if one cannot be told."""
    site = marker.sites[0]
    language = languages.language_of_skip(marker.name, site.path)
    own = language.reader.own_conditions(last_word(marker.name), site.code)
    if own is None or language.directives:  # a directive is for the whole file, wherever it stands
        return own
    around = of_branches(source, offset_of(source, site.line, marker.name))
    if around is None:
        return None
    return [*own, *around]
