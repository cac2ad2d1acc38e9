"""The requests to Jira: a bulk fetch on Cloud, and a search on Data Center."""

import base64
import re
import time
from collections.abc import Sequence
from typing import Any

import requests

from bot.settings import JiraAccess

BATCH = 100  # the most that Cloud takes
NOT_JIRA = "the answer was not from Jira's API"
_TIMEOUT = (5, 20)  # seconds to connect, and to answer
_PAUSES = (1.0, 4.0)  # before each further try, unless Jira says how long
_LONGEST_PAUSE = 30  # a longer wait is left to the next sweep
pause = time.sleep


class JiraError(Exception):
    """The message may be posted, so it is in Stopgap's own words, and has no URL. It follows "could not be read: "."""


class JiraApi:
    def __init__(self, access: JiraAccess, fields: Sequence[str]) -> None:
        self._access = access
        self._fields = fields

    def issues(self, keys: Sequence[str]) -> list[Any]:
        """Of one batch. A missing or private issue is left out, and a moved one comes under its new key."""
        if self._access.cloud:
            return self._bulk_fetch(keys)
        return self._search(keys)

    def _bulk_fetch(self, keys: Sequence[str]) -> list[Any]:
        return list(self._post("3/issue/bulkfetch", {"issueIdsOrKeys": keys, "fields": self._fields})["issues"])

    def _search(self, keys: Sequence[str]) -> list[Any]:
        # With validation, one deleted key fails the whole query. The order keeps the pages steady.
        jql = "key in ({}) ORDER BY key".format(", ".join(f'"{key}"' for key in keys))
        query = {"jql": jql, "fields": self._fields, "maxResults": BATCH, "validateQuery": False}
        issues: list[Any] = []
        while True:
            page = self._post("2/search", {**query, "startAt": len(issues)})
            issues += page["issues"]
            if not page["issues"] or len(issues) >= min(page["total"], len(keys)):
                return issues

    def _post(self, route: str, body: object) -> Any:
        """Both routes only read, so they are safe to try again."""
        for seconds in _PAUSES:
            response = self._send(route, body)
            asked = response.headers.get("Retry-After", "")
            if re.fullmatch("[0-9]{1,9}", asked):
                seconds = int(asked)
            may_pass = response.status_code == 429 or response.status_code >= 500
            if not may_pass or seconds > _LONGEST_PAUSE:
                return _answer(response)
            pause(seconds)
        return _answer(self._send(route, body))

    def _send(self, route: str, body: object) -> requests.Response:
        try:
            return requests.post(
                f"{self._access.url}/rest/api/{route}",
                json=body,
                headers={"Accept": "application/json", "User-Agent": "stopgap"},
                auth=self._sign,
                timeout=_TIMEOUT,
                allow_redirects=False,  # neither the credentials nor the keys may go anywhere else
            )
        except requests.Timeout:
            raise JiraError("Jira did not answer in time") from None
        except requests.exceptions.SSLError:
            raise JiraError("Jira's certificate was not accepted (REQUESTS_CA_BUNDLE names your own CA)") from None
        except requests.RequestException:
            raise JiraError("Jira is unreachable") from None

    def _sign(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        """Given as `auth`, this also keeps requests from sending what it finds in ~/.netrc."""
        email, token = self._access.email, self._access.token
        if token and email:
            basic = base64.b64encode(f"{email}:{token}".encode()).decode()
            request.headers["Authorization"] = f"Basic {basic}"
        elif token:
            request.headers["Authorization"] = f"Bearer {token}"
        return request


def _answer(response: requests.Response) -> Any:
    status = response.status_code
    # These routes are open to anonymous users, so a bad token may get a 200 with nothing in it. Only this header tells.
    login = response.headers.get("X-Seraph-LoginReason", "")
    if status == 401 or "FAILED" in login or "DENIED" in login:
        raise JiraError("Jira rejected the credentials (check STOPGAP_JIRA_TOKEN)")
    if status == 429:
        raise JiraError("Jira's rate limit is used up")
    if 300 <= status < 400:
        raise JiraError("Jira answered with a redirect, which is not followed (check STOPGAP_JIRA_URL)")
    if status != 200:
        raise JiraError(f"Jira answered {status}")
    return response.json()
