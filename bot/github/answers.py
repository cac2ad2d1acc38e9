"""GitHub's answers from earlier sweeps, with their ETags. One is used only after a 304."""

import json
import re
import zlib
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from urllib.parse import urlencode

_FORMAT = 1
_KEPT = re.compile(
    r"/repos/[^/]+/[^/]+(?:/(?:issues|pulls)/\d+(?:/comments|/events)?"
    r"|/collaborators/[^/]+/permission|/issues|/issues/comments|/milestones|/releases)?"
)
_UNREAD = re.compile(r"(?!html_|repository_|issue_|commit_)\w+_url|reactions|performed_via_github_app|assets")


class Page(NamedTuple):
    data: Any
    etag: str = ""
    next: str = ""


@dataclass
class Answer:
    path: str
    query: dict[str, Any]
    pages: list[Page]


@dataclass
class StoredAnswers:
    stored: dict[str, Answer] = field(default_factory=dict)
    writes: list[float] = field(default_factory=list)  # when, in the last hour
    used: set[str] = field(default_factory=set)  # by this sweep

    def pages_of(self, path: str, query: dict[str, Any]) -> list[Page]:
        key = _key(path, query)
        self.used.add(key)
        if key not in self.stored:
            return []
        return self.stored[key].pages

    def put(self, answer: Answer) -> None:
        if _KEPT.fullmatch(answer.path):
            self.stored[_key(answer.path, answer.query)] = answer

    def pack(self, *, only_used: bool) -> bytes:
        kept = [vars(answer) for key, answer in sorted(self.stored.items()) if key in self.used or not only_used]
        return zlib.compress(json.dumps([_FORMAT, kept, self.writes]).encode(), 1)


def unpack(data: bytes | None) -> StoredAnswers:
    """Nothing, if it is damaged (zlib has a checksum) or another version's."""
    try:
        version, kept, writes = json.loads(zlib.decompress(data or b""))
        if version != _FORMAT:
            return StoredAnswers()
        answers = StoredAnswers(writes=list(map(float, writes)))
        for one in kept:
            answers.put(Answer(one["path"], one["query"], [Page(*page) for page in one["pages"]]))
        return answers
    except (zlib.error, ValueError, TypeError, KeyError):
        return StoredAnswers()


def _key(path: str, query: dict[str, Any]) -> str:
    return f"{path.lower()}?{urlencode(sorted(query.items()))}"


def slim(path: str, data: Any) -> Any:
    """Without the links, which are most of a kept answer."""
    if _KEPT.fullmatch(path):
        return _slim(data)
    return data


def _slim(data: Any) -> Any:
    if isinstance(data, dict):
        return {name: _slim(value) for name, value in data.items() if not _UNREAD.fullmatch(name)}
    if isinstance(data, list):
        return list(map(_slim, data))
    return data
