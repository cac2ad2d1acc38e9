"""Runs the query for unchanged issues on the stand-in's state, with a schema of just the parts that it may use."""

from flask import abort, g, request
from graphql import GraphQLError, build_schema, execute_sync, parse

from tests.support.hub import ROLES
from tests.support.hub_enterprise import REFUSAL

_EVENTS = ["Closed", "Reopened", "Labeled", "Unlabeled", "Assigned", "Unassigned", "Milestoned", "Demilestoned"]
_EVENTS += ["RenamedTitle", "Pinned", "Transferred", "UnmarkedAsDuplicate", "ConvertedToDiscussion"]
_SHARED = """number: Int, title: String, body: String, locked: Boolean, state: String, author: Actor,
  createdAt: String, updatedAt: String, closedAt: String, repository: Repository,
  labels(first: Int): Labels, comments(first: Int, orderBy: Any): Comments"""
SCHEMA = build_schema(
    f"""scalar Any
type Query {{ repository(owner: String, name: String): Repository, nodes(ids: [ID]): [IssueComment] }}
type Repository {{
  nameWithOwner: String, isPrivate: Boolean, issueOrPullRequest(number: Int): IssueOrPullRequest,
  issues(first: Int, orderBy: Any, filterBy: Any): Issues, pullRequests(first: Int, orderBy: Any): Issues,
  milestones(first: Int): Dates, releases(first: Int): Dates, collaborators(login: String, first: Int): Rights
}}
union IssueOrPullRequest = Issue | PullRequest
type Issue {{ {_SHARED}, stateReason: String, duplicateOf: Issue, timelineItems(itemTypes: [Any], last: Int): Events }}
type PullRequest {{ {_SHARED}, mergedAt: String }}
type IssueComment {{ fullDatabaseId: ID, body: String, updatedAt: String, authorAssociation: String, author: Actor }}
type Actor {{ login: String }}
type Label {{ name: String }}
type Dated {{ title: String, closedAt: String, tagName: String, isDraft: Boolean, publishedAt: String }}
type Right {{ permission: String }}
type Rights {{ edges: [Right] }}
type Issues {{ totalCount: Int, nodes: [Issue] }}
type Labels {{ nodes: [Label] }}
type Comments {{ totalCount: Int, nodes: [IssueComment] }}
type Dates {{ totalCount: Int, nodes: [Dated] }}
type Events {{ nodes: [Event] }}
union Event = {" | ".join(f"{name}Event" for name in _EVENTS)}
"""
    + "".join(f"type {name}Event {{ createdAt: String, actor: Actor, closer: PullRequest }}" for name in _EVENTS)
)


def routes(app, hub):
    from tests.support.hub_http import comment_json, time

    def missing():
        raise GraphQLError("Could not resolve to a node", extensions={"type": "NOT_FOUND"})

    def actor(login):
        return login and {"login": login.removesuffix("[bot]")}

    def connection(items, show, first=0):
        return {"totalCount": len(items), "nodes": [show(item) for item in items[:first]]}

    def live(repo):
        return [issue for issue in repo.issues.values() if not (issue.deleted or issue.moved_to)]

    def comment(one):
        rest = comment_json(one)
        return {
            "fullDatabaseId": str(one.id),
            "body": one.body,
            "updatedAt": rest["updated_at"],
            "authorAssociation": rest.get("author_association", "NONE"),
            "author": actor(one.author),
        }

    def issue(repo, one):
        def comments(_, first=0, orderBy=None):
            return connection(sorted(one.comments, key=lambda c: c.edited or c.at, reverse=True), comment, first)

        def timeline(_, itemTypes, last):
            closer = {} if (repo.name, one.number) not in hub.closers else {"closer": {"number": 0}}
            named = (({"renamed": "renamed_title"}.get(event.name, event.name), event) for event in one.events)
            nodes = [
                {"__typename": f"{name.title().replace('_', '')}Event", "createdAt": time(event.at)}
                | {"actor": actor(event.actor), **closer}
                for name, event in named
                if f"{name.upper()}_EVENT" in itemTypes
            ]
            return {"nodes": nodes[-last:]}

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
            "repository": {"nameWithOwner": repo.name},
            "labels": {"nodes": [{"name": label} for label in one.labels]},
            "duplicateOf": original and {"number": original[1], "repository": {"nameWithOwner": original[0]}},
            "comments": comments,
            "timelineItems": timeline,
        }

    def repository(_, owner, name):
        repo = hub.repos.get(f"{owner}/{name}".lower()) or missing()
        if owner in hub.allow_listed:
            raise GraphQLError(REFUSAL.format(owner), extensions={"type": "FORBIDDEN"})

        def numbered(_, number):
            one = repo.issues.get(number)
            return issue(repo, one) if one and not (one.deleted or one.moved_to) else missing()

        def listing(pulls):
            def resolve(_, first=0, orderBy=None, filterBy=None):
                wanted = filterBy or {}
                found = [
                    one
                    for one in live(repo)
                    if bool(one.pull) == pulls
                    and wanted.get("createdBy", one.author) == one.author
                    and all(label in map(str.lower, one.labels) for label in wanted.get("labels", ()))
                ]
                found.sort(key=lambda one: one.updated_at, reverse=True)
                return connection(found, lambda one: issue(repo, one), first)

            return resolve

        def rights(_, login, first):
            return {"edges": [{"permission": ROLES[login].upper()}] if login in ROLES else []}

        milestones = [{"title": title, "closedAt": time(at)} for title, at in repo.milestones.items()]
        releases = [{"tagName": tag, "isDraft": False, "publishedAt": time(at)} for tag, at in repo.releases.items()]
        return {
            "nameWithOwner": repo.name,
            "isPrivate": repo.private,
            "issueOrPullRequest": numbered,
            "issues": listing(False),
            "pullRequests": listing(True),
            "collaborators": rights,
            "milestones": connection(milestones, dict, 100),
            "releases": connection(releases, dict, 100),
        }

    def nodes(_, ids):
        everything = (c for repo in hub.repos.values() for one in live(repo) for c in one.comments)
        found = {comment_json(one)["node_id"]: one for one in everything}
        return [comment(found[id]) if id in found else None for id in ids] if len(ids) <= 100 else missing()

    @app.before_request
    def answer():
        if request.path != "/graphql" or not request.json["query"].startswith("query Unchanged"):
            return None
        if not g.login:
            abort(401)
        result = execute_sync(SCHEMA, parse(request.json["query"]), {"repository": repository, "nodes": nodes})
        errors = [{"type": e.extensions["type"], "path": e.path, "message": e.message} for e in result.errors or ()]
        return {"data": result.data} | ({"errors": errors} if errors else {})
