"""The repositories that the server watches. GitHub is the authority; this is what the timer goes by."""

import zlib
from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, Connection, Engine, Table, and_, delete, exists, func, or_, select, update

from bot.store import insert
from bot.store.tables import inbox, metadata, repositories

SUSPENDED = 1e18  # as `paused_until`
_OWNED = [table for table in metadata.sorted_tables if "repository" in table.c]


class Repositories:
    """Names are stored in lower case."""

    def __init__(self, engine: Engine, interval: timedelta) -> None:
        self._engine, self._interval = engine, interval.total_seconds()

    def remember(self, connection: Connection, name: str, installation: int | None, first_sweep_at: float) -> None:
        """Word from an installation ends a suspension. If that was stale, the next job finds out."""
        its = repositories.c.name == name
        known = connection.execute(select(repositories).where(its)).first()
        if not known:
            row = {"name": name, "installation": installation, "next_sweep_at": first_sweep_at}
            connection.execute(insert(self._engine, repositories).on_conflict_do_nothing(), row)
        elif installation and installation > (known.installation or 0):  # an account's later one has a higher id
            if known.installation:  # what the last one left may be a stranger's: account names are reused
                _erase(connection, its, [table for table in _OWNED if table is not inbox])
            connection.execute(update(repositories).where(its).values(installation=installation, paused_until=0))
        elif installation and known.paused_until == SUSPENDED:
            connection.execute(update(repositories).where(its).values(paused_until=0))

    def discover(self, name: str, installation: int, now: datetime) -> None:
        """A repository that is new here is swept at the next tick."""
        with self._engine.begin() as connection:
            self.remember(connection, name.lower(), installation, now.timestamp())

    def erase(self, names: Sequence[str], installation: int | None, *, whole: bool) -> None:
        """All that is stored for these of an installation's repositories, or for the `whole` of it."""
        its = repositories.c.installation == installation
        which = and_(repositories.c.name.in_([*map(str.lower, names)]), or_(its, repositories.c.installation.is_(None)))
        if whole:
            which = or_(which, its)
        with self._engine.begin() as connection:
            _forget(connection, which)

    def suspend(self, name: str) -> None:
        """Its evidence stays, and its events wait, until it is heard of again."""
        self._set_pause(repositories.c.name == name, SUSPENDED)

    def set_suspended(self, installation: int, suspended: bool) -> None:
        self._set_pause(repositories.c.installation == installation, SUSPENDED if suspended else 0)

    def pause(self, name: str, until: datetime, *, alone: bool = False) -> None:
        """GitHub's rate limits are the whole installation's."""
        own = repositories.alias()
        installation = select(own.c.installation).where(own.c.name == name).scalar_subquery()
        which = repositories.c.name == name
        if not alone:
            which = or_(which, repositories.c.installation == installation)
        self._set_pause(and_(which, repositories.c.paused_until < until.timestamp()), until.timestamp())

    def rename(self, old: str, new: str, installation: int | None, now: datetime) -> None:
        """Its events and evidence follow it, unless it has gone to another installation."""
        old, new = old.lower(), new.lower()
        with self._engine.begin() as connection:
            was = connection.execute(select(repositories.c.installation).where(repositories.c.name == old)).first()
            if old == new or not was:
                return
            self.remember(connection, new, installation, now.timestamp())
            following = [inbox]
            if was.installation in (None, installation):
                following = _OWNED
            for table in following:
                other = table.alias()
                same = (other.c[key.name] == key for key in table.primary_key if key.name != "repository")
                taken = exists().where(other.c.repository == new, *same)
                connection.execute(update(table).where(table.c.repository == old, ~taken).values(repository=new))
            _forget(connection, repositories.c.name == old)

    def next_slot(self, name: str, now: datetime) -> float:
        """Each repository has its own moment in the interval, which spreads the sweeps evenly."""
        offset = zlib.crc32(name.encode()) / 2**32 * self._interval
        return offset + ((now.timestamp() - offset) // self._interval + 1) * self._interval

    def count(self) -> int:
        with self._engine.connect() as connection:
            return connection.scalar(select(func.count()).where(repositories.c.paused_until < SUSPENDED)) or 0

    def _set_pause(self, which: ColumnElement[bool], until: float) -> None:
        # Locked in one order, so that two workers cannot each wait for the other's row.
        names = select(repositories.c.name).where(which).order_by(repositories.c.name).with_for_update().correlate(None)
        with self._engine.begin() as connection:
            connection.execute(update(repositories).where(repositories.c.name.in_(names)).values(paused_until=until))


def _erase(connection: Connection, which: ColumnElement[bool], tables: Sequence[Table]) -> None:
    for table in tables:
        connection.execute(delete(table).where(table.c.repository.in_(select(repositories.c.name).where(which))))


def _forget(connection: Connection, which: ColumnElement[bool]) -> None:
    _erase(connection, which, _OWNED)
    connection.execute(delete(repositories).where(which))
