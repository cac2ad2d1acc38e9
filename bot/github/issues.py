"""Reads issues and their threads, each once a sweep: in batches where it can, and through REST when `fresh`."""

from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from bot import rulebook
from bot.github.batches import Batches
from bot.github.client import GitHubError, RateLimited
from bot.github.nodes import EVENTS, Node
from bot.github.session import Session
from bot.model import IssueRef
from bot.plan.observed import Account, Event, Issue, Post, Thread
from bot.render import dashboard

# Days. It is no multiple of seven, so that a weekly sweep comes round to each too.
_ASK_AGAIN_AFTER = 11
_KEPT_FOR_WRITING = 200  # requests, of which the listings take some
_REQUESTS_PER_THREAD = 3


class Issues:
    def __init__(self, session: Session, accounts: frozenset[str]) -> None:
        self.client, self.repository = session.client, session.repository
        self.accounts = accounts  # whose blocks are trusted, in lower case
        self.threads: dict[int, Thread] = {}
        self._batches = Batches(self.client)
        self._missing: set[str] = set()
        self._failed: dict[int, GitHubError] = {}
        self._issues: dict[str, Issue | GitHubError] = {}
        self._once_dashboards: set[IssueRef] = set()
        self._kept = 0

    def keep_room_to_write(self) -> None:
        """From now on, what is read `sparingly` leaves some of the requests."""
        self._kept = min(_KEPT_FOR_WRITING, (self.client.requests_left or 0) // 2)

    def sparingly(self) -> AbstractContextManager[None]:
        """For what a plan can do without: it leaves alone what rests on an unread issue."""
        return self.client.keeping(self._kept)

    def may_run_short(self, issues: int) -> bool:
        """Should REST have to read so many, with their threads."""
        return bool(self._kept) and (self.client.requests_left or 0) - self._kept < issues * _REQUESTS_PER_THREAD

    def expect(self, refs: Iterable[IssueRef]) -> None:
        """These will be read, so they can share requests."""
        self._batches.expect(refs)

    def expect_here(self, numbers: Iterable[int]) -> None:
        self.expect(IssueRef(self.repository.name, number) for number in numbers)

    def recall_missing(self, missing: Mapping[str, Iterable[int]], now: datetime) -> None:
        """GraphQL does not tell a missing issue from one that was deleted or moved. Of these, REST has told before."""
        self._missing = {
            f"{repository}#{number}"
            for repository, numbers in missing.items()
            for number in numbers
            if (number + now.toordinal()) % _ASK_AGAIN_AFTER
        }

    def issue(self, ref: IssueRef, *, fresh: bool = False) -> Issue:
        """If it was moved or its repository renamed, the result's `ref` says where it is now."""
        key = str(ref).lower()
        if fresh or key not in self._issues:
            try:
                if fresh:
                    self._batches.forget(ref)
                issue = self._fetch(ref)
                if issue.ref in self._once_dashboards:
                    issue = replace(issue, was_dashboard=True)
                self._issues[key] = self._issues[str(issue.ref).lower()] = issue
            except GitHubError as error:
                if isinstance(error, RateLimited) and not fresh:
                    raise  # a read that cannot be spared may still get it
                self._issues[key] = error
        found = self._issues[key]
        if isinstance(found, GitHubError):
            raise found
        return found

    def thread(self, number: int, *, fresh: bool = False) -> Thread:
        """One of this repository's issues or pull requests, in full."""
        if fresh or (number not in self.threads and number not in self._failed):
            try:
                self.threads[number] = self._read_thread(number, fresh)
            except GitHubError as error:
                if fresh or not isinstance(error, RateLimited):
                    self._failed[number] = error
                raise
        if number not in self.threads:
            raise self._failed[number]
        return self.threads[number]

    def _read_thread(self, number: int, fresh: bool) -> Thread:
        ref = IssueRef(self.repository.name, number)
        issue = self.issue(ref, fresh=fresh)
        if not issue.ref.is_in(ref.repository) or issue.ref.number != number:
            raise GitHubError("it is no longer an issue here", 410)
        comments, events = [], []
        if issue.comment_count or issue.is_pull or fresh:
            comments = self.items(ref, "comments", expected=bool(issue.comment_count))
        if not issue.is_pull:  # a pull request only has commands
            events = self.items(ref, "events", expected=bool(issue.labels or issue.state_reason))
            events = [event for event in events if event["event"] in EVENTS.values()]
        return Thread(
            issue,
            tuple(parse_post(comment, comment["id"]) for comment in comments),
            tuple(sorted(map(_event, events), key=lambda event: event.at)),
            self.accounts,
        )

    def items(self, ref: IssueRef, part: str, *, expected: bool = False) -> list[Any]:
        """Its `comments` or `events`, as REST gives them.

        An empty listing would mean "nothing said yet", so one that contradicts the issue is asked for again.
        """
        node = self._batches.find(ref)
        if isinstance(node, Node) and part in node.listings and (node.listings[part] or not expected):
            return node.listings[part]
        path = f"/repos/{ref.repository}/issues/{ref.number}/{part}"
        items = self.client.pages(path)
        if expected and not items:
            return self.client.pages(path)
        return items

    def recognise_dashboard(self, ref: IssueRef) -> Issue | None:
        """The issue, if its events show that it was opened with the dashboard's title. Only REST gives old titles."""
        events = self.client.pages(f"/repos/{ref.repository}/issues/{ref.number}/events")
        titles = [event["rename"]["from"] for event in events if event.get("rename")]
        if titles[:1] != [dashboard.TITLE]:
            return None
        self._once_dashboards.add(ref)
        return self.issue(ref, fresh=True)

    def original_of(self, duplicate: IssueRef) -> str | None:
        """If a batch has named it."""
        node = self._batches.find(duplicate)
        if isinstance(node, Node):
            return node.original
        return None

    def is_private(self, ref: IssueRef) -> bool:
        """Of its repository. One that the credentials cannot see counts as private."""
        if (private := self._batches.is_private(ref)) is not None:
            return private
        try:
            return bool(self.client.get(f"/repos/{ref.repository}").get("private", True))
        except GitHubError as error:
            if error.status not in (403, 404):
                raise
            return True

    def listing(self, *, most: int | None = None, with_pulls: bool = False, **query: str) -> list[Issue]:
        found = self.client.pages(f"/repos/{self.repository.name}/issues", most=most, state="all", within="", **query)
        return [parse_issue(data) for data in found if with_pulls or not data.get("pull_request")]

    def newest_by(self, login: str) -> list[Issue]:
        return self.listing(most=1, creator=login)

    def _fetch(self, ref: IssueRef) -> Issue:
        found = self._batches.find(ref)
        if isinstance(found, Node):
            return parse_issue(found.issue)
        if found == "no repository" or (found == "no issue" and str(ref).lower() in self._missing):
            raise GitHubError("GitHub answered 404 (Not Found)", 404)
        if found == "no issue":  # with hundreds of these, no run would get as far as recording one
            self.client.require_room(requests=_KEPT_FOR_WRITING)
        try:
            return parse_issue(self.client.get(f"/repos/{ref.repository}/issues/{ref.number}"))
        except GitHubError as error:
            if error.status != 404 or found == "no issue":
                raise
        # Where the issue routes leave pull requests out, or the token may read only those.
        pull = self.client.get(f"/repos/{ref.repository}/pulls/{ref.number}")
        return parse_issue({**pull, "pull_request": pull, "repository_url": ref.repository})


def repository_of(issue: dict[str, Any]) -> str:
    return "/".join(issue["repository_url"].split("/")[-2:])


def parse_issue(data: dict[str, Any]) -> Issue:
    pull = data.get("pull_request")
    closed_by = None
    if data.get("closed_by") and data["state"] != "open":
        closed_by = _account(data["closed_by"])
    return Issue(
        ref=IssueRef(repository_of(data), data["number"]),
        title=data.get("title") or "",
        description=parse_post(data, None),
        open=data["state"] == "open",
        state_reason=data.get("state_reason"),
        closed_at=parse_time(data.get("closed_at")),
        closed_by=closed_by,
        labels=tuple(map(_label_name, data.get("labels") or ())),
        locked=bool(data.get("locked")),
        is_pull=bool(pull),
        merged=bool(pull and pull.get("merged_at")),
        comment_count=data.get("comments", 1),
        updated_at=datetime.fromisoformat(data["updated_at"]),
        draft=bool(data.get("draft")),
    )


def parse_post(data: dict[str, Any], id: int | None) -> Post:
    body = (data.get("body") or "").replace("\r\n", "\n").strip()  # an edit in the browser brings CRLF
    author, created = _account(data.get("user")), datetime.fromisoformat(data["created_at"])
    if id is None:  # a description: its issue's `updated_at` moves with any change
        return Post(id, author, created, body, timedelta())
    updated = parse_time(data.get("updated_at")) or created
    return Post(id, author, created, body, updated - created)


def parse_time(text: str | None) -> datetime | None:
    if not text:
        return None
    return datetime.fromisoformat(text)


def _label_name(label: str | dict[str, str]) -> str:
    if isinstance(label, str):
        return label
    return label["name"]


def _event(data: dict[str, Any]) -> Event:
    label = (data.get("label") or {}).get("name") or ""
    return Event(data["event"], _account(data.get("actor")), datetime.fromisoformat(data["created_at"]), label)


def _account(data: dict[str, Any] | None) -> Account:
    login = (data or {}).get("login", "ghost").lower()
    is_app = (data or {}).get("type") == "Bot" or login.endswith("[bot]")
    return Account(login, is_app or login in rulebook.load("references")["stale_bots"])
