"""The commands that tie a marker to a ticket, or cut the tie."""

import re
from collections.abc import Sequence

from bot.commands import arguments
from bot.commands.call import Call, Command, CommandResult, Misuse
from bot.model import local_number
from bot.plan import blocks
from bot.plan.actions import Action
from bot.plan.blocks import Record, Status
from bot.plan.observed import OWN_LABEL
from bot.render import replies
from bot.render.markdown import code, reference
from bot.render.words import listed
from bot.verdicts import Assessment


def _link(call: Call) -> CommandResult:
    items, rest = arguments.named_markers(call)
    return _linked(call, items, _ticket(call, rest), "Linked {markers} to {ticket}.")


def _linked(call: Call, items: Sequence[Assessment], ref: str, text: str) -> CommandResult:
    decision = call.decide("link", items, ref)
    place = call.context.place
    said = text.format(markers=replies.subject(items), ticket=reference(ref, place))
    return CommandResult(f"{said}\n\n{replies.standing(call.after(decision), place)}", (decision,))


def _unlink(call: Call) -> CommandResult:
    items, rest = arguments.named_markers(call)
    ref = _ticket(call, rest)
    place = call.context.place
    # The code may cite a duplicate of that issue, or its number before a transfer.
    followed = [pair for item in items for pair in item.followed.items()]
    cited = {own: None for own, ticket in followed if ref.lower() in (own.lower(), ticket.ref.lower())}
    if not cited:
        hint = "It has no tracking link."
        if has := sorted({code(own) for item in items for own in item.marker.tracking}):
            hint = f"Its tracking links: {listed(has[:5], len(has))}."
        raise Misuse(f"Nothing links {replies.subject(items)} to {code(ref)}. {hint}")
    decisions = tuple(call.decide("unlink", items, own) for own in cited)
    after = replies.standing(call.after(*decisions), place)
    return CommandResult(f"Cut the link from {replies.subject(items)} to {code(ref)}.\n\n{after}", decisions)


def _ticket(call: Call, text: str) -> str:
    text = re.sub(r"(?i)^(?:to|from|with)\s+", "", text)
    word = arguments.first_word(text)[0]
    spelling = f"#{word}" if word.isdecimal() else word
    ref = call.context.read_ref(spelling) or call.context.read_ref(text)
    if not ref and arguments.names_something(text):
        raise Misuse(f"I cannot read {code(word)} as a ticket. Write `#12`, `owner/repo#12`, `KEY-12` or its URL.")
    if not ref and not call.is_a_ticket:
        raise Misuse("Say which ticket, such as `#12`: this thread cannot be one.")
    ref = ref or str(call.thread.issue.ref)
    number = local_number(ref, call.context.place.repository)
    if number is not None and number == call.context.observed.dashboard_number:
        raise Misuse("That is Stopgap's dashboard. Name the issue that tracks the problem.")
    return ref


def _track(call: Call) -> CommandResult:
    items, rest = arguments.named_markers(call)
    arguments.refuse_other_markers(call, rest, items)
    untracked = [item for item in items if not item.marker.tracking]
    if items[0].marker.kind == "todo":
        raise Misuse("A TODO is only listed, so no issue would follow it. Cite an issue in the comment instead.")
    if not untracked:
        now = replies.standing(items, call.context.place)
        raise Misuse(
            f"It has a tracking ticket already. If that is the wrong one, `/stopgap unlink` it first.\n\n{now}"
        )
    # Two comments that ask at once get one issue, and one that asks again after a reset gets a new one.
    id = untracked[0].marker.id
    links = sum(made.action == "link" and id in made.markers for made in (*call.superseded, *call.decisions))
    key = f"{blocks.TRACKING}{id.lower()}:{links}"
    if issue := call.context.observed.by_key.get(key):
        return _linked(call, untracked, str(issue.ref), "Opened {ticket} to track {markers}.")
    title, text = replies.tracking_issue(untracked, call.comment.author.login, call.number)
    # The next round fills the section in, once the link makes these markers the issue's own.
    body = blocks.with_record(
        text.replace("{status}", blocks.section("")), Record(key, at=call.context.facts.now, status=Status())
    )
    return CommandResult(
        "",
        first=Action("open_tracking", None, f'Open a tracking issue: "{title}".', key, None, title, body, (OWN_LABEL,)),
    )


LINK = Command("link", "MARKER [REF]", "Ties it to this issue, or to REF.", _link)
UNLINK = Command("unlink", "MARKER [REF]", "Cuts a wrong link to this issue, or to REF.", _unlink)
TRACK = Command("track", "MARKER", "Opens a tracking issue for a marker that has none.", _track)
