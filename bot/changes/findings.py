"""Changes, tickets and closing keywords to findings, each at the level that the repository gives it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from bot.changes.closings import Closing
from bot.changes.pairs import MarkerChange
from bot.config import LEVELS, CheckLevels, Level
from bot.model import IssueRef, Link, Marker, Scan, Site, Ticket
from bot.verdicts import Assessment, Basis, verdict_of

Rule = Literal[
    "invalid_config",
    "closing_keyword",
    "closed_ticket",
    "missing_ticket",
    "untracked",
    "one_architecture",
    "freed",
    "added",
    "changed",
    "removed",
]


@dataclass(frozen=True)
class Raise:
    """What a higher minimum does to the version tests."""

    minimum: str  # such as "python 3.11"
    removable: int
    narrowable: int


@dataclass(frozen=True)
class Finding:
    rule: Rule
    level: Level
    path: str
    line: int
    change: MarkerChange | None = None  # for a marker that the change left alone, both sides are that marker
    tickets: tuple[Ticket, ...] = ()  # `closed_ticket` and `missing_ticket`
    closing: Closing | None = None  # `closing_keyword`
    fault: str = ""  # `invalid_config`. It quotes the file.
    basis: Basis | None = None  # `freed`: what frees it. `added`: its end.
    raised: Raise | None = None  # `freed`, for all version tests at once
    by_pin: bool = False  # `freed`: or else by a minimum version

    @property
    def freed(self) -> int:
        """How many markers."""
        if self.raised:
            return self.raised.removable + self.raised.narrowable
        return int(self.rule == "freed")

    @property
    def in_head(self) -> bool:
        """If not, its place is where the marker was in the base."""
        return not self.change or self.change.after is not None


@dataclass(frozen=True)
class Review:
    """All that a check found."""

    base: Scan  # of the merge base
    head: Scan
    changes: Sequence[MarkerChange]
    findings: Sequence[Finding]
    warnings: Sequence[str] = ()

    @property
    def failed(self) -> bool:
        return any(finding.level == "fail" for finding in self.findings)


def about_markers(
    changes: Sequence[MarkerChange],
    assessments: Sequence[Assessment],
    closings: Sequence[Closing],
    levels: CheckLevels,
    *,
    undated: Scan | None = None,
) -> list[Finding]:
    """`assessments` has the head's markers that are new or that cite an issue in `closings`.

    `undated` is the head, if `renumbered` applies and its history is not known. A bare number then proves nothing,
    unless it is new and means this repository.
    """
    added = {change.marker.id for change in changes if change.type == "added"}
    ends = {item.marker.id: item.signals.get("until") for item in assessments if item.marker.id in added}
    plain = [replace(_finding(change.type, change, levels), basis=ends.get(change.marker.id)) for change in changes]
    gates = [change for change in changes if change.type == "added" and change.marker.may_hide_a_defect]
    pointed = [_finding("one_architecture", change, levels) for change in gates]
    for item in assessments:
        if item.verdict != "permanent":
            pointed += _about(item, closings, levels, is_new=item.marker.id in added, undated=undated)
    return [*pointed, *_unless_outdone(plain, pointed)]


def _about(
    item: Assessment, closings: Sequence[Closing], levels: CheckLevels, *, is_new: bool, undated: Scan | None
) -> Iterator[Finding]:
    marker = item.marker
    before = None if is_new else marker
    change = MarkerChange(before, marker)
    sure = [link.ref for link in marker.links if link.role == "tracks" and _is_sure(link, is_new, undated)]
    if closing := _closing(item, sure, closings):
        yield replace(_finding("closing_keyword", change, levels), closing=closing)
    if not is_new or marker.state == "mentioned" or _has_an_end(item):
        return
    # A TODO is a marker only because it says more than most do, so it is not asked for a ticket too.
    if not marker.tracking and marker.kind != "todo":
        yield _finding("untracked", change, levels)
    elif len(sure) == len(marker.tracking) and (missing := _missing(item.tickets)):
        yield replace(_finding("missing_ticket", change, levels), tickets=missing)
    # The ticket of one that is waiting may be closed, but the fix has yet to arrive.
    elif item.verdict != "waiting" and len(sure) == len(marker.tracking) and (closed := _all_closed(item.tickets)):
        yield replace(_finding("closed_ticket", change, levels), tickets=closed)


def _finding(rule: Rule, change: MarkerChange, levels: CheckLevels) -> Finding:
    site = _site(change)
    return Finding(rule, level_for(change.marker, getattr(levels, rule), levels), site.path, site.line, change)


def level_for(marker: Marker, level: Level, levels: CheckLevels) -> Level:
    """Whoever chose `fail` chose it for the forms that Stopgap then saw."""
    if marker.edition > 1:
        return min(level, levels.newly_seen, key=LEVELS.index)
    return level


def _is_sure(link: Link, is_new: bool, undated: Scan | None) -> bool:
    issue = IssueRef.parse(link.ref)
    if not (undated and link.assumed and issue):
        return True
    return is_new and issue.is_in(undated.repository)


def _has_an_end(item: Assessment) -> bool:
    """One with an end that is still to come will not be forgotten. An end that cannot be read may be such."""
    end = item.signals.get("until")
    return end is not None and verdict_of(end) != "outlived"


def in_order(findings: Iterable[Finding]) -> list[Finding]:
    """The gravest first, and none that is switched off."""
    shown = (finding for finding in findings if finding.level != "off")
    return sorted(shown, key=lambda f: (-LEVELS.index(f.level), not f.in_head, f.path, f.line, f.rule))


def cites_any(marker: Marker, closings: Sequence[Closing]) -> bool:
    """By number alone, since the history may yet show that it means another repository."""
    cited = {issue.number for ref in marker.tracking if (issue := IssueRef.parse(ref))}
    return any(closing.issue.number in cited for closing in closings)


def _closing(item: Assessment, refs: Sequence[str], closings: Sequence[Closing]) -> Closing | None:
    """The keyword that would leave the marker with no open ticket."""
    closed = {str(closing.issue).lower(): closing for closing in closings}
    if any(ticket.state == "open" and ticket.ref.lower() not in closed for ticket in item.tickets):
        return None
    moved = [ticket.ref for cited, ticket in item.followed.items() if cited in refs]
    return next((closed[ref.lower()] for ref in (*refs, *moved) if ref.lower() in closed), None)


def _missing(tickets: Sequence[Ticket]) -> tuple[Ticket, ...]:
    """Unless another of them may be open."""
    missing = tuple(ticket for ticket in tickets if ticket.missing)
    if any(ticket.state in ("open", "unreadable") and not ticket.missing for ticket in tickets):
        return ()
    return missing


def _all_closed(tickets: Sequence[Ticket]) -> tuple[Ticket, ...]:
    if any(ticket.state in ("open", "unreadable") for ticket in tickets):
        return ()
    return tuple(ticket for ticket in tickets if ticket.known)


def _unless_outdone(plain: Iterable[Finding], pointed: Iterable[Finding]) -> Iterator[Finding]:
    """A finding about a new marker says that it is new, so `added` need not say it again on the same line."""
    said = {(f.change.marker.id, level) for f in pointed if f.change for level in LEVELS[: LEVELS.index(f.level) + 1]}
    return (f for f in plain if not (f.rule == "added" and f.change and (f.change.marker.id, f.level) in said))


def _site(change: MarkerChange) -> Site:
    """Of a changed macro, a site that is new, so that the annotation falls within the diff."""
    if change.before and change.after:
        known = {(site.path, site.code) for site in change.before.sites}
        fresh = (site for site in change.after.sites if site.role != "mention" and (site.path, site.code) not in known)
        return next(fresh, change.after.sites[0])
    return change.marker.sites[0]
