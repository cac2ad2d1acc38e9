"""Gives a sweep the answers of the last one, and keeps its own for the next. A failure here only costs requests."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime

from bot.errors import StopgapError
from bot.flows.sweeping.report import Request
from bot.github.answers import unpack
from bot.github.session import Session
from bot.settings import Settings


@contextmanager
def remembering(request: Request, session: Session, settings: Settings, now: datetime) -> Iterator[None]:
    if not (request.options.cache and (request.apply or settings.has_database)):
        yield
        return
    from sqlalchemy.exc import SQLAlchemyError  # it takes longer to load than most dry runs to run

    from bot.store import answers as store
    from bot.store import connected

    key, before = (session.repository.name, session.credential), None
    if settings.has_database:
        with suppress(StopgapError, SQLAlchemyError), connected(settings.database_url) as engine:
            before = store.load(engine, *key)
    session.client.answers = answers = unpack(before)
    finished = False
    try:
        yield
        finished = not (session.client.stopped or session.client.faltered)
    finally:
        after = answers.pack(only_used=finished and request.apply)
        with suppress(StopgapError, SQLAlchemyError), connected(settings.database_url) as engine:
            store.save(engine, *key, None if after == before else after, now)
