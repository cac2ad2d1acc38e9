"""The jobs: one sweep answers every event that waits for a repository, and one check those of a pull request."""

from functools import partial

from bot.flows.checking.pulls import check_pulls
from bot.flows.evidence.artifacts import collect
from bot.flows.sweeping.report import Request, SweepReport
from bot.flows.sweeping.sweep import sweep
from bot.flows.targets import Options
from bot.render.words import count, printable
from bot.server.attempts import Retry, Shift, attempt
from bot.server.logs import log
from bot.settings import Settings
from bot.store.inbox import Waiting

_MOST_CHECKS = 10  # in one job, after which other repositories have their turn


def drain(name: str, shift: Shift) -> None:
    if events := shift.inbox.waiting(name, shift.clock()):
        attempt(name, "the sweep", partial(_sweep, name, events, shift), events, shift)


def drain_checks(name: str, shift: Shift) -> None:
    for events in shift.inbox.waiting_checks(name, shift.clock())[:_MOST_CHECKS]:
        first = events[0]
        if first.event.startswith("workflow_run:"):
            job = f"the intake of workflow run {first.place}"
            work = partial(_intake, name, first, shift)
        elif first.number:
            job = f"the check of #{first.number}"
            work = partial(_check, name, first.number, shift)
        else:
            job = f"the check of {first.place[:9]}"
            work = partial(_check, name, first.place, shift)
        attempt(name, job, work, events, shift)


def _sweep(name: str, events: list[Waiting], shift: Shift, settings: Settings) -> Retry:
    threads = tuple(sorted({event.number for event in events if event.number}))
    report = sweep(Request(name, Options(), apply=True, clone=True, threads=threads), settings, shift.clock())
    _log(name, report, len(events))
    return Retry(report.retry, report.limit)


def _check(name: str, number_or_commit: int | str, shift: Shift, settings: Settings) -> Retry:
    checked = check_pulls(name, number_or_commit, settings, shift.clock())
    for pull in checked:
        log.info("%s#%s: checked, %s. %s.", name, pull.number, pull.run.conclusion, pull.run.title)
    return Retry(wanted=any(pull.retry for pull in checked))


def _intake(name: str, event: Waiting, shift: Shift, settings: Settings) -> Retry:
    run, _, run_attempt = event.place.partition(".")
    found = collect(name, int(run), int(run_attempt), settings, shift.clock())
    for warning in found.warnings:
        log.warning("%s: workflow run %s: %s", name, run, printable(warning))
    if found.reports or found.lost:
        log.info("%s: workflow run %s: %s, and %s lost", name, run, count(found.reports, "report"), found.lost)
        shift.inbox.add([name], f"evidence:{event.key}", "evidence", None, shift.clock())
    return Retry(wanted=False)


def _log(name: str, report: SweepReport, events: int) -> None:
    unread = (f"{problem.path} was not scanned: {problem.message}." for problem in report.scan.problems[:10])
    for warning in (*unread, *report.scan.notes, *report.warnings):
        log.warning("%s: %s", name, printable(warning))
    for step in report.steps:
        where = f"{name}#{step.action.issue or step.opened or 'new'}"
        if step.error:
            log.error("%s: failed: %s %s.", where, printable(step.action.summary), printable(step.error))
        else:
            log.info("%s: %s", where, printable(step.action.summary))
    figures = count(len(report.assessments), "marker"), count(len(report.steps), "action"), count(events, "event")
    log.info("%s: swept %s, with %s, for %s", name, *figures)
