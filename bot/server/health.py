"""The routes that an operator watches. They name no repository, since they need no credentials."""

import time
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import get_args

from flask import Flask, Response, g, request
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, CollectorRegistry, Counter, Histogram, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from sqlalchemy.exc import SQLAlchemyError

from bot.server.attempts import Outcome
from bot.server.damage_watch import DamageWatch
from bot.server.logs import log
from bot.server.web import Answer
from bot.store import cause
from bot.store.damage import describe
from bot.store.inbox import Inbox
from bot.store.totals import Totals


def add_health_routes(app: Flask, inbox: Inbox, totals: Totals, files: Sequence[Path]) -> None:
    """`files` are the database's, if it is SQLite."""
    watch = DamageWatch(files)
    registry = CollectorRegistry()
    answers = Counter("stopgap_webhooks", "Webhooks answered by this process.", ["status"], registry=registry)
    seconds = Histogram("stopgap_webhook_seconds", "Time to answer a webhook.", registry=registry)
    registry.register(_Shared(inbox, totals))

    @app.before_request
    def note_arrival() -> None:
        g.arrived = time.monotonic()

    @app.after_request
    def measure(response: Response) -> Response:
        if request.endpoint == "webhook":
            answers.labels(response.status_code).inc()
            seconds.observe(time.monotonic() - g.arrived)
        return response

    @app.get("/healthz")
    def healthz() -> Answer:
        return {"status": "ok"}, 200

    @app.get("/readyz")
    def readyz() -> Answer:
        if found := watch.damage():
            return {"error": " ".join(describe(file.name, why) for file, why in found.items())}, 503
        try:
            totals.add({"readyz": 1})  # a write, since a full disk or a replica can still be read
        except SQLAlchemyError as error:
            log.error("The database failed: %s", cause(error))
            return {"error": "The database does not take writes. The log has the cause."}, 503
        return {"status": "ready"}, 200

    @app.get("/metrics")
    def metrics() -> Response:
        return Response(generate_latest(registry), content_type=CONTENT_TYPE_PLAIN_0_0_4)


class _Shared(Collector):
    """Read from the database, so that any `serve` reports on every worker."""

    def __init__(self, inbox: Inbox, totals: Totals) -> None:
        self._inbox, self._totals = inbox, totals

    def collect(self) -> Iterator[Metric]:
        try:
            figures = list(self._figures())
        except SQLAlchemyError:
            figures = []
        yield GaugeMetricFamily("stopgap_database_up", "Whether the database answered.", bool(figures))
        yield from figures

    def _figures(self) -> Iterator[Metric]:
        events, age = self._inbox.backlog(datetime.now(UTC))
        totals = self._totals.all()
        yield GaugeMetricFamily("stopgap_repositories", "Repositories watched.", self._inbox.repositories.count())
        yield GaugeMetricFamily("stopgap_events_waiting", "Events that are stored and not yet worked off.", events)
        yield GaugeMetricFamily("stopgap_oldest_event_seconds", "How long the oldest of them has been due.", age)
        jobs = CounterMetricFamily("stopgap_jobs", "Sweeps, checks and intakes, by outcome.", labels=["outcome"])
        for outcome in get_args(Outcome):
            jobs.add_metric([outcome], totals.get(f"jobs:{outcome}", 0))
        yield jobs
        for name, meaning in (
            ("job_seconds", "Time spent in jobs."),
            ("writes", "Writes sent to GitHub."),
            ("takeovers", "Jobs taken from a worker that had stopped."),
            ("redeliveries", "Missed webhooks asked for again."),
        ):
            yield CounterMetricFamily(f"stopgap_{name}", meaning, totals.get(name, 0))
