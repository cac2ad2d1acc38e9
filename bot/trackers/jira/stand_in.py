"""Stands in for Jira where other runs have it. Were its keys left out, a closed issue would decide alone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from bot.model import Ticket, is_jira_key
from bot.plan.blocks import Record

_WHY = "earlier runs had Jira, and this one has not (set STOPGAP_JIRA_URL, to `off` if it is gone for good)"


@dataclass(frozen=True)
class LackingJira:
    dashboard_record: Callable[[], Record]

    def handles(self, ref: str) -> bool:
        return is_jira_key(ref) and self.dashboard_record().jira

    def fetch(self, refs: Sequence[str]) -> dict[str, Ticket]:
        return {ref: Ticket(ref, "unreadable", _WHY) for ref in refs}
