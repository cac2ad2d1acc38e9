"""Workflow runs for the GitHub stand-in. Their artifacts are served from a second port, as from another host."""

import io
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


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data)
    return buffer.getvalue()


def routes(app, hub):
    hub.workflow_runs = {}

    def find(id, attempt=None):
        run = hub.workflow_runs.get(id) or abort(404, "Not Found")
        return run.earlier if attempt and attempt < run.attempt else run

    @app.get(f"{ACTIONS}/runs/<int:id>")
    @app.get(f"{ACTIONS}/runs/<int:id>/attempts/<int:attempt>")
    def workflow_run(owner, name, id, attempt=None):
        run = find(id, attempt)
        return {
            "status": "completed" if run.conclusion else "in_progress",
            "conclusion": run.conclusion,
            "head_sha": run.commit,
            "head_branch": "main",
            "head_repository": run.home and {"full_name": run.home},
            "event": run.event,
            "path": run.path,
            "run_attempt": run.attempt,
            "run_started_at": run.at.isoformat(),
            "updated_at": run.at.isoformat(),
        }

    @app.get(f"{ACTIONS}/runs/<int:id>/jobs")
    @app.get(f"{ACTIONS}/runs/<int:id>/attempts/<int:attempt>/jobs")
    def jobs(owner, name, id, attempt=None):
        return {"jobs": find(id, attempt).jobs}

    @app.get("/repos/<owner>/<name>/check-runs/<int:id>/annotations")
    def annotations(owner, name, id):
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
