"""The git data API and the opening of pull requests, for the GitHub stand-in. A real repository holds the objects."""

import base64
import os
import subprocess
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from flask import abort, g, make_response, request

from tests.support.hub_pulls import BASE, Pull, change_pull, pull_json

IDENTITY = ("-c", "user.name=Stopgap", "-c", "user.email=bot@example.invalid")


@dataclass
class Limits:
    drafts: bool = True
    workflows: bool = False  # the permission


def routes(app, hub):
    from tests.support.hub_http import page

    hub.limits = Limits()

    def git(*args, stdin=b"", otherwise=(422, "Validation Failed"), raw=False, **env):
        folder = hub.repos["{owner}/{name}".format(**request.view_args).lower()].git_dir or abort(404, "Not Found")
        command = ["git", "-C", folder, *IDENTITY, *args]
        done = subprocess.run(command, input=stdin, capture_output=True, env=os.environ | env)
        if done.returncode:
            abort(*otherwise)
        return done.stdout if raw else done.stdout.decode().strip()

    find = partial(git, otherwise=(404, "Not Found"))

    def blob(data):
        return git("hash-object", "-w", "--stdin", stdin=data)

    def ref_json(ref):
        sha = find("rev-parse", "--verify", ref)
        return {"ref": ref, "object": {"type": git("cat-file", "-t", sha), "sha": sha}}

    def log(*revisions, otherwise=(404, "Not Found")):
        text = git("log", "-z", "--format=%H%n%P%n%B", *revisions, "--", otherwise=otherwise)
        return [
            {"sha": sha, "parents": [{"sha": p} for p in parents.split()], "commit": {"message": message.strip()}}
            for sha, parents, message in (entry.split("\n", 2) for entry in text.split("\0") if entry)
        ]

    def invalid(message):
        abort(make_response({"message": "Validation Failed", "errors": [{"message": message}]}, 422))

    @app.get(f"{BASE}/git/ref/<path:ref>")
    def read_ref(owner, name, ref):
        return ref_json(f"refs/{ref}")

    @app.get(f"{BASE}/git/tags/<sha>")
    def read_tag(owner, name, sha):
        header = dict(line.split(" ", 1) for line in find("cat-file", "tag", sha).partition("\n\n")[0].splitlines())
        return {"sha": sha, "tag": header["tag"], "object": {"type": header["type"], "sha": header["object"]}}

    @app.get(f"{BASE}/commits/<ref>")
    def listed_commit(owner, name, ref):
        return log("-1", ref, otherwise=(422, f"No commit found for SHA: {ref}"))[0]

    @app.get(f"{BASE}/compare/<old>...<new>")
    def compare(owner, name, old, new):
        ahead, behind = log("--reverse", f"{old}..{new}"), log(f"{new}..{old}")
        status = ("diverged" if behind else "ahead") if ahead else ("behind" if behind else "identical")
        counts = {"ahead_by": len(ahead), "behind_by": len(behind), "total_commits": len(ahead)}
        commits, _, headers = page(hub, ahead)
        return {"status": status, "commits": commits, **counts}, headers

    @app.get(f"{BASE}/git/commits/<sha>")
    def read_commit(owner, name, sha):
        tree, parents, message = find("show", "--no-patch", "--format=%T%n%P%n%B", sha).split("\n", 2)
        return {"sha": sha, "tree": {"sha": tree}, "parents": [{"sha": p} for p in parents.split()], "message": message}

    @app.get(f"{BASE}/contents/<path:path>")
    def read_file(owner, name, path):
        sha = find("rev-parse", "--verify", f"{request.args['ref']}:{path}")
        content = base64.encodebytes(git("cat-file", "blob", sha, raw=True)).decode()
        return {"type": "file", "path": path, "sha": sha, "encoding": "base64", "content": content}

    @app.post(f"{BASE}/git/blobs")
    def make_blob(owner, name):
        return {"sha": blob(base64.b64decode(request.json["content"]))}, 201

    @app.post(f"{BASE}/git/trees")
    def make_tree(owner, name):
        with TemporaryDirectory() as folder:
            staged = partial(git, GIT_INDEX_FILE=str(Path(folder, "index")))
            staged("read-tree", request.json["base_tree"])
            for entry in request.json["tree"]:
                if entry["path"].startswith(".github/workflows/") and not hub.limits.workflows:
                    abort(403, "Resource not accessible by integration")
                sha = entry.get("sha") or blob(entry["content"].encode())
                staged("update-index", "--add", "--cacheinfo", entry["mode"], sha, entry["path"])
            return {"sha": staged("write-tree")}, 201

    @app.post(f"{BASE}/git/commits")
    def make_commit(owner, name):
        parents = (part for parent in request.json["parents"] for part in ("-p", parent))
        return {"sha": git("commit-tree", request.json["tree"], *parents, stdin=request.json["message"].encode())}, 201

    @app.post(f"{BASE}/git/refs")
    def make_ref(owner, name):
        git("update-ref", request.json["ref"], request.json["sha"], "", otherwise=(422, "Reference already exists"))
        return ref_json(request.json["ref"]), 201

    @app.patch(f"{BASE}/git/refs/<path:ref>")
    def move_ref(owner, name, ref):
        sha, behind = request.json["sha"], (422, "Update is not a fast forward")
        if not request.json.get("force"):
            git("merge-base", "--is-ancestor", f"refs/{ref}", sha, otherwise=behind)
        git("update-ref", f"refs/{ref}", sha)
        return ref_json(f"refs/{ref}")

    @app.post(f"{BASE}/pulls")
    def open_pull(owner, name):
        asked, repo = request.json, hub.repos[f"{owner}/{name}".lower()]
        if asked["draft"] and not hub.limits.drafts:
            invalid("Draft pull requests are not supported in this repository.")
        if any(pull.open and (pull.home, pull.branch) == (repo.name, asked["head"]) for pull in hub.pulls.values()):
            invalid(f"A pull request already exists for {owner}:{asked['head']}.")
        head = git("rev-parse", "--verify", f"refs/heads/{asked['head']}")
        number = repo.issue(by=g.login, title=asked["title"], body=asked["body"], pull="unmerged").number
        texts = asked["body"], asked["title"], asked["base"], asked["head"]
        hub.pulls[number] = Pull(number, head, *texts, repo.name, author=g.login, draft=asked["draft"])
        repo.issues[number].draft = asked["draft"]
        return pull_json(hub.pulls[number]), 201

    @app.patch(f"{BASE}/pulls/<int:number>")
    def edit_pull(owner, name, number):
        pull = hub.pulls[number]
        is_open = pull.open and request.json.get("state") != "closed"
        title = request.json.get("title", pull.title)
        change_pull(hub, pull, g.login, title=title, body=request.json.get("body", pull.body), open=is_open)
        return pull_json(pull)
