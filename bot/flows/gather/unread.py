"""The warnings about what a verdict had to do without."""

from collections.abc import Iterable, Iterator, Mapping

from bot.assess.facts import Facts
from bot.render.words import count, listed
from bot.verdicts import Assessment


def unread_decisions(facts: Facts) -> Iterator[str]:
    if unread := facts.remembered.unread:
        yield f"Maintainers' decisions could not be read: {unread.why}."


def unread_tickets(
    assessments: Iterable[Assessment], most: int, others: Mapping[str, str] | None = None
) -> Iterator[str]:
    """One for each cause, naming at `most` so many tickets. `others` has the causes for more of them, by ref."""
    reasons = dict(others or {})
    reasons |= {
        ticket.ref: ticket.why for item in assessments for ticket in item.tickets if ticket.state == "unreadable"
    }
    for why in sorted(set(reasons.values())):
        refs = sorted(ref for ref in reasons if reasons[ref] == why)
        yield f"{count(len(refs), 'ticket')} could not be read ({listed(refs[:most], len(refs))}): {why}."
