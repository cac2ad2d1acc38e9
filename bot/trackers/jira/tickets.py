"""Turns an issue, as Jira's API gives it, into a ticket."""

from typing import Any

from bot import rulebook
from bot.model import Ticket, is_jira_key
from bot.trackers.sites import time_of

STATE_FIELDS = ("status",)
ALL_FIELDS = ("status", "summary", "updated", "resolution", "resolutiondate", "issuelinks")


def state_only(cited: str, issue: dict[str, Any]) -> Ticket:
    """All that a public repository may learn."""
    # Each site names its own statuses. Their categories are fixed.
    status = issue["fields"].get("status") or {}
    category = (status.get("statusCategory") or {}).get("key")
    if category == "done":
        return Ticket(cited, "closed")
    if category in ("new", "indeterminate"):
        return Ticket(cited, "open")
    return Ticket(cited, "unreadable", "Jira does not say whether it is open")


def in_full(cited: str, issue: dict[str, Any]) -> Ticket:
    bare = state_only(cited, issue)
    if not bare.known:
        return bare
    fields = issue["fields"]
    key = issue["key"] if is_jira_key(issue["key"]) else cited
    title = str(fields.get("summary") or "")
    if bare.state == "open":
        return Ticket(key, "open", touched_at=time_of(fields.get("updated")), title=title)
    resolution = _resolution(fields)
    return Ticket(
        key,
        "closed",
        closed_at=time_of(fields.get("resolutiondate")),
        declined=resolution in rulebook.load("jira")["declined"],
        duplicate_of=_original(fields),
        title=title,
    )


def _resolution(fields: dict[str, Any]) -> str:
    resolution = fields.get("resolution") or {}
    return (resolution.get("name") or "").lower()


def _original(fields: dict[str, Any]) -> str | None:
    """The outward end of a Duplicate link reads "this issue duplicates that one"."""
    names = rulebook.load("jira")["duplicate"]
    if _resolution(fields) not in names:
        return None
    for link in fields.get("issuelinks") or ():
        if link["type"]["name"].lower() in names and "outwardIssue" in link:
            key: str = link["outwardIssue"]["key"]
            if is_jira_key(key):
                return key
    return None
