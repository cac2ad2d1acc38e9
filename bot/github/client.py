"""JSON over PyGithub's requester. Its objects fetch lazily and its retries repeat writes, so neither is used."""

import json
import time
from collections import deque
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import islice
from typing import Any

import requests
from github import Github
from github.Auth import Auth

from bot.errors import StopgapError
from bot.settings import Fence

API_VERSION = "2022-11-28"
_FIRST_TIMEOUT, _TIMEOUT = 5, 15  # seconds; a GitHub that never answers should not hold up a dry run
_READ_PAUSES = (0.2, 1.0)
_WRITES_PER_MINUTE = 70  # GitHub allows 80
_MAX_FAILURES = 3  # requests in a row with no good answer, after which the rest fail at once
pause = time.sleep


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


class RateLimited(GitHubError):
    def __init__(self, until: datetime) -> None:
        super().__init__("GitHub's rate limit is used up", 429)
        self.until = until


class Client:
    """For one thread, and one sweep: once GitHub is down or its limit is reached, the client stops asking."""

    def __init__(self, api_url: str, auth: Auth | None, fence: Fence | None = None) -> None:
        self.api_url, self.auth, self._fence = api_url, auth, fence
        self.stopped: GitHubError | None = None
        self.faltered = False  # some request failed in a way that may pass
        self._failures = 0
        self._answered = False
        self._writes: deque[float] = deque(maxlen=_WRITES_PER_MINUTE)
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

    def get(self, path: str, **query: str | int) -> Any:
        return self._read("GET", path, query)[0]

    def pages(self, path: str, *, most: int | None = None, within: str = "", **query: str | int) -> list[Any]:
        """Every item of a listing, or of its first `most` pages. `within` is the field that holds the items."""
        return [item for page in islice(self.each_page(path, within, query), most) for item in page]

    def each_page(self, path: str, within: str, query: dict[str, str | int]) -> Iterator[list[Any]]:
        seen: set[str] = set()
        url, query = path, {"per_page": 100, **query}
        while url and url not in seen:
            seen.add(url)
            page, headers = self._read("GET", url, query)
            page = page.get(within) if within and isinstance(page, dict) else page
            if not isinstance(page, list):
                raise NotGitHub
            yield page
            links = requests.utils.parse_header_links(headers.get("link", ""))
            url, query = next((link["url"] for link in links if link.get("rel") == "next"), ""), {}

    def query(self, graphql: str, **variables: str | int) -> Any:
        url = self._requesters[_TIMEOUT].graphql_url
        return self.repeatable_post(url, {"query": graphql, "variables": variables}).get("data") or {}

    def repeatable_post(self, path: str, body: object) -> Any:
        """A POST that no one sees the effect of, so it is retried like a read."""
        return self._read("POST", path, {}, body)[0]

    def write(self, verb: str, path: str, body: object = None) -> Any:
        """Sent once. Whether it is safe to send again is for the caller to find out."""
        if len(self._writes) == _WRITES_PER_MINUTE:
            pause(max(0.0, self._writes[0] + 60 - time.monotonic()))
        self._writes.append(time.monotonic())
        if self._fence:
            self._fence()
        try:
            return self._send(verb, path, {}, body)[0]
        except GitHubError as error:
            self.faltered |= error.passing
            raise

    def _read(self, verb: str, url: str, query: dict[str, Any], body: object = None) -> tuple[Any, dict[str, str]]:
        for seconds in _READ_PAUSES:
            try:
                return self._send(verb, url, query, body)
            except GitHubError as error:
                if self.stopped or not error.passing:
                    raise
                pause(seconds)
        try:
            return self._send(verb, url, query, body)
        except GitHubError as error:
            self.faltered |= error.passing
            self._failures += error.passing
            if self._failures >= _MAX_FAILURES:
                self.stopped = error
            raise

    def _send(self, verb: str, url: str, query: dict[str, Any], body: object) -> tuple[Any, dict[str, str]]:
        if self.stopped:
            raise self.stopped
        requester = self._requesters[_TIMEOUT if self._answered else _FIRST_TIMEOUT]
        try:
            status, headers, text = requester.requestJson(verb, url, query, None, body)
        except requests.RequestException as cause:
            late = isinstance(cause, requests.Timeout) or "timed out" in str(cause)
            error = GitHubError("GitHub did not answer in time" if late else "GitHub is unreachable")
            if isinstance(cause, requests.exceptions.SSLError):
                error = GitHubError("GitHub's certificate was not accepted (REQUESTS_CA_BUNDLE names your own CA)")
            self._failures += late
            if (late and not self._answered) or self._failures >= _MAX_FAILURES:
                self.stopped = error
            raise error from cause
        except (RuntimeError, AssertionError) as cause:  # how PyGithub refuses a redirect
            raise GitHubError("GitHub redirected to another host, or in a circle", 301) from cause
        self._answered = True
        if status < 500:
            self._failures = 0
        try:
            data = json.loads(text) if text else None
        except ValueError:
            data = None
        if until := _limited_until(status, headers, text):
            self.stopped = RateLimited(until)
            raise self.stopped
        if status >= 300:  # a 307 too: nothing was done
            detail = _complaint(data) if isinstance(data, dict) else None
            raise GitHubError(f"GitHub answered {status}" + (f" ({detail})" if detail else ""), status)
        if text and not isinstance(data, dict | list):
            raise NotGitHub
        return data, headers


def _complaint(data: dict[str, Any]) -> str:
    """After "Validation Failed", only the list of errors gives the cause."""
    errors = data["errors"][:3] if isinstance(data.get("errors"), list) else []
    texts = (part.get("message") if isinstance(part, dict) else part for part in (data, *errors))
    return ": ".join(" ".join(str(text).split()) for text in texts if text)


def _limited_until(status: int, headers: dict[str, str], text: str) -> datetime | None:
    spent, wait = headers.get("x-ratelimit-remaining") == "0", headers.get("retry-after", "")
    if status != 429 and not (status == 403 and (spent or wait or "rate limit" in text.lower())):
        return None
    if not wait.isdecimal() and spent and headers.get("x-ratelimit-reset", "").isdecimal():
        return datetime.fromtimestamp(int(headers["x-ratelimit-reset"]), UTC)
    return datetime.now(UTC) + timedelta(seconds=int(wait) if wait.isdecimal() else 60)
