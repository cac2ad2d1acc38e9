"""The commands that tie a marker to a ticket, or cut the tie."""

import re
from collections import defaultdict
from collections.abc import Sequence

from bot.commands import arguments
from bot.commands.call import Call, Command, CommandResult, Misuse
from bot.model import local_number
from bot.render import replies
from bot.render.markdown import code, reference
from bot.render.words import listed
from bot.verdicts import Assessment


def _link(call: Call) -> CommandResult:
    items, rest = arguments.named_markers(call)
    return linked(call, items, _ticket(call, rest), "Linked {markers} to {ticket}.")


def linked(call: Call, items: Sequence[Assessment], ref: str, text: str) -> CommandResult:
    decision = call.decide("link", items, ref)
    place = call.context.place
    said = text.format(markers=replies.subject(items), ticket=reference(ref, place))
    return CommandResult(f"{said}\n\n{replies.standing(call.after(decision), place)}", (decision,))


def _unlink(call: Call) -> CommandResult:
    items, rest = arguments.named_markers(call)
    refs = [*call.choice.selection.tickets] if call.choice and not arguments.names_something(rest) else []
    refs = refs or [_ticket(call, rest)]
    folded = {ref.lower() for ref in refs}
    tickets = listed(list(map(code, refs[:5])), len(refs))
    place = call.context.place
    # The code may cite a duplicate of that issue, or its number before a transfer.
    cited = defaultdict(list)
    for item in items:
        for own, ticket in item.followed.items():
            if folded & {own.lower(), ticket.ref.lower()}:
                cited[own].append(item)
    if not cited:
        hint = "It has no tracking link."
        if has := sorted({code(own) for item in items for own in item.marker.tracking}):
            hint = f"Its tracking links: {listed(has[:5], len(has))}. Name the one to cut."
        raise Misuse(f"Nothing links {replies.subject(items)} to {tickets}. {hint}")
    if call.choice:
        items = list({item.marker.id: item for having in cited.values() for item in having}.values())
    decisions = tuple(call.decide("unlink", having if call.choice else items, own) for own, having in cited.items())
    after = replies.standing(call.after(*decisions), place)
    return CommandResult(f"Cut the link from {replies.subject(items)} to {tickets}.\n\n{after}", decisions)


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


LINK = Command("link", "MARKER [REF]", "Ties it to this issue, or to REF.", _link, takes_many=True)
UNLINK = Command("unlink", "MARKER [REF]", "Cuts a wrong link to this issue, or to REF.", _unlink, takes_many=True)
