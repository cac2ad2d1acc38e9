"""The second half of a sweep's output: what it did, or would do."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from bot.flows.sweeping.report import SweepReport
from bot.plan.actions import Outcome
from bot.plan.pulls import MOST_OPEN
from bot.render.markdown import code
from bot.render.terminal import wrapped
from bot.render.words import count, listed


def as_json(report: SweepReport) -> dict[str, Any]:
    actions = [
        {
            "type": step.action.type,
            "issue": step.action.issue or step.opened,
            "summary": step.action.summary,
            "title": step.action.title or None,
            "body": step.action.body or None,
            "labels": list(step.action.labels),
            "result": _result(step, report),
            "error": step.error or None,
        }
        for step in report.steps
    ]
    held = None
    if report.plan:
        held = {"backlog": report.plan.backlog, "waiting": report.plan.waiting}
        if report.plan.pulls_waiting:
            held["pull_requests"] = report.plan.pulls_waiting
    return {"actions": actions, "held": held, "warnings": list(report.warnings)}


def as_text(report: SweepReport) -> Iterator[str]:
    yield from ("", wrapped(_heading(report)))
    for issue, steps in groupby(report.steps, key=_issue):
        yield f"  {issue}"
        yield from (wrapped(_line(step), 6) for step in steps)
    for note in _notes(report):
        yield from ("", wrapped(note))


def as_markdown(report: SweepReport, *, posts: bool = True) -> Iterator[str]:
    yield from ("", f"## {_heading(report)}")
    for note in _notes(report):
        yield from ("", note)
    for step in report.steps:
        yield from ("", f"**{_issue(step)}:** {code(_line(step))}")
        if posts and step.action.body:
            yield from ("", *(f"> {line}".rstrip() for line in step.action.body.split("\n")))


def failure(report: SweepReport) -> str:
    """What to tell the user when an action has failed."""
    failed = [step for step in report.steps if step.error]
    if report.limit:
        advice = f"Run it again after {report.limit.until:%H:%M} UTC; nothing will be repeated."
        made = len(report.steps) - len(failed)
        return f"{count(made, 'action')} done, and {len(failed):,} left: {report.limit}. {advice}"
    if report.retry:
        advice = "Run it again; nothing will be repeated."
    elif failed[0].action.is_automatic:
        advice = (
            "Check that the credentials may write contents and pull requests, and for the Action that the "
            "repository's settings let workflows create pull requests."
        )
    elif failed[0].action.proposal:
        advice = "The reply to the command says what to do."
    else:
        advice = "Check that the credentials may write issues, then run it again."
    return f"{count(len(failed), 'action')} failed: {failed[0].error}. {advice}"


def _result(step: Outcome, report: SweepReport) -> str:
    if step.error:
        return "failed"
    if report.outcomes is None:
        return "planned"
    return "done"


def _heading(report: SweepReport) -> str:
    if not report.plan:
        return "No actions: a plan needs GitHub's side, which was not read."
    if not report.steps:
        return "Nothing to do."
    if report.outcomes is None:
        return f"Dry run: --apply would carry out {count(len(report.steps), 'action')}."
    failed = sum(bool(step.error) for step in report.steps)
    carried_out = count(len(report.steps) - failed, "action")
    if failed:
        return f"Carried out {carried_out}; {failed} failed."
    return f"Carried out {carried_out}."


def _issue(step: Outcome) -> str:
    if number := step.action.issue or step.opened:
        return f"#{number}"
    if step.action.proposal:
        return step.action.proposal.branch
    return "New issue"


def _line(step: Outcome) -> str:
    if step.error:
        return f"FAILED: {step.action.summary} {step.error}."
    return step.action.summary


def _notes(report: SweepReport) -> Iterator[str]:
    plan = report.plan
    if plan and plan.backlog:
        yield (
            f"Backlog: {count(plan.backlog, 'issue')} had lapsed before the first applied run. Stopgap takes up a few "
            f"each week from {plan.backlog_from:%Y-%m-%d}; --backlog takes them up now."
        )
    if plan and plan.waiting:
        yield f"Waiting: {count(plan.waiting, 'issue')}, held back by the daily cap on notifications."
    if plan and plan.pulls_waiting:
        yield (
            f"Waiting: {count(plan.pulls_waiting, 'pull request')}, held back by the backlog, the daily cap, or the "
            f"limit of {MOST_OPEN} open at once."
        )
    if plan and plan.locked:
        yield f"Locked, and so left alone until unlocked: {listed([f'#{number}' for number in plan.locked])}."
