"""`/stopgap until`."""

from bot.commands import arguments
from bot.commands.call import Call, Command, CommandResult, Misuse
from bot.ends import Unclear, Until, read_until
from bot.render import replies
from bot.render.markdown import code


def _until(call: Call) -> CommandResult:
    until = _condition(call, call.rest)
    items = call.own
    rest = call.rest
    if until or not call.rest:
        # An issue with no marker may be about a stopgap in data files, which no scan can see.
        if call.choice or not call.is_a_ticket:
            items = arguments.own_markers(call)
    elif arguments.is_like_a_marker(call):
        items, rest = arguments.named_markers(call)
        until = _condition(call, rest)
    if not until:
        version = "; a version needs `versions` in the config"
        if known := call.context.facts.floors.names:
            version = f", or a version as {code(f'{known[0]} 7.0')}"
        raise Misuse(
            f'Give a date as `2031-03-31`, a milestone as `milestone "Q3"` or a release as `release v2.0`{version}.'
        )
    arguments.refuse_other_markers(call, rest, items)
    text = str(until)
    if until.kind == "milestone" and '"' not in until.value:
        text = f'milestone "{until.value}"'
    decision = call.decide("until", items, text=text)
    after = call.after(decision)
    what = replies.subject(items) if items else "this issue's stopgap"
    verb = "are" if len(items) > 1 else "is"
    said = f"Recorded that {what} {verb} to last until {code(str(until))}."
    return CommandResult(f"{said}\n\n{replies.standing(after, call.context.place)}", (decision,))


def _condition(call: Call, text: str) -> Until | None:
    try:
        return read_until(text[:200], call.context.facts.floors.names)
    except Unclear as unclear:
        raise Misuse(f"{code(unclear.text)} {unclear}.") from None


UNTIL = Command(
    "until",
    "[MARKER] WHEN",
    "Lets it last until a date, a `milestone`, a `release` or a version.",
    _until,
    takes_many=True,
)
