"""The database. Losing it loses no decision and repeats no write: those are recorded on GitHub."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import Connection, Engine, Executable, Table, create_engine, event, make_url
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.engine.interfaces import DBAPIConnection
from sqlalchemy.exc import ArgumentError, DBAPIError, SQLAlchemyError

from bot.errors import Passing, StopgapError
from bot.store.damage import Damaged, damage_in, describe, files_of, is_damage, way_out

IDLE_SECONDS = 10  # after which Postgres ends a transaction, so that a paused worker keeps no row locked
_WAIT_SECONDS = 8  # GitHub waits ten for a webhook's answer
_MIGRATING = threading.Lock()  # Alembic keeps its context in a global
_MIGRATION_LOCK = int.from_bytes(b"stopgap")
_SHARED: dict[str, Engine] = {}


def open_database(url: str) -> Engine:
    """Connects, and brings the schema up to date."""
    engine = _engine(url)
    config = Config(attributes={})
    config.set_main_option("script_location", str(Path(__file__).parent / "migrations").replace("%", "%%"))
    try:
        with _MIGRATING, engine.connect() as connection:
            _begin_alone(connection)
            config.attributes["connection"] = connection
            command.upgrade(config, "head")
            connection.commit()
    except DBAPIError as error:
        engine.dispose()
        file = engine.url.database
        if engine.dialect.name == "sqlite" and is_damage(error):
            raise Damaged(f"The database {file} cannot be opened: {cause(error)}. {way_out(file)}") from None
        advice = "Check the path, or move the file away: Stopgap rebuilds all but the test results."
        if engine.dialect.name != "sqlite":
            advice = "Check STOPGAP_DATABASE_URL, and that the database exists and its user may create tables."
        raise Passing(f"The database {engine.url.database} cannot be opened: {cause(error)}. {advice}") from None
    except UnicodeDecodeError:  # SQLite quoted the damaged bytes
        raise Damaged(describe(engine.url.database, "its schema cannot be read")) from None
    except CommandError:
        raise StopgapError(f"A newer Stopgap wrote the database {engine.url.database}. Upgrade this one.") from None
    return engine


def shared_database(url: str) -> Engine:
    """For a process that lives long. From now on, `connected` uses this pool too."""
    _SHARED[url] = open_database(url)
    return _SHARED[url]


def database_to_serve(url: str) -> Engine:
    """A damaged one too, so that `serve` stays up and `/readyz` can say what is wrong."""
    try:
        return shared_database(url)
    except Damaged:
        return _engine(url)


@contextmanager
def connected(url: str) -> Iterator[Engine]:
    engine = _SHARED.get(url) or open_database(url)
    try:
        yield engine
    finally:
        if url not in _SHARED:
            engine.dispose()


def insert(engine: Engine, table: Table) -> sqlite.Insert | postgresql.Insert:
    """An insert that can say what happens on a conflict."""
    if engine.dialect.name == "sqlite":
        return sqlite.insert(table)
    return postgresql.insert(table)


def write(engine: Engine, statement: Executable) -> int:
    """One statement with no transaction around it, so no lock is held while Python runs. Gives the rows changed."""
    with engine.connect() as connection:
        alone = connection.execution_options(isolation_level="AUTOCOMMIT", preserve_rowcount=True)
        return alone.execute(statement).rowcount


def cause(error: SQLAlchemyError) -> str:
    """One line, without the statement and its values."""
    text = str(error)
    if isinstance(error, DBAPIError):
        text = str(error.orig)
    return text.strip().partition("\n")[0]


def failure(engine: Engine, error: SQLAlchemyError) -> str:
    """With the way out, if it is damaged."""
    if not is_damage(error):
        return f"The database failed: {cause(error)}."
    for file in files_of(engine.url.render_as_string()):
        if why := damage_in(file):
            return describe(file, why)
    return f"The database {engine.url.database} is damaged: {cause(error)}. Restore it, or use an empty one."


def _engine(url: str) -> Engine:
    if url.startswith("sqlite"):
        return create_engine(url, connect_args={"timeout": _WAIT_SECONDS})
    try:
        address = make_url(url).set(drivername="postgresql+psycopg")
        if "@" in (address.host or ""):  # the rest of a password, which an error would then quote
            raise ValueError
    except (ArgumentError, ValueError):
        form = "postgresql://USER:PASSWORD@HOST/NAME, with the password percent-encoded"
        raise StopgapError(f"STOPGAP_DATABASE_URL cannot be read. Write it as {form}.") from None
    waits = {"connect_timeout": _WAIT_SECONDS // 2, "tcp_user_timeout": _WAIT_SECONDS * 1000}
    engine = create_engine(address, connect_args=waits, pool_pre_ping=True, pool_timeout=_WAIT_SECONDS // 2)
    event.listen(engine, "connect", _limit_idling)
    return engine


def _limit_idling(connection: DBAPIConnection, record: object) -> None:
    connection.cursor().execute(f"SET idle_in_transaction_session_timeout = '{IDLE_SECONDS}s'")
    connection.commit()


def _begin_alone(connection: Connection) -> None:
    """Processes that start together migrate in turn, and none leaves a migration half done."""
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("PRAGMA journal_mode=WAL")
        connection.exec_driver_sql("BEGIN IMMEDIATE")  # its driver opens no transaction for DDL
    else:
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})")
