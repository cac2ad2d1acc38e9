"""A marker's upstream fixes, and what the pins hold of them, to a ruling.

A reason names the file with the pin and not the pinned commit, so that a move which changes nothing edits nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from bot.assess.reverts import Landing, RevertStatus
from bot.model import IssueRef, Ruling, Ticket


@dataclass(frozen=True)
class Fix:
    """What was merged upstream: a pull request, or a commit that closed an issue."""

    repository: str
    commit: str
    number: int | None = None
    size: int = 1  # the pull request's commits
    title: str = ""  # never shown

    @property
    def rebased(self) -> int:
        """How many commits it became if it was rebased, of which GitHub names only the last. It rebases up to 100."""
        return min(self.size, 100)


@dataclass(frozen=True)
class PinStatus:
    """How one pin stands to the fix for one ticket. With no `fate`, `why` says what could not be read."""

    ticket: str
    path: str
    fix: Fix | None = None
    fate: RevertStatus | None = None
    why: str = ""  # a clause in Stopgap's own words


def rule(standings: Sequence[PinStatus], others: Sequence[Ticket], *, sure: bool) -> Ruling | None:
    """`others` are its tickets outside the repository with no fix to look for. `sure`: it can cite no more."""
    held = {(s.path, s.fix.repository, s.fix.number) for s in standings if s.fix and s.fate and s.fate.holds}

    def is_replaced(standing: PinStatus) -> bool:
        """A person who cites the second landing too has said that it is the fix."""
        fix, again = standing.fix, standing.fate and standing.fate.again
        return bool(fix and again and again.number and (standing.path, fix.repository, again.number) in held)

    standings = [standing for standing in standings if not is_replaced(standing)]
    if lacking := [standing for standing in standings if standing.fate and not standing.fate.holds]:
        return _ruling("waiting", lacking)
    if unread := [standing for standing in standings if not standing.fate]:
        return _ruling("unknown", unread)
    if not standings or any(t.state in ("open", "merged") or t.declined or t.migrated for t in others):
        return None
    if not sure or any(ticket.state == "unreadable" for ticket in others):
        reason = "The pin has a fix for it, but a file or a ticket that may ask for more was not read."
        return Ruling("unknown", reason, source="pin")
    return _ruling("removable", standings)


def _ruling(verdict: Literal["removable", "waiting", "unknown"], standings: Sequence[PinStatus]) -> Ruling:
    standings, refs = standings[:3], [standing.ticket for standing in standings[:3]]

    def pull(repository: str, number: int) -> str:
        refs.append(str(IssueRef(repository, number)))
        return refs[-1]

    def sentence(standing: PinStatus) -> str:
        fix, fate, pin = standing.fix, standing.fate, f"the pin in {standing.path}"
        if not (fix and fate):
            return f"Whether {pin} has a fix for {standing.ticket} is not known: {standing.why}."

        def named(landing: Landing) -> str:
            return landing.commit[:9] + (f" ({pull(fix.repository, landing.number)})" if landing.number else "")

        start = f"{standing.ticket} was fixed by {named(Landing(fix.commit, fix.number))}"
        if str(IssueRef(fix.repository, fix.number or 0)) == standing.ticket:
            start = f"{standing.ticket} was merged as {fix.commit[:9]}"
        start += f" and copied as {fate.copy[:9]}" if fate.copy else ""
        if not fate.contained:
            return f"{start}, which {pin} does not contain."
        if not fate.revert:
            return f"{start}, and {pin} contains that and no revert of it."
        if fate.restored:
            undone = f"{named(fate.revert)} reverted it, and {named(fate.restored)} reverted the revert"
            return f"{start}, and {pin} contains that: {undone}."
        what = "its revert," if fate.sure else "what reads as its revert,"
        text = f"{start}, but {pin} also contains {what} {named(fate.revert)}."
        if fate.again:
            text += f" Later, {named(fate.again)} brought a change with the same title, which may be a second landing."
            text += " If it is, cite that pull request." if fate.again.number else ""
        return text

    reason = " ".join(dict.fromkeys(map(sentence, standings)))
    return Ruling(
        verdict, reason, tuple(dict.fromkeys(s.path for s in standings)), tuple(dict.fromkeys(refs)), source="pin"
    )
