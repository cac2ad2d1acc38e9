"""The wanted state less the observed state. Once a plan has been carried out, the next one is empty."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from bot.assess.following import Follower
from bot.model import LAPSED, Decision, Scan
from bot.plan import blocks
from bot.plan.actions import Action
from bot.plan.blocks import FirstRun, Record
from bot.plan.context import Context
from bot.plan.dashboard import plan_dashboard
from bot.plan.issue import plan_issue
from bot.plan.lookups import Lookups
from bot.plan.observed import Observed
from bot.plan.pacing import allowance_of, backlog_from, markers_in_backlog, take_turns
from bot.plan.pull_text import Surroundings
from bot.plan.pulls import PullPlan, Workbench, plan_pulls
from bot.plan.relapses import plan_relapses
from bot.plan.renamed_ids import with_todays_ids
from bot.plan.replies import plan_replies
from bot.plan.retired import ScanAt
from bot.plan.scope import ChangedAt
from bot.plan.shown import WithDates
from bot.plan.subjects import gather
from bot.plan.upgrades import moment_after, upgrades_of
from bot.policy import Policy
from bot.render.markdown import Place
from bot.verdicts import Assessment


@dataclass(frozen=True)
class Plan:
    actions: tuple[Action, ...]
    backlog: int  # issues whose lapse is only listed for now
    backlog_from: datetime
    waiting: int  # issues that the cap holds back
    locked: tuple[int, ...]
    pulls_waiting: int = 0  # groups of proven markers whose pull request has to wait


def make_plan(
    scan: Scan,
    assessments: Sequence[Assessment],
    observed: Observed,
    *,
    baseline: Scan | None,
    policy: Policy,
    place: Place,
    now: datetime,
    take_backlog: bool = False,
    replies: Sequence[Action] = (),
    decisions: Sequence[Decision] = (),
    changed_at: ChangedAt = lambda marker, since: None,
    is_lost: Callable[[str], bool] = lambda commit: False,
    inferred_links: blocks.InferredLinks | None = None,
    bench: Workbench | None = None,
    lookups: Lookups | None = None,
    scan_at: ScanAt = lambda commit: None,
    with_dates: WithDates = list,
) -> Plan:
    """`baseline` is the scan of the first run's commit, if there was a first run and that commit can be read.

    `assessments` already has the `decisions` in force, those that the `replies` are yet to record included.
    Without a `bench`, the policy's pull requests are left alone.
    """
    observed = replace(observed, removals=with_todays_ids(observed.removals, scan))
    first_run = observed.first_run
    if not first_run:
        first_run = FirstRun(moment_after(assessments, now), scan.commit)
        baseline = scan
    first_run = replace(first_run, dashboard=observed.dashboard_number)
    expired = _expired_at_first_run(assessments, observed)
    upgrades = upgrades_of(assessments, observed, decisions, first_run, now, take_backlog=take_backlog)
    merged = {id: pull.number for pull in observed.removals if pull.merged for id in pull.record.removes}
    context = Context(
        scan, baseline, first_run, policy, place, now, expired, changed_at, upgrades, merged=merged, is_lost=is_lost
    )
    adopts_all = any(decision.action == "adopt" and not decision.markers for decision in decisions)
    released = take_backlog or adopts_all or observed.dashboard_record.released

    subjects = gather(scan, assessments, observed, policy)
    allowance = allowance_of(observed, policy, now)
    relapses = list(plan_relapses(assessments, observed, context, allowance))
    pulls = PullPlan()
    backlog: set[str] = set()
    if bench and policy.pull_requests != "never":
        backlog = markers_in_backlog(subjects, assessments, observed, context, released=released)
        around = Surroundings(scan, assessments, observed, place)
        pulls = plan_pulls(around, context, bench, allowance, backlog, _proposed(replies))
    in_review = _in_review(observed, [*replies, *pulls.actions])
    context = replace(context, in_review=in_review, covered=frozenset(pulls.covered), lookups=lookups or Lookups())
    turns = take_turns(subjects, observed, context, allowance, released=released)
    recorded = list(map(Follower(scan).renewed, observed.decisions))
    actions = [
        *replies,
        *pulls.actions,
        *_retire_repeats(observed),
        *relapses,
        *(action for turn in turns for action in plan_issue(turn, context)),
        *plan_replies(recorded, observed),
    ]
    if dashboard := plan_dashboard(
        assessments,
        turns,
        decisions,
        observed,
        context,
        released=released,
        recorded=recorded,
        awaiting_pulls=backlog & pulls.covered,
        scan_at=scan_at,
        with_dates=with_dates,
        inferred_links=inferred_links,
    ):
        if observed.dashboard:
            actions.append(dashboard)
        else:  # a new one comes first, because it holds the date that decides what is backlog
            actions.insert(0, dashboard)
    locked = [turn.subject.number for turn in turns if turn.held == "locked" and turn.subject.markers]
    if observed.dashboard and observed.dashboard.locked:
        locked.append(observed.dashboard.ref.number)
    return Plan(
        tuple(actions),
        backlog=sum(turn.backlog for turn in turns),
        backlog_from=backlog_from(turns, context),
        waiting=sum(turn.held == "cap" for turn in turns),
        locked=tuple(filter(None, locked)),
        pulls_waiting=pulls.waiting,
    )


def _proposed(actions: Sequence[Action]) -> set[str]:
    records = (action.proposal.record for action in actions if action.proposal)
    return {id for record in records if record and not record.withdrawn for id in record.removes}


def _in_review(observed: Observed, actions: Sequence[Action]) -> dict[str, int | None]:
    opened = {id: pull.number for pull in observed.removals if pull.open for id in pull.record.removes}
    return {**dict.fromkeys(_proposed(actions)), **opened}


def _expired_at_first_run(assessments: Sequence[Assessment], observed: Observed) -> frozenset[str]:
    """The first run after an upgrade counts as one too. With no record, the quiet answer is that each lapse is old."""
    record = observed.dashboard_record
    lapsed = [item for item in assessments if item.by_signal and item.verdict in LAPSED]
    if observed.dashboard and record.edition >= blocks.SIGNALS_EDITION:
        lapsed = [item for item in lapsed if item.marker.edition not in (1, *record.upgrades)]
    return frozenset(record.expired).union(item.lapse_key for item in lapsed)


def _retire_repeats(observed: Observed) -> Iterator[Action]:
    for number, thread in observed.threads.items():
        if thread.issue.is_pull or thread.issue.key == blocks.DASHBOARD:  # `plan_issue` sees to the others
            yield from (Action("retire", number, "Delete a repeated comment.", post=post.id) for post in thread.repeats)
    for issue in observed.opened:
        kept = observed.by_key.get(issue.key, issue).ref.number
        if kept != issue.ref.number:
            text = f"Two runs of Stopgap opened this issue at once. The one in use is #{kept}."
            body = blocks.with_record(text, Record(blocks.RETIRED))
            yield Action("retire", issue.ref.number, f"Close it as a repeat of #{kept}.", issue.key, body=body)
