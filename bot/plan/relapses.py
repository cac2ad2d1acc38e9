"""Says once that a test is skipped again after its skip was removed."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from bot.model import Scan, local_number
from bot.plan import blocks
from bot.plan.actions import Action
from bot.plan.blocks import Record
from bot.plan.context import Context
from bot.plan.observed import Observed, Thread
from bot.plan.pacing import Allowance
from bot.plan.subjects import follow_up_key
from bot.render import comments
from bot.render.markdown import Permalinks
from bot.verdicts import Assessment, Relapse

_MOST_REMEMBERED = 40  # the dashboard's size is limited
_MOST_NAMED = 200
_FIRST_EDITION = 2  # that looked for relapses


def _key(relapse: Relapse) -> str:
    return blocks.RELAPSE + relapse.commit[:12]


def plan_relapses(
    assessments: Sequence[Assessment], observed: Observed, context: Context, allowance: Allowance
) -> Iterator[Action]:
    """One comment for each issue and commit. It takes them out of `allowance`."""
    records = [record for thread in observed.threads.values() for record in thread.records.values()]
    told = {(record.key, id) for record in records for id in record.relapsed}
    untold: dict[tuple[int, str], list[Assessment]] = defaultdict(list)
    for item in assessments:
        if not item.relapse or not item.relapse.commit or item.verdict in ("snoozed", "permanent"):
            continue
        key = _key(item.relapse)
        is_news = _is_recent(item.relapse, context) and (key, item.marker.id) not in told
        if is_news and (thread := _home(item, observed, context)) and not thread.post_with(key):
            untold[thread.issue.ref.number, key].append(item)
    for (number, key), items in sorted(untold.items()):
        if allowance.take(number):
            ids = tuple(sorted(item.marker.id for item in items))[:_MOST_NAMED]
            record = Record(key, at=context.now, first_run=context.first_run, relapsed=ids)
            text = comments.relapse(items, Permalinks(context.place, context.scan.commit, {}))
            yield Action("comment", number, comments.relapse_summary(items), key, body=blocks.with_record(text, record))


def relapses_to_remember(
    scan: Scan, assessments: Sequence[Assessment], before: Mapping[str, Relapse]
) -> dict[str, Relapse]:
    """The latest, for runs that lack the history or the results that showed them."""
    unseen = {id: relapse for id, relapse in before.items() if id in scan.excluded or not scan.complete}
    found = unseen | {item.marker.id: item.relapse for item in assessments if item.relapse}
    return dict(sorted(found.items(), key=lambda pair: (pair[1].at, pair[0]))[-_MOST_REMEMBERED:])


def _is_recent(relapse: Relapse, context: Context) -> bool:
    """It came after the first sweep that could have seen it. Only such sweeps' pull requests name their tests."""
    upgrade = context.upgrades.get(_FIRST_EDITION)
    return relapse.pull is not None or relapse.at > (upgrade or context.first_run).at


def _home(item: Assessment, observed: Observed, context: Context) -> Thread | None:
    """The issue that it cites, or else its follow-up issue, or else the pull request that removed it."""
    assert item.relapse
    if any(ticket.state == "unreadable" and not ticket.deleted for ticket in item.tickets):
        return None  # that may be where it was said
    tickets = sorted(item.tickets, key=lambda ticket: ticket.state != "open")
    numbers = [local_number(t.ref, context.place.repository) for t in tickets if not t.is_pull and not t.deleted]
    keys = map(follow_up_key, (*item.marker.tracking, item.marker.id))
    numbers += [observed.by_key[key].ref.number for key in keys if key in observed.by_key]
    number = next(filter(None, [*numbers, item.relapse.pull]), 0)
    thread = observed.threads.get(number)
    if not thread or thread.issue.locked:
        return None
    return thread
