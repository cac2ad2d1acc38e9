"""The pull requests that the policy asks for: one for each group of proven markers, and a few at a time."""

import hashlib
import itertools
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

from bot.model import Marker, Scan
from bot.owners import Owners
from bot.plan.actions import Action, ActionType
from bot.plan.blocks import Record
from bot.plan.context import Context
from bot.plan.pacing import WEEK, Allowance
from bot.plan.proposals import AUTOMATIC, BranchChange, Proposal, Removal
from bot.plan.pull_text import Surroundings, WantedPull, propose
from bot.render import proposals
from bot.render.worth import worth
from bot.verdicts import Assessment

MOST_OPEN = 3
_MOST_MARKERS = 50  # in one pull request, whose description has the proof of each
_HELD = ("snoozed", "permanent")


class Workbench(Protocol):
    """What a plan asks only about the few pull requests that it has room for."""

    @property
    def owners(self) -> Owners: ...

    def as_many_as_can_go(self, scan: Scan, items: Sequence[Assessment]) -> BranchChange:
        """Its `left` has the others."""

    def is_taken(self, pull: Removal) -> bool | None:
        """Whether someone else has committed to its branch; None if GitHub does not say."""


@dataclass
class PullPlan:
    actions: list[Action] = field(default_factory=list)
    covered: set[str] = field(default_factory=set)  # ids for which a pull request stands in for a follow-up issue
    waiting: int = 0  # groups that have to wait for their turn


def plan_pulls(
    around: Surroundings,
    context: Context,
    bench: Workbench,
    allowance: Allowance,
    backlog: Collection[str],
    asked_for: Collection[str],
) -> PullPlan:
    """It takes what it opens out of `allowance`. `asked_for` has the ids that a command is about to propose."""
    return _Planner(around, context, bench, allowance, backlog, asked_for).plan()


@dataclass
class _Planner:
    around: Surroundings
    context: Context
    bench: Workbench
    allowance: Allowance
    backlog: Collection[str]
    asked_for: Collection[str]
    result: PullPlan = field(default_factory=PullPlan)

    def plan(self) -> PullPlan:
        pulls = self.around.observed.removals
        proven = [item for item in self.around.assessments if _can_be_proposed(item)]
        self.result.covered = {item.marker.id for item in proven}
        groups = self._groups(self._free(proven))
        automatic = [pull for pull in pulls if pull.open and pull.is_automatic]
        places = MOST_OPEN - len(automatic)
        for pull in automatic:
            waiting = groups.pop(pull.record.group, [])
            if action := self._tend(pull, waiting):
                self.result.actions.append(action)
                places += action.type == "close_pull"
        for group, items in sorted(groups.items(), key=self._urgency):
            if places > 0 and self.allowance.room > 0:
                places -= self._open(group, items)
            else:
                self.result.waiting += 1
        return self.result

    def is_backlog(self, item: Assessment) -> bool:
        return item.marker.id in self.backlog

    def _free(self, proven: Sequence[Assessment]) -> Iterator[Assessment]:
        """Those that no pull request has, or has had. One that outlived a merge was put back on purpose."""
        pulls = self.around.observed.removals
        in_review = {id for pull in pulls if pull.open for id in pull.record.removes}.union(self.asked_for)
        declined = {id for pull in pulls if pull.is_declined for id in pull.record.removes}
        merged = self.context.merged
        for item in proven:
            marker = item.marker
            if marker.id in in_review or marker.id in declined:
                continue
            if marker.id not in merged or (item.relapse and item.relapse.pull == merged[marker.id]):
                yield item

    def _groups(self, items: Iterator[Assessment]) -> dict[str, list[Assessment]]:
        groups = defaultdict(list)
        for item in sorted(items, key=lambda item: (_home(item.marker), item.marker.id)):
            groups[self._group_of(_home(item.marker))].append(item)
        return dict(groups)

    def _group_of(self, path: str) -> str:
        if self.context.policy.pull_requests == "by_owner" and (owners := self.bench.owners.of(path)):
            return _group_name(" ".join(sorted({owner.lower() for owner in owners})))
        return _group_name(path.rpartition("/")[0])

    def _urgency(self, pair: tuple[str, list[Assessment]]) -> tuple[object, ...]:
        group, items = pair
        return all(map(self.is_backlog, items)), worth(items), group

    def _open(self, group: str, items: Sequence[Assessment]) -> bool:
        items = [item for item in items if not self.is_backlog(item) or self._may_take_up(item)]
        if not items:
            self.result.waiting += 1
            return False
        if not (branch := self._next_branch(group)):
            return False
        items, change = self._patch(items)
        if not items:
            return False
        is_old = any(map(self.is_backlog, items))
        owners = self.bench.owners.of_all(change.files)
        footer = proposals.automatic_footer()
        wanted = WantedPull(branch, items, change, self.context.now, footer, group=group, backlog=is_old, owners=owners)
        self.result.actions.append(propose(wanted, None, self.around, branch))
        self.allowance.room -= 1
        self.allowance.share -= is_old
        return True

    def _may_take_up(self, item: Assessment) -> bool:
        return self.allowance.share > 0 and self.context.now >= self.context.start_of([item.marker]) + WEEK

    def _next_branch(self, group: str) -> str | None:
        """Two runs at once choose the same. So does one that a listing has failed, which then finds what it missed."""
        used = {pull.branch: pull for pull in self.around.observed.removals}
        for number in itertools.count(1):
            branch = f"{AUTOMATIC}{group}-{number}"
            if branch not in used:
                return branch
            if not used[branch].record.removes and not used[branch].merged:
                break  # someone has erased its hidden block, so any marker may be one that it had
        return None

    def _patch(self, items: Sequence[Assessment]) -> tuple[list[Assessment], BranchChange]:
        """Of the first few that can go."""
        going: list[Assessment] = []
        waiting = list(items)
        change = BranchChange()
        while waiting and len(going) < _MOST_MARKERS:
            room = _MOST_MARKERS - len(going)
            tried, waiting = [*going, *waiting[:room]], waiting[room:]
            change = self.bench.as_many_as_can_go(self.around.scan, tried)
            going = [item for item in tried if item.marker.id not in change.left]
            self.result.covered -= change.left
        return going, change

    def _tend(self, pull: Removal, waiting: Sequence[Assessment]) -> Action | None:
        record = pull.record
        if not record.group or record.removes.keys() & self.asked_for:
            return None
        if record.withdrawn:
            summary = f"Leave pull request #{pull.number} to whoever reopened it."
            return _edit("update_pull", pull, summary, replace(record, group="", withdrawn=False), "")
        members = [item for item in self.around.assessments if item.marker.id in record.removes]
        if self._is_in_doubt(record, members):
            return None
        items = [item for item in members if _can_be_proposed(item)]
        if pull.draft:  # once it is ready for review, it only shrinks
            items += [item for item in waiting if not self.is_backlog(item)]
        items, change = self._patch(items)
        if items:
            wanted = WantedPull(pull.branch, items, change, self.context.now, "", group=record.group)
            action = _without_needless_writes(propose(wanted, pull, self.around, pull.branch), record)
        else:
            summary = f"Close pull request #{pull.number}: nothing in it is still to be removed."
            action = _edit("close_pull", pull, summary, replace(record, withdrawn=True), proposals.withdrawal(members))
        if not action and not record.fallen:
            return None
        is_taken = self.bench.is_taken(pull)
        if is_taken:
            return _warning(pull, members)
        if is_taken is None:
            return None
        return action or _warning(pull, members)  # the branch is Stopgap's again, and the warning can go

    def _is_in_doubt(self, record: Record, members: Sequence[Assessment]) -> bool:
        """This run lacks an input that the proof may rest on."""
        scan = self.around.scan
        fallen = [item for item in members if item.verdict not in ("removable", *_HELD)]
        if not scan.complete and (fallen or len(members) < len(record.removes) or any(map(_is_macro, members))):
            return True
        lacks_history = not scan.dated and any(item.marker.state == "mentioned" for item in fallen)
        lacks_results = any(item.runs_unread and item.marker.id in record.tested for item in fallen)
        return lacks_history or lacks_results or any(item.verdict == "unknown" for item in fallen)


def _without_needless_writes(action: Action, before: Record) -> Action | None:
    proposal = action.proposal
    assert proposal and proposal.record
    if proposal.record.edits != before.edits:
        return action
    if proposal.record.grounds == before.grounds:
        return None
    return replace(action, proposal=replace(proposal, change=BranchChange()))


def _warning(pull: Removal, members: Sequence[Assessment]) -> Action | None:
    """Its branch is no longer Stopgap's to change or close, so its description says which proof has fallen."""
    fallen = [item for item in members if item.verdict != "removable"]
    ids = tuple(sorted(item.marker.id for item in fallen))
    if ids == pull.record.fallen:
        return None
    summary = f"Say in pull request #{pull.number}, which has someone else's commits, what is still proven."
    return _edit("update_pull", pull, summary, replace(pull.record, fallen=ids), proposals.warning(fallen))


def _edit(type: ActionType, pull: Removal, summary: str, record: Record, notice: str) -> Action:
    proposal = Proposal(pull.branch, "", "", BranchChange(), record, notice=notice)
    return Action(type, None, summary, pull.branch, body=notice, proposal=proposal)


def _can_be_proposed(item: Assessment) -> bool:
    marker = item.marker
    # GitHub refuses a change to a workflow without a permission that Stopgap does not ask for.
    in_workflow = any(site.path.startswith(".github/workflows/") for site in marker.sites)
    is_mechanical = marker.is_mechanical or marker.deleted is not None
    return item.verdict == "removable" and marker.in_code and is_mechanical and not in_workflow


def _is_macro(item: Assessment) -> bool:
    return item.marker.is_macro


def _home(marker: Marker) -> str:
    return min(marker.sites, key=lambda site: (site.role != "definition", site.path)).path


def _group_name(text: str) -> str:
    """Fit for a branch's name. Of an e-mail address, only the part before the @ shows."""
    words = re.sub(r"[^A-Za-z0-9_]+", "-", re.sub(r"(?<=\S)@\S+", "", text))[-40:].strip("-")
    return f"{words or 'root'}-{hashlib.sha256(ascii(text).encode()).hexdigest()[:6]}"
