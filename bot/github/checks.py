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
        head, texts = data["head"], (data.get("title") or "", data.get("body") or "")
        home = (head.get("repo") or {}).get("full_name")
        return Pull(
            data["number"], data["state"] == "open", *texts, data["base"]["ref"], head["sha"], head["ref"], home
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
    client, runs = session.client, f"/repos/{session.repository.name}/check-runs"
    key = hashlib.sha256(ascii(run.annotations).encode()).hexdigest()[:32]
    output = {"title": run.title, "summary": run.summary}
    done = {"external_id": key, "status": "completed", "conclusion": run.conclusion}
    id, sent = None, 0
    if last := _latest(session, commit):
        shown, completed = last.get("output") or {}, last["status"] == "completed"
        count = shown.get("annotations_count") or 0
        if last.get("external_id") == key:
            id, sent = last["id"], len(run.annotations) if completed else count
            if sent >= len(run.annotations) and all(shown.get(field) == text for field, text in output.items()):
                if rerun or last["conclusion"] != run.conclusion:
                    client.write("PATCH", f"{runs}/{id}", done)
                return
        elif not completed:  # or it would be shown as running for ever
            client.write("PATCH", f"{runs}/{last['id']}", {"status": "completed", "conclusion": "cancelled"})
    while True:
        batch = [asdict(annotation) for annotation in run.annotations[sent : sent + _BATCH]]
        sent += len(batch)
        is_last = sent >= len(run.annotations)
        body = {
            **(done if is_last else {"external_id": key, "status": "in_progress"}),
            "output": output | {"annotations": batch},
        }
        if id is None:
            id = client.write("POST", runs, {"name": NAME, "head_sha": commit, **body})["id"]
        else:
            client.write("PATCH", f"{runs}/{id}", body)
        if is_last:
            return


def _latest(session: Session, commit: str) -> dict[str, Any] | None:
    """The one that GitHub shows. A workflow's job may have the same name."""
    path = f"/repos/{session.repository.name}/commits/{commit}/check-runs"
    found = session.client.pages(path, within="check_runs", most=None, check_name=NAME, filter="all")
    own = [run for run in found if not run.get("app") or f"{run['app'].get('slug')}[bot]".lower() == session.login]
    return max(own, key=lambda run: run["id"], default=None)
