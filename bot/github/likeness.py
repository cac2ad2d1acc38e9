"""Whether a stored REST answer says what GraphQL says now.

Texts are compared, not only times: those count whole seconds, and to edit a comment or rename a label need not move an
issue's. Where the two APIs merely spell a thing differently, the cost is a request.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from bot.github.views import EVENTS, Ref

_WRITING = {"admin", "maintain", "write", "push"}


def place(issue: Any) -> Ref:
    return "/".join(issue["repository_url"].split("/")[-2:]).lower(), issue["number"]


def same_issue(issue: Any, node: Any) -> bool:
    pull = issue.get("pull_request")
    if node["__typename"] == "PullRequest":
        same_kind = bool(pull) and pull.get("merged_at") == node["mergedAt"]
    else:
        reason, closings = (node["stateReason"] or "").lower(), node["closing"]["nodes"]
        closer = issue.get("closed_by") if issue["state"] == "closed" else None
        same_kind = (
            not pull
            # GraphQL may give a duplicate as not planned.
            and reason in (issue.get("state_reason") or "", "not_planned" if is_duplicate(issue) else None)
            and (not (closer and closings) or _login(closer) == _login(closings[0]["actor"]))
        )
    return (
        same_kind
        and issue["repository_url"].endswith(f"/{node['repository']['nameWithOwner']}")
        and (issue["state"] == "open") == ((node.get("state") or node["pullState"]) == "OPEN")
        and (issue["number"], issue["title"], issue.get("body") or "") == (node["number"], node["title"], node["body"])
        and (issue["created_at"], issue["updated_at"]) == (node["createdAt"], node["updatedAt"])
        and (issue.get("closed_at"), bool(issue.get("locked"))) == (node["closedAt"], node["locked"])
        and (_login(issue["user"]), issue["comments"]) == (_login(node["author"]), node["count"]["totalCount"])
        and _names(issue["labels"]) == _names(node["labels"]["nodes"])
    )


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
    oldest = "" if whole else min(issue["updated_at"] for issue in issues)
    due = [
        node
        for node in latest["nodes"]
        if ("labels" not in query or query["labels"].lower() in map(str.lower, _names(node["labels"]["nodes"])))
        and ("creator" not in query or _login({"login": query["creator"]}) == _login(node["author"]))
        and node["updatedAt"] > oldest
    ]
    return (len(listed) >= total or not whole) and all(listed.get(node["number"]) == node["updatedAt"] for node in due)


def same_rights(rights: Any, edges: Sequence[Any]) -> bool:
    flags = (rights.get("user") or {}).get("permissions") or {}
    stored = {rights.get("role_name"), rights.get("permission"), *filter(flags.get, flags)}
    return _level(stored) == _level({edge["permission"].lower() for edge in edges})


def same_schedule(items: Sequence[Any], listed: Any) -> bool:
    def row(one: Any, *names: str) -> str:
        return repr([one.get(name) or None for name in names])

    stored = [row(one, "title", "closed_at", "tag_name", "draft", "published_at") for one in items]
    latest = [row(one, "title", "closedAt", "tagName", "isDraft", "publishedAt") for one in listed["nodes"]]
    return len(stored) == listed["totalCount"] and sorted(stored) == sorted(latest)


def _level(roles: set[Any]) -> str:
    return "write" if roles & _WRITING else "triage" if "triage" in roles else ""


def _login(account: Any) -> str:
    """GraphQL leaves "[bot]" out."""
    return str((account or {}).get("login", "ghost")).lower().removesuffix("[bot]")


def _names(labels: Sequence[Any]) -> list[str]:
    return sorted(label if isinstance(label, str) else label["name"] for label in labels)
