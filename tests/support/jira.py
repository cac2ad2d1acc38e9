"""A stand-in for Jira on loopback, written from Atlassian's REST documentation for Cloud and for Data Center."""

import base64
import re
from contextlib import contextmanager
from dataclasses import dataclass, field

from flask import Flask, abort, request

from tests.support.loopback import on_loopback

EMAIL, TOKEN = "bot@example.invalid", "s3cret-jira-token"
SECRET = "Project Nightjar"  # in every piece of text that Jira holds
PAGE = 40  # Data Center cuts `maxResults` down to what its administrator allows


@dataclass
class JiraIssue:
    id: int
    key: str
    category: str = "indeterminate"
    resolution: str | None = None
    updated: str = "2029-12-19T09:30:00.000+0100"
    duplicates: str | None = None
    old_keys: list[str] = field(default_factory=list)

    def resolve(self, resolution="Done"):
        self.category, self.resolution = "done", resolution
        return self

    def move(self, key):
        self.old_keys.append(self.key)
        self.key = key
        return self

    def json(self, wanted):
        link = {"type": {"name": "Duplicate", "outward": "duplicates"}, "outwardIssue": {"key": self.duplicates}}
        fields = {
            "summary": SECRET,
            "status": {"name": f"With {SECRET}", "statusCategory": {"key": self.category, "name": SECRET}},
            "updated": self.updated,
            "resolution": self.resolution and {"name": self.resolution, "description": SECRET},
            "resolutiondate": self.resolution and self.updated,
            "issuelinks": [link] if self.duplicates else [],
        }
        return {"id": str(self.id), "key": self.key, "fields": {name: fields[name] for name in wanted or fields}}


@dataclass
class Jira:
    cloud: bool
    url: str = ""
    is_open_to_all: bool = False
    issues: list[JiraIssue] = field(default_factory=list)
    faults: list[tuple] = field(default_factory=list)  # answers to give first: body, status, headers
    requests: list[str] = field(default_factory=list)
    asked: list[str] = field(default_factory=list)  # keys

    def issue(self, key, **fields):
        self.issues.append(JiraIssue(10000 + len(self.issues), key, **fields))
        return self.issues[-1]

    def find(self, keys):
        self.asked += keys
        return [issue for issue in self.issues if {issue.key, *issue.old_keys} & set(keys)]


@contextmanager
def serve(jira: Jira):
    app = Flask("jira")
    context = "" if jira.cloud else "/jira"

    @app.before_request
    def arrive():
        jira.requests.append(f"{request.method} {request.path}")
        if jira.faults:
            return jira.faults.pop(0)
        basic = base64.b64encode(f"{EMAIL}:{TOKEN}".encode()).decode()
        if jira.is_open_to_all and "Authorization" not in request.headers:
            return None
        if request.headers.get("Authorization") != (f"Basic {basic}" if jira.cloud else f"Bearer {TOKEN}"):
            return {"errorMessages": [f"{SECRET} refuses {request.headers.get('Authorization')}"]}, 401
        return None

    @app.post("/rest/api/3/issue/bulkfetch")
    def bulk_fetch():
        keys = request.json["issueIdsOrKeys"]
        if not jira.cloud or not 0 < len(keys) <= 100:
            abort(400 if jira.cloud else 404)
        return {"issues": [issue.json(request.json.get("fields")) for issue in jira.find(keys)], "issueErrors": []}

    @app.post(f"{context}/rest/api/2/search")
    def search():
        if jira.cloud:
            abort(410)
        query = request.json
        keys = re.findall(r'"([^"]+)"', re.fullmatch(r"key in \((.+)\)(?: ORDER BY key)?", query["jql"])[1])
        found = jira.find(keys)
        missing = set(keys).difference(*([issue.key, *issue.old_keys] for issue in found))
        if missing and query.get("validateQuery", True):
            return {"errorMessages": [f"An issue with key '{min(missing)}' does not exist for field 'key'."]}, 400
        start, most = query.get("startAt", 0), min(query.get("maxResults", 50), PAGE)
        issues = [issue.json(query.get("fields")) for issue in found[start : start + most]]
        return {"startAt": start, "maxResults": most, "total": len(found), "issues": issues}

    with on_loopback(app) as url:
        jira.url = url + context
        yield jira
