"""The command that says which version of a dependency has the fix."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bot.assess.floors import parse_version
from bot.commands import arguments
from bot.commands.call import Call, Command, CommandResult, Misuse
from bot.config import VERSION_NAME
from bot.render import replies
from bot.render.markdown import code
from bot.render.words import listed
from bot.verdicts import Assessment

_EXAMPLE = "such as `rocm 6.2`"
# "6.2 or 6.3", "6.2 rc1" and "6.2, cuda 12" say more than the one version that would be recorded.
_SAYS_MORE = re.compile(r"(?i)(?:\S+ ){0,2}v?\d|(?:rc|alpha|beta)\d*\b")


def _fixed_in(call: Call) -> CommandResult:
    call = replace(call, rest=_plainly(call))
    first, after = arguments.first_name(call)
    second, _ = arguments.first_word(after)
    if not second:
        raise Misuse(f"Give the dependency and the version that has the fix, {_EXAMPLE}.")
    is_a_name = first.lower() in call.context.facts.floors.names
    is_a_marker = any(first.lower() == item.marker.id.lower() for item in call.assessments)
    if is_a_name or (re.match(r"v?\d", second) and not is_a_marker):
        items = arguments.own_markers(call)
        rest = call.rest
    else:
        items, rest = arguments.named_markers(call)
    arguments.refuse_other_markers(call, rest, items)
    name, rest = arguments.first_word(rest)
    typed, rest = arguments.first_word(rest)
    if not typed or not VERSION_NAME.fullmatch(name):
        raise Misuse(f"Give the dependency and the version that has the fix, {_EXAMPLE}.")
    _check_name(name, items, call)
    version = parse_version(typed)
    if version is None:
        raise Misuse(f"I cannot read {code(typed)} as a version. Give the first that has the fix, {_EXAMPLE}.")
    if _SAYS_MORE.match(rest):
        raise Misuse("Give one version: the first from which all later ones have the fix. Use a line for each name.")
    decision = call.decide("fixed-in", items, text=f"{name.lower()} {version}")
    after = replies.standing(call.after(decision), call.context.place)
    return CommandResult(
        f"Recorded {replies.subject(items)} as fixed in {code(decision.text)}.\n\n{after}", (decision,)
    )


def _plainly(call: Call) -> str:
    """`rocm >= 6.2`, `rocm-6.2`, `rocm version 6.2` and `rocm 6.2+` all say `rocm 6.2`."""
    names = "|".join(map(re.escape, call.context.facts.floors.names))
    if not names:
        return call.rest
    spelling = rf"(?i)(?<![\w-])({names})(?: version | release | ?(?:>=|≥) ?|[ -])(v?\d[\w.]*)(?:\+(?!\w))?"
    return re.sub(spelling, r"\1 \2", call.rest, count=1)


def _check_name(name: str, items: Sequence[Assessment], call: Call) -> None:
    """A misspelt name would leave the marker waiting for ever."""
    for item in items:
        versions = call.context.facts.floors.for_marker(item.marker)
        if name.lower() in versions:
            continue
        lack = f"The config gives no oldest supported version of {code(name)} for {code(item.marker.id)}."
        if versions:
            lack += f" It has {listed([code(other) for other in sorted(versions)[:5]], len(versions))}."
        entry = code(f'versions: {{{name.lower()}: {{minimum: "1.0"}}}}')
        raise Misuse(f"{lack} Add one to `.github/stopgap.yml`, as in {entry}, and ask again.")


FIXED_IN = Command(
    "fixed-in",
    "[MARKER] NAME VERSION",
    "Waits until the oldest supported version has the fix.",
    _fixed_in,
    takes_many=True,
)
