"""Finds the marker that a decision named, though its id has changed since. In doubt, it finds none.

A decision keeps a `Sighting` of each marker, which every applied sweep renews. A marker that has gone since the last
sighting was renamed if exactly as many markers have come as have gone that look like it and have the same test code.
"""

import re
import zlib
from collections import defaultdict
from dataclasses import replace
from functools import cached_property

from bot.model import Decision, Marker, Scan, Sighting, id_stem

_MOST_ALIKE = 300  # a reply has to hold a digest of each
_TOO_MANY = "*"
_TELLING = 40  # characters of a test's code, with which it can be known in another file


class Follower:
    def __init__(self, scan: Scan) -> None:
        self._scan = scan
        self._by_id = {marker.id: marker for marker in scan.markers}
        self._by_body: dict[str, dict[str, list[Marker]]] = {}

    def today(self, id: str, decision: Decision) -> str | None:
        """For one of the decision's markers."""
        seen = decision.seen.get(id, Sighting())
        last = seen.id or id
        if last in self._by_id or last.startswith("stopgap-"):
            return last
        if seen.gone:
            return None
        # An id gains or loses a suffix as duplicates in other files come and go.
        same = self._by_stem_and_file.get((id_stem(last), seen.file or decision.markers[id]), [])
        if len(same) == 1 and not _is_repeat(last):
            return same[0]
        if not self._is_gone(last):
            return None
        if id in decision.seen:
            return self._renamed(last, seen, decision)
        return self._with_the_same_tickets(last, decision)

    def renewed(self, decision: Decision) -> Decision:
        """With its markers as this scan shows them."""
        if not self._scan.complete:
            return decision
        seen, alike = {}, {}
        for id in decision.markers:
            before = decision.seen.get(id, Sighting())
            if marker := self._by_id.get(self.today(id, decision) or ""):
                seen[id] = self._sighting(marker, id, decision)
                alike[seen[id].likeness] = _digests(self._alike(seen[id]))
            elif before.gone or not self._is_gone(before.id or id):
                seen[id] = before
                if not before.gone:
                    alike.setdefault(before.likeness, decision.alike.get(before.likeness, ""))
            else:
                may_live_on = bool(before.look) and len(self.peers(id, decision)) > before.peers
                seen[id] = replace(before, gone=True, may_live_on=may_live_on)
        seen = {id: one for id, one in seen.items() if one != Sighting()}
        alike = {likeness: digests for likeness, digests in alike.items() if digests}
        return replace(decision, seen=seen, alike=alike, home=decision.home or self._scan.repository or "")

    def peers(self, id: str, decision: Decision) -> list[Marker]:
        """Those that look like that marker, in the file where it was last seen, whatever their tests' code."""
        seen = decision.seen.get(id, Sighting())
        return self._by_look_and_file.get((seen.look, seen.file or decision.markers[id]), [])

    def _sighting(self, marker: Marker, id: str, decision: Decision) -> Sighting:
        look, file = _look(marker), file_of(marker)
        return Sighting(
            id=marker.id if marker.id != id else "",
            file=file if file != decision.markers[id] else "",
            look=look,
            body=_body(marker),
            peers=max(len(self._by_look_and_file.get((look, file), ())) - 1, 0),
        )

    def _is_gone(self, id: str) -> bool:
        return self._scan.complete and id not in self._scan.excluded and not id.startswith("stopgap-")

    def _renamed(self, id: str, seen: Sighting, decision: Decision) -> str | None:
        before = decision.alike.get(seen.likeness, _digest(id)).split()
        left = [digest for digest in before if digest not in self._id_digests]
        came = [marker for marker in self._alike(seen) if _digest(marker.id) not in before]
        if len(left) != len(came) or _digest(id) not in left:
            return None
        found = came[left.index(_digest(id))]
        if found.is_listed and len(before) > 1:  # an entry is little but its name, and entries come and go
            return None
        if found.kind == "skip" and found.sites[0].test and not (found.test_code or _tickets(found)):
            return None  # nothing shows it to be the same test
        return found.id

    def _with_the_same_tickets(self, id: str, decision: Decision) -> str | None:
        """For a decision of the first release that no sweep has renewed."""
        if not decision.tickets or _is_repeat(id):
            return None
        tickets = list(map(_number, decision.tickets))
        alike = (marker for marker in self._scan.markers if list(map(_number, marker.tracking)) == tickets)
        came = [marker.id for marker in alike if {marker.id, marker.duplicate_id}.isdisjoint(decision.siblings)]
        return came[0] if len(came) == 1 else None

    def _alike(self, seen: Sighting) -> list[Marker]:
        if seen.look not in self._by_body:
            self._by_body[seen.look] = defaultdict(list)
            for marker in self._by_look.get(seen.look, ()):
                self._by_body[seen.look][_body(marker)].append(marker)
        return self._by_body[seen.look][seen.body]

    @cached_property
    def _by_look(self) -> dict[str, list[Marker]]:
        found = defaultdict(list)
        for marker in sorted(self._scan.markers, key=lambda marker: (marker.sites[0].path, marker.sites[0].line)):
            if look := _look(marker):
                found[look].append(marker)
        return found

    @cached_property
    def _by_look_and_file(self) -> dict[tuple[str, str], list[Marker]]:
        found = defaultdict(list)
        for look, markers in self._by_look.items():
            for marker in markers:
                found[look, file_of(marker)].append(marker)
        return found

    @cached_property
    def _by_stem_and_file(self) -> dict[tuple[str, str], list[str]]:
        found = defaultdict(list)
        for marker in self._scan.markers:
            for stem in {id_stem(marker.id), marker.duplicate_id}:
                found[stem, marker.file_name].append(marker.id)
        return found

    @cached_property
    def _id_digests(self) -> set[str]:
        return set(map(_digest, self._by_id))


def file_of(marker: Marker) -> str:
    if marker.is_macro:
        return ""
    return marker.file_name


def _look(marker: Marker) -> str:
    """What a rename leaves of the marker itself. A macro with no ticket is nothing but its name."""
    if tickets := _tickets(marker):
        return _digest(f"{marker.kind} {tickets}")
    if marker.is_macro:
        return ""
    code = marker.sites[0].code
    if marker.test_code:
        code = _nameless(code, marker)
    return _digest(f"{marker.kind} {''.join(code.split())}")


def _body(marker: Marker) -> str:
    """A digest of its test's code, less the skip and the layout."""
    head, *lines = marker.test_code.split("\n")
    depth, code = _indent(head), head
    for line in lines:
        if line.strip() and _indent(line) <= depth and line.lstrip()[0] not in "{)#":
            break
        code += line
    skip = re.sub(r"\s", "", _nameless(marker.sites[0].code, marker))
    code = re.sub(r"\W", "", re.sub(r"\s", "", _nameless(code, marker)).replace(skip, ""))
    if len(code) < _TELLING and not marker.is_macro and not _tickets(marker):
        code += marker.file_name
    return _digest(code) if code else ""


def _nameless(code: str, marker: Marker) -> str:
    for name in re.split(r"\.|::| > ", marker.sites[0].test or ""):
        if name and name in code:
            code = re.sub(rf"(?<![^\W_]){re.escape(name)}(?!\w)", "", code)
    return code


def _tickets(marker: Marker) -> list[str]:
    """Those that the code gives, as any run sees them."""
    cited = (link for link in marker.links if link.role != "related" and not link.is_inferred)
    return sorted({_number(link.ref) for link in cited})


def _number(ref: str) -> str:
    """Without the repository, which may be renamed."""
    return ref.rpartition("#")[2]


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _digests(alike: list[Marker]) -> str:
    if len(alike) > _MOST_ALIKE:
        return _TOO_MANY
    if len(alike) < 2:
        return ""
    return " ".join(_digest(marker.id) for marker in alike)


def _digest(text: str) -> str:
    return f"{zlib.crc32(text.encode(errors='replace')):08x}"


def _is_repeat(id: str) -> bool:
    """The second or a later one of duplicates in one file. When it is gone, the first is still another marker."""
    _, dash, suffix = id.rpartition("-")
    return bool(dash) and suffix.isdecimal() and len(suffix) < 4
