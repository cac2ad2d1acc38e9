"""Everything that is not held to the descriptions, apart from the answers that a test injects with `hub.fail`."""

import re

# Paths that are not part of the API.
NOT_API = re.compile(
    r"\.git/(info/refs|git-upload-pack)$"  # git's own protocol
    r"|^/meta$"  # only an Enterprise Server is asked, and its version is not in github.com's description
)


def amended(name, schema):
    """Where the description is narrower than GitHub."""
    match name:
        case "issue-event-for-issue":  # it lacks `closed` and `reopened`, which the timeline's description has
            return schema | {"anyOf": [{"$ref": "#/components/schemas/state-change-issue-event"}, *schema["anyOf"]]}
        case "workflow-run":  # null once the fork is deleted: github/rest-api-description#1586
            home = {"$ref": "#/components/schemas/nullable-minimal-repository"}
            return schema | {"properties": schema["properties"] | {"head_repository": home}}
    return schema


def of_parameter(parameter):
    """Its schema. That of `created` wants a time, though its text says a range in the syntax of a search."""
    if parameter["name"] == "created":
        return {"type": "string", "pattern": r"^[<>]=?\d{4}-\d\d-\d\d$"}
    return parameter["schema"]


def undescribed(request, response):
    """Statuses that GitHub's guides give for the whole API, and that its description lists only here and there."""
    match response.status_code:
        case 301:  # "Best practices": any request may be redirected, as all under a transferred issue are
            return request.path.startswith("/repos/") and "Location" in response.headers
        case 304:  # "Best practices": conditional requests
            return request.method == "GET" and "If-None-Match" in request.headers
        case 401:  # "Authenticating": bad or missing credentials
            return True
        case 403 | 429:  # "Troubleshooting": a rate limit, or a permission that the token lacks
            return True
        case 404:  # "Troubleshooting": whatever the token may not see
            return request.path.startswith("/repos/")
    return False
