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
from bot.github.views import MISSING, Ref, Views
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
                if (tail := _tail(answer)) and all(self._views.comments[c["node_id"]] == c["updated_at"] for c in tail):
                    answers.confirmed_tails.add(key)
        answers.nodes = {ref: node for ref, node in self._views.issues.items() if node != MISSING}

    def settle(self) -> None:
        """After a sweep: reads again the listings that its own writes outdated, and seals what has no seal yet."""
        answers, client = self._answers, self._client
        used = [answers.stored[key] for key in answers.used if key in answers.stored]
        listings = [answer for answer in used if self._is_listing(answer)]
        missing = [answer for answer in used if answer.status != 200 and answer.about["number"] and not answer.seal]
        due = listings if client.wrote else [answer for answer in listings if not answer.seal]
        if not client.auth or client.stopped or not (due or missing):
            return
        if not self._views.failed:
            self._views = Views(client.aside())
            self._ask({ref: {"head"} for answer in missing for ref, _ in _wanted(answer)}, [*due, *missing])
        for answer in missing:
            self._seal(answer)
        if client.wrote:
            due += [answer for answer in used if answer.about["listing"] == "issues/comments"]
        for answer in due:
            if not self._views.failed or (client.wrote and answer.pages[0].etag):
                with suppress(GitHubError), client.afresh():
                    self._read_again(answer)

    def _read_again(self, answer: Answer) -> None:
        """As far as the next sweep will."""
        if answer.about["login"]:
            self._client.get(answer.path)
        elif answer.about["listing"] == "issues":
            most = self._answers.used[answer.key] if "sort" in answer.query else None
            self._client.pages(answer.path, most=most, within="", **answer.query)
        elif answer.status == 200:
            left = len(answer.items) + self._client.wrote  # new comments push the others onto further pages
            for page in self._client.each_page(answer.path, "", answer.query):
                if (left := left - len(page)) < 0:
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
        return about["repository"].lower() == self._home and (about["listing"] == "issues" or bool(about["login"]))

    def _parts(self, answer: Answer) -> list[tuple[str, str]]:
        """What is asked of its repository. The first is about this answer alone."""
        about = answer.about
        if self._is_listing(answer):
            own = views.rights_of(unquote(about["login"])) if about["login"] else views.count_of(answer.query)
            selections = [own, views.LATEST_ISSUES, views.LATEST_PULLS]
        elif about["listing"]:
            selections = [views.SCHEDULES[about["listing"]]] if about["listing"] in views.SCHEDULES else []
        else:
            selections = [views.REPOSITORY] if answer.status != 200 or not about["number"] else []
        return [(about["repository"].lower(), selection) for selection in selections]

    def _digest(self, answer: Answer) -> str:
        """Empty if GraphQL has not said."""
        shown = [self._views.parts.get(part) for part in self._parts(answer)]
        if not shown or None in shown[:2]:  # pull requests may be hidden, and then they are in no listing either
            return ""
        return hashlib.sha256(json.dumps(shown, sort_keys=True).encode()).hexdigest()

    def _seal(self, answer: Answer) -> None:
        answer.seal, answer.sealed_at = self._digest(answer), self._now

    def _holds(self, answer: Answer) -> bool:
        about, data = answer.about, answer.pages[0].data
        shown = [self._views.parts.get(part) for part in self._parts(answer)]
        sealed = bool(answer.seal) and answer.seal == self._digest(answer)
        if about["number"]:
            return self._issue_holds(answer, sealed)
        first: Any = shown[0]
        if about["login"]:
            return sealed and likeness.same_rights(
                data if answer.status == 200 else {}, first["collaborators"]["edges"]
            )
        if answer.status != 200:
            return answer.status == 404 and first == MISSING
        if about["listing"] == "issues":
            latest, whole = self._views.parts[self._home, views.LATEST_ISSUES]["issues"], not answer.pages[-1].next
            return (
                sealed
                and likeness.keeps_up(answer.items, answer.query, whole, latest, first["issues"]["totalCount"])
                and all(likeness.same_issue(one, self._views.issues[likeness.place(one)]) for one in _own(answer))
            )
        if about["listing"]:
            return likeness.same_schedule(answer.items, first["listed"])
        return bool((data["full_name"], data["private"]) == (first["nameWithOwner"], first["isPrivate"]))

    def _issue_holds(self, answer: Answer, sealed: bool) -> bool:
        node, part = self._views.issues[_ref(answer)], answer.about["part"]
        if answer.status != 200:
            return sealed and node == MISSING and 0 <= self._now - answer.sealed_at < _MISSING_FOR.total_seconds()
        if part:
            return (likeness.same_comments if part == "comments" else likeness.same_events)(answer.items, node)
        issue = answer.pages[0].data
        # One that has moved is judged where it is now, as long as nothing else has taken its old place.
        return likeness.same_issue(issue, self._views.issues[likeness.place(issue)]) and (
            node == MISSING or likeness.same_issue(issue, node)
        )


def _ref(answer: Answer) -> Ref:
    return answer.about["repository"].lower(), int(answer.about["number"])


def _wanted(answer: Answer) -> list[tuple[Ref, str]]:
    """The issues to ask about, each with a fragment."""
    about = answer.about
    if not about["number"] or int(about["number"]) > _LARGEST:
        return [(likeness.place(issue), "head") for issue in _own(answer)]
    wanted = [(_ref(answer), about["part"] or "head")]
    if answer.status == 200 and not about["part"]:
        issue = answer.pages[0].data
        wanted.append((likeness.place(issue), "original" if likeness.is_duplicate(issue) else "head"))
    return wanted


def _own(answer: Answer) -> list[Any]:
    """The issues of a listing that have a hidden block. A plan rests on their every word."""
    if answer.about["listing"] != "issues" or answer.status != 200 or "sort" in answer.query:
        return []
    issues = (issue for issue in answer.items if not issue.get("pull_request"))
    return [issue for issue in issues if blocks.read_record((issue.get("body") or "").replace("\r\n", "\n").strip())]


def _tail(answer: Answer) -> list[Any]:
    """The repository's comments after the first page. An edit would move one to that page, but a deletion not."""
    is_comments = answer.about["listing"] == "issues/comments" and answer.status == 200
    return [comment for page in answer.pages[1:] for comment in page.data] if is_comments else []
