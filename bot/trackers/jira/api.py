"""The requests to Jira: a bulk fetch on Cloud, and a search on Data Center."""

import base64
from collections.abc import Sequence
from typing import Any

from bot.settings import JiraAccess
from bot.trackers.http import Client, TrackerError

BATCH = 100  # the most that Cloud takes
NOT_JIRA = "the answer was not from Jira's API"
_REJECTED = "Jira rejected the credentials (check STOPGAP_JIRA_TOKEN)"
_MAY_BE_SCOPED = (
    "Jira rejected the credentials (check STOPGAP_JIRA_TOKEN; one with scopes needs read:jira-work, and "
    "api.atlassian.com/ex/jira/CLOUD_ID in STOPGAP_JIRA_URL)"
)


class JiraApi:
    def __init__(self, access: JiraAccess, fields: Sequence[str]) -> None:
        self._access = access
        self._fields = fields
        self._client = Client("Jira", _credentials(access))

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
        response = self._client.send(f"{self._access.url}/rest/api/{route}", body)
        # These routes are open to anonymous users, so a bad token may get an empty 200. Only this header tells.
        login = response.headers.get("X-Seraph-LoginReason", "")
        if response.status_code == 401 or "FAILED" in login or "DENIED" in login:
            raise TrackerError(_MAY_BE_SCOPED if self._access.cloud else _REJECTED)
        if response.status_code != 200:
            raise self._client.refusal(response, "STOPGAP_JIRA_URL")
        return response.json()


def _credentials(access: JiraAccess) -> dict[str, str]:
    if not access.token:
        return {}
    if access.email:
        return {"Authorization": "Basic " + base64.b64encode(f"{access.email}:{access.token}".encode()).decode()}
    return {"Authorization": f"Bearer {access.token}"}
