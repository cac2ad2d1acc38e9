"""Runs the query for many tickets on the stand-in's state, with a schema of just the parts that it may use."""

import re

from flask import abort, g, request
from graphql import GraphQLError, build_schema, execute_sync, parse

from tests.support.hub_enterprise import REFUSAL

_EVENTS = ["Closed", "Reopened", "Labeled", "Unlabeled", "Assigned", "Unassigned", "Milestoned", "Demilestoned"]
_EVENTS += ["RenamedTitle", "Pinned", "Transferred", "UnmarkedAsDuplicate", "ConvertedToDiscussion"]
_SHARED = """number: Int, title: String, body: String, locked: Boolean, state: String, author: Actor,
  createdAt: String, updatedAt: String, closedAt: String, repository: Repository, labels(first: Int): Labels,
  comments(first: Int): Comments, timelineItems(itemTypes: [Any], first: Int, last: Int): Events"""
SCHEMA = build_schema(
    f"""scalar Any
type Query {{ repository(owner: String, name: String): Repository }}
type Repository {{ nameWithOwner: String, isPrivate: Boolean, issueOrPullRequest(number: Int): IssueOrPullRequest }}
union IssueOrPullRequest = Issue | PullRequest
type Issue {{ {_SHARED}, stateReason: String, duplicateOf: Issue }}
type PullRequest {{ {_SHARED}, mergedAt: String, isDraft: Boolean }}
type IssueComment {{
  fullDatabaseId: ID, body: String, createdAt: String, updatedAt: String, authorAssociation: String, author: Actor
}}
interface Actor {{ login: String }}
type User implements Actor {{ login: String }}
type Bot implements Actor {{ login: String }}
type Label {{ name: String }}
type PageInfo {{ hasNextPage: Boolean }}
type Labels {{ pageInfo: PageInfo, nodes: [Label] }}
type Comments {{ totalCount: Int, pageInfo: PageInfo, nodes: [IssueComment] }}
type Events {{ pageInfo: PageInfo, nodes: [Event] }}
union Event = {" | ".join(f"{name}Event" for name in _EVENTS)}
"""
    + "".join(f"type {name}Event {{ createdAt: String, actor: Actor, label: Label }}" for name in _EVENTS)
)
_MOST_NODES = 500_000


def routes(app, hub):
    from tests.support import hub_http
    from tests.support.hub_http import time

    hub.heaviest = None  # how many issues a query can have, before it ends with partial data
    hub.batched = []  # the path in REST of each issue that a batch asked for
    hub.points = 0  # that the batches have cost

    def error(type, message):
        raise GraphQLError(message, extensions={"type": type})

    def fail_with_rest(*paths):
        """What a test has broken for REST cannot be had through GraphQL either."""
        for fault in hub.faults:
            if fault.times and any(re.search(fault.request, f"GET {path}") for path in paths):
                error("INTERNAL", "Something went wrong")

    def actor(login):
        if login in (None, "ghost"):  # a deleted account
            return None
        return {"__typename": "Bot" if login.endswith("[bot]") else "User", "login": login.removesuffix("[bot]")}

    def connection(items, show, first=0, last=0):
        g.connections += 1
        g.nodes += first or last
        shown = items[:first] if first else items[-last:]
        more = bool(first) and len(items) > first
        return {"totalCount": len(items), "pageInfo": {"hasNextPage": more}, "nodes": list(map(show, shown))}

    def comment(one):
        rest = hub_http.comment_json(one)
        return {
            "fullDatabaseId": str(one.id),
            "body": one.body,
            "createdAt": rest["created_at"],
            "updatedAt": rest["updated_at"],
            "authorAssociation": rest.get("author_association", "NONE"),
            "author": actor(one.author),
        }

    def type_of(event):
        return {"renamed": "renamed_title"}.get(event.name, event.name) + "_event"

    def event(one):
        return {
            "__typename": type_of(one).title().replace("_", ""),
            "createdAt": time(one.at),
            "actor": actor(one.actor),
            "label": {"name": one.label},
        }

    def issue(one):
        def timeline(_, itemTypes, **page):
            return connection([e for e in one.events if type_of(e).upper() in itemTypes], event, **page)

        original = one.duplicate_of
        return {
            "__typename": "PullRequest" if one.pull else "Issue",
            **{name: getattr(one, name) for name in ("number", "title", "body", "locked")},
            "state": "OPEN" if one.open else "MERGED" if one.pull == "merged" else "CLOSED",
            "stateReason": one.reason and one.reason.upper(),
            "author": actor(one.author),
            "createdAt": time(one.filed or one.at),
            "updatedAt": time(one.updated_at),
            "closedAt": time(one.closed_at),
            "mergedAt": time(one.closed_at) if one.pull == "merged" else None,
            "isDraft": one.draft,
            "duplicateOf": original and {"number": original[1], "repository": {"nameWithOwner": original[0]}},
            "labels": lambda _, first: connection(one.labels, lambda name: {"name": name}, first),
            "comments": lambda _, first: connection(one.comments, comment, first),
            "timelineItems": timeline,
        }

    def repository(_, owner, name):
        fail_with_rest(f"/repos/{owner}/{name}")
        if owner in hub.allow_listed:
            error("FORBIDDEN", REFUSAL.format(owner))
        repo = hub.repos.get(f"{owner}/{name}".lower()) or error("NOT_FOUND", "Could not resolve to a Repository")

        def numbered(_, number):
            g.issues += 1
            if hub.heaviest is not None and g.issues > hub.heaviest:
                error("RESOURCE_LIMITS_EXCEEDED", "Resource limits for this query exceeded.")
            path = f"/repos/{repo.name}/issues/{number}"
            hub.batched.append(path)
            fail_with_rest(path, f"{path}/comments?per_page=100", f"{path}/events?per_page=100")
            one = repo.issues.get(number)
            if not one or one.deleted or one.moved_to:
                error("NOT_FOUND", "Could not resolve to an issue or pull request")
            return issue(one)

        return {"nameWithOwner": repo.name, "isPrivate": repo.private, "issueOrPullRequest": numbered}

    @app.before_request
    def answer():
        if request.path != "/graphql" or not request.json["query"].startswith("query Tickets"):
            return None
        if not g.login:
            abort(401)
        g.issues = g.connections = g.nodes = 0
        result = execute_sync(SCHEMA, parse(request.json["query"]), {"repository": repository})
        hub.points += max(1, round(g.connections / 100))
        if g.nodes > _MOST_NODES:
            return {"errors": [{"type": "MAX_NODE_LIMIT_EXCEEDED", "message": "This query has too many nodes."}]}
        errors = [{"type": e.extensions["type"], "path": e.path, "message": e.message} for e in result.errors or ()]
        return {"data": result.data} | ({"errors": errors} if errors else {})
