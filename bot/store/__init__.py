"""The server's database. Losing it loses no decision and repeats no write: those are recorded on GitHub."""

import threading
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import Engine, create_engine
from sqlalchemy.exc import DBAPIError

from bot.errors import StopgapError

_MIGRATING = threading.Lock()  # Alembic keeps its context in a global


def open_database(url: str) -> Engine:
    """Connects, and brings the schema up to date."""
    engine = create_engine(url, connect_args={"timeout": 8})  # GitHub waits ten seconds for a webhook's answer
    config = Config(attributes={})
    config.set_main_option("script_location", str(Path(__file__).parent / "migrations").replace("%", "%%"))
    try:
        with _MIGRATING, engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA journal_mode=WAL")
            # SQLite's driver opens no transaction for DDL, and a migration must not be left half done.
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            config.attributes["connection"] = connection
            command.upgrade(config, "head")
            connection.commit()
    except DBAPIError as error:
        advice = "Check the path, or move the file away: Stopgap rebuilds all but the test results."
        raise StopgapError(f"The database {engine.url.database} cannot be opened: {error.orig}. {advice}") from None
    except CommandError:
        raise StopgapError(f"A newer Stopgap wrote the database {engine.url.database}. Upgrade this one.") from None
    return engine
