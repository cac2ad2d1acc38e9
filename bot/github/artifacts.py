"""Reads a workflow run, its jobs and its artifacts."""

import base64
import time
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from urllib.parse import quote, urljoin, urlsplit

import requests

from bot.github.client import API_VERSION, GitHubError, NotGitHub
from bot.github.issues import parse_time
from bot.github.session import Session

_TIMEOUT, _LONGEST = 15, 300  # seconds: of silence, and for a whole download
# These run in the repository's own name, and are the usual way to handle a fork's code or its artifacts.
_ON_BEHALF = ("pull_request_target", "workflow_run", "issue_comment")


@dataclass(frozen=True)
class WorkflowRun:
    id: int
    attempt: int
    started: datetime  # of this attempt
    ended: datetime | None
    conclusion: str
    commit: str
    branch: str
    event: str
    workflow: str  # its file
    foreign: str  # why its results cannot be trusted, or ""
    latest: bool  # it has not been run again

    def made(self, artifact: "Artifact") -> bool:
        """A run's list has the artifacts of all its attempts."""
        is_later = not self.latest and self.ended is not None and artifact.at > self.ended
        return not is_later and (self.attempt == 1 or artifact.at >= self.started)


@dataclass(frozen=True)
class WorkflowJob:
    name: str
    conclusion: str  # `cancelled` only if it did not run out of time
    started: bool


@dataclass(frozen=True)
class Artifact:
    id: int
    name: str
    size: int
    expired: bool
    at: datetime


def read_run(session: Session, id: int, attempt: int) -> WorkflowRun:
    data = session.client.get(f"{_base(session)}/runs/{id}")
    try:
        latest = (data.get("run_attempt") or 1) <= attempt
        if not latest:  # a re-run must not hide the failure before it
            data = session.client.get(f"{_base(session)}/runs/{id}/attempts/{attempt}")
        return _run(data, session, latest=latest)
    except (AttributeError, KeyError, TypeError, ValueError):
        raise NotGitHub from None


def runs_of(session: Session, workflow: str, since: datetime) -> list[WorkflowRun]:
    """Those of a branch with the default one's name, which may be a fork's. `workflow` is the name of its file."""
    path = f"{_base(session)}/workflows/{quote(workflow, safe='')}/runs"
    branch = session.repository.default_branch
    found = session.client.pages(path, within="workflow_runs", branch=branch, created=f">={since:%Y-%m-%d}")
    try:
        return [_run(data, session, latest=True) for data in found]
    except (AttributeError, KeyError, TypeError, ValueError):
        raise NotGitHub from None


def _run(data: dict[str, Any], session: Session, *, latest: bool) -> WorkflowRun:
    ended = None
    if data["status"] == "completed":
        ended = datetime.fromisoformat(data["updated_at"])
    return WorkflowRun(
        id=data["id"],
        attempt=data.get("run_attempt") or 1,
        started=datetime.fromisoformat(data.get("run_started_at") or data["created_at"]),
        ended=ended,
        conclusion=data.get("conclusion") or "",
        commit=data["head_sha"],
        branch=data.get("head_branch") or "",
        event=data.get("event") or "",
        workflow=data.get("path") or "",
        foreign=why_foreign(data, session.repository.name),
        latest=latest,
    )


def why_foreign(run: dict[str, Any], repository: str) -> str:
    # A fork's run can carry the default branch's name, and a deleted fork has no name at all.
    source = run.get("head_repository")
    if not isinstance(source, dict) or str(source.get("full_name")).lower() != repository.lower():
        return "it ran a fork's code"
    if run.get("event") in _ON_BEHALF:
        return f"a {run['event']} event may run a fork's code"
    return ""


def jobs_of(session: Session, run: WorkflowRun) -> list[WorkflowJob]:
    path = f"{_base(session)}/runs/{run.id}"
    if not run.latest:
        path += f"/attempts/{run.attempt}"
    found = session.client.pages(f"{path}/jobs", within="jobs")
    return [WorkflowJob(job["name"], _conclusion(session, job), bool(job.get("runner_name"))) for job in found]


def _conclusion(session: Session, job: dict[str, Any]) -> str:
    """A job that runs out of time is shown as cancelled. Only a note on its check run tells the two apart."""
    if job.get("conclusion") != "cancelled" or not job.get("runner_name"):
        return job.get("conclusion") or ""
    try:
        notes = session.client.pages(f"/repos/{session.repository.name}/check-runs/{job.get('id')}/annotations")
    except GitHubError as error:
        if error.status not in (403, 404):
            raise
        return "timed_out"  # in doubt, a skip stays
    if any("exceeded the maximum execution time" in (note.get("message") or "") for note in notes):
        return "timed_out"
    return "cancelled"


def file_at(session: Session, commit: str, path: str) -> bytes | None:
    try:
        data = session.client.get(f"/repos/{session.repository.name}/contents/{path}", ref=commit)
    except GitHubError as error:
        if error.status != 404:
            raise
        return None
    if not isinstance(data, dict):  # a folder
        return None
    return base64.b64decode(data.get("content") or "")


def artifacts_of(session: Session, run: WorkflowRun) -> list[Artifact]:
    found = session.client.pages(f"{_base(session)}/runs/{run.id}/artifacts", within="artifacts")
    return [
        Artifact(
            one["id"],
            one["name"],
            one.get("size_in_bytes") or 0,
            bool(one.get("expired")),
            parse_time(one.get("created_at")) or run.started,
        )
        for one in found
    ]


def download(session: Session, artifact: Artifact, most: int) -> bytes:
    """Its ZIP archive, which is cut short just past `most` bytes. The token goes to the API alone."""
    url = f"{session.client.api_url}{_base(session)}/artifacts/{artifact.id}/zip"
    headers = {"Authorization": f"token {session.token}", "X-GitHub-Api-Version": API_VERSION}
    try:
        with _get(url, headers) as answer:
            if not answer.is_redirect:
                return _content(answer, most, refusal_may_pass=_is_limited(answer))
            signed = urljoin(url, answer.headers["Location"])
        if urlsplit(signed).scheme not in ("https", urlsplit(url).scheme):
            raise GitHubError("GitHub redirected to an address without TLS", 302)
        with _get(signed, {}) as answer:
            # The address lasts a minute, and the next try gets a new one.
            return _content(answer, most, refusal_may_pass=answer.status_code != 410)
    except requests.RequestException:  # its text has the signed address, which is as good as a token
        raise GitHubError("the download of an artifact broke off") from None


def _get(url: str, headers: dict[str, str]) -> requests.Response:
    # With no `auth`, requests would add what ~/.netrc has for the host.
    headers = headers | {"User-Agent": "stopgap"}
    return requests.get(url, headers=headers, auth=lambda r: r, allow_redirects=False, stream=True, timeout=_TIMEOUT)


def _is_limited(answer: requests.Response) -> bool:
    is_spent = answer.headers.get("X-RateLimit-Remaining") == "0"
    return answer.status_code == 429 or is_spent or "Retry-After" in answer.headers


def _content(answer: requests.Response, most: int, *, refusal_may_pass: bool) -> bytes:
    if answer.status_code != 200:
        refusal = f"the download of an artifact was answered {answer.status_code}"
        if refusal_may_pass:
            raise GitHubError(refusal)
        raise GitHubError(refusal, answer.status_code)
    data, end = bytearray(), time.monotonic() + _LONGEST
    for chunk in answer.iter_content(2**16):
        data += chunk
        if len(data) > most:
            break
        if time.monotonic() > end:
            raise GitHubError("the download of an artifact took too long")
    return bytes(data)


def _base(session: Session) -> str:
    return f"/repos/{session.repository.name}/actions"
