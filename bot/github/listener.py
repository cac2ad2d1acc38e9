"""Finds the threads that may hold slash commands, or the replies that record them."""

import re
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from bot.github.client import GitHubError
from bot.github.issues import Issues

_MOST_PAGES = 30
_MOST_THREADS = 300  # where each costs a request
_TELLING = re.compile(r"(?i)/stopgap\b(?![./-]\w)|<!-- stopgap:v\d+ reply:")
_OWN_POST = re.compile(r"^<!-- stopgap:v\d+ (?!reply:)", re.MULTILINE)


def threads_with_commands(issues: Issues, since: datetime | None) -> list[int]:
    """With no `since`, it goes as far back as its limits allow."""
    base, query = f"/repos/{issues.repository.name}", {"since": f"{since:%Y-%m-%dT%H:%M:%SZ}"} if since else {}
    try:
        comments = issues.client.pages(
            f"{base}/issues/comments", most=_MOST_PAGES, within="", sort="created", direction="desc", **query
        )
        return sorted({int(comment["issue_url"].rpartition("/")[2]) for comment in comments if _tells(comment)})
    except GitHubError as error:
        if error.status != 404:
            raise
    # A server without that route may leave pull requests out of its issues, and not count their comments.
    recent = issues.client.pages(
        f"{base}/issues", most=_MOST_THREADS // 100, within="", state="all", sort="updated", **query
    )
    numbers = {issue["number"] for issue in recent if issue.get("comments", 1)}
    pulls = _or_nothing(issues, f"{base}/pulls", state="all", sort="updated", direction="desc")
    numbers |= {
        pull["number"] for pull in pulls if pull["state"] == "open" or pull["updated_at"] >= query.get("since", "")
    }
    return [
        n for n in sorted(numbers) if any(map(_tells, _or_nothing(issues, f"{base}/issues/{n}/comments", most=None)))
    ]


def _tells(comment: dict[str, Any]) -> bool:
    body = comment.get("body") or ""
    return _TELLING.search(body) is not None and not _OWN_POST.search(body)


def _or_nothing(issues: Issues, path: str, most: int | None = 1, **query: str) -> Iterable[Any]:
    try:
        return issues.client.pages(path, most=most, within="", **query)
    except GitHubError as error:
        if error.status not in (403, 404, 410):
            raise
        return ()
