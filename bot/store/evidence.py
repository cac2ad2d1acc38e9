"""One repository's test reports. Every statement names the repository, so none can reach another's."""

import json
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

from sqlalchemy import Connection, Engine, delete, func, insert, select, update
from sqlalchemy.exc import DBAPIError, IntegrityError

from bot.errors import Passing
from bot.results.packing import Packed, unpack
from bot.results.records import ReportEntry, Result
from bot.store import cause, connected, failure
from bot.store.damage import Damaged, describe, is_damage
from bot.store.tables import reports, results

_TRIES = 5
_OLD_READ = 50  # reports of each platform
_SPOILT = "stored test results fail their checksum"


@dataclass(frozen=True)
class Arrival:
    key: str
    entry: ReportEntry  # the store fills in its `results`
    results: Packed | None  # None if the run wrote no report
    any_commit: bool = False  # it is a repeat even of one that is stored for another commit


@contextmanager
def evidence_of(repository: str, url: str) -> Iterator["EvidenceStore"]:
    with connected(url) as engine:
        try:
            yield EvidenceStore(engine, repository)
        except zlib.error:
            raise Damaged(describe(engine.url.database, _SPOILT)) from None
        except DBAPIError as error:
            if is_damage(error):
                raise Damaged(failure(engine, error)) from None
            raise Passing(f"The database failed: {cause(error)}. No evidence was changed; try again.") from None


def check_results(engine: Engine) -> None:
    """SQLite's own check does not look inside a value. Each of these has a checksum."""
    with engine.connect() as connection:
        try:
            for data in connection.execution_options(yield_per=8).scalars(select(results.c.data)):
                zlib.decompress(data)
        except zlib.error:
            raise Damaged(describe(engine.url.database, _SPOILT)) from None


class EvidenceStore:
    def __init__(self, engine: Engine, repository: str) -> None:
        self._engine, self._name = engine, repository.lower()
        self._reports = reports.c.repository == self._name
        self._results = results.c.repository == self._name

    def add(self, arrivals: Sequence[Arrival], forget_before: datetime) -> list[bool]:
        """All or none. For each, whether it was new."""
        for _ in range(_TRIES - 1):
            try:
                return self._add(arrivals, forget_before)
            except IntegrityError:  # another process stored some of the same just now
                continue
        return self._add(arrivals, forget_before)

    def _add(self, arrivals: Sequence[Arrival], forget_before: datetime) -> list[bool]:
        with self._engine.begin() as connection:
            old = delete(reports).where(self._reports, reports.c.added_at < int(forget_before.timestamp()))
            if connection.execute(old).rowcount:
                used = select(reports.c.results).where(self._reports)
                connection.execute(delete(results).where(self._results, results.c.digest.not_in(used)))
            # Reports that come with a known one are of its run, or a probed test would seem to be missing from theirs.
            known = ((arrival, self._stored(connection, arrival)) for arrival in arrivals)
            runs = {arrival.entry.run: row.run for arrival, row in known if row}
            return [self._insert(connection, a, runs.get(a.entry.run, a.entry.run)) for a in arrivals]

    def _stored(self, connection: Connection, arrival: Arrival) -> Any:
        query = select(reports).where(self._reports, reports.c.key == arrival.key)
        if not arrival.any_commit:
            query = query.where(reports.c.commit == arrival.entry.commit)
        return connection.execute(query).first()

    def _insert(self, connection: Connection, arrival: Arrival, run: str) -> bool:
        entry = arrival.entry
        if row := self._stored(connection, arrival):
            if entry.probed:  # which may have been forgotten the first time
                stored = _entry(row)
                same = update(reports).where(self._reports, reports.c.key == row.key, reports.c.commit == row.commit)
                connection.execute(same.values(probe=_probe(replace(stored, probed={**stored.probed, **entry.probed}))))
            return False
        values = {
            "repository": self._name,
            "key": arrival.key,
            "run": run,
            "results": self._insert_results(connection, arrival.results),
            "commit": entry.commit,
            "platform": entry.platform,
            "node": entry.node,
            "toolchain": entry.toolchain,
            "at": int(entry.at.timestamp()),
            "added_at": int(entry.added_at.timestamp()),
            "probe": _probe(entry),
        }
        connection.execute(insert(reports).values(values))
        return True

    def _insert_results(self, connection: Connection, packed: Packed | None) -> str:
        """Their digest. Many reports have the same results, which are stored once."""
        if packed is None:
            return ""
        if not connection.scalar(select(results.c.digest).where(self._results, results.c.digest == packed.digest)):
            connection.execute(insert(results).values(repository=self._name, digest=packed.digest, data=packed.data))
        return packed.digest

    def begun(self) -> datetime | None:
        """When the first of its reports was stored."""
        with self._engine.connect() as connection:
            first = connection.scalar(select(func.min(reports.c.added_at)).where(self._reports))
        if first is None:
            return None
        return datetime.fromtimestamp(first, UTC)

    def entries(self, since: datetime) -> list[ReportEntry]:
        query = select(reports).where(self._reports, reports.c.at >= int(since.timestamp()))
        with self._engine.connect() as connection:
            return [_entry(row) for row in connection.execute(query.order_by(reports.c.at, reports.c.key))]

    def commits(self) -> list[str]:
        """Those that were tested, in the order of their first reports."""
        query = select(reports.c.commit).where(self._reports).group_by(reports.c.commit)
        with self._engine.connect() as connection:
            return list(connection.scalars(query.order_by(func.min(reports.c.at), reports.c.commit)))

    def platforms_with(self, digest: str, at: datetime) -> set[str]:
        """Those that have reported these results, made at that time."""
        same = select(reports.c.platform).where(reports.c.results == digest, reports.c.at == int(at.timestamp()))
        with self._engine.connect() as connection:
            return set(connection.scalars(same.where(self._reports)))

    def last_before(self, time: datetime) -> list[ReportEntry]:
        """The last few of each platform."""
        rank = func.row_number().over(partition_by=reports.c.platform, order_by=(reports.c.at.desc(), reports.c.key))
        old = select(reports, rank.label("place")).where(self._reports, reports.c.at < int(time.timestamp())).subquery()
        with self._engine.connect() as connection:
            return [_entry(row) for row in connection.execute(select(old).where(old.c.place <= _OLD_READ))]

    def results(self, digest: str) -> list[Result]:
        with self._engine.connect() as connection:
            data = connection.scalar(select(results.c.data).where(self._results, results.c.digest == digest))
        if not data:
            return []
        return unpack(data)


def _probe(entry: ReportEntry) -> str:
    return json.dumps({"probed": entry.probed, "lifted": entry.lifted})


@lru_cache(maxsize=16)
def _read_probe(text: str) -> Any:
    """The many reports of a probe share one copy of its manifest."""
    return json.loads(text)


def _entry(row: Any) -> ReportEntry:
    probe = _read_probe(row.probe)
    return ReportEntry(
        run=row.run,
        platform=row.platform,
        node=row.node,
        commit=row.commit,
        toolchain=row.toolchain,
        at=datetime.fromtimestamp(row.at, UTC),
        added_at=datetime.fromtimestamp(row.added_at, UTC),
        results=row.results,
        probed=probe["probed"],
        lifted=tuple(probe["lifted"]),
    )
