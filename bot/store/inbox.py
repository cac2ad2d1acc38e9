"""The events that wait for a sweep or a check."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Engine, Select, case, delete, func, or_, select, update

from bot.store import insert, write
from bot.store.repositories import SUSPENDED, Repositories
from bot.store.tables import inbox, repositories

_KEPT = timedelta(days=4)  # GitHub redelivers for three
_KEPT_WAITING = timedelta(days=30)  # as of a suspended installation
_SETTLING = timedelta(seconds=2)  # a push waits for those that follow it
_TIMER_YIELDS = 600  # seconds for which a timed sweep lets later events go first
_MOST = 10_000  # events for one job
_MOST_TIMED = 200  # in one transaction, which on SQLite keeps webhooks waiting
_PENDING = inbox.c.done_at.is_(None)
# Sweeps and checks wait apart, so that neither is held up when the other fails.
# A workflow run's artifacts are collected like a check: each alone, with its own retries.
_CHECK_EVENTS = ("pull_request", "check_run", "check_suite", "workflow_run")
_IS_CHECK = or_(*(inbox.c.event.startswith(f"{name}:") for name in _CHECK_EVENTS))


@dataclass(frozen=True)
class Waiting:
    key: str  # a webhook's delivery id, a colon and its body's digest
    attempts: int
    event: str  # the webhook's name, and after a colon where it points: `push`, `issue_comment:7`

    @property
    def number(self) -> int | None:
        if self.event.startswith(("issue_comment:", "pull_request:")):
            return int(self.place)
        return None

    @property
    def place(self) -> str:
        return self.event.partition(":")[2]

    @property
    def delivery(self) -> str:
        return self.key.partition(":")[0]


class Backlog(NamedTuple):
    events: int
    oldest_seconds: float  # for how long the oldest has been due


class Inbox:
    def __init__(self, engine: Engine, interval: timedelta) -> None:
        self._engine, self._interval = engine, interval.total_seconds()
        self.repositories = Repositories(engine, interval)
        self._insert = insert(engine, inbox).on_conflict_do_nothing()
        # SQLite lets a second writer sleep and try again. Threads that queue here lose no time, and keep their order.
        self._turn = threading.Semaphore(1 if engine.name == "sqlite" else 100)

    def add(self, names: Sequence[str], key: str, event: str, installation: int | None, now: datetime) -> None:
        due = now
        if event == "push":
            due += _SETTLING
        with self._in_turn(), self._engine.begin() as connection:
            for name in sorted(map(str.lower, names)):
                self.repositories.remember(connection, name, installation, self.repositories.next_slot(name, now))
                self._add(connection, name, key, event, due)

    def add_timed_sweeps(self, now: datetime) -> None:
        """Every worker calls this. A slot's key is the same for all, so it fires once."""
        next_at = repositories.c.next_sweep_at
        # A time more than one interval away was set under a longer interval.
        due = or_(next_at <= now.timestamp(), next_at > now.timestamp() + self._interval + 1)
        query = select(repositories.c.name, next_at).where(due, repositories.c.paused_until < SUSPENDED)
        with self._engine.begin() as connection:
            for name, slot in sorted(connection.execute(query.limit(_MOST_TIMED))):
                self._add(connection, name, f"timer:{slot:.3f}", "timer", now)
                row = update(repositories).where(repositories.c.name == name)
                connection.execute(row.values(next_sweep_at=self.repositories.next_slot(name, now)))

    def due_repositories(self, now: datetime, most: int | None = None) -> list[str]:
        """Those that have waited longest come first. A new event ends the wait after a failure."""
        return self._due(~_IS_CHECK, now, most)

    def due_checks(self, now: datetime, most: int | None = None) -> list[str]:
        """The repositories that have one."""
        return self._due(_IS_CHECK, now, most)

    def waiting(self, name: str, now: datetime) -> list[Waiting]:
        """One sweep answers them all, due or not."""
        return [Waiting(row.key, row.attempts, row.event) for row in self._rows(~_IS_CHECK, name, now)]

    def waiting_checks(self, name: str, now: datetime) -> list[list[Waiting]]:
        """The events of each check that is due. Each backs off alone, and a new push ends its wait."""
        rows = self._rows(_IS_CHECK, name, now)
        due: dict[str, list[Waiting]] = {row.event: [] for row in rows if row.due_at <= now.timestamp()}
        for row in rows:
            if row.event in due:
                due[row.event].append(Waiting(row.key, row.attempts, row.event))
        return list(due.values())

    def finish(self, name: str, events: Sequence[Waiting], now: datetime) -> None:
        self._update(name, events, done_at=now.timestamp())

    def postpone(self, name: str, events: Sequence[Waiting], until: datetime) -> None:
        self._update(name, events, due_at=until.timestamp(), attempts=inbox.c.attempts + 1)

    def backlog(self, now: datetime) -> Backlog:
        query = _pending(func.count(), func.min(inbox.c.due_at)).where(repositories.c.paused_until < SUSPENDED)
        with self._engine.connect() as connection:
            events, oldest = connection.execute(query).one()
        if not events:
            return Backlog(0, 0)
        return Backlog(events, max(0, now.timestamp() - oldest))

    def prune(self, now: datetime) -> None:
        old = or_(inbox.c.done_at < (now - _KEPT).timestamp(), inbox.c.due_at < (now - _KEPT_WAITING).timestamp())
        write(self._engine, delete(inbox).where(old))

    @contextmanager
    def _in_turn(self) -> Iterator[None]:
        has_turn = self._turn.acquire(timeout=1)  # with the database locked, the waits must not add up
        try:
            yield
        finally:
            if has_turn:
                self._turn.release()

    def _due(self, lane: ColumnElement[bool], now: datetime, most: int | None) -> list[str]:
        turn = func.min(inbox.c.due_at + case((inbox.c.event == "timer", _TIMER_YIELDS), else_=0))
        query = _pending(inbox.c.repository).where(lane, _unpaused(now), inbox.c.due_at <= now.timestamp())
        with self._engine.connect() as connection:
            return list(connection.scalars(query.group_by(inbox.c.repository).order_by(turn).limit(most)))

    def _rows(self, lane: ColumnElement[bool], name: str, now: datetime) -> Sequence[Any]:
        query = _pending(inbox).where(lane, _unpaused(now), inbox.c.repository == name).order_by(inbox.c.due_at)
        with self._engine.connect() as connection:
            return connection.execute(query.limit(_MOST)).all()

    def _add(self, connection: Connection, name: str, key: str, event: str, due: datetime) -> None:
        row = {"repository": name, "key": key, "event": event, "due_at": due.timestamp(), "attempts": 0}
        connection.execute(self._insert, row)

    def _update(self, name: str, events: Sequence[Waiting], **values: object) -> None:
        rows = update(inbox).where(inbox.c.repository == name, inbox.c.key.in_([event.key for event in events]))
        write(self._engine, rows.values(**values))


def _pending(*columns: Any) -> Select[*tuple[Any, ...]]:
    return select(*columns).join_from(inbox, repositories, inbox.c.repository == repositories.c.name).where(_PENDING)


def _unpaused(now: datetime) -> ColumnElement[bool]:
    return repositories.c.paused_until <= now.timestamp()
