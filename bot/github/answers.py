"""GitHub's answers from earlier sweeps. One is used only after a 304, or when GraphQL has just confirmed it."""

import json
import re
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from urllib.parse import urlencode

_FORMAT = 1
_KEPT = re.compile(
    r"/repos/(?P<repository>[^/]+/[^/]+)(?:/(?:issues|pulls)/(?P<number>\d+)(?:/(?P<part>comments|events))?"
    r"|/collaborators/(?P<login>[^/]+)/permission|/(?P<listing>issues|issues/comments|milestones|releases))?"
)
_UNREAD = re.compile(r"(?!html_|repository_|issue_|commit_)\w+_url|reactions|performed_via_github_app|assets")


class Page(NamedTuple):
    data: Any
    etag: str = ""
    next: str = ""


class PathParts(NamedTuple):
    """What a kept answer is about. A part that its path lacks is empty."""

    repository: str = ""
    number: str = ""  # of an issue or a pull request
    part: str = ""  # of that: comments or events
    login: str = ""  # whose rights it gives
    listing: str = ""  # issues, issues/comments, milestones or releases


@dataclass
class Answer:
    path: str
    query: dict[str, Any]
    pages: list[Page]
    status: int = 200  # or 404 or 410, with the message as its page
    seal: str = ""  # a digest of what GraphQL showed before this was read
    sealed_at: float = 0

    @property
    def key(self) -> str:
        return key_of(self.path, self.query)

    @property
    def about(self) -> PathParts:
        match = _KEPT.fullmatch(self.path)
        if not match:
            return PathParts()
        return PathParts(**match.groupdict(""))

    @property
    def is_kept(self) -> bool:
        return _KEPT.fullmatch(self.path) is not None

    @property
    def items(self) -> list[Any]:
        return [item for page in self.pages for item in page.data]


@dataclass
class StoredAnswers:
    stored: dict[str, Answer] = field(default_factory=dict)
    writes: list[float] = field(default_factory=list)  # when, in the last hour
    used: dict[str, int] = field(default_factory=dict)  # by this sweep, with the number of pages
    confirmed: set[str] = field(default_factory=set)
    confirmed_tails: set[str] = field(default_factory=set)  # listings that are unchanged if their first page is
    nodes: dict[tuple[str, int], Any] = field(default_factory=dict)  # what GraphQL said of each issue
    seal: Callable[[Answer], None] = lambda answer: None

    def use(self, key: str, pages: int = 1) -> None:
        self.used[key] = max(pages, self.used.get(key, 0))

    def put(self, answer: Answer) -> None:
        if answer.is_kept:
            self.stored[answer.key] = answer
            self.confirmed.discard(answer.key)
            self.confirmed_tails.discard(answer.key)
            self.seal(answer)

    def doubt(self) -> None:
        """After a write, nothing that was confirmed before it holds."""
        self.confirmed = set()
        self.confirmed_tails = set()
        self.nodes = {}
        self.seal = lambda answer: None

    def pack(self, *, only_used: bool) -> bytes:
        kept = [vars(answer) for key, answer in sorted(self.stored.items()) if key in self.used or not only_used]
        return zlib.compress(json.dumps([_FORMAT, kept, self.writes]).encode(), 1)


def unpack(data: bytes | None) -> StoredAnswers:
    """Nothing, if it is damaged (zlib has a checksum) or another version's."""
    try:
        version, kept, writes = json.loads(zlib.decompress(data or b""))
        if version != _FORMAT:
            return StoredAnswers()
        answers = [Answer(**{**one, "pages": [Page(*page) for page in one["pages"]]}) for one in kept]
        stored = {answer.key: answer for answer in answers if answer.is_kept and answer.pages}
        return StoredAnswers(stored, list(map(float, writes)))
    except (zlib.error, ValueError, TypeError, KeyError):
        return StoredAnswers()


def key_of(path: str, query: dict[str, Any]) -> str:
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
