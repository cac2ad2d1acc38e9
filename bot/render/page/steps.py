"""What to do next, the best-founded first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bot.model import LAPSED, Verdict
from bot.render.page.facts import Facts
from bot.render.page.rows import Offer, name_of, offers
from bot.render.words import count
from bot.verdicts import Assessment

_ADVICE: dict[Verdict, tuple[str, str]] = {
    "removable": ("Remove {markers}", "There is proof that each can go. Start with the one below."),
    "narrowable": (
        "Narrow {markers}",
        "The tests pass on some platforms and fail on others. Keep the skip only where they fail.",
    ),
    "outlived": (
        "Re-test {markers} whose reason has lapsed",
        "The ticket is closed, or the end date has come. That is no proof of a fix, so try the code without it first.",
    ),
    "undecided": (
        "Decide on {markers}",
        "The ticket was closed as not planned. Fix the problem after all, or declare the marker permanent.",
    ),
    "overdue": ("Ask about {markers}", "The ticket is open, but no one has touched it for a long time."),
    "unknown": (
        "Find out why {markers} could not be judged",
        "A ticket or another input could not be read. Each row says which.",
    ),
    "untracked": (
        "Give {markers} a ticket",
        "Nothing says when such a marker can go. Put an issue's URL in its comment, or `until` and a date.",
    ),
}


@dataclass(frozen=True)
class Step:
    verdict: Verdict
    markers: int
    title: str
    text: str
    first: str = ""  # the name of the marker to start with
    offer: Offer | None = None


def next_steps(ordered: Sequence[Assessment], facts: Facts) -> list[Step]:
    return list(_steps([item for item in ordered if not item.marker.gate], facts))


def _steps(debt: Sequence[Assessment], facts: Facts) -> Iterator[Step]:
    for verdict in (*LAPSED, "unknown", "untracked"):
        group = [item for item in debt if item.verdict == verdict]
        if verdict == "unknown" and all(any(not ticket.known for ticket in item.tickets) for item in group):
            continue  # the top of the page has said what to do
        if group:
            yield _advice(verdict, group, facts)


def _advice(verdict: Verdict, group: Sequence[Assessment], facts: Facts) -> Step:
    title, text = _ADVICE[verdict]
    title = title.format(markers=count(len(group), "marker"))
    if verdict not in LAPSED:
        return Step(verdict, len(group), title, text)
    patched = (item for item in group if (patch := facts.patches.get(item.marker.id)) and not patch.obstacles)
    first = next(patched, group[0])
    if verdict == "removable" and len(group) == 1:
        text = first.reason.text
    elif verdict == "removable":
        text += f" {first.reason.text}"
    return Step(verdict, len(group), title, text, name_of(first.marker), offers(first, facts)[0])
