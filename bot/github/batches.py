"""Reads many issues, with their threads, in one GraphQL query. Whatever it cannot tell is left to REST.

A query that times out or exceeds GitHub's resource limits is not sent again. The next ones are a quarter of its size,
and after three such failures the sweep goes on with REST. REST also reads a thread with over 100 comments or events,
and tells whether a ticket that GraphQL does not find was deleted or moved.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import Any, Literal

from bot.github.client import Client, GitHubError, RateLimited
from bot.github.nodes import FRAGMENTS, Node, read_node
from bot.model import IssueRef

# Such a query costs 4 points, and may have 20,000 nodes of the 500,000 allowed. What binds is its ten seconds.
_SIZE = 50
_SPLIT = 4
_LARGEST = 2**31 - 1  # of GraphQL's integers
_TOO_HEAVY = ("RESOURCE_LIMITS_EXCEEDED", "MAX_NODE_LIMIT_EXCEEDED")
_ODD = (AttributeError, KeyError, TypeError, ValueError)  # an answer is not as described

Found = Node | Literal["no issue", "no repository"] | None


class Batches:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._size = _SIZE if client.auth else 0  # with no token there is no GraphQL
        self._expected: dict[IssueRef, None] = {}
        self._found: dict[IssueRef, Found] = {}
        self._private: dict[str, bool] = {}

    @cached_property
    def _graphql(self) -> Client:
        """Its limit and its failures are its own."""
        return self._client.aside()

    def expect(self, refs: Iterable[IssueRef]) -> None:
        """These will be asked for, so they may fill up the next queries."""
        self._expected |= dict.fromkeys(key for key in map(_key, refs) if key not in self._found and _fits(key))

    def find(self, ref: IssueRef) -> Found:
        """Raises only RateLimited."""
        key = _key(ref)
        while key not in self._found and _fits(key) and self._size and not self._client.stopped:
            others = (other for other in self._expected if other != key)
            self._read([key, *islice(others, self._size - 1)])
        return self._found.get(key)

    def is_private(self, ref: IssueRef) -> bool | None:
        """Of its repository. One that is not found counts as private."""
        repository = ref.repository.lower()
        if repository not in self._private:
            self.find(ref)
        return self._private.get(repository)

    def forget(self, ref: IssueRef) -> None:
        """REST is about to give something newer."""
        self._take(_key(ref), None)

    def _take(self, key: IssueRef, found: Found) -> None:
        self._found[key] = found
        self._expected.pop(key, None)

    def _read(self, keys: Sequence[IssueRef]) -> None:
        """It finds them all, or makes the next query smaller."""
        numbers = defaultdict(list)
        for key in keys:
            numbers[key.repository].append(key.number)
        try:
            answer = self._graphql.query_once(_query(numbers))
            errors = answer.get("errors") or ()
            if any(map(_is_too_heavy, errors)):
                self._size //= _SPLIT
            elif not all(error.get("path") for error in errors):
                self._size = 0  # an older server lacks a field, or GraphQL's points are used up
            else:
                spoilt = {tuple(error["path"][:2]) for error in errors if not _is_absence(error)}
                for at, repository in enumerate(numbers):
                    self._take_all(repository, numbers[repository], f"r{at}", answer["data"][f"r{at}"], spoilt)
        except RateLimited as limit:  # a secondary one, which REST shares
            self._client.stopped = limit
            raise
        except GitHubError as error:
            # A time-out costs extra points, so the same query is not sent again.
            self._size = self._size // _SPLIT if error.passing else 0
        except _ODD:
            self._size = 0

    def _take_all(
        self, repository: str, numbers: Sequence[int], alias: str, data: Any, spoilt: set[tuple[str, ...]]
    ) -> None:
        is_absent = not data and not any(path[0] == alias for path in spoilt)
        if data or is_absent:
            self._private[repository] = is_absent or data["isPrivate"]
        for number in numbers:
            found: Found = None
            if is_absent:
                found = "no repository"
            elif data and (alias, f"n{number}") not in spoilt:
                found = _node(data[f"n{number}"], data["nameWithOwner"])
            self._take(IssueRef(repository, number), found)
            if isinstance(found, Node):  # the repository may have been renamed, and its thread is read by the new name
                today = _key(IssueRef(data["nameWithOwner"], number))
                self._take(today, self._found.get(today, found))


def _node(data: Any, repository: str) -> Found:
    if not data:
        return "no issue"
    with suppress(*_ODD):
        return read_node(data, repository)
    return None


def _query(numbers: dict[str, list[int]]) -> str:
    fields = []
    for at, repository in enumerate(numbers):
        owner, name = map(json.dumps, repository.split("/"))
        issues = " ".join(f"n{n}: issueOrPullRequest(number: {n}) {{ ...Ticket }}" for n in numbers[repository])
        fields.append(f"r{at}: repository(owner: {owner}, name: {name}) {{ nameWithOwner isPrivate {issues} }}")
    return f"query Tickets {{ {' '.join(fields)} }}{FRAGMENTS}"


def _is_too_heavy(error: dict[str, Any]) -> bool:
    """A time-out, too, can come as an error in a 200."""
    return error.get("type") in _TOO_HEAVY or "timeout" in error.get("message", "")


def _is_absence(error: dict[str, Any]) -> bool:
    """Of a repository or an issue, and not of something inside one."""
    return error.get("type") == "NOT_FOUND" and len(error["path"]) <= 2


def _key(ref: IssueRef) -> IssueRef:
    return IssueRef(ref.repository.lower(), ref.number)


def _fits(ref: IssueRef) -> bool:
    return 0 <= ref.number <= _LARGEST
