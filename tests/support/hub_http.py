"""Serves a `Hub` as GitHub's REST API, on loopback."""

import base64
import subprocess
import threading
from contextlib import contextmanager
from io import BytesIO
from urllib.parse import urlencode

import jwt
from flask import Flask, Response, abort, g, jsonify, make_response, request
from werkzeug.exceptions import HTTPException
from werkzeug.routing import Rule
from werkzeug.serving import WSGIRequestHandler, make_server
from werkzeug.test import run_wsgi_app
from werkzeug.wsgi import get_input_stream

from tests.support import (
    hub_actions,
    hub_enterprise,
    hub_fixes,
    hub_git,
    hub_limits,
    hub_pulls,
    hub_rehearsal,
    hub_search,
)
from tests.support.hub import APP_ID, APP_LOGIN, INSTALLATION, ROLES, Hub

PAGE = 30  # smaller than GitHub's 100, so that paging is exercised
ISSUE = "/repos/<owner>/<name>/issues/<int:number>"
checker = None  # sees each answer last; the tests set it, and the benchmarks do not


class Quiet(WSGIRequestHandler):
    def log(self, *args):
        pass


class MatchedOnly(Rule):
    """No route's URL is ever built, and compiling the builders is most of what it takes to start a stand-in."""

    def _compile_builder(self, append_unknown=True):
        return lambda: None


class KeptOpen(Quiet):
    """Werkzeug's own takes a new connection and a new thread for each request, which costs more than the answer."""

    disable_nagle_algorithm, wbufsize = True, -1

    def run_wsgi(self):
        environ = self.environ = self.make_environ()
        environ["wsgi.input"] = BytesIO(get_input_stream(environ).read())
        chunks, status, headers = run_wsgi_app(self.server.app, environ, buffered=True)
        body = b"".join(chunks)
        self.send_response(int(status[:3]))
        headers["Content-Length"] = len(body)
        for header in headers:
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body)


@contextmanager
def serve(hub: Hub, *, batches=True):
    """Without `batches` it refuses the batched query, which Stopgap can do without, and needs no test tool."""
    app = Flask("hub")
    app.url_rule_class = MatchedOnly
    app.after_request(lambda response: checker(response) if checker else response)
    for routes in (plumbing, accounts, reading, writing, cloning, hub_pulls.routes, hub_search.routes):
        routes(app, hub)
    hub_enterprise.routes(app, hub)
    hub_limits.routes(app, hub)
    if batches:
        from tests.support import hub_batches

        hub_batches.routes(app, hub)
    else:
        app.before_request(refuse_batches)
    hub_fixes.routes(app, hub)
    hub_git.routes(app, hub)
    hub_rehearsal.routes(app, hub)
    hub_actions.routes(app, hub)
    server = make_server("127.0.0.1", 0, app, threaded=True, request_handler=KeptOpen)
    hub.url = f"http://127.0.0.1:{server.port}"
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    try:
        yield hub
    finally:
        server.shutdown()
        server.server_close()


def refuse_batches():
    if request.path == "/graphql" and request.json["query"].startswith("query Tickets"):
        return {"errors": [{"message": "This stand-in runs no batched query"}]}
    return None


def plumbing(app, hub):
    def failure():
        return (
            jsonify({"message": "Injected"} if g.fault.json is None else g.fault.json),
            g.fault.status,
            g.fault.headers,
        )

    @app.before_request
    def arrive():
        hub.changed.acquire()
        line = f"{request.method} {request.full_path.rstrip('?')}"
        hub.requests.append(line)
        g.fault = hub.take_fault(line)
        if g.fault and g.fault.first:
            g.fault.first()
        if g.fault and g.fault.status and not g.fault.stored:
            return failure()
        scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
        secret = base64.b64decode(secret).decode().partition(":")[2] if scheme == "Basic" else secret
        g.login, g.jwt = hub.tokens.get(secret), secret if scheme == "Bearer" else None
        if secret and not g.login and not g.jwt:
            abort(401, "Bad credentials")
        hub.anonymous_budget -= not secret
        if not secret and hub.anonymous_budget < 0:
            limit = {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": str(int(hub.now.timestamp()) + 3600)}
            return {"message": "API rate limit exceeded"}, 403, limit
        return None

    @app.after_request
    def depart(response):
        return app.make_response(failure()) if g.fault and g.fault.stored else response

    @app.teardown_request
    def leave(error):
        hub.changed.notify_all()
        hub.changed.release()

    @app.errorhandler(HTTPException)
    def refuse(error):
        return error.response or ({"message": error.description}, error.code)


def accounts(app, hub):
    installation = {
        "id": INSTALLATION,
        "app_slug": "stopgap",
        "permissions": {"issues": "write", "contents": "read", "metadata": "read"},
    }

    def require_app():
        try:
            jwt.decode(g.jwt, hub.public_key, ["RS256"], issuer=APP_ID)
        except jwt.PyJWTError:
            abort(401, "A JSON web token could not be decoded")

    @app.get("/user")
    def me():
        return abort(403, "Not accessible by integration") if g.login.endswith("[bot]") else user(g.login)

    @app.get("/app")
    def about():
        require_app()
        return {"id": int(APP_ID), "slug": APP_LOGIN.removesuffix("[bot]")}

    @app.get("/app/installations")
    def installations():
        require_app()
        return [installation] if hub.installed else []

    @app.get("/repos/<owner>/<name>/installation")
    def installed_on(owner, name):
        require_app()
        return installation if hub.installed and owner.lower() in hub.owners else abort(404)

    @app.post("/app/installations/<int:id>/access_tokens")
    def mint(id):
        require_app()
        token = f"ghs_{next(hub.ids)}"
        hub.tokens[token] = APP_LOGIN
        return {"token": token, "expires_at": "2099-01-01T00:00:00Z"}, 201

    @app.get("/app/hook/deliveries")
    def deliveries():
        require_app()
        found = [
            {"id": id, "guid": guid, "status_code": status, "delivered_at": time(at)}
            for id, (guid, status, at) in enumerate(hub.deliveries)
        ]
        return page(hub, found[::-1], "cursor")

    @app.post("/app/hook/deliveries/<int:id>/attempts")
    def deliver_again(id):
        require_app()
        hub.redelivered.append(hub.deliveries[id][0])
        return {}, 202

    @app.get("/installation/repositories")
    def granted():
        found = [{"full_name": repo.name} for repo in hub.repos.values() if repo.name.startswith("acme/")]
        return {"total_count": len(found), "repositories": found}

    @app.get("/repos/<owner>/<name>/collaborators/<login>/permission")
    def permission(owner, name, login):
        role = ROLES.get(login, "read")
        return {"permission": "read" if role == "triage" else role, "role_name": role} if g.login else abort(401)

    @app.post("/graphql")
    def graphql():
        if not g.login:
            abort(401)
        if "viewer" in request.json["query"]:
            return {"data": {"viewer": {"login": g.login}}}
        asked = request.json["variables"]
        original = find_issue(hub, asked["owner"], asked["name"], asked["number"]).duplicate_of
        node = original and {"number": original[1], "repository": {"nameWithOwner": original[0]}}
        return {"data": {"repository": {"issue": {"duplicateOf": node}}}}


def reading(app, hub):
    @app.get("/repos/<owner>/<name>")
    def repository(owner, name):
        repo = find_repo(hub, owner, name)
        return {
            "full_name": repo.name,
            "html_url": f"{hub.web_url}/{repo.name}",
            "default_branch": repo.default_branch,
            "private": repo.private,
            "archived": repo.archived,
            "has_issues": True,
            "fork": bool(repo.parent),
            **({"parent": {"full_name": repo.parent}} if repo.parent else {}),
        }

    @app.get("/repos/<owner>/<name>/issues")
    def issues(owner, name):
        repo, query = find_repo(hub, owner, name), request.args
        found = [
            issue
            for issue in repo.issues.values()
            if not (issue.deleted or issue.moved_to)
            and query.get("state", "open") in ("all", "open" if issue.open else "closed")
            and query.get("since", "") <= time(issue.updated_at)
            and query.get("creator", issue.author) == issue.author
            and ("labels" not in query or query["labels"] in map(str.lower, issue.labels))
        ]
        found.sort(key=lambda issue: issue.updated_at if query.get("sort") == "updated" else issue.at, reverse=True)
        return page(hub, [issue_json(hub, repo, issue) for issue in found])

    @app.get("/repos/<owner>/<name>/issues/comments")
    def all_comments(owner, name):
        repo = find_repo(hub, owner, name)
        found = [
            comment_json(comment) | {"issue_url": f"{hub.url}/repos/{repo.name}/issues/{issue.number}"}
            for issue in repo.issues.values()
            for comment in issue.comments
            if not (issue.deleted or issue.moved_to)
            and request.args.get("since", "") <= time(comment.edited or comment.at)
        ]
        order = "updated_at" if request.args.get("sort") == "updated" else "id"
        return page(hub, sorted(found, key=lambda comment: comment[order], reverse=True))

    @app.get("/repos/<owner>/<name>/milestones")
    def milestones(owner, name):
        found = find_repo(hub, owner, name).milestones.items()
        return page(
            hub,
            [
                {"title": title, "closed_at": time(at)}
                for title, at in found
                if request.args.get("state") == "all" or not at
            ],
        )

    @app.get("/repos/<owner>/<name>/releases")
    def releases(owner, name):
        found = find_repo(hub, owner, name).releases.items()
        return page(hub, [{"tag_name": tag, "draft": False, "published_at": time(at)} for tag, at in found])

    @app.get(ISSUE)
    def issue(owner, name, number):
        return issue_json(hub, find_repo(hub, owner, name), find_issue(hub, owner, name, number))

    @app.get(f"{ISSUE}/comments")
    def comments(owner, name, number):
        return page(hub, [comment_json(comment) for comment in find_issue(hub, owner, name, number).comments])

    @app.get(f"{ISSUE}/events")
    def events(owner, name, number):
        found = [
            {"event": event.name, "actor": user(event.actor), "created_at": time(event.at)}
            | ({"label": {"name": event.label}} if event.label else {})
            | ({"rename": event.rename} if event.rename else {})
            for event in find_issue(hub, owner, name, number).events
        ]
        return page(hub, found)


def writing(app, hub):
    def body():
        return request.json["body"] if len(request.json["body"]) <= 65536 else abort(422, "Body is too long")

    def writable(owner, name, number=None):
        repo = find_repo(hub, owner, name)
        issue = number and find_issue(hub, owner, name, number)
        if not g.login or repo.archived or (issue and issue.locked):
            abort(403 if g.login else 401)
        return issue or repo

    @app.post("/repos/<owner>/<name>/issues")
    def open_issue(owner, name):
        repo = writable(owner, name)
        issue = repo.issue(by=g.login, title=request.json["title"], body=body())
        for label in request.json.get("labels", ()):
            issue.label(label, g.login)
        return issue_json(hub, repo, issue), 201

    @app.patch(ISSUE)
    def edit_issue(owner, name, number):
        issue = writable(owner, name, number)
        issue.body = body() if "body" in request.json else issue.body
        if request.json.get("state") == "open" and not issue.open:
            issue.reopen(g.login)
        if request.json.get("state") == "closed" and issue.open:
            issue.close(request.json.get("state_reason", "completed"), g.login)
        return issue_json(hub, find_repo(hub, owner, name), issue)

    @app.post(f"{ISSUE}/comments")
    def comment(owner, name, number):
        return comment_json(writable(owner, name, number).say(body(), g.login)), 201

    @app.route("/repos/<owner>/<name>/issues/comments/<int:id>", methods=["PATCH", "DELETE"])
    def edit_comment(owner, name, id):
        issues = writable(owner, name).issues.values()
        issue, found = next(((i, c) for i in issues for c in i.comments if c.id == id), None) or abort(404)
        if request.method == "DELETE":
            issue.comments.remove(found)
            return "", 204
        found.body, found.edited = body(), hub.stamp()
        return comment_json(found)

    @app.post(f"{ISSUE}/labels")
    def add_labels(owner, name, number):
        issue = writable(owner, name, number)
        for label in request.json["labels"]:
            issue.label(label, g.login)
        return [{"name": label} for label in issue.labels]

    @app.delete(f"{ISSUE}/labels/<path:label>")
    def remove_label(owner, name, number, label):
        issue = writable(owner, name, number)
        issue.unlabel(label if label in issue.labels else abort(404), g.login)
        return [{"name": label} for label in issue.labels]


def cloning(app, hub):
    """Git's smart HTTP protocol, version 2."""

    @app.get("/<owner>/<name>.git/info/refs")
    @app.post("/<owner>/<name>.git/git-upload-pack")
    def upload_pack(owner, name):
        git_dir = find_repo(hub, owner, name).git_dir or abort(404)
        advertise = ["--advertise-refs"] if request.method == "GET" else []
        done = subprocess.run(
            ["env", "GIT_PROTOCOL=version=2", "git", "upload-pack", "--stateless-rpc", *advertise, git_dir],
            input=request.get_data(),
            capture_output=True,
            check=True,
        )
        return Response(
            done.stdout, content_type=f"application/x-git-upload-pack-{'advertisement' if advertise else 'result'}"
        )


def find_repo(hub, owner, name):
    repo = hub.repos.get(f"{owner}/{name}".lower())
    return repo if repo and (g.login or not repo.private) else abort(404, "Not Found")


def find_issue(hub, owner, name, number):
    issue = find_repo(hub, owner, name).issues.get(number) or abort(404, "Not Found")
    if issue.moved_to:
        url = "{}/repos/{}/issues/{}".format(hub.url, *issue.moved_to)
        abort(make_response({"message": "Moved Permanently", "url": url}, 301, {"Location": url}))
    return abort(410, "This issue was deleted") if issue.deleted else issue


def page(hub, items, by="page"):
    number = int(request.args.get(by, 1))
    following = f'<{hub.url}{request.path}?{urlencode({**request.args, by: number + 1})}>; rel="next"'
    return items[(number - 1) * PAGE : number * PAGE], 200, {"Link": following} if len(items) > number * PAGE else {}


def time(moment):
    return moment and f"{moment:%Y-%m-%dT%H:%M:%SZ}"


def user(login):
    return login and {"login": login, "type": "Bot" if login.endswith("[bot]") else "User"}


def comment_json(comment):
    times = {"created_at": time(comment.at), "updated_at": time(comment.edited or comment.at)}
    return {
        "id": comment.id,
        "node_id": f"IC_{comment.id}",
        "user": user(comment.author),
        "body": comment.body,
        **times,
    }


def issue_json(hub, repo, issue):
    merged_at = time(issue.closed_at) if issue.pull == "merged" else None
    return {
        "number": issue.number,
        "repository_url": f"{hub.url}/repos/{repo.name}",
        "title": issue.title,
        "body": issue.body or None,
        "user": user(issue.author),
        "state": "open" if issue.open else "closed",
        "state_reason": None if issue.pull else issue.reason,
        "labels": [{"name": label} for label in issue.labels],
        "locked": issue.locked,
        "comments": len(issue.comments),
        "created_at": time(issue.filed or issue.at),
        "updated_at": time(issue.updated_at),
        "closed_at": time(issue.closed_at),
        "closed_by": user(issue.closed_by),
        **({"pull_request": {"merged_at": merged_at}, "draft": issue.draft} if issue.pull else {}),
    }
