"""From a marker and its file to its tests and its platforms."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from bot import languages
from bot.assess.platforms import Where, where_of
from bot.evidence.project import TreeProject
from bot.evidence.reproducers import by_filter
from bot.model import Marker
from bot.rewrite.skips.located_skips import locate
from bot.scan import Target
from bot.syntax.conditions import last_word
from bot.syntax.governed import SkipSite
from bot.syntax.names import SkippedTest
from bot.syntax.selectors import Selector
from bot.syntax.skips.placeholders import is_placeholder


class Finder:
    def __init__(self, target: Target) -> None:
        self._config = target.config.evidence
        self._project = TreeProject(target.tree)

    def _site(self, marker: Marker, *, has_named_tests: bool = False) -> SkipSite | None:
        """None if its file cannot be read, has changed since the scan, or has the same skip twice on one line."""
        source = self._project.source(marker.sites[0].path)
        if not source or not (located := locate(source, [marker]).skips):
            return None
        return SkipSite(source, located[0].skip, marker.sites[0].code, self._project, has_named_tests)

    def selectors(self, marker: Marker, probed: Sequence[str]) -> list[Selector]:
        """`probed` are the names that manifests gave for it. They tell what the code does not."""
        place = marker.sites[0]
        named = [selector for text in probed if text != place.test for selector in by_filter(text)]
        if marker.kind != "skip":
            return named
        site = self._site(marker, has_named_tests=bool(named))
        language = languages.language_of_skip(marker.name, place.path)
        own = []
        if place.test:
            own = language.names.of_test(
                SkippedTest(PurePosixPath(place.path), place.test, marker.name, self._project.text)
            )
        elif site and not named:
            own = language.names.of_shared_code(site.source, site.skip.scope.name)
        if site:
            own = language.governed.tests(site, own)
        return [*own, *named]

    def where(self, marker: Marker) -> Where | None:
        place = marker.sites[0]
        for key in (marker.id, place.test or "", marker.name):
            if declared := self._config.applies.get(key):
                return Where(declared=declared)
        if marker.kind != "skip":
            return Where() if self._config.platforms else None
        if not (site := self._site(marker)):
            return None
        language = languages.language_of_skip(marker.name, place.path)
        if site.skip.is_directive:  # it is for the whole file, wherever it stands
            own = language.reader.own_conditions(last_word(marker.name), place.code) or []
            return where_of(own, self._config.platforms, features=language.names.conditions_are_features)
        if marker.helper:  # its name says nothing of its condition, so it is read as a skip that has one or none
            name = "skip" if marker.helper == "always" else "skip_if"
            site = replace(site, skip=replace(site.skip, name=name, has_condition=False), code=f"{name}()")
        needed, of_existence = language.governed.conditions(site)
        return where_of(needed, self._config.platforms, of_existence=of_existence)

    def is_placeholder(self, marker: Marker) -> bool:
        if marker.kind != "skip" or not (source := self._project.source(marker.sites[0].path)):
            return False
        return any(is_placeholder(source, located) for located in locate(source, [marker]).skips)
