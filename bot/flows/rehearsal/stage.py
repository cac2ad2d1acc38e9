"""What the steps of a rehearsal share: the names of what it makes, and reading a write back."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from itertools import zip_longest
from typing import Any

from bot.diagnosis import Diagnosis
from bot.github import client
from bot.github.batches import Batches
from bot.github.client import GitHubError
from bot.github.issues import Issues
from bot.github.nodes import Node
from bot.github.session import Session
from bot.model import IssueRef
from bot.plan import blocks
from bot.plan.blocks import Record, Status
from bot.plan.observed import Thread
from bot.plan.proposals import REMOVALS

TITLE = "Stopgap rehearsal"
BRANCH = f"{REMOVALS}stopgap-rehearsal"
LABELS = ("stopgap:rehearsal", "stopgap: Rehearsal/2")  # the second must be quoted in a URL
AWKWARD = 'naïve 日本語 🚧 `code` <b> & "quotes" \\ -- end'
_PAUSES = (1, 2, 4)  # seconds; a read just after a write may not show it yet
_SHOWN = 60  # characters of a value

Facts = Mapping[str, object]


class Differs(Exception):
    """GitHub shows something other than what Stopgap counts on."""


@dataclass(frozen=True)
class Step:
    topic: str
    run: Callable[[], Diagnosis]
    is_possible: Callable[[], object] = lambda: True


def is_rehearsed(title: str) -> bool:
    return title.startswith(TITLE)


class Stage:
    def __init__(self, session: Session, now: datetime) -> None:
        self.session, self.client, self.now = session, session.client, now.replace(microsecond=0)
        self.login, self.name = session.login or "", session.repository.name
        self.path = f"/repos/{self.name}"
        self.key = f"rehearsal:{os.urandom(4).hex()}"
        self.opened: set[int] = set()  # issues, which a listing may not show yet
        self.has_graphql = False

    def issues(self) -> Issues:
        """One that has read nothing yet."""
        return Issues(self.session, frozenset([self.login]))

    def record(self, part: str, verdict: str) -> Record:
        return Record(f"{self.key}:{part}", at=self.now, status=Status({f"{AWKWARD} @ #": verdict}))

    def post(self, text: str, record: Record) -> str:
        return blocks.with_record(f"{text} It can be deleted.\n\n{blocks.section(AWKWARD)}", record)

    def find_graphql(self) -> Diagnosis:
        try:
            self.client.aside().query("query { viewer { login } }")["viewer"]["login"]
        except GitHubError as error:
            if error.status != 404:
                raise
            return Diagnosis("skip", "This server has none, so everything is read back by REST alone.")
        self.has_graphql = True
        return Diagnosis("ok", "It answers, so everything is read back by REST and by GraphQL.")

    def expect(self, where: str, read: Callable[[], Facts], wanted: Facts) -> None:
        """Raises Differs unless what is read comes to have the wanted facts."""
        difference = _difference(read(), wanted)
        for seconds in _PAUSES:
            if not difference:
                return
            client.pause(seconds)
            difference = _difference(read(), wanted)
        if difference:
            raise Differs(f"{where}, {difference}.")

    def expect_thread(self, number: int, wanted: Facts) -> None:
        """As a sweep reads it before a write, and as it reads it in a batch. The two must agree in all else too."""

        def by_rest() -> Facts:
            return _facts(self.issues().thread(number, fresh=True))

        def by_graphql() -> Facts:
            if not isinstance(Batches(self.client).find(IssueRef(self.name, number)), Node):
                return {"the batched query": "unanswered"}
            return {"the batched query": "answered", **_facts(self.issues().thread(number))}

        self.expect(f"In #{number} by REST", by_rest, wanted)
        if self.has_graphql:
            self.expect(f"In #{number} by GraphQL", by_graphql, {"the batched query": "answered", **by_rest()})

    def expect_in_graphql(self, selection: str, facts: Callable[[Any], Facts], wanted: Facts) -> None:
        """For what no sweep asks GraphQL."""
        if not self.has_graphql:
            return
        owner, _, name = self.name.partition("/")
        repository = "repository(owner: $owner, name: $name)"
        query = f"query Rehearsal($owner: String!, $name: String!) {{ {repository} {{ {selection} }} }}"
        self.expect(
            "By GraphQL", lambda: facts(self.client.aside().query(query, owner=owner, name=name)["repository"]), wanted
        )


def _facts(thread: Thread) -> Facts:
    issue = thread.issue
    return {
        "the title": issue.title,
        "the author": issue.description.author.login,
        "the hidden block": issue.description.block,
        "the description": issue.description.body,
        "the state": "open" if issue.open else "closed",
        "the reason": issue.state_reason,
        "who closed it": issue.closed_by and issue.closed_by.login,
        "being a draft": issue.draft,
        "the set of labels": sorted(issue.labels),
        "the number of comments": len(thread.comments),
        "the comment's author": next((post.author.login for post in thread.comments), None),
        "the comment's hidden block": next((post.block for post in thread.comments), None),
        "the comment": next((post.body for post in thread.comments), None),
        "the comment's id": next((post.id for post in thread.comments), None),
        "the last event": next((f"{one.name} by {one.actor.login}" for one in reversed(thread.events)), None),
        "the list of events": sorted(f"{one.at} {one.name} {one.actor.login} {one.label}" for one in thread.events),
        "the time of its opening": str(issue.description.created_at),
        "the time of its closing": str(issue.closed_at),
    }


def _difference(found: Facts, wanted: Facts) -> str | None:
    """The first."""
    for what, value in wanted.items():
        if found.get(what) != value:
            got, meant = _shown(found.get(what)), _shown(value)
            alike = next((at for at, (one, other) in enumerate(zip_longest(got, meant)) if one != other), 0)
            start = max(0, alike - _SHOWN // 3)
            return f"{what} is {_excerpt(got, start)}, not {_excerpt(meant, start)}"
    return None


def _shown(value: object) -> str:
    if value is None:
        return "missing"
    if isinstance(value, Record):
        return blocks.with_record("", value).strip()
    return repr(value)


def _excerpt(text: str, start: int) -> str:
    if len(text) <= _SHOWN:
        return text
    return "…" * bool(start) + text[start : start + _SHOWN] + "…" * (len(text) > start + _SHOWN)
