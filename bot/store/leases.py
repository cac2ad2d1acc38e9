"""Who may work on what, among all workers. A lease that its holder stops renewing falls free.

A worker confirms its lease before each write, so one that froze and wakes later writes no more. One that is restarted
with its data folder takes up its jobs at once.
"""

import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial

from sqlalchemy import Engine, Float, delete, literal_column, select, update
from sqlalchemy.exc import SQLAlchemyError

from bot.settings import Fence
from bot.store import insert, write
from bot.store.tables import leases

SECONDS = 30.0  # twice a request's time-out, so that a write which began under a lease also ends under it
# The database's clock is the only one that all workers share.
_NOW = {
    "sqlite": "((julianday('now') - 2440587.5) * 86400.0)",
    "postgresql": "CAST(extract(epoch FROM clock_timestamp()) AS double precision)",
}


class LeaseLost(Exception):
    """Another worker may have the job by now. No stage catches this, so nothing more is written."""


class Leases:
    def __init__(self, engine: Engine, holder: str) -> None:
        self._engine, self._holder = engine, holder
        self._now = literal_column(_NOW[engine.dialect.name], Float)
        self._held: set[str] = set()
        self._lock = threading.Lock()

    def take(self, name: str, seconds: float) -> str | None:
        """Its token, unless someone has it."""
        token = uuid.uuid4().hex
        values = {"holder": self._holder, "token": token, "expires_at": self._now + seconds}
        row = insert(self._engine, leases).values(name=name, **values)
        taken = row.on_conflict_do_update(index_elements=["name"], set_=values, where=leases.c.expires_at < self._now)
        if write(self._engine, taken):
            return token
        return None

    def release(self, token: str) -> None:
        with suppress(SQLAlchemyError):  # or else it runs out
            write(self._engine, delete(leases).where(leases.c.token == token))

    @contextmanager
    def holding(self, name: str) -> Iterator[Fence | None]:
        """For the length of a job, during which `renew` must be called often. None if someone has it."""
        if not (token := self.take(name, SECONDS)):
            yield None
            return
        with self._lock:
            self._held.add(token)
        try:
            yield partial(self._confirm, token)
        finally:
            with self._lock:
                self._held.discard(token)
            self.release(token)

    def renew(self) -> None:
        with self._lock:
            tokens = list(self._held)
        if tokens:
            self._extend(tokens)

    def in_force(self) -> set[str]:
        with self._engine.connect() as connection:
            return set(connection.scalars(select(leases.c.name).where(leases.c.expires_at >= self._now)))

    def release_inherited(self) -> None:
        """Those of the last process with this holder's name, which is known to have ended."""
        write(self._engine, delete(leases).where(leases.c.holder == self._holder))

    def _confirm(self, token: str) -> None:
        while True:
            asked = time.time()
            try:
                if not self._extend([token]):
                    raise LeaseLost("another worker has taken it over")
            except SQLAlchemyError:
                raise LeaseLost("the database cannot say that it is still this worker's") from None
            if time.time() - asked < SECONDS / 3:  # or the answer is stale: the process was paused meanwhile
                return

    def _extend(self, tokens: list[str]) -> int:
        rows = update(leases).where(leases.c.token.in_(tokens))
        return write(self._engine, rows.values(expires_at=self._now + SECONDS))
