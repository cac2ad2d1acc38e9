"""A check: what a change does to the markers. The history and GitHub are read only where a finding rests on them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache

from bot.assess import assess
from bot.assess.decisions import decided_markers
from bot.assess.facts import Facts
from bot.changes.closings import Message, find_closings
from bot.changes.findings import Finding, Review, about_markers, cites_any, in_order
from bot.changes.freed import freed, freed_version_tests
from bot.changes.pairs import MarkerChange, compare, may_hide_old_debt
from bot.errors import StopgapError
from bot.flows.checking.compared_trees import ComparedTrees, compared_trees
from bot.flows.checking.stakes import Stakes, stakes_of
from bot.flows.gather import gather_facts
from bot.flows.gather.online import Online
from bot.flows.gather.sources import GitHub, Offline, Sources, sources_for
from bot.flows.gather.unread import unread_decisions, unread_tickets
from bot.flows.targets import Options, cache_of, locate
from bot.github.session import Session, sign_in
from bot.model import Marker, Scan
from bot.render.words import count
from bot.scan import Target, scan
from bot.settings import Settings
from bot.text import decode
from bot.verdicts import Assessment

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
        if request.offline:
            return "--offline was given"
        if not checkout.repository:
            return "the repository is not known (add --repo OWNER/NAME)"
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
        if trees.proposed:  # a compiler's version tests are looked for only once it has a minimum
            target = replace(target, config=trees.proposed)
        target = replace(target, hosts=settings.hosts)
        return scan(target, history=history, cache=cache_of(options, settings), progress=options.progress)

    config = trees.head.config
    base = read(trees.base)
    head = read(trees.head)
    changes = compare(base, head, cache(lambda path: _text(trees.head, path)))
    closings = find_closings(trees.messages, head.repository, settings.hosts)
    stakes = stakes_of(trees, head, changes, closings, now)

    session = connect() if stakes else "none was needed"
    github: GitHub
    if isinstance(session, str):
        github = Offline(session)
    elif named(trees, session) != trees:
        return review(named(trees, session), lambda: session, options, settings, now)
    else:
        github = Online(session, trees.head, options, settings, default_tip=trees.default_tip)
    sources = sources_for(trees.head, settings, github)

    if options.history and config.renumbers:
        cited = [marker for marker in head.markers if cites_any(marker, closings)]
        if _has_bare_number([*cited, *(change.after for change in changes)]):
            head = read(trees.head, history=True)
        if _has_bare_number(change.before for change in changes):
            base = read(trees.base, history=True)
    elif options.history and isinstance(github, Online) and stakes.needs_history(head, github):
        head = read(trees.head, history=True)

    facts = _facts(head, sources, stakes, now)
    assessments = assess(facts)
    changes = _refreshed(changes, base, facts)
    is_undated = config.renumbers and not head.dated and _has_bare_number(item.marker for item in assessments)
    findings = about_markers(changes, assessments, closings, config.check, undated=head if is_undated else None)
    if stakes.may_free:
        before = assess(_facts(head, replace(sources, dependencies=stakes.before), stakes, now))
        after = assess(_facts(head, replace(sources, dependencies=stakes.after), stakes, now))
        findings += freed(before, after, config.check)
        findings += freed_version_tests(before, after, stakes.raised, config.check.freed)

    warnings = [*trees.warnings, *unread_decisions(facts), *_unusable_ends(assessments, stakes), *stakes.warnings]
    if isinstance(github, Online):
        warnings += _unread_signals(assessments)
    warnings += [*_incomplete(base, head), *unread_tickets(assessments, 3)]
    if is_undated:
        warnings.append("`renumbered` needs the history, so a bare number that may be an old one was not judged.")
    if (cause := _why_new_may_be_old(trees, base, head)) and any(finding.level == "fail" for finding in findings):
        warnings.append(f"No marker fails the check: {cause}, so what looks new may be old.")
        findings = list(map(_at_most_a_warning, findings))
    return Review(base, head, changes, in_order([*trees.findings, *findings]), warnings)


def named(trees: ComparedTrees, session: Session) -> ComparedTrees:
    """GitHub knows the repository's name today, and whose issues a fork's bare numbers mean."""
    name, parent = session.repository.name, session.repository.parent
    base = trees.base and replace(trees.base, repository=name, parent=parent)
    return replace(trees, base=base, head=replace(trees.head, repository=name, parent=parent))


def _facts(head: Scan, sources: Sources, stakes: Stakes, now: datetime) -> Facts:
    """A sweep counts an issue that Stopgap reopened as closed. To an author who cites it, it is open."""
    facts = gather_facts(head, sources, now, stakes.include)
    github = sources.github
    if not isinstance(github, Online):
        return facts
    opened = {ref: replace(ticket, state="open") for ref, ticket in facts.tickets.items() if github.is_reopened(ticket)}
    return replace(facts, tickets={**facts.tickets, **opened})


def _text(target: Target, path: str) -> str:
    try:
        return decode(target.tree.read(path) or b"")
    except OSError:
        return ""


def _has_bare_number(markers: Iterable[Marker | None]) -> bool:
    return any(link.assumed and link.role == "tracks" for marker in markers if marker for link in marker.links)


def _refreshed(changes: Sequence[MarkerChange], base: Scan, facts: Facts) -> list[MarkerChange]:
    """With the links as the history, the decisions and the tickets have since shown them to be."""
    old = {marker.id: marker for marker in base.markers}
    new = {one.marker.id: one.marker for one in decided_markers(facts)}
    return [
        replace(c, before=c.before and old.get(c.before.id, c.before), after=c.after and new.get(c.after.id, c.after))
        for c in changes
    ]


def _why_new_may_be_old(trees: ComparedTrees, base: Scan, head: Scan) -> str:
    if trees.merging:
        return "a merge is in progress"
    if may_hide_old_debt(base, head):
        return "part of the base could not be read"
    return ""


def _at_most_a_warning(finding: Finding) -> Finding:
    if finding.level == "fail":
        return replace(finding, level="warn")
    return finding


def _unusable_ends(assessments: Iterable[Assessment], stakes: Stakes) -> Iterator[str]:
    for item in [item for item in assessments if item.unusable_end and item.marker.id in stakes.added][:5]:
        site = item.marker.sites[0]
        yield f"The marker at {site.path}:{site.line} has no end: {item.unusable_end}."


def _unread_signals(assessments: Iterable[Assessment]) -> list[str]:
    reasons = (item.reason.text for item in assessments if item.by_signal and item.verdict == "unknown")
    return list(dict.fromkeys(reasons))[:3]


def _incomplete(base: Scan, head: Scan) -> Iterator[str]:
    problems = list(dict.fromkeys((*head.problems, *base.problems)))
    yield from (problem.warning for problem in problems[:5])
    if not head.complete:
        yield f"The scan is incomplete ({count(len(head.problems), 'path')}), so nothing counts as removed."
