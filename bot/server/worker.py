"""Runs the jobs: DBOS keeps the queue, and APScheduler feeds it from the inbox."""

import logging
from datetime import UTC, datetime, timedelta

from apscheduler.schedulers.background import BackgroundScheduler
from dbos import DBOS, DBOSPortableJSONSerializer, SetEnqueueOptions

from bot.errors import StopgapError
from bot.github.session import App
from bot.server.drain import drain, drain_checks
from bot.settings import AppKey, Settings
from bot.store.inbox import Inbox

log = logging.getLogger("stopgap")
# Queued jobs are stored under these names. With others, an upgrade would strand the jobs in flight.
_QUEUE, _WORKFLOW, _JOB_FORMAT = "sweeps", "stopgap.drain", "1"
_CHECK_QUEUE, _CHECK_WORKFLOW = "checks", "stopgap.drain_checks"
_TICK_SECONDS = 1
_JOBS_KEPT = timedelta(days=1)


def _now() -> datetime:
    return datetime.now(UTC)


class Worker:
    """One for each process, since DBOS is."""

    def __init__(self, settings: Settings, inbox: Inbox, key: AppKey) -> None:
        self._settings, self._inbox, self._key = settings, inbox, key
        self._scheduler = BackgroundScheduler(timezone=UTC, job_defaults={"coalesce": True, "misfire_grace_time": None})

        @DBOS.workflow(name=_WORKFLOW)
        def job(repository: str) -> None:
            # No steps: a sweep is safe to repeat, so an interrupted one simply starts again.
            drain(repository, inbox, settings, _now)

        @DBOS.workflow(name=_CHECK_WORKFLOW)
        def check_job(repository: str) -> None:
            drain_checks(repository, inbox, settings, _now)

        self._lanes = [(_QUEUE, job, inbox.due_repositories), (_CHECK_QUEUE, check_job, inbox.due_checks)]

    def start(self) -> None:
        DBOS(
            config={
                "name": "stopgap",
                "system_database_url": self._settings.database_url,
                "application_version": _JOB_FORMAT,
                "serializer": DBOSPortableJSONSerializer(),
                "enable_otlp": False,
                "log_level": "WARNING",
            }
        )
        DBOS.launch()
        for queue, _, _ in self._lanes:
            DBOS.register_queue(queue, worker_concurrency=4, partition_concurrency=1)
        interval = min(self._settings.sweep_interval.total_seconds(), 3600)
        self._scheduler.add_job(self._tick, "interval", seconds=_TICK_SECONDS, next_run_time=_now(), id="tick")
        self._scheduler.add_job(self._discover, "interval", seconds=interval, next_run_time=_now())
        self._scheduler.add_job(self._prune, "interval", hours=1, next_run_time=_now())
        self._scheduler.start()

    def wake(self) -> None:
        self._scheduler.modify_job("tick", next_run_time=_now())

    def stop(self) -> None:
        if self._scheduler.running:
            self._scheduler.shutdown(wait=False)
        DBOS.destroy(workflow_completion_timeout_sec=10)

    def _tick(self) -> None:
        """A repository has at most one job in each queue. Events that arrive during it are found by a later tick."""
        self._inbox.add_timed_sweeps(_now())
        for queue, job, find_due in self._lanes:
            due = find_due(_now())
            for name in due:
                with SetEnqueueOptions(
                    deduplication_id=name, queue_partition_key=name, duplication_policy="return-existing"
                ):
                    DBOS.enqueue_workflow(queue, job, name)
            if due:
                DBOS.wake_queue(queue)

    def _discover(self) -> None:
        """Finds the repositories whose installation event was missed, or lost with the database."""
        try:
            for name, installation in App(self._settings.api_url, self._key).repositories():
                self._inbox.discover(name, installation, _now())
        except StopgapError as error:
            log.warning("The App's repositories could not be listed: %s. The known ones are still swept.", error)

    def _prune(self) -> None:
        self._inbox.prune(_now())
        before = (_now() - _JOBS_KEPT).isoformat()
        while old := DBOS.list_workflows(completed_before=before, limit=500, load_input=False, load_output=False):
            DBOS.delete_workflows([job.workflow_id for job in old])
