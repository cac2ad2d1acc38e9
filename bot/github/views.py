"""Asks GraphQL about many issues, and about their repository's listings, in one query."""

import json
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from math import ceil
from typing import Any, NamedTuple

from bot.github.client import Client, GitHubError, RateLimited

Ref = tuple[str, int]  # the repository is in lower case
MISSING = "missing"  # GitHub said NOT_FOUND. After any other error, a field is left out.

# The events that a plan looks at: their types in GraphQL, and their names in REST.
EVENTS = {
    "ClosedEvent": "closed",
    "ReopenedEvent": "reopened",
    "LabeledEvent": "labeled",
    "UnlabeledEvent": "unlabeled",
    "AssignedEvent": "assigned",
    "UnassignedEvent": "unassigned",
    "MilestonedEvent": "milestoned",
    "DemilestonedEvent": "demilestoned",
    "RenamedTitleEvent": "renamed",
    "PinnedEvent": "pinned",
    "TransferredEvent": "transferred",
    "UnmarkedAsDuplicateEvent": "unmarked_as_duplicate",
    "ConvertedToDiscussionEvent": "converted_to_discussion",
}
_TYPES = " ".join(re.sub(r"\B(?=[A-Z])", "_", type).upper() for type in EVENTS)  # ClosedEvent is CLOSED_EVENT
_LATEST = "first: 100, orderBy: {field: UPDATED_AT, direction: DESC}"
_SHARED = (
    "number title body locked createdAt updatedAt closedAt author { login } repository { nameWithOwner } "
    "labels(first: 100) { nodes { name } } count: comments { totalCount }"
)
_COMMENT = "fullDatabaseId body updatedAt authorAssociation author { login }"
_COMMENTS = f"comments({_LATEST}) {{ totalCount nodes {{ {_COMMENT} }} }}"
_CLOSING = "nodes { ... on ClosedEvent { actor { login } closer { __typename } } }"
_HAPPENED = " ".join(f"... on {type} {{ createdAt actor {{ login }} }}" for type in EVENTS)
_FRAGMENTS = {
    "head": f"__typename ... on PullRequest {{ {_SHARED} mergedAt pullState: state }} ... on Issue {{ {_SHARED} "
    f"state stateReason closing: timelineItems(itemTypes: [CLOSED_EVENT], last: 1) {{ {_CLOSING} }} }}",
    "comments": f"... on Issue {{ {_COMMENTS} }} ... on PullRequest {{ {_COMMENTS} }}",
    "events": f"... on Issue {{ events: timelineItems(itemTypes: [{_TYPES}], last: 100) "
    f"{{ nodes {{ __typename {_HAPPENED} }} }} }}",
    # Only for a duplicate: an older server has no such field, and would refuse the whole query.
    "original": "... on Issue { duplicateOf { number repository { nameWithOwner } } }",
}

REPOSITORY = "nameWithOwner isPrivate"
LATEST_ISSUES = (
    f"issues({_LATEST}) {{ totalCount nodes {{ number title body state updatedAt author {{ login }} "
    "labels(first: 100) { nodes { name } } comments { totalCount } } }"
)
LATEST_PULLS = f"pullRequests({_LATEST}) {{ totalCount nodes {{ number updatedAt }} }}"
SCHEDULES = {
    "milestones": "listed: milestones(first: 100) { totalCount nodes { title closedAt } }",
    "releases": "listed: releases(first: 100) { totalCount nodes { tagName isDraft publishedAt } }",
}
_THREADS, _ISSUES = 120, 240  # in a query: a hundred tickets, and the issues that they lead to
_SPLIT = 4


class Part(NamedTuple):
    """Something asked of a repository. Each is a field of its own, so that an error in one spoils no other."""

    repository: str
    selection: str

    def graphql(self) -> str:
        owner, _, name = self.repository.partition("/")
        return f"repository(owner: {_text(owner)}, name: {_text(name)}) {{ {self.selection} }}"


class _IssueField(NamedTuple):
    ref: Ref
    fragments: Collection[str]

    def graphql(self) -> str:
        repository, number = self.ref
        spreads = " ".join(f"...{name}" for name in sorted(self.fragments))
        return Part(repository, f"issueOrPullRequest(number: {number}) {{ {spreads} }}").graphql()


class _CommentsField(NamedTuple):
    ids: Sequence[str]

    def graphql(self) -> str:
        return f"nodes(ids: {json.dumps(self.ids)}) {{ ... on IssueComment {{ updatedAt }} }}"


_Field = Part | _IssueField | _CommentsField


def count_of(query: Mapping[str, str]) -> str:
    """How many issues a REST listing with this query should have."""
    filters = []
    if "labels" in query:
        filters.append(f"labels: [{_text(query['labels'])}]")
    if "creator" in query:
        filters.append(f"createdBy: {_text(query['creator'])}")
    return f"issues(filterBy: {{{', '.join(filters)}}}) {{ totalCount }}"


def rights_of(login: str) -> str:
    return f"collaborators(login: {_text(login)}, first: 1) {{ edges {{ permission }} }}"


class Views:
    """What GraphQL shows now. A question that it did not answer has no entry."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self.issues: dict[Ref, Any] = {}
        self.parts: dict[Part, Any] = {}
        self.comments: dict[str, str] = {}  # when each was last edited, by node id
        self.failed = False

    def ask(self, issues: Mapping[Ref, Collection[str]], parts: Collection[Part], comments: Sequence[str] = ()) -> None:
        """`issues` has the fragments that are wanted of each. Raises only RateLimited."""
        threads = sum("comments" in wanted or "events" in wanted for wanted in issues.values())
        queries = max(1, ceil(threads / _THREADS), ceil(len(issues) / _ISSUES))
        fields: list[_Field] = [*sorted(parts)]
        fields += [_IssueField(ref, issues[ref]) for ref in sorted(issues, key=lambda ref: (len(issues[ref]), ref))]
        fields += [_CommentsField(comments[at : at + 100]) for at in range(0, len(comments), 100)]
        try:
            for batch in _dealt(fields, queries):
                self._send_or_split(batch)
        except RateLimited:
            raise
        except GitHubError:
            self.failed = True

    def _send_or_split(self, fields: Sequence[_Field]) -> None:
        try:
            self._send(fields)
        except GitHubError as error:
            if not error.passing:
                raise
            for smaller in _dealt(fields, _SPLIT):  # GitHub gives a query ten seconds
                self._send(smaller)

    def _send(self, fields: Sequence[_Field]) -> None:
        used = sorted({name for field in fields if isinstance(field, _IssueField) for name in field.fragments})
        query = " ".join(f"f{at}: {field.graphql()}" for at, field in enumerate(fields))
        fragments = "".join(f"\nfragment {name} on IssueOrPullRequest {{ {_FRAGMENTS[name]} }}" for name in used)
        answer = self._client.graphql(f"query Unchanged {{ {query} }}{fragments}")
        try:
            data, errors = answer["data"], answer.get("errors") or ()
            if not all(error.get("path") for error in errors) or not any(f"f{at}" in data for at in range(len(fields))):
                raise GitHubError("GraphQL refused the query", 400)  # its own budget may be used up
            spoilt = {error["path"][0] for error in errors if error.get("type") != "NOT_FOUND"}
            for at, field in enumerate(fields):
                if f"f{at}" not in spoilt:
                    self._take(field, data[f"f{at}"])
        except (AttributeError, KeyError, TypeError, ValueError):
            raise GitHubError("GraphQL gave no data", 400) from None

    def _take(self, field: _Field, found: Any) -> None:
        if isinstance(field, _CommentsField):
            self.comments |= {id: node["updatedAt"] for id, node in zip(field.ids, found, strict=True) if node}
        elif isinstance(field, Part):
            self.parts[field] = found or MISSING
        elif found:
            self.issues[field.ref] = found["issueOrPullRequest"] or MISSING
        else:
            self.issues[field.ref] = MISSING


def _dealt(fields: Sequence[_Field], hands: int) -> Iterator[Sequence[_Field]]:
    return (fields[at::hands] for at in range(min(hands, len(fields))))


def _text(value: str) -> str:
    return json.dumps(value, ensure_ascii=False)
