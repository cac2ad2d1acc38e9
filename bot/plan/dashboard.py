"""The write that brings the dashboard issue up to date."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import datetime

from bot.assess.facts import unresumed
from bot.model import Decision, IssueRef, host_of, is_jira_key
from bot.plan import blocks
from bot.plan.actions import Action
from bot.plan.blocks import IndexEntry, Record, Status
from bot.plan.context import Context
from bot.plan.issue import wanted_labels
from bot.plan.lookups import Recall
from bot.plan.losses import losses_in, receipts_of, to_store
from bot.plan.memory import to_remember
from bot.plan.observed import OWN_LABEL, Observed
from bot.plan.pacing import WEEK, Turn, backlog_from, index_of, within
from bot.plan.relapses import relapses_to_remember
from bot.plan.retired import ScanAt, retired_so_far
from bot.plan.room import copies_of, fitted
from bot.plan.run_summaries import to_keep
from bot.plan.shown import WithDates, as_last_shown, shown_of, still_in_backlog
from bot.render import dashboard
from bot.render.markdown import Permalinks, fit
from bot.verdicts import Assessment

_MOST_SEEN_OPEN = 200
_MOST_EXPIRED = 300
_MOST_MISSING = 1000


def plan_dashboard(
    assessments: Sequence[Assessment],
    turns: Sequence[Turn],
    decisions: Sequence[Decision],
    observed: Observed,
    context: Context,
    *,
    released: bool,
    recorded: Sequence[Decision],
    awaiting_pulls: Collection[str],
    scan_at: ScanAt,
    with_dates: WithDates,
    inferred_links: blocks.InferredLinks | None = None,
) -> Action | None:
    """`decisions` are in force, and `recorded` are those of them that a post already has.

    `awaiting_pulls` has the ids in the backlog that a pull request will take up, and no issue.
    """
    issue = observed.dashboard
    before = observed.dashboard_record
    if not issue and not observed.first_run and not decisions and all(item.marker.gate for item in assessments):
        return None  # a repository with no debt gets no issue at all
    if issue and issue.locked:
        return None
    labelled = (turn.subject.number for turn in turns if turn.subject.number and wanted_labels(turn, context))
    index = _trimmed(index_of(observed, labelled), context.now)
    if index == _trimmed(before.index, context.now):
        index = before.index  # time alone edits nothing
    losses = unresumed(losses_in(observed, context.scan), decisions)
    stored = to_store(losses, observed)
    # A thread with a damaged reply is still read, in case someone undoes the edit.
    receipts = dict.fromkeys((loss.issue for loss in stored if loss.cause == "reply"), ()) | receipts_of(observed)
    record = Record(
        blocks.DASHBOARD,
        at=before.at if issue else context.now,
        first_run=replace(context.first_run, dashboard=None),
        index=index,
        released=released,
        jira=_rests_on_jira(assessments) or (before.jira and not context.scan.complete),
        sites=_sites_read(assessments, before.sites, context.scan.complete),
        seen_open=_seen_open(assessments, before.seen_open, context.scan.complete),
        missing=_missing(assessments),
        decided=tuple(sorted(receipts)),
        receipts=tuple(receipts[number] for number in sorted(receipts)),
        losses=stored,
        expired=_most_expired(context),
        edition=_edition(observed, context),
        upgrades=context.upgrades,
        decisions=copies_of(recorded, observed),
        history=to_remember(context.scan, assessments, before.history),
        trials=to_keep(context.scan, assessments, before.trials),
        relapses=relapses_to_remember(context.scan, assessments, before.relapses),
        twins=inferred_links or before.twins,
        retired=retired_so_far(before.retired, assessments, context, scan_at),
    )
    record = fitted(record, observed)
    backlog = {item.marker.id for turn in turns if turn.backlog for item in turn.subject.lapsed}
    backlog = backlog.union(awaiting_pulls, still_in_backlog(assessments, before.shown)) - context.in_review.keys()
    recall = Recall(context.lookups, before.status or Status())
    overview = dashboard.Overview(
        backlog=backlog,
        locked={item.marker.id for turn in turns if turn.held == "locked" for item in turn.subject.markers},
        follow_ups={
            item.marker.id: turn.subject.number
            for turn in turns
            if turn.subject.number and turn.subject.thread and turn.subject.thread.is_follow_up
            for item in turn.subject.markers
        },
        waiting=sum(turn.held == "cap" for turn in turns),
        backlog_from=backlog_from(turns, context),
        backlog_per_week=context.policy.backlog_per_week,
        max_notifications=context.policy.max_notifications,
        elsewhere=context.scan.only_on_branches,
        problems=context.scan.problems,
        losses=losses,
        pulls={pull.number: pull.record.removes.keys() for pull in observed.removals if pull.open},
        retired=record.retired.counts,
        last_retired=[dashboard.Retirement(one.name, one.seen, one.pull) for one in record.retired.latest],
        refusal=recall.refusal,
    )
    page = dashboard.Dashboard(with_dates(as_last_shown(assessments, before.shown, context.place)), overview)
    pins = context.living((before.status or Status()).pins)

    def compose(rows: int) -> str:
        links = Permalinks(context.place, context.scan.commit, pins)
        text = page.body(rows, links)
        shown = shown_of(page.shown(rows), backlog, context.place)
        status = Status(pins=links.used, refusals=recall.refusals)
        return blocks.with_record(text, replace(record, status=status, shown=shown))

    body = fit(compose)
    if not issue:
        summary = "Open the dashboard issue."
        return Action("open_dashboard", None, summary, record.key, None, dashboard.TITLE, body, (OWN_LABEL,))
    # A post that is yet to be made will change the index, so the plan says now that the dashboard follows.
    if body != issue.description.body or any(turn.news for turn in turns) or None in context.in_review.values():
        return Action("update_dashboard", issue.ref.number, "Update the dashboard.", record.key, body=body)
    return None


def _most_expired(context: Context) -> tuple[str, ...]:
    """Groups first, since each stands for many markers."""
    kept = sorted(context.expired, key=lambda key: (key in context.ids, key))[:_MOST_EXPIRED]
    return tuple(sorted(kept))


def _edition(observed: Observed, context: Context) -> int:
    """An incomplete scan proves less, so the first complete one may yet find old news."""
    before = observed.dashboard_record.edition
    if not context.scan.complete:
        return before
    return max(before, blocks.SIGNALS_EDITION)


def _rests_on_jira(assessments: Sequence[Assessment]) -> bool:
    return any(
        is_jira_key(ticket.ref) and ticket.state != "no-tracker" for item in assessments for ticket in item.tickets
    )


def _sites_read(assessments: Sequence[Assessment], before: Sequence[str], complete: bool) -> tuple[str, ...]:
    hosts = {host_of(ticket.ref) for item in assessments for ticket in item.tickets if ticket.state != "no-tracker"}
    if not complete:
        hosts.update(before)
    return tuple(sorted(hosts - {""}))


def _seen_open(assessments: Sequence[Assessment], before: Sequence[str], complete: bool) -> tuple[str, ...]:
    tickets = [ticket for item in assessments if item.marker.kind != "todo" for ticket in item.tickets]
    kept = set(before)
    if complete:
        kept &= {ticket.ref for ticket in tickets}
    new = {t.ref for t in tickets if is_jira_key(t.ref) and t.state == "open" and not t.touched_at} - kept
    return tuple(sorted([*kept, *sorted(new)][:_MOST_SEEN_OPEN]))


def _missing(assessments: Sequence[Assessment]) -> dict[str, tuple[int, ...]]:
    """Each would cost every sweep a request."""
    refs = {one.ref.lower() for item in assessments for one in item.tickets if one.missing and not one.deleted}
    numbers: dict[str, tuple[int, ...]] = {}
    for ref in filter(None, map(IssueRef.parse, sorted(refs)[:_MOST_MISSING])):
        numbers[ref.repository] = (*numbers.get(ref.repository, ()), ref.number)
    return numbers


def _trimmed(index: dict[int, IndexEntry], now: datetime) -> dict[int, IndexEntry]:
    """Without the times that no limit looks back to, so that thousands of issues fit."""
    trimmed = dict(index)
    for number, entry in index.items():
        if not within(entry.notified, WEEK, now):
            trimmed[number] = replace(entry, notified=None, adopted=None)
    return trimmed
