"""A row of decisions, less those that a later one repeats. Thousands then cost no more than the few that count."""

from bot.assess.decisions import dependency_of
from bot.model import Decision


class Standing:
    def __init__(self) -> None:
        self._latest: dict[object, Decision] = {}
        self.superseded: list[Decision] = []

    @property
    def decisions(self) -> tuple[Decision, ...]:
        """They leave every marker as the whole row would."""
        return tuple(self._latest.values())

    def add(self, decision: Decision) -> None:
        key = (decision.issue, tuple(decision.markers.items()), tuple(decision.seen.values()), *_effect(decision))
        if earlier := self._latest.pop(key, None):
            self.superseded.append(earlier)
        self._latest[key] = decision


def _effect(decision: Decision) -> tuple[object, ...]:
    """Of two with the same, only the later counts."""
    if not decision.markers or decision.tickets:  # when it was first made may matter, or how it follows a rename
        return decision.action, decision.comment, decision.ref, decision.text
    if decision.action in ("permanent", "snooze"):
        return ("hold",)
    if decision.action == "fixed-in":
        return decision.action, dependency_of(decision)
    return decision.action, decision.ref, decision.home
