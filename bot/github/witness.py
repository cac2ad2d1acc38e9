"""Finds out through GraphQL which stored answers still hold, so that REST is asked only for the others.

An issue or a thread holds if GraphQL shows the same. A listing has no counterpart there, so it carries a seal: a digest
of the repository's latest issues, taken before it was read. It holds while those are the same.
"""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any
from urllib.parse import unquote

from bot.github import likeness, views
from bot.github.answers import Answer, StoredAnswers
from bot.github.client import Client, GitHubError, RateLimited
from bot.github.views import MISSING, Part, Ref, Views
from bot.plan import blocks

_MISSING_FOR = timedelta(days=7)  # GraphQL does not tell a missing issue from one that was deleted or moved
_LARGEST = 2**31 - 1  # of GraphQL's integers
_ODD = (AttributeError, IndexError, KeyError, TypeError, ValueError)  # a part is not there, or not as described


class Witness:
    def __init__(self, client: Client, answers: StoredAnswers, home: str, now: datetime) -> None:
        self._client, self._answers, self._home, self._now = client, answers, home.lower(), now.timestamp()
        self._views = Views(client.aside())

    def confirm(self) -> None:
        """Before a sweep's first read."""
        answers = self._answers
        if not (self._client.auth and answers.stored):
            return
        issues: dict[Ref, set[str]] = defaultdict(set)
        comments: list[str] = []
        for answer in answers.stored.values():
            with suppress(*_ODD):
                for ref, fragment in _wanted(answer):
                    issues[ref] |= {"head", fragment}
                comments += [comment["node_id"] for comment in _tail(answer)]
        self._ask(issues, answers.stored.values(), comments)
        for key, answer in answers.stored.items():
            with suppress(*_ODD):
                if self._holds(answer):
                    answers.confirmed.add(key)
            with suppress(*_ODD):
                if self._tail_holds(answer):
                    answers.confirmed_tails.add(key)
        answers.nodes = {ref: node for ref, node in self._views.issues.items() if node != MISSING}

    def settle(self) -> None:
        """After a sweep: reads again the listings that its own writes outdated, and seals what has no seal yet."""
        answers, client = self._answers, self._client
        used = [answers.stored[key] for key in answers.used if key in answers.stored]
        listings = [answer for answer in used if self._is_listing(answer)]
        missing = [answer for answer in used if answer.status != 200 and answer.about.number and not answer.seal]
        due = [answer for answer in listings if client.wrote or not answer.seal]
        if not client.auth or client.stopped or not (due or missing):
            return
        if not self._views.failed:
            self._views = Views(client.aside())
            self._ask({ref: {"head"} for answer in missing for ref, _ in _wanted(answer)}, [*due, *missing])
        for answer in missing:
            self._seal(answer)
        if client.wrote:
            due += [answer for answer in used if answer.about.listing == "issues/comments"]
        for answer in due:
            if not self._views.failed or (client.wrote and answer.pages[0].etag):
                with suppress(GitHubError), client.afresh():
                    self._read_again(answer)

    def _read_again(self, answer: Answer) -> None:
        """As far as the next sweep will."""
        if answer.about.login:
            self._client.get(answer.path)
        elif answer.about.listing == "issues":
            most = None
            if "sort" in answer.query:
                most = self._answers.used[answer.key]
            self._client.pages(answer.path, most=most, within="", **answer.query)
        elif answer.status == 200:
            left = len(answer.items) + self._client.wrote  # new comments push the others onto further pages
            for page in self._client.each_page(answer.path, "", answer.query):
                left -= len(page)
                if left < 0:
                    break

    def _ask(self, issues: dict[Ref, set[str]], answers: Iterable[Answer], comments: Iterable[str] = ()) -> None:
        parts = {part for answer in answers for part in self._parts(answer)}
        try:
            self._views.ask(issues, parts, list(comments))
        except RateLimited as limit:
            self._client.stopped = limit
        self._answers.seal = self._seal

    def _is_listing(self, answer: Answer) -> bool:
        """Rights count as one, so that they are asked for again whenever anyone has said anything."""
        about = answer.about
        return about.repository.lower() == self._home and (about.listing == "issues" or bool(about.login))

    def _parts(self, answer: Answer) -> list[Part]:
        """What is asked of its repository. The first is about this answer alone."""
        return [Part(answer.about.repository.lower(), selection) for selection in self._selections(answer)]

    def _selections(self, answer: Answer) -> list[str]:
        about = answer.about
        if self._is_listing(answer) and about.login:
            return [views.rights_of(unquote(about.login)), views.LATEST_ISSUES, views.LATEST_PULLS]
        if self._is_listing(answer):
            return [views.count_of(answer.query), views.LATEST_ISSUES, views.LATEST_PULLS]
        if about.listing in views.SCHEDULES:
            return [views.SCHEDULES[about.listing]]
        if about.listing or (about.number and answer.status == 200):
            return []
        return [views.REPOSITORY]

    def _digest(self, answer: Answer) -> str:
        """Empty if GraphQL has not said."""
        shown = [self._views.parts.get(part) for part in self._parts(answer)]
        if not shown or None in shown[:2]:  # pull requests may be hidden, and then they are in no listing either
            return ""
        return hashlib.sha256(json.dumps(shown, sort_keys=True).encode()).hexdigest()

    def _seal(self, answer: Answer) -> None:
        answer.seal, answer.sealed_at = self._digest(answer), self._now

    def _is_sealed(self, answer: Answer) -> bool:
        return bool(answer.seal) and answer.seal == self._digest(answer)

    def _holds(self, answer: Answer) -> bool:
        about, data = answer.about, answer.pages[0].data
        if about.number:
            return self._issue_holds(answer)
        shown: Any = self._views.parts.get(self._parts(answer)[0])
        if about.login:
            rights = data if answer.status == 200 else {}
            return self._is_sealed(answer) and likeness.same_rights(rights, shown["collaborators"]["edges"])
        if answer.status != 200:
            return answer.status == 404 and shown == MISSING
        if about.listing == "issues":
            return self._is_sealed(answer) and self._listing_holds(answer, shown["issues"]["totalCount"])
        if about.listing:
            return likeness.same_schedule(answer.items, shown["listed"])
        return bool(data["full_name"] == shown["nameWithOwner"] and data["private"] == shown["isPrivate"])

    def _listing_holds(self, answer: Answer, total: int) -> bool:
        latest = self._views.parts[Part(self._home, views.LATEST_ISSUES)]["issues"]
        is_whole = not answer.pages[-1].next
        if not likeness.keeps_up(answer.items, answer.query, is_whole, latest, total):
            return False
        return all(map(self._is_unchanged, _own(answer)))

    def _issue_holds(self, answer: Answer) -> bool:
        node = self._views.issues[_ref(answer)]
        if answer.status != 200:
            is_recent = 0 <= self._now - answer.sealed_at < _MISSING_FOR.total_seconds()
            return self._is_sealed(answer) and node == MISSING and is_recent
        if answer.about.part == "comments":
            return likeness.same_comments(answer.items, node)
        if answer.about.part == "events":
            return likeness.same_events(answer.items, node)
        issue = answer.pages[0].data
        # One that has moved is judged where it is now, as long as nothing else has taken its old place.
        return self._is_unchanged(issue) and (node == MISSING or likeness.same_issue(issue, node))

    def _is_unchanged(self, issue: Any) -> bool:
        return likeness.same_issue(issue, self._views.issues[likeness.place(issue)])

    def _tail_holds(self, answer: Answer) -> bool:
        tail, edited_at = _tail(answer), self._views.comments
        return bool(tail) and all(edited_at[comment["node_id"]] == comment["updated_at"] for comment in tail)


def _ref(answer: Answer) -> Ref:
    return answer.about.repository.lower(), int(answer.about.number)


def _wanted(answer: Answer) -> list[tuple[Ref, str]]:
    """The issues to ask about, each with a fragment."""
    about = answer.about
    if not about.number or int(about.number) > _LARGEST:
        return [(likeness.place(issue), "head") for issue in _own(answer)]
    wanted = [(_ref(answer), about.part or "head")]
    if answer.status == 200 and not about.part:
        issue = answer.pages[0].data
        wanted.append((likeness.place(issue), "original" if likeness.is_duplicate(issue) else "head"))
    return wanted


def _own(answer: Answer) -> list[Any]:
    """The issues of a listing that have a hidden block. A plan rests on their every word."""
    if answer.about.listing != "issues" or answer.status != 200 or "sort" in answer.query:
        return []
    issues = (issue for issue in answer.items if not issue.get("pull_request"))
    return [issue for issue in issues if blocks.read_record((issue.get("body") or "").replace("\r\n", "\n").strip())]


def _tail(answer: Answer) -> list[Any]:
    """The repository's comments after the first page. An edit would move one to that page, but a deletion not."""
    if answer.about.listing != "issues/comments" or answer.status != 200:
        return []
    return [comment for page in answer.pages[1:] for comment in page.data]
