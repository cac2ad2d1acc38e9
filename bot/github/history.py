"""A dependency's history from the API, for where it cannot be cloned. It takes a request for each hundred commits."""

from graphlib import TopologicalSorter
from typing import Any
from urllib.parse import quote

from bot.assess.pins import Fix
from bot.assess.reverts import Commit, RevertStatus, fate_of
from bot.github.client import Client, GitHubError, NotGitHub

_MAX_COMMITS = 1000


def pinned_commit(client: Client, repository: str, revision: str) -> str:
    """Of a tag or a commit's id. The route for commits would take a branch too."""
    try:
        try:
            found = client.get(f"/repos/{repository}/git/ref/tags/{quote(revision)}")["object"]
            if found["type"] == "tag":
                found = client.get(f"/repos/{repository}/git/tags/{found['sha']}")["object"]
            return str(found["sha"])
        except GitHubError as error:
            if error.status != 404:
                raise
        commit = str(client.get(f"/repos/{repository}/commits/{quote(revision, safe='')}")["sha"])
    except (KeyError, TypeError):
        raise NotGitHub from None
    if not commit.startswith(revision.lower()):
        raise GitHubError("it is no commit or tag", 404)
    return commit


def read_fate(client: Client, fix: Fix, tip: str) -> RevertStatus:
    path = f"/repos/{fix.repository}"

    def commit(id: str) -> Commit:
        return _commit(client.get(f"{path}/commits/{id}"))

    try:
        if (later := _between(client, path, fix.commit, tip)) is None:
            return RevertStatus(False)
        merge = commit(fix.commit)
        own = [merge]
        if len(merge.parents) > 1:
            own = _between(client, path, merge.parents[0], merge.id) or own
        elif merge.number != fix.number:
            while len(own) < fix.rebased and own[-1].parents:
                own.append(commit(own[-1].parents[0]))
    except (KeyError, TypeError):
        raise NotGitHub from None
    return fate_of(fix.repository, fix.number or merge.number, own, later)


def _between(client: Client, path: str, old: str, new: str) -> list[Commit] | None:
    """Parents first, or None if `new` does not descend from `old`. Part of them would not do: it may miss a revert."""
    url = f"{path}/compare/{old}...{new}"
    first = client.get(url, per_page=100)
    if first["status"] not in ("ahead", "identical"):
        return None
    rows, total = first["commits"], first["total_commits"]
    if len(rows) < total <= _MAX_COMMITS:
        rows = client.pages(url, within="commits")
    commits = {commit.id: commit for commit in map(_commit, rows)}
    if len(commits) < total:
        raise GitHubError(f"the {total:,} commits since the fix are too many to list", 422)
    order = TopologicalSorter({id: commit.parents for id, commit in commits.items()}).static_order()
    return [commits[id] for id in order if id in commits]


def _commit(data: dict[str, Any]) -> Commit:
    return Commit(data["sha"], tuple(parent["sha"] for parent in data["parents"]), data["commit"]["message"])
