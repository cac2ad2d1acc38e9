"""The links that GitHub gives a macro whose code cites no issue, and how the dashboard remembers them."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from bot.model import IssueRef, Link, Marker, Scan
from bot.plan.blocks import InferredLink, InferredLinks

# The dashboard's size is limited.
MOST_SOUGHT = 500
_MOST_FOUND = 100
_MOST_MATCHES = 5
_DIGITS = 6


def jira_keys(marker: Marker) -> list[str]:
    return [ref for ref in marker.tracking if re.fullmatch(r"[A-Z][A-Z0-9]+-[0-9]+", ref)]


def lacks_issue(marker: Marker) -> bool:
    """A macro that has only Jira keys, or no ticket at all."""
    return marker.is_macro and marker.kind == "workaround" and len(jira_keys(marker)) == len(marker.tracking)


def digest(marker: Marker) -> str:
    """A new key is a new thing to look for."""
    return hashlib.sha256(ascii((marker.id, jira_keys(marker))).encode()).hexdigest()[:_DIGITS]


def unpack(digests: str) -> set[str]:
    return {digests[at : at + _DIGITS] for at in range(0, len(digests), _DIGITS)}


def pack(digests: Iterable[str]) -> str:
    return "".join(sorted(digests))


def with_matches(
    inferred: InferredLink, matches: Mapping[int, bool], *, settled: bool, told: Iterable[int]
) -> InferredLink:
    """`matches` says of each issue whether a maintainer named the macro there. `settled`: no other is left to find.

    A link stays once it is made, or any passing mention would cut it. `told` are the issues whose status lists the
    macro, which bring the link back if the dashboard is lost.
    """
    trusted = sorted({*inferred.trusted, *(number for number, by_maintainer in matches.items() if by_maintainer)})
    others = sorted({*inferred.others, *matches}.difference(trusted))
    if inferred.tracks:
        tracks = inferred.tracks
    elif settled and len(trusted) == 1 and not inferred.crowded:
        tracks = trusted[0]
    else:
        tracks = min(set(told).intersection(trusted), default=0)
    return replace(
        inferred, tracks=tracks, trusted=tuple(trusted[:_MOST_MATCHES]), others=tuple(others[:_MOST_MATCHES])
    )


def to_keep(found: Mapping[str, InferredLink], before: Mapping[str, InferredLink]) -> dict[str, InferredLink]:
    """Those that track come first, and of them the old ones: to forget one is to take it back."""

    def rank(id: str) -> tuple[bool, bool, str]:
        return not _tracks(found[id]), not _tracks(before.get(id, InferredLink())), id

    return {id: found[id] for id in sorted((id for id in found if found[id] != InferredLink()), key=rank)[:_MOST_FOUND]}


def links_by_marker(inferred: InferredLinks, scan: Scan) -> dict[str, tuple[Link, ...]]:
    """By id. A macro that has come to cite an issue needs none."""
    macros = [marker for marker in scan.markers if marker.id in inferred.found and lacks_issue(marker)]
    return {marker.id: tuple(_links(inferred.found[marker.id], scan.repository or "")) for marker in macros}


def _tracks(inferred: InferredLink) -> bool:
    return bool(inferred.tracks) or len(inferred.around) == 1


def _links(inferred: InferredLink, repository: str) -> Iterator[Link]:
    # Maintainers can edit the dashboard, and a reference goes into posts as Stopgap's own words.
    for issue in filter(None, map(IssueRef.parse, inferred.around)):
        ref = f"{issue.repository or repository}#{issue.number}"
        yield Link(ref, "tracks" if len(inferred.around) == 1 else "related", "pull", closer=inferred.closer)
    for number in filter(None, (inferred.tracks, *inferred.trusted, *inferred.others)):
        yield Link(f"{repository}#{number}", "tracks" if number == inferred.tracks else "related", "thread")
