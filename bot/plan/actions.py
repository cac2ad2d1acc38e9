"""One write to GitHub."""

from dataclasses import dataclass, field
from typing import Literal

from bot.plan.proposals import Proposal

ActionType = Literal[
    "open_dashboard",
    "update_dashboard",
    "open_follow_up",
    "open_tracking",
    "push_branch",
    "open_pull",
    "update_pull",
    "close_pull",
    "reply",
    "comment",
    "edit",
    "add_label",
    "remove_label",
    "reopen",
    "close",
    "retire",
]


@dataclass(frozen=True)
class Action:
    type: ActionType
    issue: int | None  # None until it has been opened
    summary: str
    key: str = ""  # of the post's hidden block
    post: int | None = None  # the comment to edit or retire; None for the issue's description
    title: str = ""
    body: str = ""
    labels: tuple[str, ...] = ()
    proposal: Proposal | None = field(default=None, hash=False, repr=False)

    @property
    def is_automatic(self) -> bool:
        """It is about a pull request, and no command asked for it."""
        return self.proposal is not None and self.key == self.proposal.branch

    @property
    def identity(self) -> tuple[object, ...]:
        """Equal for two plans' versions of the same write."""
        labels = self.labels if self.issue else ()
        return self.type, self.issue, self.key, self.post, labels


@dataclass(frozen=True)
class Outcome:
    action: Action
    error: str = ""  # why it was not done
    opened: int | None = None  # the number of the issue that it opened
