"""A check: what a change does to the markers. The history and GitHub are read only where a finding rests on them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache
from urllib.parse import urlsplit

from bot.assess import judge
from bot.assess.expiry import Schedule, with_expiry
from bot.changes.closings import Closing, Message, find_closings
from bot.changes.findings import Review, about_markers, cites_any, in_order
from bot.changes.freed import freed, with_minimums
from bot.changes.pairs import MarkerChange, compare, may_hide_old_debt
from bot.errors import StopgapError
from bot.evidence.pins import read_pins, waiting_on
from bot.evidence.upstream import Upstreams
from bot.flows.checking.compared_trees import ComparedTrees, compared_trees
from bot.flows.connection import issues_of
from bot.flows.gather.decided import decider
from bot.flows.gather.trackers import trackers_for
from bot.flows.gather.unread import unread_decisions, unread_tickets
from bot.flows.targets import Options, cache_of, locate
from bot.github.client import GitHubError
from bot.github.issues import Issues
from bot.github.schedule import GitHubSchedule
from bot.github.session import Session, sign_in
from bot.model import Assessment, IssueRef, Marker, Scan, Ticket
from bot.policy import resolve_policy
from bot.render.words import count
from bot.scan import Target, scan
from bot.settings import Settings
from bot.text import decode
from bot.trackers import Tracker, Unavailable, look_up

Connect = Callable[[], Session | str]  # or why there is none


@dataclass(frozen=True)
class CheckRequest:
    path: str
    base: str
    options: Options
    offline: bool = False
    untracked: bool = True  # read the files that git does not track yet
    messages: tuple[Message, ...] = ()  # besides those of the commits


def check(request: CheckRequest, settings: Settings, now: datetime) -> Review:
    checkout = locate(request.path, request.options, settings)

    def connect() -> Session | str:
        if request.offline or not checkout.repository:
            return "--offline was given" if request.offline else "the repository is not known (add --repo OWNER/NAME)"
        try:
            return sign_in(settings, checkout.repository)
        except StopgapError as error:  # a hook must work on a train, and with a token that has expired
            return str(error).rstrip(".")

    trees = compared_trees(checkout, request.base, request.options, untracked=request.untracked)
    return review(replace(trees, messages=request.messages + trees.messages), connect, request.options, settings, now)


def review(trees: ComparedTrees, connect: Connect, options: Options, settings: Settings, now: datetime) -> Review:
    def read(target: Target | None, *, history: bool = False) -> Scan:
        if not target:
            return Scan(trees.head.repository, None, ())
        return scan(target, history=history, cache=cache_of(options, settings), progress=options.progress)

    config, source = trees.head.config, cache(lambda path: _text(trees.head, path))
    base, head = read(trees.base), read(trees.head)
    changes = compare(base, head, source)
    closings = find_closings(trees.messages, head.repository, urlsplit(settings.web_url).netloc)
    pins, old_pins = read_pins(trees.head), read_pins(trees.base or trees.head)
    moved = set(pins) ^ set(old_pins)
    raised = trees.proposed or (
        trees.base and (base.versions, base.area_versions) != (head.versions, head.area_versions)
    )
    needed = closings or moved or raised or any(change.type == "added" for change in changes)
    session = connect() if needed else "none was needed"
    if isinstance(session, Session) and named(trees, session) != trees:
        return review(named(trees, session), lambda: session, options, settings, now)
    issues = issues_of(session, trees.head) if isinstance(session, Session) else None
    policy = resolve_policy(config.policy)
    trackers: list[Tracker] = [Unavailable(str(session))]
    if issues:
        trackers = trackers_for(issues, trees.head, options, settings, default_tip=trees.default_tip)

    added = {change.marker.id for change in changes if change.type == "added"}
    if options.history and config.renumbers:
        cited = [marker for marker in head.markers if cites_any(marker, closings)]
        if _has_bare_number([*cited, *(change.after for change in changes)]):
            head = read(trees.head, history=True)
        if _has_bare_number(change.before for change in changes):
            base = read(trees.base, history=True)
    elif options.history and issues and _may_be_doubted(_at_stake(head, added, closings), added, trackers):
        head = read(trees.head, history=True)

    before = after = head  # the head's markers, by the base's minimums and pins and by its own
    if raised:
        proposed = read(replace(trees.head, config=trees.proposed)) if trees.proposed else head
        before, after = with_minimums(head, base), with_minimums(head, proposed)
    unread = []
    if issues:
        try:
            head, before, after = map(decider(issues), (head, before, after))
        except GitHubError as error:
            unread.append(unread_decisions(error))
    ids = added | waiting_on(head, moved) | (_ruled_otherwise(before, after, now) if raised else set())
    schedule: Schedule = GitHubSchedule(issues) if issues else lambda until: None
    at_stake, before, after = (
        with_expiry(_at_stake(one, ids, closings), schedule, now) for one in (head, before, after)
    )
    tickets = _as_shown(look_up(at_stake.tracking, trackers), issues)
    if isinstance(session, Session):
        upstreams = Upstreams(session, settings, cache_of(options, settings))
        before = upstreams.ruled(before, old_pins, tickets)
        at_stake, after = (upstreams.ruled(one, pins, tickets) for one in (at_stake, after))
    assessments = {item.marker.id: item for item in judge(at_stake, tickets, policy.remind_after, now)}

    changes = _refreshed(changes, base, head, assessments.values())
    undated = head if config.renumbers and not head.dated and _has_bare_number(at_stake.markers) else None
    findings = about_markers(changes, assessments, closings, config.check, undated=undated)
    old, new = (judge(one, tickets, policy.remind_after, now) for one in (before, after))
    findings += freed(old, new, config.check.freed)
    unread += _unusable(marker for marker in at_stake.markers if marker.id in added)
    unread += [pin.warning for pin in pins if pin.fault and pin in moved]
    doubts = (item.reason for item in assessments.values() if item.ruling and item.verdict == "unknown")
    unread += list(dict.fromkeys(doubts))[:3] if issues else []
    warnings = [*trees.warnings, *unread, *_incomplete(base, head), *unread_tickets(assessments.values(), 3)]
    if undated:
        warnings.append("`renumbered` needs the history, so a bare number that may be an old one was not judged.")
    if (trees.merging or may_hide_old_debt(base, head)) and any(finding.level == "fail" for finding in findings):
        cause = "a merge is in progress" if trees.merging else "part of the base could not be read"
        warnings.append(f"No marker fails the check: {cause}, so what looks new may be old.")
        findings = [replace(finding, level="warn") if finding.level == "fail" else finding for finding in findings]
    return Review(base, head, changes, in_order([*trees.findings, *findings]), warnings)


def named(trees: ComparedTrees, session: Session) -> ComparedTrees:
    """GitHub knows the repository's name today, and whose issues a fork's bare numbers mean."""
    name, parent = session.repository.name, session.repository.parent
    base = trees.base and replace(trees.base, repository=name, parent=parent)
    return replace(trees, base=base, head=replace(trees.head, repository=name, parent=parent))


def _text(target: Target, path: str) -> str:
    try:
        return decode(target.tree.read(path) or b"")
    except OSError:
        return ""


def _at_stake(head: Scan, added: set[str], closings: Sequence[Closing]) -> Scan:
    markers = (m for m in head.markers if m.in_code and not m.gate and (m.id in added or cites_any(m, closings)))
    return replace(head, markers=tuple(markers))


def _ruled_otherwise(before: Scan, after: Scan, now: datetime) -> set[str]:
    """The ids of the markers to which the minimums make a difference. Only their tickets need be read."""
    old, new = (with_expiry(side, lambda until: None, now).markers for side in (before, after))
    verdicts = {marker.id: [ruling.verdict for ruling in marker.rulings] for marker in old}
    return {marker.id for marker in new if [ruling.verdict for ruling in marker.rulings] != verdicts.get(marker.id)}


def _has_bare_number(markers: Iterable[Marker | None]) -> bool:
    return any(link.assumed and link.role == "tracks" for marker in markers if marker for link in marker.links)


def _may_be_doubted(at_stake: Scan, added: set[str], trackers: Sequence[Tracker]) -> bool:
    """The history can show an old marker to be older than its issue, or tie a new one to a pull request."""
    guesses = [(marker.id, link.ref) for marker in at_stake.markers for link in marker.links if link.is_guess]
    if any(id not in added for id, _ in guesses):
        return True
    return any(ticket.is_pull for ticket in look_up((ref for _, ref in guesses), trackers).values())


def _as_shown(tickets: dict[str, Ticket], issues: Issues | None) -> dict[str, Ticket]:
    """A sweep counts an issue that Stopgap reopened as closed. To an author who cites it, it is open."""

    def is_reopened(ticket: Ticket) -> bool:
        ref = IssueRef.parse(ticket.ref)
        return bool(issues and ref and ticket.state == "closed" and issues.issue(ref).open)

    return {ref: replace(ticket, state="open") if is_reopened(ticket) else ticket for ref, ticket in tickets.items()}


def _refreshed(
    changes: Sequence[MarkerChange], base: Scan, head: Scan, assessments: Iterable[Assessment]
) -> list[MarkerChange]:
    """With the links as the history and the tickets have since shown them to be."""
    old, new = ({marker.id: marker for marker in side.markers} for side in (base, head))
    new |= {item.marker.id: item.marker for item in assessments}
    return [
        replace(c, before=c.before and old.get(c.before.id, c.before), after=c.after and new.get(c.after.id, c.after))
        for c in changes
    ]


def _unusable(markers: Iterable[Marker]) -> list[str]:
    first = [marker for marker in markers if marker.remark][:5]
    return [f"The marker at {m.sites[0].path}:{m.sites[0].line} has no end: {m.remark}." for m in first]


def _incomplete(base: Scan, head: Scan) -> Iterator[str]:
    problems = list(dict.fromkeys((*head.problems, *base.problems)))
    yield from (problem.warning for problem in problems[:5])
    if not head.complete:
        yield f"The scan is incomplete ({count(len(head.problems), 'path')}), so nothing counts as removed."
