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
    inbox, clock = shift.inbox, shift.clock
    events = inbox.waiting(name, clock())
    threads = tuple(sorted({event.number for event in events if event.number}))

    def work(settings: Settings) -> Retry:
        report = sweep(Request(name, Options(), apply=True, clone=True, threads=threads), settings, clock())
        _log(name, report, len(events))
        return report.retry, report.limit

    if events:
        attempt(name, "the sweep", work, events, shift)


def drain_checks(name: str, shift: Shift) -> None:
    inbox, clock = shift.inbox, shift.clock

    def work(which: int | str, settings: Settings) -> Retry:
        checked = check_pulls(name, which, settings, clock())
        for pull in checked:
            log.info("%s#%s: checked, %s. %s.", name, pull.number, pull.run.conclusion, pull.run.title)
        return any(pull.retry for pull in checked), None

    def intake(event: Waiting, settings: Settings) -> Retry:
        run, nth = map(int, event.place.split("."))
        found = collect(name, run, nth, settings, clock())
        for warning in found.warnings:
            log.warning("%s: workflow run %s: %s", name, run, printable(warning))
        if found.reports or found.lost:
            log.info("%s: workflow run %s: %s, and %s lost", name, run, count(found.reports, "report"), found.lost)
            inbox.add([name], f"evidence:{event.key}", "evidence", None, clock())
        return False, None

    for events in inbox.waiting_checks(name, clock())[:_MOST_CHECKS]:
        if events[0].event.startswith("workflow_run:"):
            job = f"the intake of workflow run {events[0].place}"
            attempt(name, job, partial(intake, events[0]), events, shift)
            continue
        number, commit = events[0].number, events[0].place
        job = f"the check of #{number}" if number else f"the check of {commit[:9]}"
        attempt(name, job, partial(work, number or commit), events, shift)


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
