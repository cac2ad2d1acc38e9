"""The commands that say what is to become of a marker."""

import re
from dataclasses import replace

from bot.assess.facts import unresumed
from bot.commands import arguments
from bot.commands.call import Call, Command, CommandResult, Misuse
from bot.model import LAPSED
from bot.render import replies
from bot.render.markdown import MAX_NOTE, code

_MOST_RESUMED = 500  # the reply has to name each


def _permanent(call: Call) -> CommandResult:
    items, reason = arguments.markers_then_text(call)
    decision = call.decide("permanent", items, text=_text(reason, "Give the reason"))
    return CommandResult(
        f"Recorded {replies.subject(items)} as part of the design: {code(reason, MAX_NOTE)}", (decision,)
    )


def _snooze(call: Call) -> CommandResult:
    starts_with_a_time = re.match(r"(?i)`?\d|(?:for|until|till|to)\b|$", call.rest)
    if starts_with_a_time and not arguments.begins_with_a_marker(call):
        items = arguments.own_markers(call)
        rest = call.rest
    else:
        items, rest = arguments.named_markers(call)
    arguments.refuse_other_markers(call, rest, items)
    until = arguments.end_of_snooze(rest, call.comment.created_at)
    decision = call.decide("snooze", items, until=until)
    return CommandResult(f"Snoozed {replies.subject(items)} until {until:%Y-%m-%d}.", (decision,))


def _note(call: Call) -> CommandResult:
    items, text = arguments.markers_then_text(call)
    decision = call.decide("note", items, text=_text(text, "Give the text of the note"))
    return CommandResult(f"Noted for {replies.subject(items)}: {code(text, MAX_NOTE)}", (decision,))


def _text(text: str, missing: str) -> str:
    if not text:
        raise Misuse(f"{missing}, on the same line.")
    if len(text) > MAX_NOTE:
        raise Misuse(f"The text has {len(text):,} characters. Shorten it to {MAX_NOTE}.")
    return text


def _adopt(call: Call) -> CommandResult:
    word, rest = arguments.first_word(call.rest)
    if word.lower() == "all" and call.choice:
        call = replace(call, rest=rest)
    elif word.lower() == "all":
        text = "The whole backlog is taken up. The daily cap on notifications still holds, so it may take some days."
        return CommandResult(text, (call.decide("adopt", []),))
    items = arguments.markers_alone(call)
    lapsed = [item for item in items if item.verdict in LAPSED and item.marker.kind != "todo"]
    if not lapsed:
        return CommandResult(
            f"Nothing here is in the backlog.\n\n{replies.standing(items, call.context.place)}", in_vain=True
        )
    return CommandResult(f"Took {replies.subject(lapsed)} out of the backlog.", (call.decide("adopt", lapsed),))


def _reset(call: Call) -> CommandResult:
    if call.choice:
        decided = {call.context.follower.today(id, one) for one in call.decisions for id in one.markers}
        decided |= {id for one in call.decisions if not one.markers for id in one.ids}
        items = [item for item in arguments.markers_alone(call) if item.marker.id in decided]
        if not items:
            raise Misuse(f"No decision was made on what {code(call.choice.words)} chooses. There is nothing to do.")
    elif arguments.names_something(call.rest):
        items = arguments.markers_alone(call)
    else:  # a marker that was unlinked from this issue is no longer among its own
        made_here = (decision for decision in call.decisions if decision.issue == call.number)
        here = {call.context.follower.today(id, decision) for decision in made_here for id in decision.markers}
        undone = [
            item for item in call.assessments if call.is_a_ticket and item.marker.id in here and item not in call.own
        ]
        items = [*call.own, *undone] or arguments.own_markers(call)
        arguments.refuse_other_markers(call, call.rest, items)
    decision = call.decide("reset", items)
    after = replies.standing(call.after(decision), call.context.place)
    return CommandResult(f"Took back every decision on {replies.subject(items)}.\n\n{after}", (decision,))


def _resume(call: Call) -> CommandResult:
    losses = unresumed(call.context.facts.remembered.losses, call.decisions)[:_MOST_RESUMED]
    if not losses:
        return CommandResult("Nothing is held for a lost decision.")
    decision = call.decide("resume", [], text=" ".join(loss.key for loss in losses))
    return CommandResult("Stopgap goes on with the decisions that it has on record.", (decision,))


PERMANENT = Command(
    "permanent", "[MARKER] REASON", "Declares it part of the design.", _permanent, takes_text=True, takes_many=True
)
SNOOZE = Command(
    "snooze",
    "[MARKER] 30d",
    "Keeps quiet about it for a while, or until a date (year-month-day).",
    _snooze,
    takes_many=True,
)
NOTE = Command(
    "note",
    "[MARKER] TEXT",
    "Records what it costs, to be shown with its status.",
    _note,
    takes_text=True,
    takes_many=True,
)
ADOPT = Command("adopt", "[MARKER or all]", "Takes it out of the backlog.", _adopt, takes_many=True)
RESET = Command("reset", "[MARKER]", "Takes back earlier decisions.", _reset, takes_many=True)
RESUME = Command("resume", "", "Goes on with the markers that are held because a decision may be lost.", _resume)
