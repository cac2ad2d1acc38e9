"""What GitHub last answered about a repository, as one credential saw it."""

from datetime import datetime, timedelta

from sqlalchemy import Engine, delete, select, update

from bot.store import insert, write
from bot.store.tables import answers

_KEPT = timedelta(days=30)


def load(engine: Engine, repository: str, credential: str) -> bytes | None:
    its = answers.c.repository == repository.lower(), answers.c.credential == credential
    with engine.connect() as connection:
        data = connection.scalar(select(answers.c.data).where(*its))
    return data if isinstance(data, bytes) else None


def save(engine: Engine, repository: str, credential: str, data: bytes | None, now: datetime) -> None:
    """With no `data`, what is there stays for longer."""
    key, used = {"repository": repository.lower(), "credential": credential}, {"used_at": now.timestamp()}
    if data is None:
        write(engine, update(answers).filter_by(**key).values(used))
    else:
        row = {"data": data, **used}
        write(
            engine, insert(engine, answers).values(key | row).on_conflict_do_update(index_elements=list(key), set_=row)
        )
    write(engine, delete(answers).where(answers.c.used_at < (now - _KEPT).timestamp()))
