"""What GitHub last answered about a repository, as one credential saw it.

A new token may void the ETags. `sweep --apply` keeps answers, and a dry run uses a database only if there is one.
Answers that an applied sweep did not need are dropped.
"""

from datetime import datetime, timedelta

from sqlalchemy import Engine, delete, select, update

from bot.store import insert, write
from bot.store.tables import answers

_KEPT = timedelta(days=30)


def load(engine: Engine, repository: str, credential: str) -> bytes | None:
    query = select(answers.c.data).filter_by(repository=repository.lower(), credential=credential)
    with engine.connect() as connection:
        data = connection.scalar(query)
    if isinstance(data, bytes):
        return data
    return None


def save(engine: Engine, repository: str, credential: str, data: bytes | None, now: datetime) -> None:
    """With no `data`, what is there stays for longer."""
    key = {"repository": repository.lower(), "credential": credential}
    used = {"used_at": now.timestamp()}
    if data is None:
        write(engine, update(answers).filter_by(**key).values(used))
    else:
        row = {"data": data, **used}
        new = insert(engine, answers).values(key | row)
        write(engine, new.on_conflict_do_update(index_elements=list(key), set_=row))
    write(engine, delete(answers).where(answers.c.used_at < (now - _KEPT).timestamp()))
