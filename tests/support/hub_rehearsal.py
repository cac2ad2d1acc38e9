"""What only a rehearsal asks of the GitHub stand-in: deleting, the list of commits, and three small queries."""

import re
import subprocess

from flask import abort, request

from tests.support.hub_pulls import BASE


def routes(app, hub):
    from tests.support.hub_http import find_repo

    def git(owner, name, *args):
        command = ["git", "-C", find_repo(hub, owner, name).git_dir, *args]
        return subprocess.run(command, capture_output=True, text=True).stdout.split()

    @app.get(f"{BASE}/commits")
    def commits(owner, name):
        found = git(owner, name, "rev-list", f"-{request.args['per_page']}", "HEAD")
        return [{"sha": sha} for sha in found] or abort(409, "Git Repository is empty.")

    @app.delete(f"{BASE}/git/refs/<path:ref>")
    def delete_ref(owner, name, ref):
        git(owner, name, "update-ref", "-d", f"refs/{ref}")
        return "", 204

    @app.route(f"{BASE}/labels/<path:label>", methods=["GET", "DELETE"])
    def repository_label(owner, name, label):
        """A label is made by its first use, and outlasts its removal from an issue."""
        issues = find_repo(hub, owner, name).issues.values()
        if not any(event.label == label for issue in issues for event in issue.events):
            abort(404, "Not Found")
        if request.method == "GET":
            return {"name": label}
        for issue in issues:
            issue.labels = [other for other in issue.labels if other != label]
            issue.events = [event for event in issue.events if event.label != label]
        return "", 204

    @app.before_request
    def answer():
        if request.path != "/graphql" or not (query := request.json["query"]).startswith("query Rehearsal"):
            return None
        return {"data": {"repository": selected(query, **request.json["variables"])}}

    def selected(query, owner, name):
        if ref := re.search(r'qualifiedName: "(.*?)"', query):
            return {"ref": {"target": {"oid": git(owner, name, "rev-parse", ref[1])[0]}}}
        if number := re.search(r"number: (\d+)", query):
            asked = [{"requestedReviewer": {"login": login}} for login in hub.pulls[int(number[1])].reviewers]
            return {"pullRequest": {"reviewRequests": {"nodes": asked}}}
        runs = [
            {"title": run.title, "conclusion": run.conclusion and run.conclusion.upper(), "summary": run.summary}
            | {"annotations": {"totalCount": len(run.annotations)}}
            for run in hub.runs
            if run.head_sha in query
        ]
        return {"object": {"checkSuites": {"nodes": [{"checkRuns": {"nodes": runs}}]}}}
