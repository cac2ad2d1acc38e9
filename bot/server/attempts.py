"""One try at a repository's events, and what becomes of them: done, or tried again later. No try waits."""

import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from bot.errors import Passing, StopgapError
from bot.git import GitError
from bot.github.client import GitHubError, Paced, RateLimited
from bot.github.session import NotInstalled, Renamed
from bot.render.words import printable
from bot.server.logs import about, log
from bot.settings import Fence, Job, Settings
from bot.store.inbox import Inbox, Waiting
from bot.store.leases import LeaseLost
from bot.store.totals import Totals

# About a day in all. After that, the timer takes over.
_RETRY_AFTER = [timedelta(seconds=seconds) for seconds in (2, 5, 10, 20, 40, 120, 300, 600, 1800, *[3600] * 23)]
_MOST_LOGGED = 20  # delivery ids on a line

Outcome = Literal["done", "postponed", "failed", "lost"]


class Retry(NamedTuple):
    wanted: bool  # work is left
    limit: RateLimited | None = None  # that cut it short


@dataclass(frozen=True)
class Shift:
    """What a job works with."""

    inbox: Inbox
    totals: Totals
    settings: Settings
    clock: Callable[[], datetime]
    fence: Fence


def attempt(name: str, job: str, work: Callable[[Settings], Retry], events: list[Waiting], shift: Shift) -> None:
    counted, began = Counter[str](), time.monotonic()

    def fence() -> None:
        shift.fence()
        counted["writes"] += 1

    with about(repository=name, deliveries=[event.delivery for event in events[:_MOST_LOGGED]]):
        settings = replace(shift.settings, job=Job(name, fence))
        outcome = _try(name, job, lambda: work(settings), events, shift)
    shift.totals.add({**counted, f"jobs:{outcome}": 1, "job_seconds": time.monotonic() - began})


def _try(name: str, job: str, work: Callable[[], Retry], events: list[Waiting], shift: Shift) -> Outcome:
    inbox, now = shift.inbox, shift.clock
    failed = True
    try:
        retry = work()
        failed = retry.wanted
    except LeaseLost as error:
        log.warning("%s: %s was left unfinished: %s", name, job, error)
        return "lost"
    except NotInstalled as error:
        log.info("%s: no longer watched. %s", name, error)
        inbox.repositories.suspend(name)
        return "postponed"
    except Renamed as renamed:
        log.info("%s: %s", name, renamed)
        inbox.repositories.rename(name, renamed.name, renamed.installation, now())
        return "postponed"
    except StopgapError as error:
        log.error("%s: %s failed: %s", name, job, printable(str(error)))
        retry = _retry_after(error)
    except Exception:  # a fault in one repository's job must not keep its events spinning in the queue
        log.exception("%s: %s failed", name, job)
        retry = Retry(wanted=True)

    tries = min(event.attempts for event in events)
    if limit := retry.limit:
        until = max(limit.until, now() + timedelta(seconds=1))
        inbox.repositories.pause(name, until, alone=isinstance(limit, Paced))
    elif retry.wanted and tries < len(_RETRY_AFTER):
        until = now() + _RETRY_AFTER[tries]
        inbox.postpone(name, events, until)
    else:
        inbox.finish(name, events, now())
        return "failed" if failed else "done"
    log.info("%s: trying %s again at %s UTC", name, job, f"{until:%H:%M:%S}")
    return "postponed"


def _retry_after(error: StopgapError) -> Retry:
    if isinstance(error, RateLimited):
        return Retry(wanted=True, limit=error)
    if isinstance(error, GitHubError):
        return Retry(wanted=error.passing)
    return Retry(wanted=isinstance(error, GitError | Passing))
