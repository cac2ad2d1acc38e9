"""The job queues. DBOS keeps them, and every worker fills them from the inbox."""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from dbos import DBOS, DBOSPortableJSONSerializer, SetEnqueueOptions, WorkflowStatus

from bot.server.attempts import Shift
from bot.server.drain import drain, drain_checks
from bot.server.logs import adopt, log
from bot.settings import Settings
from bot.store import IDLE_SECONDS, leases
from bot.store.damage import tells_of_damage
from bot.store.inbox import Inbox
from bot.store.totals import Totals

_JOB_FORMAT = "1"
_AT_ONCE = 4  # jobs of one queue in a worker
_DEPTH = 32  # of a queue. The rest stay in the inbox, where an urgent event can still pass them.
_JOBS_KEPT = timedelta(days=1)


@dataclass(frozen=True)
class _Lane:
    queue: str
    workflow: str
    due: Callable[[Inbox, datetime, int], list[str]]
    work: Callable[[str, Shift], None]

    def lease(self, repository: str) -> str:
        return f"{self.queue}:{repository}"


# Queued jobs are stored under these names and `_JOB_FORMAT`. With others, an upgrade would strand those in flight.
_LANES = (
    _Lane("sweeps", "stopgap.drain", Inbox.due_repositories, drain),
    _Lane("checks", "stopgap.drain_checks", Inbox.due_checks, drain_checks),
)


def now() -> datetime:
    return datetime.now(UTC)


class Queues:
    """One for each process, since DBOS is."""

    def __init__(
        self, settings: Settings, inbox: Inbox, held: leases.Leases, totals: Totals, freed: Callable[[], None]
    ) -> None:
        self._settings, self._inbox, self._leases, self._totals, self._freed = settings, inbox, held, totals, freed
        self._workflows = {lane: self._workflow(lane) for lane in _LANES}

    def _workflow(self, lane: _Lane) -> Callable[[str], None]:
        # No steps: a job is safe to repeat, so an interrupted one simply starts again.
        def job(repository: str) -> None:
            # The partition is not enough: a worker that was given up for dead may wake, and go on.
            with self._leases.holding(lane.lease(repository)) as fence:
                if fence:
                    lane.work(repository, Shift(self._inbox, self._totals, self._settings, now, fence))
            self._freed()

        return DBOS.workflow(name=lane.workflow)(job)

    def start(self, worker: str, database_url: str) -> None:
        DBOS(
            config={
                "name": "stopgap",
                "system_database_url": database_url,
                "application_version": _JOB_FORMAT,
                "executor_id": worker,
                "serializer": DBOSPortableJSONSerializer(),
                "sys_db_pool_size": 8,
                "sys_db_idle_transaction_timeout_sec": IDLE_SECONDS,
                "enable_otlp": False,
                "log_level": "WARNING",
            }
        )
        adopt("dbos")
        # Each of its threads would say so every second. The worker says it once, with the way out.
        logging.getLogger("dbos").addFilter(lambda record: not tells_of_damage(logging.Formatter().format(record)))
        DBOS.launch()
        for lane in _LANES:
            DBOS.register_queue(lane.queue, worker_concurrency=_AT_ONCE, partition_concurrency=1)

    def stop(self, seconds: int) -> None:
        DBOS.destroy(workflow_completion_timeout_sec=seconds)

    def fill(self) -> None:
        """A repository has at most one job in each queue. Events that arrive during it are found by a later call."""
        in_force = self._leases.in_force()
        active = DBOS.list_workflows(status=["ENQUEUED", "PENDING"], load_input=False, load_output=False)
        for lane in _LANES:
            jobs = self._less_abandoned(lane, [job for job in active if job.queue_name == lane.queue], in_force)
            queued = sum(job.status == "ENQUEUED" for job in jobs)
            new = self._next_in_line(lane, jobs, in_force, room=_DEPTH - queued)
            for name in new:
                with SetEnqueueOptions(
                    deduplication_id=name, queue_partition_key=name, duplication_policy="return-existing"
                ):
                    DBOS.enqueue_workflow(lane.queue, self._workflows[lane], name)
            if new or queued:
                DBOS.wake_queue(lane.queue)

    def _next_in_line(self, lane: _Lane, jobs: list[WorkflowStatus], in_force: set[str], room: int) -> list[str]:
        """The repositories that have an event due, and neither a job nor a lease."""
        if room <= 0:
            return []
        busy = {job.queue_partition_key for job in jobs}
        due = lane.due(self._inbox, now(), len(busy) + len(in_force) + _DEPTH)
        return [name for name in due if name not in busy and lane.lease(name) not in in_force][:room]

    def _less_abandoned(self, lane: _Lane, jobs: list[WorkflowStatus], in_force: set[str]) -> list[WorkflowStatus]:
        """A job that began a while ago and has no lease would block its repository. Its events are in the inbox."""
        begun_by = (time.time() - leases.SECONDS / 2) * 1000
        running = (job for job in jobs if job.status == "PENDING" and (job.dequeued_at or 0) < begun_by)
        abandoned = [job for job in running if lane.lease(job.queue_partition_key or "") not in in_force]
        for job in abandoned:
            log.warning("%s: taking over from %s, which has stopped", job.queue_partition_key, job.executor_id)
            DBOS.cancel_workflow(job.workflow_id)
            self._totals.add({"takeovers": 1})
        return [job for job in jobs if job not in abandoned]

    def prune(self) -> None:
        before = (now() - _JOBS_KEPT).isoformat()
        while old := DBOS.list_workflows(completed_before=before, limit=500, load_input=False, load_output=False):
            DBOS.delete_workflows([job.workflow_id for job in old])
