"""Finds a damaged database, and says the way out. It is never deleted: it may hold the only copy of test results."""

import sqlite3
from contextlib import closing
from pathlib import Path

from sqlalchemy import make_url
from sqlalchemy.exc import DBAPIError, SQLAlchemyError

from bot.errors import Passing

_QUEUE = ".jobs"
_SQLITE_CODES = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_SQLITE_WORDS = ("database disk image is malformed", "malformed database schema", "file is not a database")
_POSTGRES_STATES = ("XX001", "XX002")  # data_corrupted, index_corrupted


class Damaged(Passing):
    pass


def files_of(url: str) -> list[Path]:
    """SQLite's main file and its job queue. Postgres has none."""
    if not url.startswith("sqlite"):
        return []
    main = make_url(url).database
    return [Path(f"{main}"), Path(f"{main}{_QUEUE}")]


def is_damage(error: SQLAlchemyError | sqlite3.Error) -> bool:
    found = error.orig if isinstance(error, DBAPIError) else error
    code = getattr(found, "sqlite_errorcode", 0) & 0xFF
    return code in _SQLITE_CODES or getattr(found, "sqlstate", None) in _POSTGRES_STATES


def tells_of_damage(message: str) -> bool:
    """For a library that logs SQLite's error as text."""
    return any(words in message for words in _SQLITE_WORDS)


def damage_in(file: Path, *, thorough: bool = False) -> str | None:
    """What is wrong with it. It reads every page, through a new connection, since an old one answers from its cache."""
    check = "integrity_check" if thorough else "quick_check"
    try:
        with closing(sqlite3.connect(f"{file.absolute().as_uri()}?mode=ro", uri=True)) as connection:
            (found,) = connection.execute(f"PRAGMA {check}(1)").fetchone()
    except UnicodeDecodeError:  # SQLite quoted the damaged bytes
        return "its schema cannot be read"
    except sqlite3.Error as error:
        if is_damage(error):
            return " ".join(str(error).split())
        return None  # it is absent or busy
    if found == "ok":
        return None
    return str(found).splitlines()[-1]


def describe(file: object, why: str) -> str:
    return f"The database {file} is damaged: {why}. {way_out(file)}"


def way_out(file: object) -> str:
    move = "move it away with its -wal and -shm files, and start again"
    if str(file).endswith(_QUEUE):
        return f"Stop Stopgap, {move}. It is only the job queue, so nothing is lost."
    return f"Stop Stopgap and restore a backup; or {move}, which loses only test results and waiting events."
