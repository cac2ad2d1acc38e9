"""Markers and facts to verdicts. Every command and event gets its verdicts from `assess`, which does no I/O."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from bot.assess.decisions import DecidedMarker, decided_markers
from bot.assess.facts import Facts, Unread
from bot.assess.remarks import with_relapse, with_remarks
from bot.assess.rules import (
    dead_code,
    fixed_in,
    gate,
    hold,
    lost_decision,
    passing_runs,
    pin,
    stale_comment,
    tickets,
    until,
    untracked,
    version_guard,
    version_test,
)
from bot.verdicts import Assessment, Basis, Proof, verdict_of


@dataclass(frozen=True)
class Rule:
    name: str
    answer: Callable[[DecidedMarker, Facts], Basis | None]
    is_signal: bool = False  # it is weighed against the other signals
    awaits_fix: bool = False  # a marker needs every fix that it waits for, so one such proof is not enough


# The first rule that answers decides. If that is a signal, the strongest signal does.
RULES = (
    Rule("hold", hold.answer),
    Rule("gate", gate.answer),
    Rule("stale_comment", stale_comment.answer),
    Rule("dead_code", dead_code.answer),
    Rule("version_test", version_test.answer, is_signal=True),
    Rule("version_guard", version_guard.answer, is_signal=True),
    Rule("fixed_in", fixed_in.answer, is_signal=True, awaits_fix=True),
    Rule("passing_runs", passing_runs.answer, is_signal=True),
    Rule("until", until.answer, is_signal=True),
    Rule("pin", pin.answer, is_signal=True, awaits_fix=True),
    Rule("tickets", tickets.answer),
    Rule("untracked", untracked.answer),
)
_LOST_DECISION = Rule(lost_decision.NAME, lambda decided, facts: None)  # it overrules an answer, and gives none itself

# What could not be read might have been proof, so `unknown` comes before `waiting`.
STRONGEST_FIRST = ("removable", "narrowable", "unknown", "waiting", "outlived")


def assess(facts: Facts) -> list[Assessment]:
    markers = decided_markers(facts)
    return [_assess(decided, facts) for decided in markers if facts.only is None or decided.marker.id in facts.only]


def signals_of(decided: DecidedMarker, facts: Facts) -> dict[Rule, Basis]:
    return {rule: basis for rule in RULES if rule.is_signal and (basis := rule.answer(decided, facts))}


def _assess(decided: DecidedMarker, facts: Facts) -> Assessment:
    if decided.marker.gate and version_test.dead_side(decided.marker, facts):  # then it is debt
        decided = replace(decided, marker=replace(decided.marker, gate=False, why="a minimum version has made it dead"))
    marker = decided.marker
    signals = signals_of(decided, facts)
    rule, basis = _first_answer(decided, facts, signals)
    if facts.losses and (held := lost_decision.instead_of(basis, decided, facts)):
        rule, basis = _LOST_DECISION, held
    reason = basis.reason
    if not rule.is_signal and rule.name != "hold":
        reason = with_remarks(basis, marker, facts)
    relapse = facts.relapses.get(marker.id)
    if relapse and rule.name not in ("hold", "gate"):
        reason = with_relapse(reason, relapse)
    return Assessment(
        marker,
        rule.name,
        basis,
        reason,
        signals={signal.name: said for signal, said in signals.items()},
        followed=facts.followed(marker),
        runs=passing_runs.report(marker, facts),
        runs_unread=isinstance(facts.runs.get(marker.id), Unread),
        relapse=relapse,
        note=decided.note,
        never_runs=version_test.never_runs(marker, facts),
        adopted=decided.adopted,
        unusable_end=until.why_unusable(marker, facts),
        branches=facts.scan.branches.get(marker.id, ()),
    )


def _first_answer(decided: DecidedMarker, facts: Facts, signals: dict[Rule, Basis]) -> tuple[Rule, Basis]:
    for rule in RULES:
        if rule in signals:
            strongest = _strongest(signals)
            return strongest, signals[strongest]
        if not rule.is_signal and (basis := rule.answer(decided, facts)):
            return rule, basis
    raise AssertionError("the last rule always answers")


def _strongest(signals: dict[Rule, Basis]) -> Rule:
    arrived = [rule for rule, basis in signals.items() if rule.awaits_fix and isinstance(basis, Proof)]
    awaited = [rule for rule in signals if rule.awaits_fix and rule not in arrived]
    candidates = [rule for rule in signals if not (awaited and rule in arrived)]
    return min(candidates, key=lambda rule: STRONGEST_FIRST.index(verdict_of(signals[rule])))
