"""The parts of replies to commands."""

from collections import Counter
from collections.abc import Sequence

from bot.model import VERDICTS, Decision, Link, Scan
from bot.render.comments import in_order
from bot.render.entries import listing
from bot.render.markdown import Permalinks, Place, code, reason, reference, template
from bot.render.names import inert, names, person
from bot.render.words import count, listed
from bot.verdicts import Assessment

_SHOWN = 10  # markers
_MOST_TICKETS = 100


def subject(items: Sequence[Assessment]) -> str:
    return listed([code(item.marker.id) for item in in_order(items)[:3]], len(items))


def standing(items: Sequence[Assessment], place: Place) -> str:
    lines = [
        f"- {code(item.marker.id)} is **{item.verdict}**. {reason(item.reason, place)}"
        for item in in_order(items)[:_SHOWN]
    ]
    if len(items) > _SHOWN:
        lines.append(f"- And {len(items) - _SHOWN:,} more.")
    return "\n".join(lines)


def status(items: Sequence[Assessment], links: Permalinks) -> str:
    entries = [_status_of(item, links) for item in in_order(items)[:_SHOWN]]
    if len(items) > _SHOWN:
        entries.append(f"- And {len(items) - _SHOWN:,} more. Name one to see it.")
    return "\n".join(entries)


def _status_of(item: Assessment, links: Permalinks) -> str:
    marker = item.marker
    dates = {}
    if marker.introduced:
        dates[marker.id] = marker.introduced.date.isoformat()
    first_by_ref: dict[str, Link] = {}
    for link in marker.links:
        first_by_ref.setdefault(link.ref, link)
    cited = "; ".join(_link(link, links.place) for link in list(first_by_ref.values())[:8]) or "none"
    text = f"{listing([item], 1, links, dates)}\n  Links: {cited}."
    if item.branches:
        text += f" Also on {listed([code(name) for name in item.branches])}."
    return text


def _link(link: Link, place: Place) -> str:
    """Only a tracking ticket is linked to: any other would be told of a thread that has little to do with it."""
    ticket = reference(link.ref, place) if link.role == "tracks" else code(link.ref)
    return f"{ticket} ({link.role}, by {link.source})"


def swept(assessments: Sequence[Assessment], scan: Scan, dashboard: int | None) -> str:
    verdicts = Counter(item.verdict for item in assessments if not item.marker.gate)
    found = listed([f"{verdicts[verdict]:,} {verdict}" for verdict in VERDICTS if verdicts[verdict]])
    text = f"Swept the default branch at {(scan.commit or '')[:9]}: {count(verdicts.total(), 'marker')}"
    if found:
        text += f" ({found})"
    text += f".{caveat(scan)}"
    if dashboard:
        text += f" The dashboard is #{dashboard}."
    return text


def restored(decisions: Sequence[Decision]) -> str:
    first = decisions[0]
    commands = listed(list(dict.fromkeys(code(decision.action) for decision in decisions)))
    fate = f"is gone with #{first.origin}" if first.origin else "was deleted or has lost its record"
    return (
        f"The reply that recorded {commands}, by {person(first.by)} on {first.at:%Y-%m-%d}, {fate}, so this one stands "
        "in for it. To take a decision back, use `/stopgap reset`."
    )


def caveat(scan: Scan) -> str:
    if scan.complete:
        return ""
    return f" The scan is incomplete: {code(scan.problems[0].path)} could not be read."


def tracking_issue(items: Sequence[Assessment], by: str, asked_in: int) -> tuple[str, str]:
    """Its title, and its text with `{status}` where the list of markers goes."""
    title = f"Retire {names((item.marker for item in items), inert)}"
    refs = sorted({ticket.ref for item in items for ticket in item.tickets if not ticket.known})
    unread = listed([code(ref) for ref in refs[:_MOST_TICKETS]], len(refs))
    return title, template("tracking", by=person(by), asked_in=asked_in, unread=unread)
