"""What GraphQL is asked of an issue, and its answer in the form that REST has, so that one parser reads both."""

import re
from dataclasses import dataclass
from typing import Any

# The events that Stopgap looks at: their types in GraphQL, and their names in REST.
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
_HAPPENED = " ".join(f"... on {type} {{ createdAt actor {{ ...Who }} }}" for type in EVENTS)
_SHARED = """number title body locked createdAt updatedAt closedAt author { ...Who }
    labels(first: 100) { pageInfo { hasNextPage } nodes { name } }
    comments(first: 100) {
      totalCount pageInfo { hasNextPage }
      nodes { fullDatabaseId body createdAt updatedAt authorAssociation author { ...Who } }
    }"""
FRAGMENTS = f"""
fragment Who on Actor {{ __typename login }}
fragment Ticket on IssueOrPullRequest {{
  __typename
  ... on Issue {{
    {_SHARED}
    state stateReason duplicateOf {{ number repository {{ nameWithOwner }} }}
    events: timelineItems(itemTypes: [{_TYPES}], first: 100) {{
      pageInfo {{ hasNextPage }}
      nodes {{
        __typename {_HAPPENED}
        ... on LabeledEvent {{ label {{ name }} }} ... on UnlabeledEvent {{ label {{ name }} }}
      }}
    }}
    closing: timelineItems(itemTypes: [CLOSED_EVENT], last: 1) {{ nodes {{ ...Closing }} }}
  }}
  ... on PullRequest {{
    {_SHARED}
    pullState: state mergedAt isDraft
    closing: timelineItems(itemTypes: [CLOSED_EVENT], last: 1) {{ nodes {{ ...Closing }} }}
  }}
}}
fragment Closing on ClosedEvent {{ actor {{ ...Who }} }}"""


@dataclass(frozen=True)
class Node:
    issue: dict[str, Any]
    listings: dict[str, list[Any]]  # `comments` and `events`, unless one is too long for a page
    original: str | None  # of a duplicate


def read_node(found: dict[str, Any], repository: str) -> Node | None:
    """None if only REST can tell."""
    if found["labels"]["pageInfo"]["hasNextPage"]:
        return None
    original = None
    if duplicated := found.get("duplicateOf"):
        if found["stateReason"] == "NOT_PLANNED":  # what some servers call a duplicate
            return None
        original = f"{duplicated['repository']['nameWithOwner']}#{duplicated['number']}"
    listings = {}
    for part, read in (("comments", _comment), ("events", _event)):
        if part in found and not found[part]["pageInfo"]["hasNextPage"]:
            listings[part] = [read(item) for item in found[part]["nodes"]]
    return Node(_issue(found, repository), listings, original)


def _issue(found: dict[str, Any], repository: str) -> dict[str, Any]:
    issue = {
        "repository_url": repository,
        "number": found["number"],
        "title": found["title"],
        "body": found["body"],
        "user": _account(found["author"]),
        "labels": [label["name"] for label in found["labels"]["nodes"]],
        "locked": found["locked"],
        "comments": found["comments"]["totalCount"],
        "created_at": found["createdAt"],
        "updated_at": found["updatedAt"],
        "closed_at": found["closedAt"],
        "closed_by": next((_account(closing["actor"]) for closing in found["closing"]["nodes"]), None),
    }
    if found["__typename"] == "PullRequest":
        state = "open" if found["pullState"] == "OPEN" else "closed"
        return issue | {"state": state, "pull_request": {"merged_at": found["mergedAt"]}, "draft": found["isDraft"]}
    return issue | {"state": found["state"].lower(), "state_reason": (found["stateReason"] or "").lower() or None}


def _comment(found: dict[str, Any]) -> dict[str, Any]:
    return {
        "id": int(found["fullDatabaseId"]),
        "body": found["body"],
        "user": _account(found["author"]),
        "author_association": found["authorAssociation"],
        "created_at": found["createdAt"],
        "updated_at": found["updatedAt"],
    }


def _event(found: dict[str, Any]) -> dict[str, Any]:
    return {
        "event": EVENTS[found["__typename"]],
        "actor": _account(found["actor"]),
        "created_at": found["createdAt"],
        "label": found.get("label"),
    }


def _account(found: dict[str, str] | None) -> dict[str, str] | None:
    """GraphQL leaves "[bot]" out, and a person may have the name that is left."""
    if not found:
        return None
    if found["__typename"] == "Bot":
        return {"login": found["login"].removesuffix("[bot]") + "[bot]", "type": "Bot"}
    return {"login": found["login"], "type": "User"}
