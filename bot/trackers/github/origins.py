"""Reads the pull request that brought a commit in, for the issue that it works around."""

import re
from datetime import datetime
from functools import partial
from typing import Any

from bot.changes.closings import Message, find_closings
from bot.github.client import GitHubError, NotGitHub
from bot.github.issues import Issues
from bot.model import IssueRef, local_number
from bot.plan.blocks import InferredLink
from bot.scan import Target
from bot.scan.links import Home
from bot.settings import own_hosts
from bot.trackers.claims import worked_around

_MOST_CITED = 5


def origin(commit: str, issues: Issues, target: Target) -> InferredLink:
    """Only `around` and `closer` are set. Raises GitHubError if GitHub will not say."""
    name = issues.repository.name
    try:
        merged = [pull for pull in _pulls(commit, issues, target) if pull.get("merged_at") and _is_in(pull, name)]
        if not merged:
            return InferredLink()
        pull = min(merged, key=lambda pull: str(pull["merged_at"]))
        merge = int(pull["number"]), datetime.fromisoformat(pull["merged_at"])
    except (AttributeError, KeyError, TypeError, ValueError):
        raise NotGitHub from None
    title, description = pull.get("title") or "", pull.get("body") or ""
    messages = [Message("the description", description, markdown=True), Message("the title", title)]
    hosts = own_hosts(issues.client.api_url)
    closes = [str(closing.issue) for closing in find_closings(messages, name, hosts)]
    claimed = worked_around(title, description, closes, partial(_cited, Home(name, target.config, name, hosts=hosts)))
    refs = [ref for ref in claimed[:_MOST_CITED] if _is_issue(ref, issues)]
    closed_it = len(refs) == 1 and refs[0].lower() in map(str.lower, closes)
    around = tuple(_shortened(ref, name) for ref in refs)
    if closed_it:
        return InferredLink(around=around, closer=merge)
    return InferredLink(around=around)


def _cited(home: Home, text: str) -> list[str]:
    sure = (found for found in home.citations([text]) if found.role == "tracks" and not found.guessed)
    return [ref for ref in map(home.resolve, sure) if ref and IssueRef.parse(ref)]


def _shortened(ref: str, repository: str) -> str:
    if number := local_number(ref, repository):
        return f"#{number}"
    return ref


def _pulls(commit: str, issues: Issues, target: Target) -> list[Any]:
    path = f"/repos/{issues.repository.name}"
    try:
        return issues.client.pages(f"{path}/commits/{commit}/pulls", most=1)
    except GitHubError as error:
        if error.status not in (404, 422):
            raise
    # A server without that route. A squashed commit's subject has the number, unless that is another repository's.
    if not target.git or target.parent or target.config.renumbers:
        return []
    subject = target.git.messages([commit]).get(commit, "").partition("\n")[0]
    number = re.search(r"\(#([0-9]{1,9})\)\s*$", subject)
    if not number:
        return []
    try:
        return [issues.client.get(f"{path}/pulls/{number[1]}")]
    except GitHubError as error:
        if error.status != 404:
            raise
        return []


def _is_in(pull: dict[str, Any], repository: str) -> bool:
    """A fork's commit may have come through a pull request of its parent's, where numbers mean other issues."""
    base = (pull.get("base") or {}).get("repo") or {}
    return str(base.get("full_name", repository)).lower() == repository.lower()


def _is_issue(ref: str, issues: Issues) -> bool:
    """Another repository's is never written to, and is left for the tracker, which knows what may be shown."""
    number = local_number(ref, issues.repository.name)
    if not number:
        return True
    try:
        issue = issues.issue(IssueRef(issues.repository.name, number))
    except GitHubError as error:
        if error.status not in (404, 410):
            raise
        return False
    return not issue.is_pull and not issue.key
