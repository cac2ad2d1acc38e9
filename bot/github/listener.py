"""Lists a repository's recent comments, for the slash commands among them and the replies that record those."""

from collections import defaultdict
from datetime import datetime
from itertools import islice
from typing import Any

from bot.github.client import GitHubError
from bot.github.issues import Issues, parse_post
from bot.plan.observed import Post

_MOST_PAGES = 30  # when it looks back with no date
_MOST_THREAD_PAGES = 3  # where each thread costs a request


def recent_comments(issues: Issues, since: datetime | None) -> dict[int, list[Post]]:
    """By thread. With no `since`, it goes as far back as its limits allow."""
    base = f"/repos/{issues.repository.name}"
    query = {}
    if since:
        query["since"] = f"{since:%Y-%m-%dT%H:%M:%SZ}"
    try:
        listing = _latest(issues, f"{base}/issues/comments", query.get("since", ""))
        comments = [(int(comment["issue_url"].rpartition("/")[2]), comment) for comment in listing]
    except GitHubError as error:
        if error.status != 404:
            raise
        numbers = _recent_threads(issues, base, query)
        comments = [
            (n, comment) for n in numbers for comment in _or_nothing(issues, f"{base}/issues/{n}/comments", None)
        ]
    found = defaultdict(list)
    for number, comment in comments:
        found[number].append(parse_post(comment, comment["id"]))
    return found


def _latest(issues: Issues, path: str, since: str) -> list[Any]:
    """By their last change, so that the first page shows any edit. `since` would change the URL every time."""
    found: dict[int, Any] = {}
    pages = issues.client.each_page(path, "", {"sort": "updated", "direction": "desc"})
    if not since:
        pages = islice(pages, _MOST_PAGES)
    for page in pages:
        times = [comment.get("updated_at") or comment["created_at"] for comment in page]
        found |= {comment["id"]: comment for comment, time in zip(page, times, strict=True) if time >= since}
        if times and times[-1] < since and times == sorted(times, reverse=True):
            break
    return [found[id] for id in sorted(found, reverse=True)]


def _recent_threads(issues: Issues, base: str, query: dict[str, str]) -> list[int]:
    """For a server with no list of all comments. It may not count pull requests as issues, or date their comments."""
    recent = issues.client.pages(
        f"{base}/issues", most=_MOST_THREAD_PAGES, within="", state="all", sort="updated", **query
    )
    pulls = _or_nothing(issues, f"{base}/pulls", 1, state="all", sort="updated", direction="desc")
    numbers = {
        pull["number"] for pull in pulls if pull["state"] == "open" or pull["updated_at"] >= query.get("since", "")
    }
    return sorted(numbers | {issue["number"] for issue in recent if issue.get("comments", 1)})


def _or_nothing(issues: Issues, path: str, most: int | None, **query: str) -> list[Any]:
    try:
        return issues.client.pages(path, most=most, within="", **query)
    except GitHubError as error:
        if error.status not in (403, 404, 410):
            raise
        return []
