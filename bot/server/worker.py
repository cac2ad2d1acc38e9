"""`stopgap worker`: runs jobs until it is told to stop."""

import logging
import os
import signal
import sqlite3
import sys
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from datetime import UTC
from typing import NoReturn

from apscheduler.schedulers.background import BackgroundScheduler
from filelock import FileLock
from sqlalchemy import Engine
from sqlalchemy.exc import SQLAlchemyError

from bot.errors import Passing
from bot.flows.housekeeping import prune_clones
from bot.github.session import App
from bot.server import periodic_jobs
from bot.server.identity import worker_name
from bot.server.logs import log
from bot.server.queues import Queues, now
from bot.settings import AppKey, Settings
from bot.store import failure, leases, shared_database
from bot.store.damage import Damaged, damage_in, describe, files_of, is_damage
from bot.store.inbox import Inbox
from bot.store.totals import Totals

_TICK_SECONDS = 1
_REST_SECONDS = 0.2  # between two looks at the inbox, however many webhooks come
_DAMAGED_SECONDS = 30  # between two tries of a damaged database
_START_TRIES = 15
_GRACE_SECONDS = 7  # a container has ten to stop


def work(settings: Settings, key: AppKey, *, child: bool) -> NoReturn:
    sys.setswitchinterval(0.001)  # a thread that holds SQLite's lock must not wait long behind a scan
    worker = _Worker(settings, key)
    for number in (signal.SIGTERM, signal.SIGINT):
        # From a thread: the handler may have interrupted the holder of an event's lock.
        signal.signal(number, lambda *_: threading.Thread(target=worker.stop).start())
    if child:
        os.nice(10)  # webhooks have a deadline, and jobs have none
        threading.Thread(target=worker.follow_parent, daemon=True).start()
    with worker_name(settings.folder("workers")) as name:
        worker.run(name)
        logging.shutdown()
        os._exit(0)  # Python would wait for a job that is still running. It is safe to cut off.


def _database(url: str) -> Engine:
    """A database server may be starting, or restarting, at the same moment."""
    if url.startswith("sqlite"):
        return shared_database(url)
    for _ in range(_START_TRIES):
        try:
            return shared_database(url)
        except Passing as error:
            log.warning("%s Trying again.", error)
            time.sleep(2)
    return shared_database(url)


class _Worker:
    def __init__(self, settings: Settings, key: AppKey) -> None:
        self._settings, self._key = settings, key
        self._woken, self._stopping, self._stopped = threading.Event(), threading.Event(), threading.Event()
        self._engine = _database(settings.database_url)
        self._inbox, self._totals = Inbox(self._engine, settings.sweep_interval), Totals(self._engine)

    def stop(self) -> None:
        self._stopping.set()
        self._woken.set()
        if not self._stopped.wait(_GRACE_SECONDS + 2):  # DBOS waits for a database that is down, however long
            log.warning("Stopped without finishing. Another worker, or the next start, takes up the jobs.")
            os._exit(0)

    def follow_parent(self) -> None:
        while os.read(sys.stdin.fileno(), 4096):
            self._woken.set()
        self.stop()

    def run(self, name: str) -> None:
        held = leases.Leases(self._engine, name)
        try:
            held.release_inherited()
        except SQLAlchemyError as error:
            if is_damage(error):
                raise Damaged(failure(self._engine, error)) from None
            raise
        queues = Queues(self._settings, self._inbox, held, self._totals, self._woken.set)
        if self._engine.name == "sqlite":
            # A file of their own, since DBOS's many writes would keep webhooks waiting for the one lock.
            _, file = files_of(self._settings.database_url)
            with FileLock(f"{file}.lock"):  # two processes that start together would both create its tables
                if why := damage_in(file):
                    raise Damaged(describe(file, why))
                with closing(sqlite3.connect(file)) as connection:
                    connection.execute("PRAGMA journal_mode=WAL")
                queues.start(name, f"sqlite:///{file}")
        else:
            queues.start(name, self._settings.database_url)
        self._schedule(held, queues)
        log.info("Working as %s", name)
        told = ""  # of damage, which lasts until a person mends it
        while not self._stopping.wait(_REST_SECONDS):
            self._woken.clear()
            try:
                self._inbox.add_timed_sweeps(now())
                queues.fill()
                told = ""
            except SQLAlchemyError as error:
                if (message := failure(self._engine, error)) != told:
                    log.error("%s", message)
                if is_damage(error):
                    told = message
                    self._stopping.wait(_DAMAGED_SECONDS)
            self._woken.wait(_TICK_SECONDS)
        queues.stop(_GRACE_SECONDS)
        self._stopped.set()
        log.info("Stopped")

    def _schedule(self, held: leases.Leases, queues: Queues) -> None:
        scheduler = BackgroundScheduler(timezone=UTC, job_defaults={"coalesce": True, "misfire_grace_time": None})
        interval = self._settings.sweep_interval

        def every(seconds: float, task: Callable[[], None]) -> None:
            scheduler.add_job(task, "interval", seconds=seconds, next_run_time=now())

        def shared(name: str, seconds: float, job: Callable[[], None]) -> None:
            every(min(seconds, 30), lambda: periodic_jobs.in_turn(name, seconds, job, held))

        def renew() -> None:
            with suppress(SQLAlchemyError):  # the main loop reports it
                held.renew()

        def prune() -> None:
            self._inbox.prune(now())
            queues.prune()

        def app() -> App:
            return App(self._settings.api_url, self._key)

        every(leases.SECONDS / 6, renew)
        every(3600, lambda: prune_clones(self._settings, now()))
        hourly = min(interval.total_seconds(), 3600)
        shared("list the App's repositories", hourly, lambda: periodic_jobs.discover(app(), self._inbox, now()))
        shared("ask for missed webhooks", 120, lambda: periodic_jobs.redeliver(app(), self._totals, now()))
        shared("prune old events and jobs", 3600, prune)
        scheduler.start()
