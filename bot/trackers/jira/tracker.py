"""Decides which keys Jira is asked about, in which batches, and matches its answers to them."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

from bot.model import Ticket, is_jira_key
from bot.settings import JiraAccess
from bot.trackers.http import TrackerError
from bot.trackers.jira import tickets
from bot.trackers.jira.api import BATCH, NOT_JIRA, JiraApi

_NOT_PUBLIC = "Jira is asked only about keys in the default branch's code"
_NOT_RETURNED = "Jira did not return it (it may not exist, or access to it is denied)"


class JiraTracker:
    """For one run: each key is asked for once, and after a failure Jira is not asked again.

    `public_keys` is given for a public repository. Only those keys are asked for, and only their state is kept.
    """

    def __init__(self, access: JiraAccess, public_keys: Callable[[], Collection[str]] | None) -> None:
        self._projects = access.projects
        self._public_keys = public_keys
        self._api = JiraApi(access, tickets.STATE_FIELDS if public_keys else tickets.ALL_FIELDS)
        self._known: dict[str, Ticket] = {}
        self._failure = ""

    def handles(self, ref: str) -> bool:
        return is_jira_key(ref) and (not self._projects or ref.partition("-")[0] in self._projects)

    def fetch(self, refs: Sequence[str]) -> dict[str, Ticket]:
        self._withhold_private(refs)
        if not self._failure:
            self._read([ref for ref in refs if ref not in self._known])
        return {ref: self._known.get(ref, Ticket(ref, "unreadable", self._failure)) for ref in refs}

    def try_access(self) -> None:
        """Raises TrackerError. The key need not exist."""
        project = next(iter(self._projects), "STOPGAP")
        try:
            self._api.issues([f"{project}-1"])
        except (KeyError, TypeError, ValueError):
            raise TrackerError(NOT_JIRA) from None

    def _withhold_private(self, refs: Sequence[str]) -> None:
        """Otherwise anyone could learn the state of any ticket, by citing it in a pull request."""
        if not self._public_keys:
            return
        for ref in refs:
            if ref not in self._known and ref not in self._public_keys():
                self._known[ref] = Ticket(ref, "no-tracker", _NOT_PUBLIC)

    def _read(self, keys: Sequence[str]) -> None:
        try:
            for start in range(0, len(keys), BATCH):
                self._read_batch(keys[start : start + BATCH])
        except TrackerError as error:
            self._failure = str(error)
        except (KeyError, TypeError, AttributeError, ValueError):
            self._failure = NOT_JIRA

    def _read_batch(self, keys: Sequence[str]) -> None:
        """A moved issue comes back under its new key, with no word of the old. Smaller batches show whose it is."""
        issues = self._api.issues(keys)
        if not issues:
            self._known |= {key: Ticket(key, "unreadable", _NOT_RETURNED, denied=True) for key in keys}
            return
        if len(keys) == len(issues) == 1:
            self._known[keys[0]] = self._ticket(keys[0], issues[0])
            return
        by_key = {issue["key"]: issue for issue in issues}
        self._known |= {key: self._ticket(key, by_key[key]) for key in keys if key in by_key}
        unmatched = [key for key in keys if key not in by_key]
        if not unmatched:
            return
        if len(unmatched) < len(keys):
            self._read_batch(unmatched)
        elif len(keys) == 1:
            raise TrackerError(NOT_JIRA)
        else:
            half = len(keys) // 2
            self._read_batch(keys[:half])
            self._read_batch(keys[half:])

    def _ticket(self, cited: str, issue: dict[str, Any]) -> Ticket:
        if self._public_keys:
            return tickets.state_only(cited, issue)
        return tickets.in_full(cited, issue)
