"""Workflow runs for the GitHub stand-in. Their artifacts are served from a second port, as from another host."""

import io
import re
import threading
import zipfile
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime

from flask import Flask, abort, g, redirect, request
from werkzeug.serving import make_server

ACTIONS = "/repos/<owner>/<name>/actions"


@dataclass
class Artifact:
    id: int
    name: str
    data: bytes | None  # None once it has expired
    at: datetime
    size: int | None = None  # as listed, if that is not the truth


@dataclass
class WorkflowRun:
    id: int
    commit: str
    at: datetime
    conclusion: str | None = "success"
    home: str | None = "acme/widget"
    event: str = "push"
    path: str = ".github/workflows/stopgap-probe.yml"
    attempt: int = 1
    earlier: "WorkflowRun | None" = None
    jobs: list[dict] = field(default_factory=list)
    notes: dict[int, str] = field(default_factory=dict)  # by job, the annotation on its check run
    artifacts: list[Artifact] = field(default_factory=list)
    branch: str = "main"  # a fork's may have that name too

    @property
    def json(self):
        """As both the API and a webhook give it."""
        return {
            "id": self.id,
            "status": "completed" if self.conclusion else "in_progress",
            "conclusion": self.conclusion,
            "head_sha": self.commit,
            "head_branch": self.branch,
            "head_repository": self.home and {"full_name": self.home},
            "event": self.event,
            "path": self.path,
            "run_attempt": self.attempt,
            "created_at": (self.earlier or self).at.isoformat(),
            "run_started_at": self.at.isoformat(),
            "updated_at": self.at.isoformat(),
        }


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data)
    return buffer.getvalue()


def annotations(log):
    """What a runner keeps of a step's log: ten of each level, and none while its commands are stopped."""
    obeyed = re.sub(r"(?ms)^::stop-commands::(\w+)$.*?^::\1::$", "", log)
    return {
        level: re.findall(rf"(?m)^\s*::{level}\b.*?::(.*)", obeyed)[:10] for level in ("notice", "warning", "error")
    }


def routes(app, hub):
    hub.workflow_runs = {}

    def find(id, attempt=None):
        run = hub.workflow_runs.get(id) or abort(404, "Not Found")
        return run.earlier if attempt and attempt < run.attempt else run

    @app.get(f"{ACTIONS}/runs/<int:id>")
    @app.get(f"{ACTIONS}/runs/<int:id>/attempts/<int:attempt>")
    def workflow_run(owner, name, id, attempt=None):
        return find(id, attempt).json

    @app.get(f"{ACTIONS}/workflows/<file>/runs")
    def runs_of_workflow(owner, name, file):
        from tests.support.hub_http import page

        runs = [run for run in hub.workflow_runs.values() if run.path.endswith(f"/{file}")] or abort(404, "Not Found")
        since = request.args.get("created", ">=").removeprefix(">=")
        runs = [run for run in runs if run.branch == request.args.get("branch", run.branch)]
        found, *rest = page(hub, [run.json for run in reversed(runs) if run.json["created_at"] >= since])
        return {"total_count": len(runs), "workflow_runs": found}, *rest

    @app.get(f"{ACTIONS}/runs/<int:id>/jobs")
    @app.get(f"{ACTIONS}/runs/<int:id>/attempts/<int:attempt>/jobs")
    def jobs(owner, name, id, attempt=None):
        return {"jobs": find(id, attempt).jobs}

    @app.get("/repos/<owner>/<name>/check-runs/<int:id>/annotations")
    def notes_of_job(owner, name, id):
        return [{"message": run.notes[id]} for run in hub.workflow_runs.values() if id in run.notes]

    @app.get(f"{ACTIONS}/runs/<int:id>/artifacts")
    def artifacts(owner, name, id):
        return {
            "artifacts": [
                {
                    "id": a.id,
                    "name": a.name,
                    "size_in_bytes": a.size or len(a.data or b""),
                    "created_at": a.at.isoformat(),
                }
                for a in find(id).artifacts
            ]
        }

    @app.get(f"{ACTIONS}/artifacts/<int:id>/zip")
    def archive(owner, name, id):
        if not g.login:
            abort(401)
        return abort(410, "Artifact has expired") if stored(hub, id) is None else redirect(f"{hub.storage_url}/{id}")


def stored(hub, id):
    return next(a.data for run in hub.workflow_runs.values() for a in run.artifacts if a.id == id)


@contextmanager
def storage(hub, handler):
    """Gives the Authorization header of each download."""
    app, seen = Flask("storage"), []

    @app.get("/<int:id>")
    def blob(id):
        seen.append(request.headers.get("Authorization"))
        return stored(hub, id)

    server = make_server("127.0.0.1", 0, app, request_handler=handler)
    hub.storage_url = f"http://127.0.0.1:{server.port}"
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    try:
        yield seen
    finally:
        server.shutdown()
        server.server_close()
