"""`/stopgap track`: one issue for markers that have no ticket, or none that Stopgap can read."""

from collections.abc import Sequence
from dataclasses import replace

from bot.assess.rules.tickets import holding_up
from bot.commands import arguments, many
from bot.commands.advice import needs_a_stand_in, offer
from bot.commands.call import Call, Command, CommandResult, Misuse
from bot.commands.linking import linked
from bot.plan import blocks
from bot.plan.actions import Action
from bot.plan.blocks import Record, Status
from bot.plan.observed import OWN_LABEL
from bot.plan.pacing import allowance_of
from bot.render import replies
from bot.verdicts import Assessment


def _track(call: Call) -> CommandResult:
    items = _named(call)
    debts = [item for item in items if item.marker.kind != "todo"]
    if not debts:
        raise Misuse("A TODO is only listed, so no issue would follow it. Cite an issue in the comment instead.")
    wanting = [item for item in debts if not item.marker.tracking or needs_a_stand_in(item)]
    if not wanting:
        raise Misuse(f"{_why_not(debts)}\n\n{replies.standing(debts, call.context.place)}")
    for earlier in call.opening:  # two commands that ask at once get one issue
        ids = {item.marker.id for item in earlier.took}
        wanting = [item for item in wanting if item.marker.id not in ids]
        if not wanting:
            return earlier
    # One that asks again after a reset gets a new issue.
    id = wanting[0].marker.id
    links = sum(made.action == "link" and id in made.markers for made in (*call.superseded, *call.decisions))
    key = f"{blocks.TRACKING}{id.lower()}:{links}"
    if issue := call.context.observed.by_key.get(key):
        result = linked(call, wanting, str(issue.ref), "Opened {ticket} to track {markers}.")
    else:
        result = CommandResult("", first=_opening(call, wanting, key), took=wanting)
    return replace(result, rests_on_tickets=any(item.tickets for item in debts))


def _named(call: Call) -> list[Assessment]:
    if call.choice:
        chosen = arguments.markers_alone(call)
        if items := [item for item in chosen if item.verdict != "permanent" or item.marker.gate]:
            return items
        undo = offer(f"reset {call.choice.words}")
        raise Misuse(f"All of these are permanent, so they need no issue. To take that back: {undo}.")
    items, rest = arguments.named_markers(call)
    arguments.refuse_other_markers(call, rest, items)
    return items


def _why_not(items: Sequence[Assessment]) -> str:
    marker = items[0].marker
    cuts = " ".join(offer(f"unlink {marker.id} {ref}") for ref in marker.tracking[:5])
    if holding_up(marker, items[0].followed):
        return f"Its ticket could not be read just now, so ask again later. If that lasts, cut the link first: {cuts}."
    has = "It has" if len(items) == 1 else "Each has"
    return f"{has} a tracking ticket already. For a new issue in its place, cut the link first: {cuts}."


def _opening(call: Call, items: Sequence[Assessment], key: str) -> Action:
    context = call.context
    # Before the issue is opened, which would otherwise be left with no marker.
    many.check_size(call, (call.decide("link", items, f"#{call.number}"),))
    room = allowance_of(context.observed, context.policy, context.facts.now).room
    if call.choice and room <= len({earlier.first for earlier in call.opening}):
        raise Misuse(
            f"The daily cap of {context.policy.max_notifications} notifications is used up, so I opened no issue. Ask "
            f"again tomorrow, or open one yourself and comment there: {offer(f'link {call.choice.words}')}."
        )
    title, text = replies.tracking_issue(items, call.comment.author.login, call.number)
    # The next round fills the section in, once the link makes these markers the issue's own.
    record = Record(key, at=context.facts.now, status=Status())
    body = blocks.with_record(text.replace("{status}", blocks.section("")), record)
    return Action("open_tracking", None, f'Open a tracking issue: "{title}".', key, None, title, body, (OWN_LABEL,))


TRACK = Command(
    "track",
    "MARKER",
    "Opens an issue for it, if it has no ticket that Stopgap can read.",
    _track,
    takes_many=True,
)
