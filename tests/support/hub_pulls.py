"""Pull requests and check runs for the GitHub stand-in."""

from dataclasses import dataclass, field

from flask import abort, g, request

BASE = "/repos/<owner>/<name>"


@dataclass
class Pull:
    number: int
    head: str
    body: str = ""
    title: str = "A change"
    base: str = "main"
    branch: str = "topic"
    home: str = "acme/widget"
    open: bool = True
    author: str = "bob"
    draft: bool = False
    merged: bool = False
    reviewers: list[str] = field(default_factory=list)  # a team is `@slug`


@dataclass
class Run:
    id: int
    app: str
    name: str
    head_sha: str
    external_id: str = ""
    status: str = "queued"
    conclusion: str | None = None
    title: str = ""
    summary: str = ""
    annotations: list[dict] = field(default_factory=list)


def routes(app, hub):
    pulls: dict[int, Pull] = {}
    runs: list[Run] = []
    hub.pulls, hub.runs = pulls, runs
    hub.reviewers = {"alice", "tess", "widget-bot"}

    @app.get(f"{BASE}/pulls")
    def open_pulls(owner, name):
        found = (pull for pull in pulls.values() if pull.open or request.args.get("state") == "all")
        return [pull_json(pull) for pull in found if request.args.get("head") in (None, f"{owner}:{pull.branch}")]

    @app.get(f"{BASE}/pulls/<int:number>")
    def pull(owner, name, number):
        return pull_json(pulls.get(number) or abort(404, "Not Found"))

    @app.post(f"{BASE}/pulls/<int:number>/requested_reviewers")
    def ask_for_reviews(owner, name, number):
        asked = [*request.json["reviewers"], *(f"@{team}" for team in request.json["team_reviewers"])]
        if not set(asked) <= hub.reviewers - {pulls[number].author}:
            abort(422, "Reviews may only be requested from collaborators.")
        pulls[number].reviewers += asked
        return pull_json(pulls[number]), 201

    @app.get(f"{BASE}/commits/<sha>/check-runs")
    def runs_of(owner, name, sha):
        found = [run_json(run) for run in runs if (run.head_sha, run.name) == (sha, request.args["check_name"])]
        return {"total_count": len(found), "check_runs": found[::-1]}

    @app.post(f"{BASE}/check-runs")
    def create_run(owner, name):
        run = Run(next(hub.ids), g.login.removesuffix("[bot]"), request.json["name"], request.json["head_sha"])
        runs.append(update(run))
        return run_json(run), 201

    @app.patch(f"{BASE}/check-runs/<int:id>")
    def update_run(owner, name, id):
        return run_json(update(next(run for run in runs if run.id == id)))


def change_pull(hub, pull, by="alice", **fields):
    """Of one that was opened through the API, which GitHub shows as an issue too."""
    vars(pull).update(fields)
    issue = hub.repos[pull.home].issues.get(pull.number)
    if not issue:
        return
    issue.title, issue.body, issue.draft, issue.at = pull.title, pull.body, pull.draft, hub.stamp()
    issue.pull = "merged" if pull.merged else "unmerged"
    if issue.open and not pull.open:
        issue.close(None, by)
    elif pull.open and not issue.open:
        issue.reopen(by)


def merge(code, hub, pull):
    code.git("merge", "--quiet", "--squash", pull.branch)
    code.commit({}, message="Squashed, with no trailer")
    change_pull(hub, pull, open=False, merged=True)


def update(run):
    output = request.json.get("output", {})
    if g.login != f"{run.app}[bot]":
        abort(403, "Resource not accessible by integration")
    if len(output.get("annotations", ())) > 50 or len(output.get("summary", "").encode()) > 65535:
        abort(422, "Validation Failed")
    for name in ("external_id", "status", "conclusion"):
        setattr(run, name, request.json.get(name, getattr(run, name)))
    run.title, run.summary = output.get("title", run.title), output.get("summary", run.summary)
    run.annotations += output.get("annotations", ())
    return run


def pull_json(pull):
    return {
        "number": pull.number,
        "state": "open" if pull.open else "closed",
        "user": {"login": pull.author},
        "created_at": "2030-01-01T00:00:00Z",
        "updated_at": "2030-01-01T00:00:00Z",
        "merged_at": "2030-01-01T00:00:00Z" if pull.merged else None,
        "draft": pull.draft,
        "requested_reviewers": [{"login": login} for login in pull.reviewers if login[0] != "@"],
        "title": pull.title,
        "body": pull.body or None,
        "base": {"ref": pull.base, "repo": {"full_name": "{owner}/{name}".format(**request.view_args)}},
        "head": {"sha": pull.head, "ref": pull.branch, "repo": {"full_name": pull.home}},
    }


def run_json(run):
    output = {"title": run.title, "summary": run.summary, "annotations_count": len(run.annotations)}
    fields = {name: getattr(run, name) for name in ("id", "name", "head_sha", "external_id", "status", "conclusion")}
    return fields | {"output": output, "app": {"slug": run.app}}
