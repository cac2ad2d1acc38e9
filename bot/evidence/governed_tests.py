"""From a marker and its file to its tests and its platforms."""

from collections.abc import Sequence
from functools import cache
from pathlib import PurePosixPath

from bot import languages
from bot.assess.platforms import Where, where_of
from bot.evidence.reproducers import by_filter
from bot.git import GitError
from bot.model import Marker
from bot.rewrite.skips.located_skips import locate
from bot.scan import Target
from bot.syntax.conditions import last_word, of_branches, offset_of
from bot.syntax.names import SkippedTest
from bot.syntax.selectors import Selector
from bot.syntax.skips.placeholders import is_placeholder
from bot.syntax.source import Source
from bot.text import decode


class Finder:
    """It reads a file once, and only when it must."""

    def __init__(self, target: Target) -> None:
        self._target = target
        self._text = cache(self._read)
        self._source = cache(self._open)

    def _read(self, file: PurePosixPath) -> str | None:
        try:
            data = self._target.tree.read(str(file))
        except (OSError, GitError):
            return None
        if data is None:
            return None
        return decode(data)

    def _open(self, path: str) -> Source | None:
        text = self._text(PurePosixPath(path))
        if text is None:
            return None
        return Source(path, text, languages.language_of(path) or languages.FALLBACK)

    def selectors(self, marker: Marker, probed: Sequence[str]) -> list[Selector]:
        """`probed` are the names that manifests gave for it. They tell what the code does not."""
        site = marker.sites[0]
        named = [selector for text in probed if text != site.test for selector in by_filter(text)]
        if marker.kind != "skip":
            return named
        names = languages.language_of_skip(marker.name, site.path).names
        if site.test:
            return names.of_test(SkippedTest(PurePosixPath(site.path), site.test, marker.name, self._text)) or named
        if named or not (source := self._source(site.path)):
            return named
        scope = source.reader.scope(source, offset_of(source, site.line, marker.name))
        return names.of_shared_code(source, scope.name)

    def where(self, marker: Marker) -> Where | None:
        config, site = self._target.config.evidence, marker.sites[0]
        for key in (marker.id, site.test or "", marker.name):
            if declared := config.applies.get(key):
                return Where(declared=declared)
        if marker.kind != "skip":
            return Where() if config.platforms else None
        source = self._source(site.path)
        if not source or (conditions := _conditions(source, marker)) is None:
            return None
        names = languages.language_of_skip(marker.name, site.path).names
        return where_of(conditions, config.platforms, features=names.conditions_are_features)

    def is_placeholder(self, marker: Marker) -> bool:
        if marker.kind != "skip" or not (source := self._source(marker.sites[0].path)):
            return False
        return any(is_placeholder(source, located) for located in locate(source, [marker]).skips)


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
