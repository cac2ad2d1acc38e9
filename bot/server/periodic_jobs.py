"""What one worker does now and then for all of them."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from sqlalchemy.exc import SQLAlchemyError

from bot.errors import StopgapError
from bot.github import deliveries
from bot.github.session import App
from bot.server.logs import log
from bot.store import cause
from bot.store.inbox import Inbox
from bot.store.leases import Leases
from bot.store.totals import Totals

_CHECKED = "deliveries checked until"
_LISTED_LATE = timedelta(minutes=2)  # a delivery is listed only when it has ended


def in_turn(name: str, seconds: float, job: Callable[[], None], leases: Leases) -> None:
    """Runs it unless some worker has in the last so many seconds. One that fails is open to the next try."""
    token = None
    try:
        if token := leases.take(f"chore:{name}", seconds):
            job()
    except (StopgapError, SQLAlchemyError) as error:
        why = str(error)
        if isinstance(error, SQLAlchemyError):
            why = cause(error)
        log.warning("Could not %s: %s", name, why)
        if token:
            leases.release(token)


def discover(app: App, inbox: Inbox, now: datetime) -> None:
    """Finds the repositories whose installation event was missed, or lost with the database."""
    for name, installation in app.repositories():
        inbox.repositories.discover(name, installation, now)


def redeliver(app: App, totals: Totals, now: datetime) -> None:
    since = max(datetime.fromtimestamp(totals.all().get(_CHECKED, 0), UTC), now - deliveries.KEPT)
    asked, was_all = deliveries.redeliver(app.client, since)
    if asked:
        log.info("Asked GitHub to deliver %s missed webhook(s) again", asked)
        totals.add({"redeliveries": asked})
    if was_all:  # a redelivery that fails is listed anew
        totals.set(_CHECKED, (now - _LISTED_LATE).timestamp())
