"""Asks again for the webhooks that did not arrive. GitHub never does so by itself."""

from datetime import datetime, timedelta
from itertools import islice
from typing import Any, NamedTuple

from bot.github.client import Client, GitHubError

KEPT = timedelta(days=3)  # by GitHub
_MOST_PAGES = 300
_MOST_ASKED = 300  # at once
_HOPELESS = (400, 413)  # the same body would be refused again


class Redelivered(NamedTuple):
    asked: int
    was_all: bool


def redeliver(app: Client, since: datetime) -> Redelivered:
    """A server with no record of deliveries has none to ask for."""
    try:
        deliveries = _since(app, since)
    except GitHubError as error:
        if error.status != 404:
            raise
        return Redelivered(0, was_all=True)
    settled = {one["guid"] for one in deliveries if _was_answered(one)}
    missed = list({one["guid"]: one["id"] for one in reversed(deliveries) if one["guid"] not in settled}.values())
    asked = missed[:_MOST_ASKED]
    if asked and not _was_answered(deliveries[0]):
        asked = asked[:1]  # the last one failed too, so the way here may still be closed: one is enough to find out
    for id in asked:
        try:
            app.repeatable_post(f"/app/hook/deliveries/{id}/attempts", None)
        except GitHubError as error:
            if error.status not in (400, 404, 422):  # too old by now
                raise
    return Redelivered(len(asked), was_all=len(asked) == len(missed))


def _since(app: Client, since: datetime) -> list[Any]:
    """The latest first."""
    found: list[Any] = []
    for page in islice(app.each_page("/app/hook/deliveries", "", {}), _MOST_PAGES):
        recent = [one for one in page if datetime.fromisoformat(one["delivered_at"]) >= since]
        found += recent
        if len(recent) < len(page):
            break
    return found


def _was_answered(delivery: dict[str, Any]) -> bool:
    return 200 <= delivery["status_code"] < 300 or delivery["status_code"] in _HOPELESS
