"""The repositories that the server watches, and the events that wait for a sweep or a check."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import Connection, Engine, delete, func, or_, select, update
from sqlalchemy.dialects.sqlite import insert

from bot.store.tables import inbox, repositories

_KEPT = timedelta(days=4)  # GitHub redelivers for three
_PENDING = inbox.c.done_at.is_(None)
# Sweeps and checks wait apart, so that neither is held up when the other fails.
# A workflow run's artifacts are collected like a check: each alone, with its own retries.
_CHECK_EVENTS = ("pull_request", "check_run", "check_suite", "workflow_run")
_IS_CHECK = or_(*(inbox.c.event.startswith(f"{name}:") for name in _CHECK_EVENTS))


@dataclass(frozen=True)
class Waiting:
    key: str
    attempts: int
    event: str  # the webhook's name, and after a colon where it points: `push`, `issue_comment:7`

    @property
    def number(self) -> int | None:
        return int(self.place) if self.event.startswith(("issue_comment:", "pull_request:")) else None

    @property
    def place(self) -> str:
        return self.event.partition(":")[2]


class Inbox:
    def __init__(self, engine: Engine, interval: timedelta) -> None:
        self._engine, self._interval = engine, interval.total_seconds()

    def add(self, names: Sequence[str], key: str, event: str, installation: int | None, now: datetime) -> None:
        with self._engine.begin() as connection:
            for name in map(str.lower, names):
                self._remember(connection, name, installation, self._next_slot(name, now))
                _add(connection, name, key, event, now)

    def discover(self, name: str, installation: int, now: datetime) -> None:
        """A repository that is new here is swept at the next tick."""
        with self._engine.begin() as connection:
            self._remember(connection, name.lower(), installation, now.timestamp())

    def forget(self, names: Sequence[str], installation: int | None = None) -> None:
        """The repositories named, and all of an installation's."""
        gone = or_(
            repositories.c.name.in_([name.lower() for name in names]),
            repositories.c.installation.in_([] if installation is None else [installation]),
        )
        with self._engine.begin() as connection:
            connection.execute(delete(inbox).where(inbox.c.repository.in_(select(repositories.c.name).where(gone))))
            connection.execute(delete(repositories).where(gone))

    def add_timed_sweeps(self, now: datetime) -> None:
        next_at = repositories.c.next_sweep_at
        # A time more than one interval away was set under a longer interval.
        due = or_(next_at <= now.timestamp(), next_at > now.timestamp() + self._interval + 1)
        with self._engine.begin() as connection:
            for name, slot in connection.execute(select(repositories.c.name, next_at).where(due)).all():
                _add(connection, name, f"timer:{slot:.3f}", "timer", now)
                row = update(repositories).where(repositories.c.name == name)
                connection.execute(row.values(next_sweep_at=self._next_slot(name, now)))

    def due_repositories(self, now: datetime) -> list[str]:
        query = select(inbox.c.repository).where(_PENDING, ~_IS_CHECK).group_by(inbox.c.repository)
        with self._engine.connect() as connection:
            return list(connection.scalars(query.having(func.max(inbox.c.due_at) <= now.timestamp())))

    def waiting(self, name: str, now: datetime) -> list[Waiting]:
        """Nothing while the repository is backing off, however many events have come since."""
        query = select(inbox).where(_PENDING, ~_IS_CHECK, inbox.c.repository == name)
        with self._engine.connect() as connection:
            rows = connection.execute(query.order_by(inbox.c.due_at.desc()).limit(10_000)).all()
        backing_off = any(row.attempts and row.due_at > now.timestamp() for row in rows)
        return [] if backing_off else [Waiting(row.key, row.attempts, row.event) for row in rows]

    def due_checks(self, now: datetime) -> list[str]:
        """The repositories that have one."""
        query = select(inbox.c.repository).where(_PENDING, _IS_CHECK, inbox.c.due_at <= now.timestamp()).distinct()
        with self._engine.connect() as connection:
            return list(connection.scalars(query))

    def waiting_checks(self, name: str, now: datetime) -> list[list[Waiting]]:
        """The events of each check that is due. Each backs off alone, and a new push ends its wait."""
        query = select(inbox).where(_PENDING, _IS_CHECK, inbox.c.repository == name).order_by(inbox.c.due_at)
        with self._engine.connect() as connection:
            rows = connection.execute(query.limit(10_000)).all()
        due: dict[str, list[Waiting]] = {row.event: [] for row in rows if row.due_at <= now.timestamp()}
        for row in rows:
            due.get(row.event, []).append(Waiting(row.key, row.attempts, row.event))
        return list(due.values())

    def finish(self, name: str, events: Sequence[Waiting], now: datetime) -> None:
        self._update(name, events, done_at=now.timestamp())

    def postpone(self, name: str, events: Sequence[Waiting], until: datetime) -> None:
        self._update(name, events, due_at=until.timestamp(), attempts=inbox.c.attempts + 1)

    def prune(self, now: datetime) -> None:
        with self._engine.begin() as connection:
            connection.execute(delete(inbox).where(inbox.c.done_at < (now - _KEPT).timestamp()))

    def _update(self, name: str, events: Sequence[Waiting], **values: object) -> None:
        rows = update(inbox).where(inbox.c.repository == name, inbox.c.key.in_([event.key for event in events]))
        with self._engine.begin() as connection:
            connection.execute(rows.values(**values))

    def _remember(self, connection: Connection, name: str, installation: int | None, first_sweep_at: float) -> None:
        row = insert(repositories).values(name=name, installation=installation, next_sweep_at=first_sweep_at)
        known = func.coalesce(row.excluded.installation, repositories.c.installation)
        connection.execute(row.on_conflict_do_update(index_elements=["name"], set_={"installation": known}))

    def _next_slot(self, name: str, now: datetime) -> float:
        """Each repository has its own moment in the interval, which spreads the sweeps evenly."""
        offset = zlib.crc32(name.encode()) / 2**32 * self._interval
        return offset + ((now.timestamp() - offset) // self._interval + 1) * self._interval


def _add(connection: Connection, name: str, key: str, event: str, now: datetime) -> None:
    row = insert(inbox).values(repository=name, key=key, event=event, due_at=now.timestamp(), attempts=0)
    connection.execute(row.on_conflict_do_nothing())
