"""The repository's milestones and releases. Each list is read once, and only if a marker lasts until one."""

import re
from datetime import date, datetime
from typing import Any

from bot.assess.facts import Reached
from bot.ends import Until
from bot.github.client import GitHubError
from bot.github.issues import Issues

_MOST_PAGES = 10


class GitHubSchedule:
    def __init__(self, issues: Issues) -> None:
        self._issues = issues
        self._lists: dict[str, list[Any] | None] = {}

    def __call__(self, until: Until) -> Reached | None:
        if until.kind == "milestone":
            return self._milestone(until.value)
        return self._release(until.value)

    def _milestone(self, title: str) -> Reached | None:
        milestones = self._list("milestones", state="all")
        if milestones is None:
            return None
        for milestone in milestones:
            if _key(milestone["title"]) == _key(title):
                return Reached(True, _day(milestone.get("closed_at")))
        return Reached(False, None)

    def _release(self, tag: str) -> Reached | None:
        releases = self._list("releases")
        if releases is None:
            return None
        public = [release for release in releases if not release.get("draft")]
        prefix = _shared_prefix(public)
        for release in public:
            if _key(release["tag_name"].removeprefix(prefix)) == _key(tag.removeprefix(prefix)):
                return Reached(True, _day(release.get("published_at")))
        return Reached(False, None)

    def _list(self, what: str, **query: str) -> list[Any] | None:
        if what not in self._lists:
            try:
                path = f"/repos/{self._issues.repository.name}/{what}"
                self._lists[what] = self._issues.client.pages(path, most=_MOST_PAGES, within="", **query)
            except GitHubError:
                self._lists[what] = None
        return self._lists[what]


def _shared_prefix(releases: list[Any]) -> str:
    """Where every tag is like `rocm-6.2.0`, 6.2 can mean nothing else."""
    prefixes: set[str] = {re.split(r"v?\d", release["tag_name"])[0] for release in releases}
    if len(prefixes) == 1:
        return prefixes.pop()
    return ""


def _key(name: str) -> str:
    """`v2.0.0` is `2.0`."""
    return re.sub(r"^v(?=\d)|(?<=\d)(?:\.0)+$", "", name.strip().lower())


def _day(time: str | None) -> date | None:
    if not time:
        return None
    return datetime.fromisoformat(time).date()
