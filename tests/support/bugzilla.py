"""A stand-in for Bugzilla on loopback, written from the REST documentation of 5.2."""

from contextlib import contextmanager
from dataclasses import dataclass, field

from flask import Flask, request

from tests.support.loopback import on_loopback

KEY = "s3cret-bugzilla-key"
SECRET = "Project Nightjar"  # in every piece of text that Bugzilla holds


@dataclass
class Bug:
    id: int
    resolution: str = ""
    status: str = "SUSPENDED"  # sites name their own
    dupe_of: int | None = None
    private: bool = False

    def json(self):
        fields = {"summary": SECRET, "is_open": not self.resolution, "last_change_time": "2029-12-19T09:30:00Z"}
        fields |= {"id": self.id, "status": self.status, "resolution": self.resolution, "dupe_of": self.dupe_of}
        return {name: fields[name] for name in request.args.get("include_fields", ",".join(fields)).split(",")}

    def history(self):
        """It was closed, reopened, closed for good, and then given another resolution."""
        steps = [("", "INVALID"), ("INVALID", ""), ("", "WONTFIX"), ("WONTFIX", self.resolution)]
        return [
            {"when": f"2029-0{month}-01T00:00:00Z", "changes": [{"field_name": "resolution", "removed": a, "added": b}]}
            for month, (a, b) in enumerate(steps, 1)
        ]


@dataclass
class Bugzilla:
    url: str = ""
    bugs: dict[int, Bug] = field(default_factory=dict)
    faults: list[tuple] = field(default_factory=list)  # answers to give first: body, status, headers
    requests: list[str] = field(default_factory=list)

    def add(self, id, **fields):
        self.bugs[id] = Bug(id, **fields)
        return self.bugs[id]

    def link(self, id):
        return f"{self.url}/show_bug.cgi?id={id}"


def _visible(bug):
    return bug and (not bug.private or request.headers.get("X-Bugzilla-API-Key") == KEY)


def _error(code, status):
    return {"error": True, "code": code, "message": SECRET}, status


@contextmanager
def serve(bugzilla):
    app = Flask("bugzilla")

    @app.before_request
    def arrive():
        bugzilla.requests.append(request.full_path)
        if bugzilla.faults:
            return bugzilla.faults.pop(0)
        if request.headers.get("X-Bugzilla-API-Key", KEY) != KEY:
            return _error(306, 400)
        if id := (request.view_args or {}).get("id"):
            if id not in bugzilla.bugs:
                return _error(101, 404)
            if not _visible(bugzilla.bugs[id]):
                return _error(102, 401)
        return None

    @app.get("/bugzilla/rest/bug")
    def search():
        bugs = (bugzilla.bugs.get(int(id)) for id in request.args["id"].split(","))
        return {"bugs": [bug.json() for bug in bugs if _visible(bug)][::-1]}

    @app.get("/bugzilla/rest/bug/<int:id>")
    def one(id):
        return {"bugs": [bugzilla.bugs[id].json()]}

    @app.get("/bugzilla/rest/bug/<int:id>/history")
    def history(id):
        return {"bugs": [{"id": id, "history": bugzilla.bugs[id].history()}]}

    with on_loopback(app) as url:
        bugzilla.url = f"{url}/bugzilla"
        yield bugzilla
