"""Jira's issues as tickets, from Cloud or Data Center. It only reads, and it asks for no field that holds free text."""

import base64
import re
import time
from collections.abc import Callable, Collection, Sequence
from datetime import UTC, datetime
from typing import Any

import requests

from bot import rulebook
from bot.model import Ticket, is_jira_key
from bot.settings import JiraAccess

_BATCH = 100  # the most that Cloud takes
_TIMEOUT = (5, 20)  # seconds to connect, and to answer
_PAUSES = (1.0, 4.0)  # before each further try, unless Jira says how long
_LONGEST_PAUSE = 30  # a longer wait is left to the next sweep
_PUBLIC_FIELDS = ("status",)
_FIELDS = ("status", "updated", "resolution", "resolutiondate", "issuelinks")
_NOT_JIRA = "the answer was not from Jira's API"
pause = time.sleep


class JiraError(Exception):
    """The message may be posted, so it is in Stopgap's own words, and has no URL. It follows "could not be read: "."""


class JiraTracker:
    """For one run: each key is asked for once, and after a failure Jira is not asked again.

    `public_keys` is given for a public repository. Only those keys are asked for, and only their state is kept.
    """

    def __init__(self, access: JiraAccess, public_keys: Callable[[], Collection[str]] | None) -> None:
        self._access, self._public_keys = access, public_keys
        self._fields = _PUBLIC_FIELDS if public_keys else _FIELDS
        self._known: dict[str, Ticket] = {}
        self._failure = ""

    def handles(self, ref: str) -> bool:
        return is_jira_key(ref) and (not self._access.projects or ref.partition("-")[0] in self._access.projects)

    def fetch(self, refs: Sequence[str]) -> dict[str, Ticket]:
        new = [ref for ref in refs if ref not in self._known]
        if new and self._public_keys:
            # Otherwise anyone could learn the state of any ticket, by citing it in a pull request.
            allowed, why = self._public_keys(), "Jira is asked only about keys in the default branch's code"
            self._known |= {ref: Ticket(ref, "no-tracker", why) for ref in new if ref not in allowed}
            new = [ref for ref in new if ref in allowed]
        for start in range(0, len(new), _BATCH):
            try:
                if not self._failure:
                    self._resolve(new[start : start + _BATCH])
            except JiraError as error:
                self._failure = str(error)
            except (KeyError, TypeError, AttributeError, ValueError):
                self._failure = _NOT_JIRA
        return {ref: self._known.get(ref) or Ticket(ref, "unreadable", self._failure) for ref in refs}

    def try_access(self) -> None:
        """Raises JiraError. The key need not exist."""
        keys = [f"{(*self._access.projects, 'STOPGAP')[0]}-1"]
        try:
            self._bulk_fetch(keys) if self._access.cloud else self._search(keys)
        except (KeyError, TypeError, ValueError):
            raise JiraError(_NOT_JIRA) from None

    def _resolve(self, keys: Sequence[str]) -> None:
        """A moved issue comes back under its new key, with no word of the old. Smaller batches show whose it is."""
        issues = self._bulk_fetch(keys) if self._access.cloud else self._search(keys)
        if not issues:
            why = "Jira did not return it (it may not exist, or access to it is denied)"
            self._known |= {key: Ticket(key, "unreadable", why) for key in keys}
            return
        by_key = {keys[0]: issues[0]} if len(keys) == len(issues) == 1 else {issue["key"]: issue for issue in issues}
        self._known |= {key: self._ticket(key, by_key[key]) for key in keys if key in by_key}
        rest = [key for key in keys if key not in by_key]
        if len(rest) == len(keys) == 1:
            raise JiraError(_NOT_JIRA)
        half = len(rest) // 2 if len(rest) == len(keys) else 0
        for part in filter(None, (rest[:half], rest[half:])):
            self._resolve(part)

    def _ticket(self, cited: str, issue: dict[str, Any]) -> Ticket:
        fields = issue["fields"]
        # Each site names its own statuses. Their categories are fixed.
        category = ((fields.get("status") or {}).get("statusCategory") or {}).get("key")
        if category not in ("new", "indeterminate", "done"):
            return Ticket(cited, "unreadable", "Jira does not say whether it is open")
        if self._public_keys:
            return Ticket(cited, "closed" if category == "done" else "open")
        key = issue["key"] if is_jira_key(issue["key"]) else cited
        if category != "done":
            return Ticket(key, "open", touched_at=_time(fields.get("updated")))
        rules, resolution = rulebook.load("jira"), ((fields.get("resolution") or {}).get("name") or "").lower()
        return Ticket(
            key,
            "closed",
            closed_at=_time(fields.get("resolutiondate")),
            declined=resolution in rules["declined"],
            duplicate_of=_original(fields) if resolution in rules["duplicate"] else None,
        )

    def _bulk_fetch(self, keys: Sequence[str]) -> list[Any]:
        return list(self._post("3/issue/bulkfetch", {"issueIdsOrKeys": keys, "fields": self._fields})["issues"])

    def _search(self, keys: Sequence[str]) -> list[Any]:
        # With validation, one deleted key fails the whole query. The order keeps the pages steady.
        jql = "key in ({}) ORDER BY key".format(", ".join(f'"{key}"' for key in keys))
        query = {"jql": jql, "fields": self._fields, "maxResults": _BATCH, "validateQuery": False}
        issues: list[Any] = []
        while True:
            page = self._post("2/search", {**query, "startAt": len(issues)})
            issues += page["issues"]
            if not page["issues"] or len(issues) >= min(page["total"], len(keys)):
                return issues

    def _post(self, route: str, body: object) -> Any:
        """Both routes only read, so they are safe to try again."""
        for default in _PAUSES:
            response = self._send(route, body)
            asked = response.headers.get("Retry-After", "")
            seconds = int(asked) if re.fullmatch("[0-9]{1,9}", asked) else default
            if (response.status_code != 429 and response.status_code < 500) or seconds > _LONGEST_PAUSE:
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
        if token:
            basic = base64.b64encode(f"{email}:{token}".encode()).decode()
            request.headers["Authorization"] = f"Basic {basic}" if email else f"Bearer {token}"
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


def _original(fields: dict[str, Any]) -> str | None:
    """The outward end of a Duplicate link reads "this issue duplicates that one"."""
    names = rulebook.load("jira")["duplicate"]
    links = (link for link in fields.get("issuelinks") or () if link["type"]["name"].lower() in names)
    return next(filter(is_jira_key, (link["outwardIssue"]["key"] for link in links if "outwardIssue" in link)), None)


def _time(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text).astimezone(UTC) if text else None
