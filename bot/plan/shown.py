"""What the dashboard's rows last showed. A run that lacks the history or a ticket shows the same, and edits nothing."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from bot.model import Introduced, Ticket
from bot.plan.blocks import Shown
from bot.render.markdown import Place
from bot.render.rows import title_of
from bot.verdicts import Assessment

WithDates = Callable[[Sequence[Assessment]], list[Assessment]]  # adds the dates that a scan leaves out


def as_last_shown(assessments: Sequence[Assessment], before: Shown, place: Place) -> list[Assessment]:
    """With the dates and titles that this run could not read."""
    if before.private and not place.private:
        before = replace(before, titles={})
    return [_filled(item, before) for item in assessments]


def still_in_backlog(assessments: Sequence[Assessment], before: Shown) -> set[str]:
    """Those whose issue could not be read, and so has no turn in this run."""
    unread = {item.marker.id for item in assessments if any(map(_is_unread, item.tickets)) and not item.adopted}
    return unread.intersection(before.backlog)


def shown_of(items: Sequence[Assessment], backlog: Collection[str], place: Place) -> Shown:
    titles = {ref: title_of(ticket) for item in items for ref, ticket in item.followed.items() if title_of(ticket)}
    return Shown(
        titles=titles,
        private=place.private and bool(titles),
        dates={item.marker.id: item.marker.introduced.date for item in items if item.marker.introduced},
        backlog=tuple(sorted({item.marker.id for item in items if item.marker.id in backlog})),
    )


def _filled(item: Assessment, before: Shown) -> Assessment:
    marker = item.marker
    if not marker.introduced and (day := before.dates.get(marker.id)):
        item = replace(item, marker=replace(marker, introduced=Introduced("", day)))
    unread = {ref: one for ref, one in item.followed.items() if _is_unread(one) and ref in before.titles}
    if not unread:
        return item
    titled = {ref: replace(ticket, title=before.titles[ref]) for ref, ticket in unread.items()}
    return replace(item, followed={**item.followed, **titled})


def _is_unread(ticket: Ticket) -> bool:
    return ticket.state == "unreadable" and not ticket.deleted
