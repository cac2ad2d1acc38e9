"""The state of the GitHub stand-in, and what people do to it. `hub_http` serves it."""

import itertools
import re
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

APP_ID, APP_LOGIN, INSTALLATION = "12345", "stopgap[bot]", 100
TOKENS = {"bot-token": "widget-bot", "alice-token": "alice", "actions-token": "github-actions[bot]"}
LONG_AGO = datetime(2015, 1, 5, tzinfo=UTC)
ROLES = {"widget-bot": "admin", "alice": "admin", "tess": "triage"}


@dataclass
class Comment:
    id: int
    author: str
    body: str
    at: datetime
    edited: datetime | None = None


@dataclass
class Event:
    name: str
    actor: str
    at: datetime
    label: str | None = None
    rename: dict | None = None


@dataclass
class Issue:
    hub: "Hub" = field(repr=False)
    number: int
    author: str
    at: datetime
    title: str = "A bug"
    body: str = ""
    open: bool = True
    reason: str | None = None
    closed_at: datetime | None = None
    closed_by: str | None = None
    labels: list[str] = field(default_factory=list)
    comments: list[Comment] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    locked: bool = False
    pull: str | None = None  # "unmerged" or "merged"
    draft: bool = False
    duplicate_of: tuple[str, int] | None = None
    moved_to: tuple[str, int] | None = None
    deleted: bool = False
    filed: datetime | None = None  # if not at `at`

    @property
    def updated_at(self):
        return max([self.at, *(item.at for item in (*self.comments, *self.events))])

    @property
    def reopenings(self):
        return sum(event.name == "reopened" for event in self.events)

    def say(self, body, by="alice"):
        self.comments.append(Comment(next(self.hub.ids), by, body, self.hub.stamp()))
        return self.comments[-1]

    def close(self, reason="completed", by="alice"):
        self.open, self.reason, self.closed_by, self.closed_at = False, reason, by, self.hub.stamp()
        self.events.append(Event("closed", by, self.closed_at))
        return self

    def reopen(self, by="alice"):
        self.open, self.reason, self.closed_by, self.closed_at = True, "reopened", None, None
        self.events.append(Event("reopened", by, self.hub.stamp()))

    def retitle(self, title, by="alice"):
        self.events.append(Event("renamed", by, self.hub.stamp(), rename={"from": self.title, "to": title}))
        self.title = title

    def convert(self, by="alice"):
        """To a discussion."""
        self.close(by=by).locked = True
        self.events.append(Event("converted_to_discussion", by, self.closed_at))
        return self

    def label(self, name, by="alice"):
        if name.lower() not in map(str.lower, self.labels):
            self.labels.append(name)
            self.events.append(Event("labeled", by, self.hub.stamp(), name))

    def unlabel(self, name, by="alice"):
        self.labels.remove(name)
        self.events.append(Event("unlabeled", by, self.hub.stamp(), name))


@dataclass
class Repo:
    hub: "Hub" = field(repr=False)
    name: str
    private: bool = False
    archived: bool = False
    parent: str | None = None
    default_branch: str = "main"
    git_dir: str | None = None  # served over HTTP, to a token
    issues: dict[int, Issue] = field(default_factory=dict)
    milestones: dict[str, datetime | None] = field(default_factory=dict)  # when each was closed
    releases: dict[str, datetime] = field(default_factory=dict)

    def issue(self, number=None, by="alice", **fields):
        """One that is given its number is older than the code that cites it, and a person has just touched it."""
        at = self.hub.stamp()
        if number:
            fields = {"filed": LONG_AGO, "events": [Event("assigned", by, at)]} | fields
        number = number or max([1000, *self.issues]) + 1
        self.issues[number] = Issue(self.hub, number, by, at, **fields)
        return self.issues[number]

    def opened_with(self, key):
        """The issues whose description has a hidden block with this key."""
        return [issue for issue in self.issues.values() if f":v1 {key}" in issue.body and not issue.deleted]

    @property
    def dashboard(self):
        (issue,) = self.opened_with("dashboard")
        return issue


@dataclass
class Fault:
    request: str  # a pattern for "VERB /path?query"
    status: int | None = None
    json: object = None
    headers: dict = field(default_factory=dict)
    stored: bool = False  # the request takes effect before it fails
    times: float = 1
    skip: int = 0
    first: Callable[[], object] | None = None  # runs before the request is served


class Hub:
    def __init__(self):
        self.url = ""
        self.web_url = "https://github.com"
        self.now = datetime(2030, 1, 7, 12, tzinfo=UTC)
        self.ids = itertools.count(5000)
        self.repos: dict[str, Repo] = {}
        self.tokens = dict(TOKENS)
        self.public_key = None
        self.installed = True
        self.owners = {"acme"}  # whose repositories the App is installed on
        self.anonymous_budget = 60
        self.faults: list[Fault] = []
        self.chaos: Callable[[str], Fault | None] = lambda line: None  # for a request that no fault matches
        self.deliveries: list[tuple[str, int, datetime]] = []  # of webhooks: the GUID, the answer's status, the time
        self.redelivered: list[str] = []
        self.requests: list[str] = []
        self.changed = threading.Condition()

    def repo(self, name, **fields):
        self.repos[name.lower()] = Repo(self, name, **fields)
        return self.repos[name.lower()]

    def stamp(self):
        """Every write takes a second, so that the order of events can be told from their times."""
        self.now += timedelta(seconds=1)
        return self.now

    def delivered(self, guid, status):
        self.deliveries.append((guid, status, self.stamp()))

    def wait(self, **span):
        self.now += timedelta(**span)

    def fail(self, request, status=None, **details):
        self.faults.append(Fault(request, status, **details))

    def take_fault(self, line):
        for fault in self.faults:
            if fault.times and re.search(fault.request, line):
                if not fault.skip:
                    fault.times -= 1
                    return fault
                fault.skip -= 1
        return self.chaos(line)

    @property
    def writes(self):
        return [line for line in self.requests if not line.startswith("GET") and " /repos/" in line]

    def until(self, condition, seconds=60):
        """Blocks until a request from another process has made the condition true."""
        with self.changed:
            assert self.changed.wait_for(condition, seconds), self.requests[-10:]
