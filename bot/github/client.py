"""JSON over PyGithub's requester. Its objects fetch lazily and its retries repeat writes, so neither is used."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from itertools import islice
from typing import Any, NamedTuple

import requests
from github import Github
from github.Auth import Auth

from bot.errors import StopgapError
from bot.github.answers import Answer, Page, StoredAnswers, slim
from bot.github.tokens import InstallationToken
from bot.settings import Fence

API_VERSION = "2022-11-28"
_FIRST_TIMEOUT, _TIMEOUT = 5, 15  # seconds; a GitHub that never answers should not hold up a dry run
_READ_PAUSES = (0.2, 1.0)
_HOUR = 3600
_WRITES = {_HOUR: 480, 60: 70}  # in so many seconds; GitHub allows 500 and 80
_BETWEEN_WRITES = 1  # second, as GitHub asks
_FULL_PAGES = (30, 100)  # a server may ignore `per_page`
_MAX_FAILURES = 3  # requests in a row with no good answer, after which the rest fail at once
_UNCHANGED = object()
pause, clock = time.sleep, time.time


class GitHubError(StopgapError):
    """`status` is None when there was no answer. The message can follow "could not be read: "."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status

    @property
    def passing(self) -> bool:
        """It may work next time. A write that failed this way may also have been stored."""
        return self.status is None or self.status >= 500


class NotGitHub(GitHubError):
    def __init__(self) -> None:
        super().__init__("the answer was not from GitHub's API")


class NotAllowed(GitHubError):
    """An organisation's IP allow list refuses tokens from this machine, even for what is public."""


class RateLimited(GitHubError):
    def __init__(self, until: datetime) -> None:
        super().__init__("GitHub's rate limit is used up", 429)
        self.until = until


class Paced(RateLimited):
    """Stopgap's own limit on one repository's writes. The others of its installation need not wait."""


class _Allowance(NamedTuple):
    """What GitHub last said of its limit for REST."""

    left: int
    until: datetime


class _Request(NamedTuple):
    verb: str
    url: str
    query: dict[str, Any]
    body: object = None
    etag: str = ""  # with one, the answer may be `_UNCHANGED`


class _Response(NamedTuple):
    data: Any
    headers: dict[str, str]


class Client:
    """For one thread, and one sweep: once GitHub is down or its limit is reached, the client stops asking.

    Only a worker has a `fence`, and a worker never waits for a limit.
    """

    def __init__(self, api_url: str, auth: Auth | None, fence: Fence | None = None) -> None:
        self.api_url, self.auth, self._fence = api_url, auth, fence
        self.stopped: GitHubError | None = None
        self.faltered = False  # some request failed in a way that may pass
        self._failures = 0
        self._answered = False
        self.answers = StoredAnswers()
        self.may_read_anonymously = False  # once the repository's own organisation has taken the token
        self._anonymous: Client | None = None
        self._neared: RateLimited | None = None
        self._allowance: _Allowance | None = None
        self._kept = 0
        self._requesters = {
            timeout: Github(
                auth=auth,
                base_url=api_url,
                timeout=timeout,
                user_agent="stopgap",
                retry=0,
                seconds_between_requests=None,
                seconds_between_writes=None,
                api_version=API_VERSION,
            ).requester
            for timeout in (_FIRST_TIMEOUT, _TIMEOUT)
        }

    @property
    def limit(self) -> RateLimited | None:
        """The one that has left work undone."""
        if isinstance(self.stopped, RateLimited):
            return self.stopped
        return self._neared

    @property
    def requests_left(self) -> int | None:
        """None if the server states no limit."""
        return self._allowance.left if self._allowance else None

    @contextmanager
    def keeping(self, requests: int) -> Iterator[None]:
        """Meanwhile a GET raises RateLimited rather than use up so many. One with a stored answer may be free."""
        before, self._kept = self._kept, requests
        try:
            yield
        finally:
            self._kept = before

    def aside(self) -> "Client":
        """For an API with a limit of its own. Its failures do not stop this client."""
        other = Client(self.api_url, self.auth)
        other._answered = self._answered  # a large query may outlast the time that a first request gets
        return other

    def require_room(self, *, requests: int, writes: int = 0) -> None:
        """Raises RateLimited unless the limits leave that many. The client does not stop, so they can still be used."""
        if self.stopped:
            raise self.stopped
        if self._allowance and self._allowance.left < requests:
            self._neared = RateLimited(self._allowance.until)
            raise self._neared
        if writes and self._wait_for(writes, _HOUR):
            self._neared = self._paced(_HOUR)
            raise self._neared

    def get(self, path: str, **query: str | int) -> Any:
        return next(self._pages(path, query, query)).data

    def pages(self, path: str, *, most: int | None = None, within: str = "", **query: str | int) -> list[Any]:
        """Every item of a listing, or of its first `most` pages. `within` is the field that holds the items."""
        return [item for page in islice(self.each_page(path, within, query), most) for item in page]

    def each_page(self, path: str, within: str, query: dict[str, str | int]) -> Iterator[list[Any]]:
        for page in self._pages(path, query, {"per_page": 100, **query}):
            items = page.data
            if within and isinstance(items, dict):
                items = items.get(within)
            if not isinstance(items, list):
                raise NotGitHub
            yield items

    def query(self, graphql: str, **variables: str | int) -> Any:
        body = {"query": graphql, "variables": variables}
        return self.repeatable_post(self._requesters[_TIMEOUT].graphql_url, body).get("data") or {}

    def query_once(self, graphql: str) -> Any:
        """The whole answer, with its errors."""
        return self._send(_Request("POST", self._requesters[_TIMEOUT].graphql_url, {}, {"query": graphql})).data

    def repeatable_post(self, path: str, body: object) -> Any:
        """A POST that no one sees the effect of, so it is retried like a read."""
        return self._read(_Request("POST", path, {}, body)).data

    def write(self, verb: str, path: str, body: object = None) -> Any:
        """Sent once. Whether it is safe to send again is for the caller to find out."""
        self._pace()
        try:
            return self._send(_Request(verb, path, {}, body), self._fence).data
        except GitHubError as error:
            self.faltered |= error.passing
            raise
        finally:
            self.answers.writes.append(clock())

    def _pace(self) -> None:
        if self.stopped:
            raise self.stopped
        for seconds in _WRITES:
            if wait := self._wait_for(1, seconds):
                if self._fence or seconds > 60:
                    self.stopped = self._paced(seconds)
                    raise self.stopped
                pause(wait)
        # A server that states no limit has none to keep, as Enterprise Server has none by default.
        if self._allowance and self.answers.writes:
            pause(min(max(0, self.answers.writes[-1] + _BETWEEN_WRITES - clock()), _BETWEEN_WRITES))

    def _wait_for(self, more: int, seconds: int) -> float:
        """How long it is until so many more writes keep the limit for so many seconds."""
        now = clock()
        writes = self.answers.writes = [at for at in self.answers.writes if 0 <= now - at < _HOUR]
        most = max(1, _WRITES[seconds] - more + 1)
        if len(writes) < most:
            return 0
        return max(0, writes[-most] + seconds - now)

    def _paced(self, seconds: int) -> Paced:
        """Until half of them are free again, or each later sweep would make one write."""
        middle = self.answers.writes[-_WRITES[seconds] // 2 :][0]
        return Paced(datetime.fromtimestamp(middle + seconds + 1, UTC))

    def _pages(self, path: str, query: dict[str, Any], sent: dict[str, Any]) -> Iterator[Page]:
        """The request for a stored page is conditional."""
        stored = iter(self.answers.pages_of(path, query))
        pages: list[Page] = []
        seen: set[str] = set()
        url = path
        while url and url not in seen:
            seen.add(url)
            page = self._page(path, url, sent, next(stored, None))
            pages.append(page)
            self.answers.put(Answer(path, query, pages.copy()))
            yield page
            url, sent = page.next, {}  # the link has the query in it

    def _page(self, path: str, url: str, query: dict[str, Any], before: Page | None) -> Page:
        etag = ""
        if before and not _may_have_grown(before):
            etag = before.etag
        if self._kept and not etag:
            self.require_room(requests=self._kept)
        request = _Request("GET", url, query, etag=etag)
        try:
            data, headers = self._read(request)
        except NotAllowed:
            if not (self.auth and self.may_read_anonymously):
                raise
            data, headers = self._read_anonymously(request)
        if before and data is _UNCHANGED:
            return before
        links = requests.utils.parse_header_links(headers.get("link", ""))
        following = next((link["url"] for link in links if link.get("rel") == "next"), "")
        return Page(slim(path, data), headers.get("etag", ""), following)

    def _read_anonymously(self, request: _Request) -> _Response:
        """With a client of its own, since that limit is small, and to reach it must not stop the sweep."""
        self._anonymous = self._anonymous or Client(self.api_url, None)
        try:
            return self._anonymous._read(request)
        except GitHubError as error:
            status = error.status if error.status in (404, 410) else None
            cause = f"GitHub answered {status}" if status else str(error)
            raise NotAllowed(f"its owner's IP allow list refuses the token, and without it {cause}", status) from None

    def _read(self, request: _Request) -> _Response:
        for seconds in _READ_PAUSES:
            try:
                return self._send(request)
            except GitHubError as error:
                if self.stopped or not error.passing:
                    raise
                pause(seconds)
        try:
            return self._send(request)
        except GitHubError as error:
            if error.passing:
                self.faltered = True
                self._failures += 1
            if self._failures >= _MAX_FAILURES:
                self.stopped = error
            raise

    def _send(self, request: _Request, fence: Fence | None = None) -> _Response:
        """After a 401 nothing was done, so even a write can be sent again with a new token."""
        renewed = False
        while True:
            if self.stopped:
                raise self.stopped
            try:
                if isinstance(self.auth, InstallationToken):
                    _ = self.auth.token  # any renewal comes before the fence
                if fence:
                    fence()
                return self._exchange(request)
            except RateLimited as limit:
                self.stopped = limit
                raise
            except GitHubError as error:
                if error.status != 401 or renewed or not isinstance(self.auth, InstallationToken):
                    raise
                self.auth.discard()
                renewed = True

    def _exchange(self, request: _Request) -> _Response:
        requester = self._requesters[_TIMEOUT if self._answered else _FIRST_TIMEOUT]
        condition = {}
        if request.etag:
            condition["If-None-Match"] = request.etag
        try:
            status, headers, text = requester.requestJson(
                request.verb, request.url, request.query, condition, request.body
            )
        except requests.RequestException as cause:
            raise self._unanswered(cause) from cause
        except (RuntimeError, AssertionError) as cause:  # how PyGithub refuses a redirect
            raise GitHubError("GitHub redirected to another host, or in a circle", 301) from cause
        self._answered = True
        if status < 500:
            self._failures = 0
        self._allowance = _allowance_in(headers) or self._allowance
        if until := _limited_until(status, headers, text):
            raise RateLimited(until)
        if status == 304 and request.etag:
            return _Response(_UNCHANGED, headers)
        data = _json(text)
        if status >= 300:  # a 307 too: nothing was done
            raise _refusal(status, data)
        if text and not isinstance(data, dict | list):
            raise NotGitHub
        return _Response(data, headers)

    def _unanswered(self, cause: requests.RequestException) -> GitHubError:
        """It also counts the failure, and stops the client if there is no use in going on."""
        late = isinstance(cause, requests.Timeout) or "timed out" in str(cause)
        if isinstance(cause, requests.exceptions.SSLError):
            error = GitHubError("GitHub's certificate was not accepted (REQUESTS_CA_BUNDLE names your own CA)")
        elif late:
            error = GitHubError("GitHub did not answer in time")
        else:
            error = GitHubError("GitHub is unreachable")
        if late:
            self._failures += 1
        if (late and not self._answered) or self._failures >= _MAX_FAILURES:
            self.stopped = error
        return error


def _may_have_grown(page: Page) -> bool:
    """An ETag covers the items and not the links, so a last page that is full may have gained a next one unseen."""
    return not page.next and isinstance(page.data, list) and len(page.data) in _FULL_PAGES


def _json(text: str) -> Any:
    try:
        return json.loads(text or "null")
    except ValueError:
        return None


def _refusal(status: int, data: Any) -> GitHubError:
    if isinstance(data, dict) and (complaint := _complaint(data)):
        kind = NotAllowed if status == 403 and "IP allow list" in complaint else GitHubError
        return kind(f"GitHub answered {status} ({complaint})", status)
    return GitHubError(f"GitHub answered {status}", status)


def _complaint(data: dict[str, Any]) -> str:
    """After "Validation Failed", only the list of errors gives the cause."""
    texts = [data.get("message")]
    if isinstance(data.get("errors"), list):
        for error in data["errors"][:3]:
            if isinstance(error, dict):
                texts.append(error.get("message"))
            else:
                texts.append(error)
    return ": ".join(" ".join(str(text).split()) for text in texts if text)


def _allowance_in(headers: dict[str, str]) -> _Allowance | None:
    left, reset = headers.get("x-ratelimit-remaining", ""), headers.get("x-ratelimit-reset", "")
    if headers.get("x-ratelimit-resource") != "core" or not (left.isdecimal() and reset.isdecimal()):
        return None
    return _Allowance(int(left), datetime.fromtimestamp(int(reset), UTC))


def _limited_until(status: int, headers: dict[str, str], text: str) -> datetime | None:
    spent, wait = headers.get("x-ratelimit-remaining") == "0", headers.get("retry-after", "")
    if status != 429 and not (status == 403 and (spent or wait or "rate limit" in text.lower())):
        return None
    if wait.isdecimal():
        return datetime.now(UTC) + timedelta(seconds=int(wait))
    if spent and headers.get("x-ratelimit-reset", "").isdecimal():
        return datetime.fromtimestamp(int(headers["x-ratelimit-reset"]), UTC)
    return datetime.now(UTC) + timedelta(seconds=60)
