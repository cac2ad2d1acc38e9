"""A stand-in for GitLab on loopback, written from the documentation of its REST and GraphQL APIs."""

from contextlib import contextmanager
from dataclasses import dataclass, field

from flask import Flask, redirect, request

from tests.support.loopback import on_loopback

TOKEN = "glpat-s3cret-token"
SECRET = "Project Nightjar"  # in every piece of text that GitLab holds
TIME = "2029-12-19T09:30:00.000Z"


@dataclass
class Item:
    project: str
    iid: int
    kind: str = "issues"
    state: str = "opened"
    confidential: bool = False
    moved_to: "Item | None" = None
    duplicate_of: "Item | None" = None


@dataclass
class GitLab:
    url: str = ""
    items: list[Item] = field(default_factory=list)
    private: set[str] = field(default_factory=set)  # projects
    renamed: dict[str, str] = field(default_factory=dict)  # old path to new
    names_successors: bool = True  # GraphQL does since 15.1
    faults: list[tuple] = field(default_factory=list)  # answers to give first: body, status, headers
    requests: list[str] = field(default_factory=list)
    tokens: set = field(default_factory=set)

    def add(self, project, iid, **fields):
        self.items.append(Item(project, iid, **fields))
        return self.items[-1]

    def link(self, item):
        return f"{self.url}/{item.project}/-/{item.kind}/{item.iid}"

    @property
    def projects(self):
        return list(dict.fromkeys(item.project for item in self.items))


def _is_signed_in():
    return request.headers.get("PRIVATE-TOKEN") == TOKEN


def _visible(gitlab, item):
    return item and (_is_signed_in() or not (item.confidential or item.project in gitlab.private))


def _select(gitlab, project, kind, iids):
    wanted = (item for item in gitlab.items if (item.project, item.kind) == (project, kind) and str(item.iid) in iids)
    return [item for item in wanted if _visible(gitlab, item)]


def _json(gitlab, item):
    common = {"iid": item.iid, "title": SECRET, "state": item.state, "updated_at": TIME, "web_url": gitlab.link(item)}
    common["closed_at"] = TIME if item.state == "closed" else None
    if item.kind == "merge_requests":
        return common | {"merged_at": TIME if item.state == "merged" else None}
    original = None
    if item.duplicate_of and _is_signed_in():
        original = f"{gitlab.url}/api/v4/projects/1/issues/{item.duplicate_of.iid}"
    return common | {"moved_to_id": item.moved_to and 90001, "_links": {"closed_as_duplicate_of": original}}


@contextmanager
def serve(gitlab):
    app = Flask("gitlab")

    @app.before_request
    def arrive():
        gitlab.requests.append(f"{request.method} {request.path}")
        gitlab.tokens.add(request.headers.get("PRIVATE-TOKEN"))
        if gitlab.faults:
            return gitlab.faults.pop(0)
        if "PRIVATE-TOKEN" in request.headers and not _is_signed_in():
            return {"message": "401 Unauthorized"}, 401
        return None

    @app.get("/api/v4/projects")
    def projects():
        return []

    @app.get("/api/v4/projects/<path:project>/<any(issues, merge_requests):kind>")
    def listing(project, kind):
        if "/" in request.environ["RAW_URI"].partition("/projects/")[2].partition(f"/{kind}")[0]:
            return {"error": "404 Not Found"}, 404  # a project's path must be encoded
        if project in gitlab.renamed:
            number = gitlab.projects.index(gitlab.renamed[project])
            return redirect(f"{gitlab.url}/api/v4/projects/{number}/{kind}", 301)
        if project.isdigit():
            project = gitlab.projects[int(project)]
        if project not in gitlab.projects or (project in gitlab.private and not _is_signed_in()):
            return {"message": "404 Project Not Found"}, 404
        items = _select(gitlab, project, kind, request.args.getlist("iids[]"))
        return [_json(gitlab, item) for item in items[: min(request.args.get("per_page", 20, type=int), 100)]]

    @app.post("/api/graphql")
    def graphql():
        if not gitlab.names_successors:
            return {"errors": [{"message": "Field 'closedAsDuplicateOf' doesn't exist on type 'Issue'"}]}
        variables = request.json["variables"]

        def named(item):
            return {"webUrl": gitlab.link(item)} if _visible(gitlab, item) else None

        nodes = [
            {"iid": str(item.iid), "movedTo": named(item.moved_to), "closedAsDuplicateOf": named(item.duplicate_of)}
            for item in _select(gitlab, variables["project"], "issues", variables["numbers"])
        ]
        return {"data": {"project": {"issues": {"nodes": nodes}}}}

    with on_loopback(app) as gitlab.url:
        yield gitlab
