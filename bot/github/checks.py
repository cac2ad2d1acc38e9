"""Reads pull requests, and writes their check runs."""

import hashlib
from dataclasses import asdict, dataclass
from typing import Any

from bot.github.client import GitHubError, NotGitHub
from bot.github.session import Session
from bot.render.check_run import NAME, CheckRun

_BATCH = 50  # annotations in a request, which is all that GitHub takes


@dataclass(frozen=True)
class Pull:
    number: int
    open: bool
    title: str
    description: str
    base_branch: str
    head: str  # the commit
    head_branch: str
    head_repository: str | None  # None if the fork was deleted


def read_pull(session: Session, number: int) -> Pull:
    return _pull(session.client.get(f"/repos/{session.repository.name}/pulls/{number}"))


def pulls_at(session: Session, commit: str) -> list[Pull]:
    """The open ones with this head. A check's own list of pull requests leaves out those from forks."""
    listing = session.client.pages(f"/repos/{session.repository.name}/pulls", state="open")
    return [pull for pull in map(_pull, listing) if pull.head == commit]


def _pull(data: Any) -> Pull:
    try:
        head = data["head"]
        return Pull(
            number=data["number"],
            open=data["state"] == "open",
            title=data.get("title") or "",
            description=data.get("body") or "",
            base_branch=data["base"]["ref"],
            head=head["sha"],
            head_branch=head["ref"],
            head_repository=(head.get("repo") or {}).get("full_name"),
        )
    except (KeyError, TypeError):
        raise NotGitHub from None


def publish(session: Session, commit: str, run: CheckRun, *, rerun: bool) -> None:
    """Makes the commit's check say this. GitHub shows a `rerun` as queued until it is written to, changed or not."""
    try:
        _converge(session, commit, run, rerun)
    except GitHubError as error:
        if not error.passing:
            raise
        _converge(session, commit, run, rerun)  # GitHub can store a write and then answer 502, so this looks first


def _converge(session: Session, commit: str, run: CheckRun, rerun: bool) -> None:
    """Annotations can only be appended. So a run is known by its annotations, and others need a new run."""
    last = _latest(session, commit)
    if last and last.get("external_id") == _key(run):
        _resume(session, commit, run, last, rerun)
        return
    if last and last["status"] != "completed":  # or it would be shown as running for ever
        _update(session, last["id"], {"status": "completed", "conclusion": "cancelled"})
    _send(session, commit, run, id=None, sent=0)


def _resume(session: Session, commit: str, run: CheckRun, last: dict[str, Any], rerun: bool) -> None:
    """`last` has the same annotations, or the first of them."""
    shown = last.get("output") or {}
    sent = shown.get("annotations_count") or 0
    if last["status"] == "completed":
        sent = len(run.annotations)
    if sent < len(run.annotations) or shown.get("title") != run.title or shown.get("summary") != run.summary:
        _send(session, commit, run, id=last["id"], sent=sent)
    elif rerun or last["conclusion"] != run.conclusion:
        _update(session, last["id"], _completed(run))


def _send(session: Session, commit: str, run: CheckRun, *, id: int | None, sent: int) -> None:
    """The annotations after the first `sent`, in batches. With no `id`, the first batch makes the run."""
    in_progress = {"external_id": _key(run), "status": "in_progress"}
    while True:
        batch = [asdict(annotation) for annotation in run.annotations[sent : sent + _BATCH]]
        sent += len(batch)
        is_last = sent >= len(run.annotations)
        state = _completed(run) if is_last else in_progress
        body = {**state, "output": {"title": run.title, "summary": run.summary, "annotations": batch}}
        if id is None:
            path = f"/repos/{session.repository.name}/check-runs"
            id = session.client.write("POST", path, {"name": NAME, "head_sha": commit, **body})["id"]
        else:
            _update(session, id, body)
        if is_last:
            return


def _update(session: Session, id: int, body: object) -> None:
    session.client.write("PATCH", f"/repos/{session.repository.name}/check-runs/{id}", body)


def _completed(run: CheckRun) -> dict[str, str]:
    return {"external_id": _key(run), "status": "completed", "conclusion": run.conclusion}


def _key(run: CheckRun) -> str:
    return hashlib.sha256(ascii(run.annotations).encode()).hexdigest()[:32]


def _latest(session: Session, commit: str) -> dict[str, Any] | None:
    """The one that GitHub shows. A workflow's job may have the same name."""
    path = f"/repos/{session.repository.name}/commits/{commit}/check-runs"
    found = session.client.pages(path, within="check_runs", most=None, check_name=NAME, filter="all")
    own = [run for run in found if not run.get("app") or f"{run['app'].get('slug')}[bot]".lower() == session.login]
    return max(own, key=lambda run: run["id"], default=None)
