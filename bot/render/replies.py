"""The parts of replies to commands."""

from collections import Counter
from collections.abc import Sequence

from bot.model import VERDICTS, Link, Scan
from bot.render.comments import in_order, listing
from bot.render.markdown import Permalinks, Place, code, reason, reference, template
from bot.render.names import inert, names, person
from bot.render.words import count, listed
from bot.verdicts import Assessment

_SHOWN = 10  # markers


def subject(items: Sequence[Assessment]) -> str:
    return listed([code(item.marker.id) for item in in_order(items)[:3]], len(items))


def standing(items: Sequence[Assessment], place: Place) -> str:
    lines = [
        f"- {code(item.marker.id)} is **{item.verdict}**. {reason(item.reason, place)}"
        for item in in_order(items)[:_SHOWN]
    ]
    return "\n".join(lines + [f"- And {len(items) - _SHOWN:,} more."] * (len(items) > _SHOWN))


def status(items: Sequence[Assessment], links: Permalinks) -> str:
    ordered, entries = in_order(items), []
    for item in ordered[:_SHOWN]:
        marker = item.marker
        dates = {marker.id: marker.introduced.date.isoformat()} if marker.introduced else {}
        once = [
            link for at, link in enumerate(marker.links) if link.ref not in (other.ref for other in marker.links[:at])
        ]
        cited = "; ".join(_link(link, links.place) for link in once[:8]) or "none"
        entries.append(f"{listing([item], 1, links, dates, (), elsewhere=False)}\n  Links: {cited}.")
        if item.branches:
            entries[-1] += f" Also on {listed([code(name) for name in item.branches])}."
    return "\n".join(entries + [f"- And {len(items) - _SHOWN:,} more. Name one to see it."] * (len(items) > _SHOWN))


def _link(link: Link, place: Place) -> str:
    """Only a tracking ticket is linked to: any other would be told of a thread that has little to do with it."""
    return f"{reference(link.ref, place) if link.role == 'tracks' else code(link.ref)} ({link.role}, by {link.source})"


def swept(assessments: Sequence[Assessment], scan: Scan, dashboard: int | None) -> str:
    verdicts = Counter(item.verdict for item in assessments if not item.marker.gate)
    found = listed([f"{verdicts[verdict]:,} {verdict}" for verdict in VERDICTS if verdicts[verdict]])
    text = f"Swept the default branch at {(scan.commit or '')[:9]}: {count(verdicts.total(), 'marker')}"
    return (
        text
        + (f" ({found})." if found else ".")
        + caveat(scan)
        + (f" The dashboard is #{dashboard}." if dashboard else "")
    )


def caveat(scan: Scan) -> str:
    return "" if scan.complete else f" The scan is incomplete: {code(scan.problems[0].path)} could not be read."


def tracking_issue(items: Sequence[Assessment], by: str, asked_in: int) -> tuple[str, str]:
    """Its title, and its text with `{status}` where the list of markers goes."""
    return f"Retire {names((item.marker for item in items), inert)}", template(
        "tracking", by=person(by), asked_in=asked_in
    )
