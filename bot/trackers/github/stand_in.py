"""Stands in for GitHub in a run that is offline, or that could not sign in."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.model import IssueRef, Ticket


@dataclass(frozen=True)
class Unavailable:
    why: str

    def handles(self, ref: str) -> bool:
        return IssueRef.parse(ref) is not None

    def fetch(self, refs: Sequence[str]) -> dict[str, Ticket]:
        return {ref: Ticket(ref, "unreadable", self.why) for ref in refs}
