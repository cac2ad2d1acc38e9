"""Reads issues and their threads, each once a sweep."""

from datetime import datetime, timedelta
from typing import Any

from bot import rulebook
from bot.github.client import GitHubError
from bot.github.session import Session
from bot.model import IssueRef
from bot.plan.observed import Account, Event, Issue, Post, Thread


class Issues:
    def __init__(self, session: Session, accounts: frozenset[str]) -> None:
        self.client, self.repository = session.client, session.repository
        self.accounts = accounts  # whose blocks are trusted, in lower case
        self.threads: dict[int, Thread] = {}
        self._failed: dict[int, GitHubError] = {}
        self._issues: dict[str, Issue | GitHubError] = {}

    def issue(self, ref: IssueRef, *, fresh: bool = False) -> Issue:
        """If it was moved or its repository renamed, the result's `ref` says where it is now."""
        key = str(ref).lower()
        if fresh or key not in self._issues:
            try:
                with self.client.afresh(fresh):
                    self._issues[key] = issue = self._fetch(ref)
                self._issues[str(issue.ref).lower()] = issue
            except GitHubError as error:
                self._issues[key] = error
        found = self._issues[key]
        if isinstance(found, GitHubError):
            raise found
        return found

    def thread(self, number: int, *, fresh: bool = False) -> Thread:
        """One of this repository's issues or pull requests, in full."""
        if fresh or (number not in self.threads and number not in self._failed):
            try:
                with self.client.afresh(fresh):
                    self.threads[number] = self._read_thread(number, fresh)
            except GitHubError as error:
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
        path = f"/repos/{ref.repository}/issues/{number}"
        comments, events = [], []
        if issue.comment_count or issue.is_pull or fresh:
            comments = self._items(f"{path}/comments", expected=bool(issue.comment_count))
        if not issue.is_pull:  # a pull request only has commands
            events = self._items(f"{path}/events", expected=bool(issue.labels or issue.state_reason))
        return Thread(
            issue,
            tuple(parse_post(comment, comment["id"]) for comment in comments),
            tuple(sorted(map(_event, events), key=lambda event: event.at)),
            self.accounts,
        )

    def _items(self, path: str, *, expected: bool) -> list[Any]:
        """An empty listing would mean "nothing said yet", so one that contradicts the issue is asked for again."""
        items = self.client.pages(path)
        if expected and not items:
            return self.client.pages(path)
        return items

    def listing(self, *, most: int | None = None, with_pulls: bool = False, **query: str) -> list[Issue]:
        found = self.client.pages(f"/repos/{self.repository.name}/issues", most=most, state="all", within="", **query)
        return [parse_issue(data) for data in found if with_pulls or not data.get("pull_request")]

    def newest_by(self, login: str) -> list[Issue]:
        """As they are this moment."""
        with self.client.afresh():
            return self.listing(most=1, creator=login)

    def _fetch(self, ref: IssueRef) -> Issue:
        try:
            return parse_issue(self.client.get(f"/repos/{ref.repository}/issues/{ref.number}"))
        except GitHubError as error:
            if error.status != 404:
                raise
        # Where the issue routes leave pull requests out, or the token may read only those.
        pull = self.client.get(f"/repos/{ref.repository}/pulls/{ref.number}")
        return parse_issue({**pull, "pull_request": pull, "repository_url": ref.repository})


def repository_of(issue: dict[str, Any]) -> str:
    return "/".join(issue["repository_url"].split("/")[-2:])


def parse_issue(data: dict[str, Any]) -> Issue:
    pull = data.get("pull_request")
    closed_by = None
    if data.get("closed_by"):
        closed_by = _account(data["closed_by"])
    return Issue(
        ref=IssueRef(repository_of(data), data["number"]),
        title=data.get("title") or "",
        description=parse_post(data, None),
        open=data["state"] == "open",
        state_reason=data.get("state_reason"),
        closed_at=parse_time(data.get("closed_at")),
        closed_by=closed_by,
        labels=tuple(map(label_name, data.get("labels") or ())),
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


def label_name(label: str | dict[str, str]) -> str:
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
