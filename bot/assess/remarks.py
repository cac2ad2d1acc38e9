"""What a reason adds when it rests on the code or on tickets: things that a reader of the code would not see."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta

from bot.assess.doubts import doubts_in_words
from bot.assess.facts import Facts
from bot.assess.rules import until, version_guard, version_test
from bot.model import Link, Marker, Ticket
from bot.verdicts import Basis, Reason, Relapse, verdict_of

_WITH_THE_MERGE = timedelta(minutes=10)  # a closing that came later was a person's


def with_remarks(basis: Basis, marker: Marker, facts: Facts) -> Reason:
    reason = basis.reason
    if marker.kind == "skip" and (version := version_test.why_it_stays(marker, facts)):
        reason = replace(reason, text=f"{reason.text} {version.text}", shown=(*reason.shown, *version.shown))
    # A link to a doubtful ticket would leave a mention in a stranger's timeline.
    doubtful = [link.ref for link in marker.links if link.role == "doubtful"]
    return replace(
        reason,
        text=" ".join([reason.text, *_remarks(basis, marker, facts)]),
        shown=(*reason.shown, *doubtful),
        refs=(*reason.refs, *(ticket.ref for ticket in facts.followed(marker).values())),
    )


def with_relapse(reason: Reason, relapse: Relapse) -> Reason:
    text = (
        f"Its test was skipped again after the removal in {relapse.removed[:9]}, "
        f"so proof takes {relapse.needed} passes from after that."
    )
    if reason.quote:
        return replace(reason, text=f"{text} {reason.text}")
    return replace(reason, text=f"{reason.text} {text}")


def _remarks(basis: Basis, marker: Marker, facts: Facts) -> Iterator[str]:
    if version_guard.always_holds(marker, facts.floors):
        yield "Its version guard holds on every supported version."
    doubts = doubts_in_words(link for link in marker.links if link.is_guess)
    if doubts and verdict_of(basis) != "untracked":  # that verdict's own reason gives them
        yield f"Note that {doubts}."
    if why := until.why_unusable(marker, facts):
        yield f"Note that {why}."
    for link in marker.links:
        if link.role == "tracks" and link.is_inferred:
            yield _how_linked(link, facts.ticket(link.ref))


def _how_linked(link: Link, ticket: Ticket) -> str:
    if link.source == "thread":
        return f"The link to {ticket.ref} is from a maintainer's mention of the macro or its key."
    if link.closer and ticket.closed_at:
        pull, merged_at = link.closer
        if abs(ticket.closed_at - merged_at) <= _WITH_THE_MERGE:
            closed = f"{ticket.ref} was closed by pull request #{pull}"
            return f"{closed}, which added this workaround, so the cause may still be there."
    return f"The link to {ticket.ref} is from the pull request that added the macro."
