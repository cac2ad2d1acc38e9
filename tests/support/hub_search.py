"""Issue search, and the pull requests of a commit, for the GitHub stand-in."""

import re
from datetime import timedelta

from flask import abort, request


def routes(app, hub):
    from tests.support.hub_http import find_repo, issue_json, time

    hub.searches = []  # when each was made
    hub.merged = {}  # a commit, and the pull request that brought it in

    @app.get("/search/issues")
    def search():
        query = request.args["q"]
        if len(query) > 256 or len(re.findall(r"\b(?:AND|OR|NOT)\b", query)) > 5 or "is:issue" not in query:
            abort(422, "Validation Failed")
        hub.searches.append(hub.now)
        if sum(hub.now - at < timedelta(minutes=1) for at in hub.searches) > 30:
            return {"message": "API rate limit exceeded"}, 403, {"X-RateLimit-Remaining": "0"}
        repo = find_repo(hub, *re.search(r"repo:(\S+)/(\S+)", query).groups())
        terms = [words(term) for term in re.findall(r'"([^"]+)"', query)]
        is_advanced = not hub.version or tuple(map(int, hub.version.split("."))) >= (3, 18)
        is_bracketed = bool(re.search(r'is:issue \(".*"\)$', query))
        if is_bracketed and not (is_advanced and request.args.get("advanced_search") == "true"):
            abort(422, "Validation Failed")
        # In advanced search, what follows an OR has lost the qualifiers.
        elsewhere = terms[1:] if is_advanced and not is_bracketed else []
        found = [
            hit(issue_json(hub, home, issue))
            for home in sorted(hub.repos.values(), key=lambda home: home is repo)
            for issue in home.issues.values()
            if not (issue.pull or issue.deleted or issue.moved_to)
            and (text := words(" ".join([issue.title, issue.body, *(comment.body for comment in issue.comments)])))
            and any(term <= text for term in (terms if home is repo else elsewhere))
        ]
        return {"total_count": len(found), "incomplete_results": False, "items": found[:100]}

    @app.get("/repos/<owner>/<name>/commits/<sha>/pulls")
    def pulls_of(owner, name, sha):
        pull = hub.merged.get(sha)
        merged_at = time(pull.closed_at) if pull and pull.pull == "merged" else None
        facts = {"merged_at": merged_at, "base": {"repo": {"full_name": f"{owner}/{name}"}}}
        return [{"number": pull.number, "title": pull.title, "body": pull.body, **facts}] if pull else []


def hit(issue):
    """It does not say who closed the issue."""
    return {key: value for key, value in issue.items() if key != "closed_by"} | {"body": issue["body"] or ""}


def words(text):
    """GitHub splits words, so a hit need not have the term."""
    return set(re.findall(r"[a-z0-9]+", text.lower()))
