"""Whether a stored REST answer says what GraphQL says now.

Texts are compared, not only times: those count whole seconds, and to edit a comment or rename a label need not move an
issue's. Where the two APIs merely spell a thing differently, the cost is a request.
"""

from collections.abc import Mapping, Sequence, Set
from typing import Any

from bot.github.issues import label_name, repository_of
from bot.github.rights import WRITING_ROLES, roles_in
from bot.github.views import EVENTS, Ref


def place(issue: Any) -> Ref:
    return repository_of(issue).lower(), issue["number"]


def same_issue(issue: Any, node: Any) -> bool:
    return (
        _same_ending(issue, node)
        and issue["repository_url"].endswith(f"/{node['repository']['nameWithOwner']}")
        and (issue["state"] == "open") == ((node.get("state") or node["pullState"]) == "OPEN")
        and issue["number"] == node["number"]
        and issue["title"] == node["title"]
        and (issue.get("body") or "") == node["body"]
        and issue["created_at"] == node["createdAt"]
        and issue["updated_at"] == node["updatedAt"]
        and issue.get("closed_at") == node["closedAt"]
        and bool(issue.get("locked")) == node["locked"]
        and _login(issue["user"]) == _login(node["author"])
        and issue["comments"] == node["count"]["totalCount"]
        and _names(issue["labels"]) == _names(node["labels"]["nodes"])
    )


def _same_ending(issue: Any, node: Any) -> bool:
    """Of a pull request, its merge. Of an issue, why it was closed, and by whom."""
    pull = issue.get("pull_request")
    if node["__typename"] == "PullRequest":
        return bool(pull) and pull.get("merged_at") == node["mergedAt"]
    if pull:
        return False
    reasons = {issue.get("state_reason") or ""}
    if is_duplicate(issue):
        reasons.add("not_planned")  # as GraphQL may give it
    if (node["stateReason"] or "").lower() not in reasons:
        return False
    closer, closings = issue.get("closed_by"), node["closing"]["nodes"]
    if issue["state"] == "closed" and closer and closings:
        return _login(closer) == _login(closings[0]["actor"])
    return True


def is_duplicate(issue: Any) -> bool:
    return bool(issue.get("state_reason") == "duplicate")


def same_comments(comments: Sequence[Any], node: Any) -> bool:
    """GraphQL gives the hundred that changed last. A new one or an edit is among them; the count shows a loss."""
    stored, latest = {str(comment["id"]): comment for comment in comments}, node["comments"]["nodes"]
    times = [one["updatedAt"] for one in latest]
    return (
        len(comments) == len(stored) == node["comments"]["totalCount"]
        and (len(latest) == len(stored) or (bool(times) and times == sorted(times, reverse=True)))
        and all(_same_comment(stored[str(one["fullDatabaseId"])], one) for one in latest)
    )


def _same_comment(comment: Any, node: Any) -> bool:
    return (
        (comment.get("body") or "", comment["updated_at"]) == (node["body"], node["updatedAt"])
        and _login(comment["user"]) == _login(node["author"])
        and comment.get("author_association", node["authorAssociation"]) == node["authorAssociation"]
    )


def same_events(events: Sequence[Any], node: Any) -> bool:
    names = set(EVENTS.values())
    stored = [(one["created_at"], one["event"], _login(one.get("actor"))) for one in events if one["event"] in names]
    latest = [(one["createdAt"], EVENTS[one["__typename"]], _login(one["actor"])) for one in node["events"]["nodes"]]
    return sorted(sorted(stored, key=lambda event: event[0])[-100:]) == sorted(latest)


def keeps_up(issues: Sequence[Any], query: Mapping[str, str], whole: bool, latest: Any, total: int) -> bool:
    """A listing can lag, or come back short. Such a one must not be taken for the truth until the next change."""
    listed = {issue["number"]: issue["updated_at"] for issue in issues if not issue.get("pull_request")}
    if whole and len(listed) < total:
        return False
    due = [node for node in latest["nodes"] if _fits(node, query)]
    if not whole:
        oldest = min(issue["updated_at"] for issue in issues)
        due = [node for node in due if node["updatedAt"] > oldest]
    return all(listed.get(node["number"]) == node["updatedAt"] for node in due)


def _fits(node: Any, query: Mapping[str, str]) -> bool:
    if "labels" in query and query["labels"].lower() not in map(str.lower, _names(node["labels"]["nodes"])):
        return False
    return "creator" not in query or _login({"login": query["creator"]}) == _login(node["author"])


def same_rights(rights: Any, edges: Sequence[Any]) -> bool:
    return _level(roles_in(rights)) == _level({edge["permission"].lower() for edge in edges})


def same_schedule(items: Sequence[Any], listed: Any) -> bool:
    def row(one: Any, *names: str) -> str:
        return repr([one.get(name) or None for name in names])

    stored = [row(one, "title", "closed_at", "tag_name", "draft", "published_at") for one in items]
    latest = [row(one, "title", "closedAt", "tagName", "isDraft", "publishedAt") for one in listed["nodes"]]
    return len(stored) == listed["totalCount"] and sorted(stored) == sorted(latest)


def _level(roles: Set[str]) -> str:
    if roles & WRITING_ROLES:
        return "write"
    if "triage" in roles:
        return "triage"
    return ""


def _login(account: Any) -> str:
    """GraphQL leaves "[bot]" out."""
    return str((account or {}).get("login", "ghost")).lower().removesuffix("[bot]")


def _names(labels: Sequence[Any]) -> list[str]:
    return sorted(map(label_name, labels))
