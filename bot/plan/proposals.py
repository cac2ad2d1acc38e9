"""A change that a command or the policy puts on a branch, and what came of it."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from bot.model import Marker
from bot.plan.blocks import Record
from bot.plan.lookups import Lookups

# How the branches' names begin.
PROBES = "stopgap/probe/"
REMOVALS = "stopgap/remove/"
AUTOMATIC = REMOVALS + "auto/"


class ChangedFile(NamedTuple):
    before: bytes | None  # None for one that Stopgap adds
    after: bytes
    mode: str


@dataclass(frozen=True)
class BranchChange:
    files: Mapping[str, ChangedFile] = field(default_factory=dict)
    refused: Sequence[tuple[str, int, str]] = ()  # path, line and why. With any of these there are no files.
    manual: Sequence[tuple[str, int, str]] = ()
    filters: Mapping[str, str] = field(default_factory=dict)  # of a probe, by runner
    left: frozenset[str] = frozenset()  # the ids of the markers that it could not take
    digest: str = ""  # of the lines that it changes and those beside them, wherever in their files they are
    lookups: Lookups = field(default_factory=Lookups, compare=False)  # for its pull request's description


@dataclass(frozen=True)
class Removal:
    """A pull request that Stopgap opened."""

    number: int
    open: bool
    branch: str
    body: str
    record: Record
    merged: bool = False
    draft: bool = False

    @property
    def is_automatic(self) -> bool:
        return self.branch.startswith(AUTOMATIC)

    @property
    def is_declined(self) -> bool:
        """Someone other than Stopgap closed it."""
        return not self.open and not self.merged and not self.record.withdrawn


@dataclass(frozen=True)
class Proposal:
    branch: str
    base: str  # the commit that was scanned
    message: str
    change: BranchChange
    record: Record | None = None  # for its pull request, if it is to have one
    section: str = ""  # the part of that one's description which is kept up to date
    owners: tuple[str, ...] = ()  # to ask for a review when it is opened
    notice: str = ""  # to stand above a description that is otherwise left as it is


@dataclass(frozen=True)
class Delivery:
    """`taken`: a person has commits on the branch. `differs`: GitHub's files are not the ones that were scanned."""

    branch: Literal["made", "moved", "current", "taken", "differs", "refused"]
    pull: Removal | None = None
    no_drafts: bool = False
    rebased: bool = False  # GitHub lacks the scanned commit, so the branch starts from the default branch's tip
    refusal: str = ""  # GitHub's answer, to the branch or else to the pull request
    unasked: tuple[str, ...] = ()  # the reviewers whom GitHub would not ask


def branch_name(prefix: str, markers: Sequence[Marker]) -> str:
    """The same for the same markers, so that a command that runs twice finds its own branch."""
    ids = sorted(marker.id for marker in markers)
    word = ids[0] if len(ids) == 1 else min(marker.name for marker in markers)
    plain = re.sub(r"[^A-Za-z0-9_-]+", "-", word).strip("-")[:60]
    if ids == [plain]:
        return prefix + plain
    digest = hashlib.sha256(ascii(ids).encode()).hexdigest()[:8]
    return prefix + f"{plain}-{digest}".lstrip("-")
