"""The title, description and hidden block of a removal's pull request, whether a command or the policy wants it."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from bot.model import Scan, local_number
from bot.plan import blocks
from bot.plan.actions import Action
from bot.plan.blocks import Record
from bot.plan.lookups import Recall
from bot.plan.observed import Observed, Thread
from bot.plan.proposals import BranchChange, Proposal, Removal
from bot.render import proposals
from bot.render.markdown import Permalinks, Place
from bot.verdicts import Assessment


@dataclass(frozen=True)
class Surroundings:
    scan: Scan
    assessments: Sequence[Assessment]  # of every marker
    observed: Observed
    place: Place


@dataclass(frozen=True)
class WantedPull:
    branch: str
    items: Sequence[Assessment]
    change: BranchChange
    asked: datetime
    footer: str
    keep: bool = False
    group: str = ""  # if sweeps are to keep it up to date
    backlog: bool = False
    owners: tuple[str, ...] = ()


def propose(wanted: WantedPull, pull: Removal | None, around: Surroundings, key: str) -> Action:
    """Opens it; or, given the `pull` that is open, brings that up to date."""
    items, change, scan = wanted.items, wanted.change, around.scan
    title = proposals.title("Make permanent:" if wanted.keep else "Remove", items)
    if wanted.group:
        title = proposals.group_title(items)
    closes = []
    if not wanted.keep and not change.manual:
        closes = _emptied(items, around)
    links = Permalinks(around.place, scan.commit, {})
    section = proposals.description(
        items, change.manual, closes, links, scan, Recall(change.lookups, blocks.Status()), keep=wanted.keep
    )
    record = Record(
        blocks.REMOVAL + wanted.branch,
        asked=wanted.asked,
        removes={item.marker.id: str(item.verdict) for item in items},
        keep=wanted.keep,
        group=wanted.group,
        backlog=wanted.backlog,
        paths={item.marker.id: item.marker.sites[0].path for item in items if not item.marker.is_macro},
        base=scan.commit or "",
        unskips=tuple(sorted({item.marker.test_key for item in items if item.marker.kind == "skip"})),
        tested=tuple(sorted(item.marker.id for item in items if item.tested)),
        edits=change.digest,
        grounds=_grounds(items, change, closes),
    )
    body = blocks.with_record(f"{blocks.section(section)}\n\n{wanted.footer}", record)
    proposal = Proposal(wanted.branch, scan.commit or "", title, change, record, section, wanted.owners)
    action = Action("open_pull", None, f'Open a draft pull request: "{title}".', key, None, title, body, (), proposal)
    if pull:
        return replace(action, type="update_pull", summary=f"Bring pull request #{pull.number} up to date.")
    return action


def markers_of(thread: Thread, assessments: Sequence[Assessment], repository: str | None) -> list[Assessment]:
    listed = {}
    if thread.is_follow_up:
        listed = thread.status.markers

    def is_here(item: Assessment) -> bool:
        refs = (*item.marker.tracking, *(ticket.ref for ticket in item.tickets))
        return item.marker.id in listed or any(local_number(ref, repository) == thread.issue.ref.number for ref in refs)

    return list(filter(is_here, assessments))


def _emptied(items: Sequence[Assessment], around: Surroundings) -> list[int]:
    """The open issues that would be left with no marker."""
    scan, repository = around.scan, around.place.repository
    if not scan.complete:
        return []
    ids = {item.marker.id for item in items}
    cited = {local_number(ticket.ref, repository) for item in items for ticket in item.tickets}
    found = []
    for number, thread in sorted(around.observed.threads.items()):
        is_open_issue = thread.issue.open and not thread.issue.is_pull
        if is_open_issue and (number in cited or thread.is_follow_up):
            own = {item.marker.id for item in markers_of(thread, around.assessments, repository)}
            shown = (id for record in thread.records.values() if record.status for id in record.status.markers)
            if own and own <= ids and scan.excluded.isdisjoint(shown):
                found.append(number)
    return found


def _grounds(items: Sequence[Assessment], change: BranchChange, closes: Sequence[int]) -> str:
    """A digest of what the description says. No line number and no count of passes takes part: they drift."""
    reasons = sorted((item.marker.id, item.rule, _proof(item)) for item in items)
    manual = sorted((path, why) for path, _, why in change.manual)
    return hashlib.sha256(ascii((reasons, manual, closes)).encode()).hexdigest()[:12]


def _proof(item: Assessment) -> object:
    if item.tested and item.runs:
        return [runs.platform for runs in item.runs.summary.proven]
    return item.basis.group
