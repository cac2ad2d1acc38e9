"""The scan's markers as they stand after what Stopgap remembers, maintainers' decisions and the tickets' doubts."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from bot.assess.doubts import with_doubts
from bot.assess.facts import Facts, History
from bot.assess.following import Follower
from bot.model import Decision, IssueRef, Link, Marker, Scan, Site, Ticket, local_number

_NEVER = datetime.min.replace(tzinfo=UTC)


@dataclass(frozen=True)
class DecidedMarker:
    """A marker with its links and its end as decided, and the decisions that still bear on it."""

    marker: Marker
    hold: Decision | None = None  # the last `permanent` or `snooze`
    note: Decision | None = None
    fixed_in: tuple[Decision, ...] = ()  # the last for each dependency
    adopted: bool = False


def decided_markers(facts: Facts) -> list[DecidedMarker]:
    # What is remembered comes first, so that `/stopgap unlink` cuts an inferred link too.
    recalled = replace(facts.scan, markers=tuple(_recalled(marker, facts) for marker in facts.scan.markers))
    found = []
    for decided in with_decisions(recalled, facts.decisions, facts.tickets):
        if _has_ended(decided.marker, facts):
            continue
        doubted = with_doubts(decided.marker, facts.tickets)
        found.append(decided if doubted is decided.marker else replace(decided, marker=doubted))
    return found


def with_decisions(
    scan: Scan, decisions: Sequence[Decision], tickets: Mapping[str, Ticket] = {}
) -> list[DecidedMarker]:
    scanned = {marker.id: marker for marker in scan.markers}
    decided = {marker.id: DecidedMarker(marker) for marker in scan.markers}
    if not decisions:
        return list(decided.values())
    follower = Follower(scan)
    for decision in decisions:
        ids = [id for old_id in decision.markers if (id := follower.today(old_id, decision) or "") in decided]
        if decision.action == "until" and not decision.markers:
            marker = _outside_the_code(decision, scan)
            scanned[marker.id] = marker
            decided.setdefault(marker.id, DecidedMarker(marker))
            ids = [marker.id]
        for id in ids:
            if decision.action in ("link", "unlink"):
                marker = _relinked(decided[id].marker, decision, scanned[id], scan, tickets)
                decided[id] = replace(decided[id], marker=marker)
            else:
                decided[id] = _applied(decided[id], decision, scanned[id])
    return [one for one in decided.values() if one.marker.in_code or one.marker.until]


def dependency_of(fixed_in: Decision) -> str:
    """Its text is a name and a version."""
    return fixed_in.text.partition(" ")[0].lower()


def author_of(decision: Decision) -> str:
    """A maintainer can edit the record, and the name goes into posts as Stopgap's own words."""
    return re.sub(r"[^\w-]", "", decision.by)


def _recalled(marker: Marker, facts: Facts) -> Marker:
    history = facts.remembered.history.get(marker.id)
    if history and not facts.scan.dated:
        marker = _with_history(marker, history)
    if inferred := facts.remembered.inferred_links.get(marker.id):
        links: dict[str, Link] = {}
        for link in sorted([*marker.links, *inferred], key=lambda link: link.role != "tracks"):
            links.setdefault(link.ref.lower(), link)
        marker = replace(marker, links=tuple(links.values()))
    return marker


def _with_history(marker: Marker, history: History) -> Marker:
    if marker.macro and marker.state == "mentioned" and not marker.deleted:
        marker = replace(marker, macro=replace(marker.macro, deleted=history.deleted))
    cited = [Link(ref, "related", "commit") for ref in history.cited]
    links = tuple(dict.fromkeys([*marker.links, *cited]))
    return replace(marker, introduced=marker.introduced or history.introduced, links=links)


def _outside_the_code(decision: Decision, scan: Scan) -> Marker:
    link = Link(f"{scan.repository}#{decision.issue}", "tracks", "command")
    return Marker(decision.ids[0], "workaround", "stopgap", "on", (Site("", 0, "use"),), (link,))


def _has_ended(marker: Marker, facts: Facts) -> bool:
    """A stopgap outside the code has no marker to delete. It ends when its issue is closed after the notice."""
    if marker.in_code or not marker.links:
        return False
    issue = local_number(marker.links[-1].ref, facts.scan.repository)
    announced = facts.remembered.ends_announced.get(issue or 0)
    if not announced:
        return False
    # The notice of an end that has since been put off does not count.
    setting = [one.at for one in facts.decisions if marker.id in one.ids and one.text == marker.until]
    return min(setting, default=_NEVER) <= announced


def _applied(decided: DecidedMarker, decision: Decision, scanned: Marker) -> DecidedMarker:
    match decision.action:
        case "until":
            return replace(decided, marker=replace(decided.marker, until=decision.text))
        case "permanent" | "snooze":
            return replace(decided, hold=decision)
        case "note":
            return replace(decided, note=decision)
        case "fixed-in":
            others = [other for other in decided.fixed_in if dependency_of(other) != dependency_of(decision)]
            return replace(decided, fixed_in=(*others, decision))
        case "adopt":
            return replace(decided, adopted=True)
        case "reset":
            return DecidedMarker(scanned)
    return decided


def _relinked(marker: Marker, decision: Decision, scanned: Marker, scan: Scan, tickets: Mapping[str, Ticket]) -> Marker:
    ref = decision.ref
    if ref.startswith("#"):
        ref = f"{scan.repository}{ref}"
    # The code may cite it by a name that the repository no longer has.
    spellings = {ref.lower(), f"{decision.home}{decision.ref}".lower()}
    links = (link for link in marker.links if link.ref.lower() not in spellings)
    others = tuple(link for link in links if not _leads_to(link.ref, ref, tickets))
    if decision.action == "link":
        if marker.gate:
            marker = replace(marker, gate=False, why="a maintainer linked it to a ticket")
        return replace(marker, links=(Link(ref, "tracks", "command"), *others))
    marker = replace(marker, links=others)
    if scanned.gate and not marker.tracking:
        return replace(marker, gate=True, why=scanned.why)
    return marker


def _leads_to(cited: str, ref: str, tickets: Mapping[str, Ticket]) -> bool:
    """By the redirect that a renamed repository leaves."""
    old, new = IssueRef.parse(cited), IssueRef.parse(ref)
    return bool(
        old and new and old.number == new.number and cited in tickets and tickets[cited].ref.lower() == ref.lower()
    )
