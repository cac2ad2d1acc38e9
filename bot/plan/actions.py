"""One write to GitHub."""

from dataclasses import dataclass
from typing import Literal

ActionType = Literal[
    "open_dashboard",
    "update_dashboard",
    "open_follow_up",
    "open_tracking",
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

    @property
    def identity(self) -> tuple[object, ...]:
        """Equal for two plans' versions of the same write."""
        return self.type, self.issue, self.key, self.post, self.labels if self.issue else ()


@dataclass(frozen=True)
class Outcome:
    action: Action
    error: str = ""  # why it was not done
    opened: int | None = None  # the number of the issue that it opened
