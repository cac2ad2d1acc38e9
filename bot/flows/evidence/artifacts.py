"""Collects the test reports that a workflow run left as artifacts."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property
from typing import NamedTuple

from bot.config import MOST_EVIDENCE_DAYS
from bot.errors import StopgapError
from bot.flows.evidence import intake, trials
from bot.github import artifacts
from bot.github.artifacts import Artifact, WorkflowJob, WorkflowRun
from bot.github.client import GitHubError
from bot.github.session import RepositoryInfo, Session, sign_in
from bot.results import manifest
from bot.results.bundle import Bundle, joined
from bot.results.reading import MOST_BYTES, File
from bot.results.records import BadReport
from bot.settings import Settings
from bot.store.evidence import evidence_of

# Of an artifact or a job: stopgap-PLATFORM@NODE@TOOLCHAIN@ANYTHING. GitHub puts a matrix's values after a job's name.
_NAME = re.compile(r"(?i)(?:.* / )?stopgap-([^@\s]+)(?:@([^@]*?))?(?:@([^@]*?))?(?:@.*?)?(?: \(.*)?")
_MOST_ARTIFACTS = 256  # as many as a matrix has jobs
_ENDED_BADLY = ("failure", "timed_out", "cancelled")  # a run whose job ran out of time is shown as cancelled
_REPOSITORY_HOLDS = timedelta(minutes=10)
_MOST_KEPT = 1000

# One push ends many runs, and most have nothing for Stopgap. Both are by the API's URL and the repository.
_repositories: dict[tuple[str, str], tuple[datetime, RepositoryInfo]] = {}
_manifests: dict[tuple[str, str, str], bytes | None] = {}  # and by commit


@dataclass
class Collected:
    reports: int = 0  # those that were already stored too, since their sweep may not have been queued
    lost: int = 0
    warnings: list[str] = field(default_factory=list)


def collect(name: str, run_id: int, attempt: int, settings: Settings, now: datetime) -> Collected:
    """Safe to repeat. Raises GitHubError after a fault that may pass, and nothing counts as lost until it has."""
    session = _sign_in(name, settings, now)
    try:
        run = artifacts.read_run(session, run_id, attempt)
        if run.foreign or not run.ended:
            return Collected(warnings=[f"it is ignored, as {run.foreign or 'it has not ended'}"])
        return _Collector(session, run, settings, now).collect()
    except GitHubError as error:
        if error.status == 403:
            error.args = (f"{error}. Grant the App read access to Actions.",)
        raise


def _sign_in(name: str, settings: Settings, now: datetime) -> Session:
    key = settings.api_url, name
    if kept := _repositories.get(key):
        read_at, known = kept
        if read_at <= now < read_at + _REPOSITORY_HOLDS:
            return sign_in(settings, name, known)
    session = sign_in(settings, name)
    if len(_repositories) >= _MOST_KEPT:
        _repositories.clear()
    _repositories[key] = now, session.repository
    return session


def _manifest_at(session: Session, commit: str) -> bytes | None:
    key = session.client.api_url, session.repository.name, commit
    with suppress(KeyError):
        return _manifests[key]
    data = artifacts.file_at(session, commit, manifest.PATH)
    if len(_manifests) >= _MOST_KEPT:
        _manifests.clear()
    _manifests[key] = data
    return data


class _Collector:
    def __init__(self, session: Session, run: WorkflowRun, settings: Settings, now: datetime) -> None:
        self._session, self._run, self._settings, self._now = session, run, settings, now
        self._done = Collected()
        self._probed: manifest.Manifest | None = None

    def collect(self) -> Collected:
        run = self._run
        if (data := _manifest_at(self._session, run.commit)) is not None:
            try:
                self._probed = manifest.read_manifest(data)
            except StopgapError as error:
                return Collected(warnings=[f"it is ignored: {error}"])
        every = artifacts.artifacts_of(self._session, run)
        self._take_trials([one for one in every if trials.is_trial(one) and run.made(one)])
        listed = [one for one in every if _NAME.fullmatch(one.name)]
        own = list(filter(run.made, listed))
        if len(own) > _MOST_ARTIFACTS:  # a part of them could leave out just the failures
            return Collected(warnings=[f"it is ignored, as it has over {_MOST_ARTIFACTS} artifacts for Stopgap"])
        unreadable = [one.name for one in own if not self._take(one) and not self._was_cancelled(one.name)]
        if self._probed and self._probed.markers and run.conclusion in ("success", *_ENDED_BADLY):
            for name in self._silent(own, listed, unreadable):
                try:
                    self._add(name, [])
                except BadReport as error:
                    self._done.warnings.append(f"{name} left no report, and its name is refused: {error}")
        return self._done

    def _take_trials(self, found: list[Artifact]) -> None:
        """All at once, or a sweep might see the platform that passed and not the one that failed."""
        run, repository = self._run, self._session.repository
        why = trials.why_not_counted(run.event, run.branch, repository.default_branch)
        if len(found) > _MOST_ARTIFACTS:
            why = f"it has over {_MOST_ARTIFACTS}"
        if found and why:
            self._done.warnings.append(f"its trials are ignored, as {why}")
            return
        total = Bundle()
        for artifact in found:
            try:
                total = joined(total, trials.read_trial(self._session, run, artifact))
            except BadReport as error:
                self._done.warnings.append(f"the artifact {artifact.name} is refused: {error}")
        trials.store(total, repository.name, self._settings, self._now)
        self._done.reports += len(total.reports)

    @cached_property
    def _jobs(self) -> list[WorkflowJob]:
        return [job for job in artifacts.jobs_of(self._session, self._run) if job.started]

    def _was_cancelled(self, artifact: str) -> bool:
        """By a person, a newer run or `fail-fast`. If no job has the artifact's name, the run as a whole decides."""
        if self._run.conclusion not in _ENDED_BADLY:
            return False
        own = [job for job in self._jobs if _NAME.fullmatch(job.name) and _is_of(artifact, job.name)]
        ends = {job.conclusion for job in own}
        if not own:
            ends = {self._run.conclusion, *(job.conclusion for job in self._jobs)}
        return "cancelled" in ends and ends.isdisjoint(("failure", "timed_out"))

    def _take(self, artifact: Artifact) -> bool:
        """False if its reports are refused."""
        try:
            if artifact.size > MOST_BYTES:
                raise BadReport(f"It is too large: over {MOST_BYTES >> 20} MB. Upload only the reports.")
            if artifact.expired:
                raise GitHubError("it has expired", 410)
            self._add(artifact.name, [File(artifact.name, artifacts.download(self._session, artifact, MOST_BYTES))])
        except BadReport as error:
            self._done.warnings.append(f"the artifact {artifact.name} is refused: {error}")
            return False
        except GitHubError as error:
            if error.status not in (404, 410):
                raise
            self._done.warnings.append(f"the artifact {artifact.name} has expired or was deleted")
        return True

    def _silent(self, own: list[Artifact], listed: list[Artifact], unreadable: list[str]) -> list[str]:
        """Where a probe started and left nothing to read, by the name that its artifact would have had."""
        named = [job for job in self._jobs if _NAME.fullmatch(job.name)]
        found = []
        if self._run.conclusion in _ENDED_BADLY:
            found += unreadable  # a crash can cut a report short
        for job in named:
            # A re-run lists the jobs that had passed before, and their artifacts are those of the earlier attempt.
            candidates = own if job.conclusion in _ENDED_BADLY else listed
            if job.conclusion != "cancelled" and not any(_is_of(artifact.name, job.name) for artifact in candidates):
                found.append(job.name)
        # Other workflows run on a probe's branch too, and owe no report.
        is_owed = self._jobs and not (named or own) and re.search(r"(?i)probe", self._run.workflow)
        if is_owed and not self._was_cancelled(""):
            found += [f"stopgap-{platform}" for platform in self._likely_platforms()]
        return found

    def _likely_platforms(self) -> list[str]:
        """Those on which the same markers were probed before; failing that, all that have reported."""
        with evidence_of(self._session.repository.name, self._settings.database_url) as store:
            entries = store.entries(self._now - timedelta(MOST_EVIDENCE_DAYS))
        alike = [entry for entry in entries if self._probed and entry.probed.keys() & self._probed.markers.keys()]
        return sorted({entry.platform for entry in alike or entries}) or ["unknown"]

    def _add(self, name: str, files: list[File]) -> None:
        named = _parse_name(name)
        cancelled = bool(files) and self._was_cancelled(name)
        run = intake.Run(
            repository=self._session.repository.name,
            platform=named.platform,
            node=named.node,
            commit=self._run.commit,
            toolchain=named.toolchain,
            id=f"actions:{self._run.id}:{self._run.attempt}",
            manifest=self._probed,
            cancelled=cancelled,
        )
        added = intake.add_batch(intake.read_batch(files, run), run, self._settings, self._now)
        self._done.reports += len(added.new) + len(added.repeats)
        if added.lost:
            self._done.lost += added.lost
        elif not (added.new or added.repeats or cancelled):
            self._done.lost += 1  # an earlier try stored the loss, and its sweep may not have been queued


class _Name(NamedTuple):
    platform: str
    node: str = ""
    toolchain: str = ""


def _parse_name(name: str) -> _Name:
    if match := _NAME.fullmatch(name):
        return _Name(*match.groups(""))
    return _Name(name.removeprefix("stopgap-"))


def _is_of(artifact: str, job: str) -> bool:
    """A part that the job's name leaves out may be anything."""
    pairs = zip(_parse_name(artifact), _parse_name(job), strict=True)
    return all(part.lower() == wanted.lower() for part, wanted in pairs if wanted)
