"""Two scans to the markers added, removed and changed. Duplicates and renames shift ids, so more is compared."""

import math
import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from bot.model import Marker, Scan, Site, id_stem

Aspect = Literal["name", "state", "definition", "uses", "tickets", "test", "wording", "gate", "hidden", "shown"]
Key = Callable[[Marker], Hashable]  # markers with one key are the same marker. None matches nothing.


@dataclass(frozen=True)
class MarkerChange:
    """`hidden` has no `after`, and `shown` no `before`: that side is excluded or silenced, and still in the code."""

    before: Marker | None
    after: Marker | None
    aspects: tuple[Aspect, ...] = ()

    @property
    def type(self) -> Literal["added", "removed", "changed"]:
        if self.aspects:
            return "changed"
        if self.after:
            return "added"
        return "removed"

    @property
    def marker(self) -> Marker:
        marker = self.after or self.before
        assert marker
        return marker


def compare(base: Scan, head: Scan, source: Callable[[str], str]) -> list[MarkerChange]:
    """`source` gives a file's text in the head, which tells a renamed test from one that is no longer skipped."""
    pairs, old, new = _pair(base.markers, head.markers, source)
    same_files = _unread(base) == _unread(head)
    changes = []
    for before, after in pairs:
        if _is_debt(after) and not _is_debt(before):
            changes.append(MarkerChange(None, after))
        elif aspects := tuple(_aspects(before, after, same_files)):
            changes.append(MarkerChange(before, after, aspects))
    hidden = _crossing(old, base, head)
    shown = _crossing(new, head, base)
    for marker in new:
        if marker.id in shown:
            changes.append(MarkerChange(None, marker, ("shown",)))
        elif not any(_is_under(site.path, path) for site in marker.sites for path in _unread(base)):
            changes.append(MarkerChange(None, marker))
    for marker in old:
        if marker.id in hidden:
            changes.append(MarkerChange(marker, None, ("hidden",)))
        elif head.complete:
            changes.append(MarkerChange(marker, None))
    return list(filter(_is_of_interest, changes))


def _is_of_interest(change: MarkerChange) -> bool:
    if change.type == "added" and change.marker.may_hide_a_defect:
        return True
    return any(side and not side.gate for side in (change.before, change.after))


def may_hide_old_debt(base: Scan, head: Scan) -> bool:
    """A file that could not be read in the base is gone or mended, so what looks new may have come from it."""
    return bool(_unread(base) - _unread(head))


def uses(marker: Marker) -> int:
    """Not its sites, since a formatter can spread a statement that names it twice over two lines."""
    sites = Counter((site.path, _squeezed(site.code)) for site in marker.sites if site.role == "use")
    times = {code: max(code.count(marker.name), 1) for _, code in sites}
    return sum(math.ceil(lines / times[code]) * times[code] for (_, code), lines in sites.items())


def _pair(
    old: Sequence[Marker], new: Sequence[Marker], source: Callable[[str], str]
) -> tuple[list[tuple[Marker, Marker]], Sequence[Marker], Sequence[Marker]]:
    """The pairs, and what is left of each side. The surest likeness goes first."""

    def anything(marker: Marker) -> bool:
        return True

    def lost_its_test(marker: Marker) -> bool:
        site = marker.sites[0]
        if site.test == site.path:
            return not source(site.path)
        words = re.findall(r"\w+", site.test or "")
        return not words or not all(re.search(rf"\b{word}\b", source(site.path)) for word in words)

    rounds: list[tuple[Key, Callable[[Marker], bool]]] = [
        (lambda m: (_stem(m), m.sites[0].path, _tickets(m), m.gate), anything),
        (lambda m: (_stem(m), m.sites[0].path), anything),
        (lambda m: (_stem(m), m.file_name, _tickets(m), m.gate), anything),
        (lambda m: (_stem(m), _tickets(m), m.gate), anything),
        (_stem, anything),
        (_in_any_area, anything),
        (_in_its_test, anything),
        (_shape, lambda m: not (m.is_macro and m.tracking) and lost_its_test(m)),
        (_tickets_in_file, lost_its_test),
        (_tickets_anywhere, lost_its_test),
        (_words, anything),
    ]
    pairs = []
    for key, may_match in rounds:
        if not new:
            break
        waiting: dict[Hashable, deque[Marker]] = defaultdict(deque)
        for marker in old:
            if (found := key(marker)) is not None and may_match(marker):
                waiting[found].append(marker)
        matched = [(alike.popleft(), marker) for marker in new if (alike := waiting.get(key(marker)))]
        taken = {before.id for before, _ in matched}
        placed = {after.id for _, after in matched}
        old = [marker for marker in old if marker.id not in taken]
        new = [marker for marker in new if marker.id not in placed]
        pairs += matched
    return pairs, old, new


def _stem(marker: Marker) -> str:
    if marker.is_macro:
        return marker.id
    return id_stem(marker.id)


def _tickets(marker: Marker) -> frozenset[str]:
    return frozenset(ref.lower() for ref in marker.tracking)


def _test(site: Site) -> str | None:
    """A lit test is its file, and moves with it."""
    if site.test == site.path:
        return None
    return site.test


def _tickets_in_file(marker: Marker) -> Hashable:
    if not marker.tracking:
        return None
    return marker.kind, marker.sites[0].path, _tickets(marker)


def _tickets_anywhere(marker: Marker) -> Hashable:
    if not marker.tracking:
        return None
    return marker.kind, _tickets(marker)


def _in_any_area(marker: Marker) -> Hashable:
    if marker.is_macro:
        return marker.name
    site = marker.sites[0]
    return marker.name, marker.file_name, _test(site), _squeezed(site.code)


def _in_its_test(marker: Marker) -> Hashable:
    """A skip whose reason or condition was rewritten. One in a fixture or a helper has no test."""
    if marker.kind != "skip":
        return None
    site = marker.sites[0]
    return site.path, site.test or marker.name, marker.gate


def _shape(marker: Marker) -> Hashable:
    """Its code without the name that a rename would change: a macro's own, or a skip's test."""
    if marker.is_macro:
        return tuple(sorted((site.path, _squeezed(site.code.replace(marker.name, ""))) for site in marker.sites))
    site = marker.sites[0]
    named = set(re.findall(r"\w+", _test(site) or ""))
    words = tuple(word for word in re.findall(r"\w+", site.code) if word not in named)
    path = None if site.test == site.path else site.path  # renaming a lit test renames its file
    return marker.name, path, words, _tickets(marker), marker.gate


def _words(marker: Marker) -> Hashable:
    """A comment less its references. Its id comes from those, so mending a URL gives it another."""
    if marker.is_macro or marker.kind == "skip":
        return None
    site = marker.sites[0]
    return marker.kind, site.path, tuple(word for word in site.code.split() if not re.search(r"\d", word))


def _aspects(before: Marker, after: Marker, same_files: bool) -> Iterator[Aspect]:
    if before.name != after.name:
        yield "name"
    if before.is_macro and after.is_macro:
        if not same_files:  # the rest adds up from all its sites, and some were read on one side only
            return
        if before.state != after.state:
            yield "state"
        elif _definitions(before) != _definitions(after):
            yield "definition"
        if uses(before) != uses(after):
            yield "uses"
    elif after.kind == "skip":
        if _test(before.sites[0]) != _test(after.sites[0]):
            yield "test"
        elif before.name == after.name and _squeezed(before.sites[0].code) != _squeezed(after.sites[0].code):
            yield "wording"
        if after.gate and not before.gate:
            yield "gate"
    if _tickets(before) != _tickets(after):
        yield "tickets"


def _definitions(marker: Marker) -> list[str]:
    codes = (site.code.replace(marker.name, "") for site in marker.sites if site.role == "definition")
    return sorted(_squeezed(re.sub(r"/\*.*?\*/|//.*|\s#\s.*", "", code)).lower() for code in codes)


def _squeezed(code: str) -> str:
    """Without what a formatter changes."""
    return re.sub(r"""[\s"'`,;(){}\[\]\\]""", "", code)


def _is_debt(marker: Marker) -> bool:
    return not marker.gate and marker.state != "mentioned"


def _crossing(markers: Iterable[Marker], own: Scan, other: Scan) -> set[str]:
    """The ids of those that the other scan has where it was told not to look."""
    spare = Counter(map(id_stem, other.excluded)) - Counter(map(id_stem, own.excluded))
    found = set()
    for marker in markers:
        if marker.is_macro:
            if marker.id in other.excluded:
                found.add(marker.id)
        elif spare[_stem(marker)] > 0:
            spare[_stem(marker)] -= 1
            found.add(marker.id)
    return found


def _unread(scan: Scan) -> set[str]:
    return {problem.path for problem in scan.problems}


def _is_under(path: str, place: str) -> bool:
    return place in (path, ".") or path.startswith(place.rstrip("/") + "/")
