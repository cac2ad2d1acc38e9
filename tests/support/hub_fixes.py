"""Merged pull requests, and what closed an issue, for the GitHub stand-in."""

from flask import g, request


def merge(repo, number, commit, commits=1, title="", body="", closes=None):
    pull = repo.issue(number, pull="merged", body=body).close()
    repo.hub.merges[repo.name, number] = {"merge_commit_sha": commit, "commits": commits, "title": title}
    repo.hub.merges[repo.name, number]["base"] = {"repo": {"full_name": repo.name}}
    if closes:
        repo.hub.closers[repo.name, closes.close().number] = number
    return pull


def routes(app, hub):
    """These answer only for what `merge` or `hub.closers` has recorded, and leave the rest to the other routes."""
    hub.merges, hub.closers = {}, {}  # a closer is a pull request's number, or a commit

    def closer(name, number):
        found = hub.closers.get((name, number))
        node = found and {"number" if isinstance(found, int) else "oid": found, "repository": {"nameWithOwner": name}}
        return {"data": {"repository": {"issue": {"timelineItems": {"nodes": [{"closer": node}]}}}}}

    def timeline(repo, number):
        found = hub.closers[repo.name, number]
        pulls = [pull for pull in repo.issues.values() if pull.pull == "merged" and f"#{number}" in pull.body]
        sources = (
            {
                "number": pull.number,
                "body": pull.body,
                "repository_url": f"{hub.url}/repos/{repo.name}",
                "pull_request": {"merged_at": pull.closed_at.isoformat()},
            }
            for pull in pulls
        )
        events = [{"event": "cross-referenced", "source": {"type": "issue", "issue": source}} for source in sources]
        commit, issue = found if isinstance(found, str) else None, repo.issues[number]
        closing = {"event": "closed", "actor": {"login": "alice"}, "created_at": issue.updated_at.isoformat()}
        url = commit and f"{hub.url}/repos/{repo.name}/commits/{commit}"
        return [*events, closing | {"commit_id": commit, "commit_url": url}]

    @app.before_request
    def answer():
        if request.path == "/graphql" and g.login and "closer" in request.json["query"]:
            asked = request.json["variables"]
            return closer(f"{asked['owner']}/{asked['name']}", asked["number"])
        match request.path.split("/")[1:]:
            case ["repos", owner, name, kind, number, *rest] if number.isdecimal() and request.method == "GET":
                key, repo = (f"{owner}/{name}", int(number)), hub.repos.get(f"{owner}/{name}".lower())
                if not repo or (repo.private and not g.login):
                    return None
                if (kind, rest) == ("pulls", []) and key in hub.merges:
                    return {"number": key[1], "merged_at": repo.issues[key[1]].closed_at.isoformat()} | hub.merges[key]
                if rest in (["timeline"], ["events"]) and key in hub.closers:
                    return [e for e in timeline(repo, key[1]) if rest == ["timeline"] or e["event"] == "closed"]
        return None
