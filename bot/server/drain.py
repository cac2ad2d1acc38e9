"""The jobs: one sweep answers every event that waits for a repository, and one check those of a pull request."""

import logging
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial

from bot.errors import StopgapError
from bot.flows.artifacts import collect
from bot.flows.pulls import check_pulls
from bot.flows.report import Report, Request
from bot.flows.sweep import sweep
from bot.flows.targets import Options
from bot.git import GitError
from bot.github.client import GitHubError, RateLimited
from bot.github.session import NotInstalled
from bot.render.words import count, printable
from bot.settings import Settings
from bot.store.inbox import Inbox, Waiting

log = logging.getLogger("stopgap")
_RETRY_AFTER = [timedelta(seconds=seconds) for seconds in (5, 30, 120, 600, 1800)]  # then the timer takes over

Retry = tuple[bool, datetime | None]  # whether work is left, and when GitHub's rate limit ends


def drain(name: str, inbox: Inbox, settings: Settings, clock: Callable[[], datetime]) -> None:
    events = inbox.waiting(name, clock())
    threads = tuple(sorted({event.number for event in events if event.number}))

    def work() -> Retry:
        report = sweep(Request(name, Options(), apply=True, clone=True, threads=threads), settings, clock())
        _log(name, report, len(events))
        return report.retry, report.retry_at

    if events:
        _attempt(name, "the sweep", work, events, inbox, clock)


def drain_checks(name: str, inbox: Inbox, settings: Settings, clock: Callable[[], datetime]) -> None:
    def work(which: int | str) -> Retry:
        checked = check_pulls(name, which, settings, clock())
        for pull in checked:
            log.info("%s#%s: checked, %s. %s.", name, pull.number, pull.run.conclusion, pull.run.title)
        return any(pull.retry for pull in checked), None

    def intake(event: Waiting) -> Retry:
        run, attempt = map(int, event.place.split("."))
        found = collect(name, run, attempt, settings, clock())
        for warning in found.warnings:
            log.warning("%s: workflow run %s: %s", name, run, printable(warning))
        if found.reports or found.lost:
            log.info("%s: workflow run %s: %s, and %s lost", name, run, count(found.reports, "report"), found.lost)
            inbox.add([name], f"evidence:{event.key}", "evidence", None, clock())
        return False, None

    for events in inbox.waiting_checks(name, clock()):
        if events[0].event.startswith("workflow_run:"):
            job = f"the intake of workflow run {events[0].place}"
            _attempt(name, job, partial(intake, events[0]), events, inbox, clock)
            continue
        number, commit = events[0].number, events[0].place
        job = f"the check of #{number}" if number else f"the check of {commit[:9]}"
        _attempt(name, job, partial(work, number or commit), events, inbox, clock)


def _attempt(
    name: str, job: str, work: Callable[[], Retry], events: list[Waiting], inbox: Inbox, clock: Callable[[], datetime]
) -> None:
    retry, retry_at = False, None
    try:
        retry, retry_at = work()
    except NotInstalled as error:
        log.info("%s: no longer watched. %s", name, error)
        inbox.forget([name])
    except StopgapError as error:
        log.error("%s: %s failed: %s", name, job, printable(str(error)))
        retry = isinstance(error, GitError) or (isinstance(error, GitHubError) and error.passing)
        retry_at = error.until if isinstance(error, RateLimited) else None
    except Exception:  # a fault in one repository's job must not keep its events spinning in the queue
        log.exception("%s: %s failed", name, job)
        retry = True

    attempts = min(event.attempts for event in events)
    if retry_at or (retry and attempts < len(_RETRY_AFTER)):
        until = max(retry_at, clock() + timedelta(seconds=1)) if retry_at else clock() + _RETRY_AFTER[attempts]
        log.info("%s: trying %s again at %s UTC", name, job, f"{until:%H:%M:%S}")
        inbox.postpone(name, events, until)
    else:
        inbox.finish(name, events, clock())


def _log(name: str, report: Report, events: int) -> None:
    unread = (f"{problem.path} was not scanned: {problem.message}." for problem in report.scan.problems[:10])
    for warning in (*unread, *report.scan.notes, *report.warnings):
        log.warning("%s: %s", name, printable(warning))
    for step in report.steps:
        where = f"{name}#{step.action.issue or step.opened or 'new'}"
        if step.error:
            log.error("%s: failed: %s %s.", where, printable(step.action.summary), printable(step.error))
        else:
            log.info("%s: %s", where, printable(step.action.summary))
    figures = count(len(report.judged), "marker"), count(len(report.steps), "action"), count(events, "event")
    log.info("%s: swept %s, with %s, for %s", name, *figures)
