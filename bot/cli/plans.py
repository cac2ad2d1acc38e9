"""The second half of a sweep's output: what it did, or would do."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from bot.flows.sweeping.report import SweepReport
from bot.plan.actions import Outcome
from bot.render.markdown import code
from bot.render.terminal import wrapped
from bot.render.words import count, listed


def as_json(report: SweepReport) -> dict[str, Any]:
    applied = report.outcomes is not None
    actions = [
        {
            "type": step.action.type,
            "issue": step.action.issue or step.opened,
            "summary": step.action.summary,
            "title": step.action.title or None,
            "body": step.action.body or None,
            "labels": list(step.action.labels),
            "result": "failed" if step.error else "done" if applied else "planned",
            "error": step.error or None,
        }
        for step in report.steps
    ]
    held = {"backlog": report.plan.backlog, "waiting": report.plan.waiting} if report.plan else None
    return {"actions": actions, "held": held, "warnings": list(report.warnings)}


def as_text(report: SweepReport) -> Iterator[str]:
    yield from ("", wrapped(_heading(report)))
    for issue, steps in groupby(report.steps, key=_issue):
        yield f"  {issue}"
        yield from (wrapped(_line(step), 6) for step in steps)
    for note in _notes(report):
        yield from ("", wrapped(note))


def as_markdown(report: SweepReport) -> Iterator[str]:
    yield from ("", f"## {_heading(report)}")
    for note in _notes(report):
        yield from ("", note)
    for step in report.steps:
        yield from ("", f"**{_issue(step)}:** {code(_line(step))}")
        if step.action.body:
            yield from ("", *(f"> {line}".rstrip() for line in step.action.body.split("\n")))


def _heading(report: SweepReport) -> str:
    if not report.plan:
        return "No actions: a plan needs GitHub's side, which was not read."
    if not report.steps:
        return "Nothing to do."
    if report.outcomes is None:
        return f"Dry run: --apply would carry out {count(len(report.steps), 'action')}."
    failed = sum(bool(step.error) for step in report.steps)
    return f"Carried out {count(len(report.steps) - failed, 'action')}" + (f"; {failed} failed." if failed else ".")


def _issue(step: Outcome) -> str:
    number = step.action.issue or step.opened
    if step.action.proposal and not number:
        return step.action.proposal.branch
    return f"#{number}" if number else "New issue"


def _line(step: Outcome) -> str:
    return f"FAILED: {step.action.summary} {step.error}." if step.error else step.action.summary


def _notes(report: SweepReport) -> Iterator[str]:
    plan = report.plan
    if plan and plan.backlog:
        yield (
            f"Backlog: {count(plan.backlog, 'issue')} had lapsed before the first applied run. Stopgap takes up a few "
            f"each week from {plan.backlog_from:%Y-%m-%d}; --backlog takes them up now."
        )
    if plan and plan.waiting:
        yield f"Waiting: {count(plan.waiting, 'issue')}, held back by the daily cap on notifications."
    if plan and plan.locked:
        yield f"Locked, and so left alone until unlocked: {listed([f'#{number}' for number in plan.locked])}."
