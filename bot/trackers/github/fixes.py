"""The commit behind a merged pull request, or behind the closing of an issue."""

import re
from datetime import datetime, timedelta
from typing import Any

from bot.assess.pins import Fix
from bot.changes.closings import Message, find_closings
from bot.github.client import Client, GitHubError, NotGitHub, RateLimited
from bot.model import IssueRef, Ticket

_CLOSER = """query($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) {
    issue(number: $number) {
      timelineItems(itemTypes: [CLOSED_EVENT], last: 1) {
        nodes { ... on ClosedEvent { closer {
          ... on PullRequest { number repository { nameWithOwner } }
          ... on Commit { oid repository { nameWithOwner } }
        } } }
      }
    }
  }
}"""
_AT_THE_MERGE = timedelta(minutes=1)


def read_fix(client: Client, ticket: Ticket, host: str) -> Fix | None:
    """Only a fix in the ticket's own repository counts: another may be private. Raises GitHubError."""
    ref = IssueRef.parse(ticket.ref)
    assert ref
    try:
        closer = ref.number if ticket.is_pull else _closer(client, ref, ticket.closed_at, host)
        if not isinstance(closer, int):
            return Fix(ref.repository, _commit(closer)) if closer else None
        pull = client.get(f"/repos/{ref.repository}/pulls/{closer}")
        if not pull.get("merged_at"):  # until then `merge_commit_sha` is a trial merge
            return None
        size, title = int(pull.get("commits") or 1), pull.get("title") or ""
        return Fix(ref.repository, _commit(pull["merge_commit_sha"]), closer, size, title)
    except (KeyError, TypeError, ValueError, AttributeError):
        raise NotGitHub from None


def _commit(id: str | None) -> str:
    if not re.fullmatch(r"[0-9a-f]{40}|[0-9a-f]{64}", id or ""):
        raise GitHubError("GitHub names no commit for it", 404)
    return str(id)


def _closer(client: Client, issue: IssueRef, closed_at: datetime | None, host: str) -> int | str | None:
    """A pull request's number, or a commit."""
    owner, _, name = issue.repository.partition("/")
    known = client.answers.nodes.get((issue.repository.lower(), issue.number), {})
    if any(not closing["closer"] for closing in known.get("closing", {}).get("nodes", ())):
        return None  # closed by hand
    try:
        data = client.query(_CLOSER, owner=owner, name=name, number=issue.number) if client.auth else {}
        closer = data["repository"]["issue"]["timelineItems"]["nodes"][-1]["closer"]
        is_here = closer and issue.is_in(closer["repository"]["nameWithOwner"])
        return (closer.get("number") or closer["oid"]) if is_here else None
    except GitHubError as error:
        if error.passing or isinstance(error, RateLimited):
            raise
    except (KeyError, TypeError, IndexError):
        pass
    return _closer_by_rest(client, issue, closed_at, host)


def _closer_by_rest(client: Client, issue: IssueRef, closed_at: datetime | None, host: str) -> int | str | None:
    """REST names a commit that closed an issue, but no pull request. That one says so, and was merged just then."""
    path = f"/repos/{issue.repository}/issues/{issue.number}"
    try:
        events = client.pages(f"{path}/timeline")
    except GitHubError as error:
        if error.status != 404:
            raise
        events = client.pages(f"{path}/events")

    def closed_it(pull: dict[str, Any]) -> bool:
        merged_at = (pull.get("pull_request") or {}).get("merged_at")
        if not (merged_at and closed_at and abs(closed_at - datetime.fromisoformat(merged_at)) <= _AT_THE_MERGE):
            return False
        closings = find_closings([Message("", pull.get("body") or "", markdown=True)], issue.repository, host)
        is_here = issue.is_in("/".join(pull["repository_url"].split("/")[-2:]))
        return is_here and any(c.issue.number == issue.number and c.issue.is_in(issue.repository) for c in closings)

    sources = ((e.get("source") or {}).get("issue") or {} for e in events if e.get("event") == "cross-referenced")
    if len(pulls := {int(source["number"]) for source in sources if closed_it(source)}) == 1:
        return pulls.pop()
    last: dict[str, Any] = next((event for event in reversed(events) if event.get("event") == "closed"), {})
    is_here = f"/repos/{issue.repository}/".lower() in (last.get("commit_url") or f"{path}/").lower()
    return last.get("commit_id") if is_here else None
