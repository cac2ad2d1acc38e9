"""Adds up the trials that workflows ran, for a sweep that has no database of its own.

Each trial's job leaves an artifact. The sweep after it leaves their sum, so the next reads only what is newer.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from bot.config import MOST_EVIDENCE_DAYS
from bot.errors import StopgapError
from bot.github import artifacts
from bot.github.artifacts import Artifact, WorkflowRun
from bot.github.client import GitHubError
from bot.github.session import Session
from bot.results import bundle
from bot.results.bundle import Bundle
from bot.results.packing import pack
from bot.results.reading import MOST_BYTES
from bot.results.records import BadReport
from bot.settings import Settings
from bot.store.evidence import Arrival, evidence_of

SUM = "stopgap.results"  # the artifact's name
# No one who lacks the right to write can choose the code that these run.
EVENTS = ("schedule", "workflow_dispatch", "repository_dispatch", "push")
_TRIAL = re.compile(r"stopgap\.trial\.(\d{1,4})\..+")
_LONGEST_KEPT = timedelta(days=90)  # GitHub's default for an artifact
_MOST_SEARCHED = 100  # runs, for the last sum
_MOST_REQUESTS = 400  # of the Action's 1,000 an hour


@dataclass(frozen=True)
class Total:
    bundle: Bundle
    unread: str  # why it lacks some trials, or "". A part could leave out just the failures, so it is no evidence.
    warnings: Sequence[str]


def artifact_name(platform: str, attempt: int, trial: str) -> str:
    """No two artifacts of a run may share a name, even in different attempts."""
    return f"stopgap.trial.{attempt}.{re.sub(r'[^A-Za-z0-9+_.-]', '_', platform)}.{trial}"


def is_trial(artifact: Artifact) -> bool:
    return _TRIAL.fullmatch(artifact.name) is not None


def why_not_counted(event: str, branch: str, default_branch: str) -> str:
    if event not in EVENTS:
        return f"the event {event} started it"
    if branch != default_branch:
        return "it did not run on the default branch"
    return ""


def read_trial(session: Session, run: WorkflowRun, artifact: Artifact) -> Bundle:
    """Raises BadReport. Its reports get GitHub's time, since a runner's clock may be wrong."""
    found = _download(session, artifact)
    if any(entry.commit != run.commit for entry in found.reports.values()):
        raise BadReport("It is of another commit than its run. Check out the run's own.")
    return bundle.dated(found, artifact.at)


def _download(session: Session, artifact: Artifact) -> Bundle:
    if artifact.size > MOST_BYTES:
        raise BadReport(f"It is too large: over {MOST_BYTES >> 20} MB.")
    try:
        if not artifact.expired:
            return bundle.read_bundle(artifacts.download(session, artifact, MOST_BYTES))
    except GitHubError as error:
        if error.status not in (404, 410):
            raise
    raise BadReport("It has expired or was deleted.")


def store(found: Bundle, repository: str, settings: Settings, now: datetime) -> None:
    """All or none. A report that is stored already counts once."""
    arrivals = [Arrival(key, entry, found.results.get(entry.results)) for key, entry in found.reports.items()]
    if arrivals:
        with evidence_of(repository, settings.database_url) as evidence:
            evidence.add(arrivals, now - timedelta(MOST_EVIDENCE_DAYS + 1))


def stored_by_trial(trial: str, repository: str, settings: Settings) -> Bundle:
    """All that a database has, for a trial that had it to itself."""
    with evidence_of(repository, settings.database_url) as evidence:
        entries = evidence.entries(datetime.fromtimestamp(0, UTC))
        results = {digest: pack(evidence.results(digest)) for digest in {one.results for one in entries} if digest}
    return bundle.of_one_trial(trial, entries, results)


def add_up(session: Session, workflows: Sequence[str], own_run: int, days: int, now: datetime) -> Total:
    """`workflows` are names of files. Raises StopgapError if not even the last sum can be read."""
    runs = [run for name in workflows for run in _runs(session, name, now)]
    # While another run goes on, one platform may have reported and the next not yet.
    settled = [run for run in runs if run.ended or run.id == own_run]
    settled.sort(key=lambda run: (run.started, run.id), reverse=True)
    adder = _Adder(session, settled)
    unread = ""
    try:
        for run in settled:
            adder.add(run)
    except StopgapError as error:
        unread = str(error)
    kept = bundle.pruned(adder.total, now - timedelta(days), now - timedelta(MOST_EVIDENCE_DAYS))
    return Total(kept, unread, adder.warnings)


def _runs(session: Session, workflow: str, now: datetime) -> list[WorkflowRun]:
    try:
        runs = artifacts.runs_of(session, workflow, now - _LONGEST_KEPT)
    except GitHubError as error:
        if error.status not in (403, 404):
            raise
        advice = "Give the job `actions: read`, and name a file of .github/workflows in `trials`."
        raise StopgapError(f"the runs of {workflow} could not be read: {error}. {advice}") from None
    default = session.repository.default_branch
    return [run for run in runs if not (run.foreign or why_not_counted(run.event, run.branch, default))]


class _Adder:
    def __init__(self, session: Session, runs: Sequence[WorkflowRun]) -> None:
        """`runs` has the newest first."""
        self.warnings: list[str] = []
        self._session = session
        self._listings: dict[int, list[Artifact]] = {}
        self._requests = 0
        last = self._last_sum(runs)
        ids = {run.id for run in runs}
        self._taken = {id: list(names) for id, names in last.taken.items() if id in ids}
        self._finished = {id: attempt for id, attempt in last.finished.items() if id in ids}
        self._reports = last

    @property
    def total(self) -> Bundle:
        return replace(self._reports, taken=self._taken, finished=self._finished)

    def _last_sum(self, runs: Sequence[WorkflowRun]) -> Bundle:
        for run in runs[:_MOST_SEARCHED]:
            sums = [one for one in self._artifacts(run) if one.name == SUM and not one.expired]
            for artifact in sorted(sums, key=lambda one: one.at, reverse=True):
                try:
                    self._spend()
                    return _download(self._session, artifact)
                except BadReport as error:
                    self._pass_over(run, artifact, error)
        return Bundle()

    def add(self, run: WorkflowRun) -> None:
        if self._finished.get(run.id) == run.attempt:
            return
        taken = self._taken.get(run.id, [])
        new = [one for one in self._artifacts(run) if is_trial(one) and one.name not in taken]
        attempts = set(map(_attempt, [*taken, *(one.name for one in new)]))
        for artifact in new:
            self._spend()
            self._take(run, artifact, follows_a_gap=not attempts.issuperset(range(1, _attempt(artifact.name))))
            self._taken.setdefault(run.id, []).append(artifact.name)
        if run.ended:
            self._finished[run.id] = run.attempt

    def _take(self, run: WorkflowRun, artifact: Artifact, *, follows_a_gap: bool) -> None:
        try:
            found = read_trial(self._session, run, artifact)
        except BadReport as error:
            self._pass_over(run, artifact, error)
            return
        if follows_a_gap:  # "Re-run all jobs" deletes the artifacts, so these may be passes on retry
            self.warnings.append(f"Only the failures of {artifact.name} count: an earlier attempt left no results.")
            found = bundle.without_passes(found)
        self._reports = bundle.joined(self._reports, found)

    def _pass_over(self, run: WorkflowRun, artifact: Artifact, error: BadReport) -> None:
        self.warnings.append(f"The artifact {artifact.name} of run {run.id} is passed over. {error}")

    def _artifacts(self, run: WorkflowRun) -> list[Artifact]:
        if run.id not in self._listings:
            self._spend()
            self._listings[run.id] = artifacts.artifacts_of(self._session, run)
        return self._listings[run.id]

    def _spend(self) -> None:
        self._requests += 1
        if self._requests > _MOST_REQUESTS:
            raise StopgapError("there are more trials than one sweep may read. The next one goes on from here.")


def _attempt(name: str) -> int:
    if match := _TRIAL.fullmatch(name):
        return int(match[1])
    return 0
