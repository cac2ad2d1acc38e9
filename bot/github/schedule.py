"""The repository's milestones and releases. Each list is read once, and only if a marker lasts until one."""

import re
from datetime import date, datetime
from typing import Any

from bot.assess.ends import Until
from bot.assess.facts import Reached
from bot.github.client import GitHubError
from bot.github.issues import Issues

_MOST_PAGES = 10


class GitHubSchedule:
    def __init__(self, issues: Issues) -> None:
        self._issues = issues
        self._lists: dict[str, list[Any] | None] = {}

    def __call__(self, until: Until) -> Reached | None:
        listing = self._list(f"{until.kind}s")
        if listing is None:
            return None
        if until.kind == "milestone":
            days = [_day(one.get("closed_at")) for one in listing if _key(one["title"]) == _key(until.value)]
        else:
            public = [one for one in listing if not one.get("draft")]
            # Where every tag is like `rocm-6.2.0`, 6.2 can mean nothing else.
            prefixes = {re.split(r"v?\d", one["tag_name"])[0] for one in public}
            prefix = prefixes.pop() if len(prefixes) == 1 else ""
            wanted = _key(until.value.removeprefix(prefix))
            days = [
                _day(one.get("published_at")) for one in public if _key(one["tag_name"].removeprefix(prefix)) == wanted
            ]
        return Reached(bool(days), days[0] if days else None)

    def _list(self, what: str) -> list[Any] | None:
        if what not in self._lists:
            query = {"state": "all"} if what == "milestones" else {}
            try:
                path = f"/repos/{self._issues.repository.name}/{what}"
                self._lists[what] = self._issues.client.pages(path, most=_MOST_PAGES, within="", **query)
            except GitHubError:
                self._lists[what] = None
        return self._lists[what]


def _key(name: str) -> str:
    """`v2.0.0` is `2.0`."""
    return re.sub(r"^v(?=\d)|(?<=\d)(?:\.0)+$", "", name.strip().lower())


def _day(time: str | None) -> date | None:
    return datetime.fromisoformat(time).date() if time else None
