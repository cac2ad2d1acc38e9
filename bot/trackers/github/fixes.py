"""The commit behind a merged pull request, or behind the closing of an issue."""

import re
from datetime import datetime, timedelta
from typing import Any

from bot.assess.pins import Fix
from bot.changes.closings import Message, find_closings
from bot.github.client import Client, GitHubError, NotGitHub, RateLimited
from bot.github.issues import repository_of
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


def read_fix(client: Client, ticket: Ticket, hosts: tuple[str, ...]) -> Fix | None:
    """Only a fix in the ticket's own repository counts: another may be private. Raises GitHubError."""
    ref = IssueRef.parse(ticket.ref)
    assert ref
    try:
        if ticket.is_pull:
            return _merged_fix(client, ref.repository, ref.number)
        closer = _closer(client, ref, ticket.closed_at, hosts)
        if isinstance(closer, int):
            return _merged_fix(client, ref.repository, closer)
        if closer:
            return Fix(ref.repository, _commit(closer))
        return None
    except (KeyError, TypeError, ValueError, AttributeError):
        raise NotGitHub from None


def read_closer(client: Client, ticket: Ticket, hosts: tuple[str, ...]) -> str | None:
    """The number of the pull request that closed an issue, or the commit. Empty for neither; None if GitHub fails."""
    ref = IssueRef.parse(ticket.ref)
    assert ref
    try:
        return str(_closer(client, ref, ticket.closed_at, hosts) or "")
    except GitHubError as error:
        return None if error.passing or isinstance(error, RateLimited) else ""
    except (KeyError, TypeError, ValueError, AttributeError):
        return ""


def _merged_fix(client: Client, repository: str, number: int) -> Fix | None:
    pull = client.get(f"/repos/{repository}/pulls/{number}")
    if not pull.get("merged_at"):  # until then `merge_commit_sha` is a trial merge
        return None
    commits = int(pull.get("commits") or 1)
    return Fix(repository, _commit(pull["merge_commit_sha"]), number, commits, pull.get("title") or "")


def _commit(id: str | None) -> str:
    if not re.fullmatch(r"[0-9a-f]{40}|[0-9a-f]{64}", id or ""):
        raise GitHubError("GitHub names no commit for it", 404)
    return str(id)


def _closer(client: Client, issue: IssueRef, closed_at: datetime | None, hosts: tuple[str, ...]) -> int | str | None:
    """A pull request's number, or a commit."""
    try:
        if client.auth:
            return _closer_by_graphql(client, issue)
    except GitHubError as error:
        if error.passing or isinstance(error, RateLimited):
            raise
    except (KeyError, TypeError, IndexError):
        pass
    return _closer_by_rest(client, issue, closed_at, hosts)


def _closer_by_graphql(client: Client, issue: IssueRef) -> int | str | None:
    owner, _, name = issue.repository.partition("/")
    data = client.query(_CLOSER, owner=owner, name=name, number=issue.number)
    closer = data["repository"]["issue"]["timelineItems"]["nodes"][-1]["closer"]
    if not closer or not issue.is_in(closer["repository"]["nameWithOwner"]):
        return None
    number_or_commit: int | str = closer.get("number") or closer["oid"]
    return number_or_commit


def _closer_by_rest(
    client: Client, issue: IssueRef, closed_at: datetime | None, hosts: tuple[str, ...]
) -> int | str | None:
    """REST names a commit that closed an issue, but no pull request. That one says so, and was merged just then."""
    path = f"/repos/{issue.repository}/issues/{issue.number}"
    try:
        events = client.pages(f"{path}/timeline")
    except GitHubError as error:
        if error.status != 404:
            raise
        events = client.pages(f"{path}/events")
    mentions = [event.get("source") or {} for event in events if event.get("event") == "cross-referenced"]
    sources = [mention.get("issue") or {} for mention in mentions]
    pulls = {int(source["number"]) for source in sources if _closed(source, issue, closed_at, hosts)}
    if len(pulls) == 1:
        return pulls.pop()
    return _closing_commit(events, issue)


def _closed(pull: dict[str, Any], issue: IssueRef, closed_at: datetime | None, hosts: tuple[str, ...]) -> bool:
    merged_at = (pull.get("pull_request") or {}).get("merged_at")
    if not merged_at or not closed_at:
        return False
    if abs(closed_at - datetime.fromisoformat(merged_at)) > _AT_THE_MERGE:
        return False
    if not issue.is_in(repository_of(pull)):
        return False
    closings = find_closings([Message("", pull.get("body") or "", markdown=True)], issue.repository, hosts)
    return any(closing.issue.number == issue.number and closing.issue.is_in(issue.repository) for closing in closings)


def _closing_commit(events: list[Any], issue: IssueRef) -> str | None:
    closings = [event for event in events if event.get("event") == "closed"]
    if not closings:
        return None
    url = closings[-1].get("commit_url")
    if url and f"/repos/{issue.repository}/".lower() not in url.lower():
        return None
    commit: str | None = closings[-1].get("commit_id")
    return commit
