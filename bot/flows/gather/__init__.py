"""Reads all that a verdict can rest on. Commands and events differ only in their `Sources`."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime

from bot.assess.decisions import DecidedMarker, decided_markers
from bot.assess.facts import Facts
from bot.assess.rules.until import end_of
from bot.assess.standing import Standing
from bot.flows.gather.sources import Choice, Sources
from bot.model import Scan
from bot.policy import resolve_policy


def gather_facts(scan: Scan, sources: Sources, now: datetime, only: Choice | None = None) -> Facts:
    """With `only`, it reads no more than the chosen markers need. The same `sources` ask nothing twice."""
    idle_after = resolve_policy(sources.target.config.policy).remind_after
    facts = Facts(scan, now, idle_after, sources.floors)
    facts = sources.github.with_posts(facts, only)
    # What a command that has no reply yet will decide can rest on any marker.
    needed = None if sources.github.first_unanswered(now) else only
    facts = _with_runs(facts, sources, needed)
    facts = _with_tickets(facts, sources, needed)
    # A ticket's thread may hold a decision, and a decision may name another ticket.
    while (decisions := sources.github.decisions(facts)) != facts.decisions:
        known = facts
        facts = _with_tickets(replace(facts, decisions=decisions), sources, needed)
        if facts == replace(known, decisions=decisions):
            break
    if only:
        facts = replace(facts, only=frozenset(one.marker.id for one in decided_markers(facts) if only(one)))
    return replace(facts, warnings=(*facts.floors.warnings, *sources.github.warnings, *facts.warnings))


def _with_runs(facts: Facts, sources: Sources, only: Choice | None) -> Facts:
    chosen = [one.marker for one in _chosen(decided_markers(facts), only)]
    markers = [marker for marker in chosen if marker.kind in ("skip", "workaround") and marker.in_code]
    if not markers:
        return facts
    stored = sources.runs.read(facts.scan, markers, facts.now, facts.remembered)
    runs = stored.by_marker(markers, facts.remembered.runs)
    return replace(facts, runs=runs, relapses=stored.relapses, warnings=stored.warnings)


def _with_tickets(facts: Facts, sources: Sources, only: Choice | None) -> Facts:
    """The tickets, the milestones and releases that markers last until, and whether the pins have upstream fixes."""
    github = sources.github
    markers = [one.marker for one in _chosen(_every_state(facts, sources), only)]
    ends = [end for marker in markers if (end := end_of(marker, facts)) and end.kind in ("milestone", "release")]
    schedule = {**facts.schedule, **{end: github.reached(end) for end in ends}}
    tickets = {**facts.tickets, **github.tickets({ref for marker in markers for ref in marker.tracking})}
    facts = replace(facts, schedule=schedule, tickets=tickets)
    if not sources.dependencies.config.pins:
        return facts
    # Again, since a ticket can show that a link to it is doubtful.
    debts = [one.marker for one in _chosen(_every_state(facts, sources), only) if not one.marker.gate]
    cited = {ref: facts.ticket(ref) for marker in debts for ref in marker.tracking}
    return replace(facts, pins={**facts.pins, **github.pin_statuses(cited, sources.dependencies)})


def _every_state(facts: Facts, sources: Sources) -> Iterator[DecidedMarker]:
    """The markers as they stand; and as they stood at each unanswered command, whose reply shows them so."""
    yield from decided_markers(facts)
    if first := sources.github.first_unanswered(facts.now):
        earlier = Standing()
        for decision in facts.decisions:
            if decision.comment >= first and decision.action in ("link", "unlink", "until", "reset"):
                yield from decided_markers(replace(facts, decisions=earlier.decisions))
            earlier.add(decision)


def _chosen(markers: Iterable[DecidedMarker], only: Choice | None) -> list[DecidedMarker]:
    return [one for one in markers if only is None or only(one)]
