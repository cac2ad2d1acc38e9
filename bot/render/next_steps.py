"""The one step that a post recommends, and the other ways out. Each command works as it is printed."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from shlex import quote

from bot.render import runs
from bot.render.comments import in_order
from bot.render.entries import Background
from bot.render.markdown import code
from bot.render.names import names
from bot.render.words import listed
from bot.verdicts import Assessment

_MOST_MARKERS = 200  # that one command takes
_CALLS_SHOWN = 20
_PROBES_TRIED = 3


@dataclass(frozen=True)
class Choice:
    """The markers that a post asks about."""

    asked: Sequence[Assessment]
    everything: Sequence[Assessment]  # on the issue: a command that names no marker falls on all of these
    in_review: Mapping[str, int | None]
    background: Background

    @property
    def unproven(self) -> list[Assessment]:
        return [item for item in in_order(self.asked) if item.verdict not in ("removable", "narrowable")]

    def covered(self, items: Sequence[Assessment]) -> Sequence[Assessment]:
        """Those of them that one command can be for."""
        if len(items) == len(self.everything) <= _MOST_MARKERS:
            return items
        return items[:1]

    def command(self, name: str, items: Sequence[Assessment], rest: str = "") -> str:
        covered = self.covered(items)
        marker = covered[0].marker.id if len(covered) == 1 and covered[0].marker.in_code else ""
        return code(" ".join(filter(None, ["/stopgap", name, marker, rest])), 1000)


def next_step(choice: Choice) -> str:
    """What is proven comes first, since it takes no judgement."""
    return _for_proven(choice) or _for_narrowable(choice) or _for_unproven(choice)


def _for_proven(choice: Choice) -> str:
    proven = [item for item in in_order(choice.asked) if item.has_proven_patch]
    left = [item for item in proven if item.marker.id not in choice.in_review]
    if proven and not left:
        numbers = sorted(set(filter(None, choice.in_review.values())))
        pulls = listed([f"#{number}" for number in numbers[:5]], len(numbers)) or "a draft pull request"
        return f"the removal is in review in {pulls}. Merge it once its checks pass."
    if not left:
        return ""
    patchable = [item for item in left if item.marker.is_mechanical]
    stale = [item for item in left if item.marker.deleted]
    if stale and not patchable:
        return (
            f"remove or reword the comments that name {_names(stale)}. No code has to change. "
            "Do it by hand: such a comment may explain code that stays."
        )
    if not patchable:
        return f"delete {_names(left)} by hand, with the code that it is about. A patch cannot tell where that ends."
    # With no marker named, the command takes what is proven and leaves the rest.
    takes_all = len(patchable) > 1 and len(left) == len(proven) and len(choice.everything) <= _MOST_MARKERS
    tries = [patchable + stale] if takes_all else []
    for items in (*tries, *([item] for item in patchable[:_PROBES_TRIED])):
        if not choice.background.refusal("remove", [item.marker for item in items]):
            command = "`/stopgap remove`" if len(items) > 1 else choice.command("remove", items)
            what = "" if len(items) >= len(left) else f" for {_names(items)}"
            return f"comment {command}. That opens a draft pull request{what}, for you to review."
    why = choice.background.refusal("remove", [patchable[0].marker])
    return f"remove {_names(patchable[:1])} by hand, at the places above. No patch can do it safely: {code(why, 300)}."


def _for_narrowable(choice: Choice) -> str:
    narrow = [item for item in in_order(choice.asked) if item.verdict == "narrowable" and item.tested]
    if not narrow:
        return ""
    how = f"narrow {runs.named(narrow)} by hand, since no patch can."
    if first := next(filter(choice.background.can_narrow, narrow[:_PROBES_TRIED]), None):
        command = code(f"stopgap remove {quote(first.marker.id)}", 1000)
        how = f"narrow {runs.named([first])}. In a clone that has the test results, {command} makes the patch."
    lines = [how, "", *(f"- {runs.to_narrow(item)}" for item in narrow[:_CALLS_SHOWN])]
    if more := len(narrow[_CALLS_SHOWN:]):
        lines.append(f"- And {more:,} more.")
    return "\n".join(lines)


def _for_unproven(choice: Choice) -> str:
    items = choice.unproven
    if declined := [item for item in items if item.verdict == "undecided"]:
        command = choice.command("permanent", declined, "Its cause will not be fixed.")
        return f"accept {_names(choice.covered(declined))} as part of the design. Comment {command}"
    if failing := [item for item in items if _still_fails(item)]:
        command = choice.command("snooze", failing, "90d")
        return f"keep {_names(choice.covered(failing))}, since the tests still fail. Comment {command}."
    switches = [item for item in items if item.marker.is_mechanical and item.marker.kind != "version"]
    if probe := _probe(choice, switches):
        return probe
    command = choice.command("snooze", items, "90d")
    if not items[0].marker.in_code:
        return f"undo it if the problem is gone. If it is not, comment {command}."
    why = "Only a comment marks it, so there is nothing for Stopgap to switch off"
    if switches:
        why = f"Stopgap cannot switch it off: {code(choice.background.refusal('probe', [switches[0].marker]), 300)}"
    return (
        f"try the case that failed without {_names(switches[:1] or items)}, by hand. {why}. "
        f"If it works, delete the code. If it still fails, comment {command}."
    )


def _probe(choice: Choice, switches: Sequence[Assessment]) -> str:
    skips = [item for item in switches if item.marker.kind == "skip"]
    together = skips or switches  # as the command chooses, when it names no marker
    tries = [[item] for item in switches[:_PROBES_TRIED]]
    if len(together) > 1 and len(choice.covered(choice.unproven)) > 1:
        tries.insert(0, list(together))
    for items in tries:
        if choice.background.refusal("probe", [item.marker for item in items]):
            continue
        command = "`/stopgap probe`" if len(items) > 1 else choice.command("probe", items)
        change = "lifted" if items[0].marker.kind == "skip" else "switched off"
        return (
            f"find out whether the problem is gone. Comment {command} for a branch with {_names(items)} {change}, "
            "and run the tests on it where they used to fail."
        )
    return ""


def _still_fails(item: Assessment) -> bool:
    return bool(item.runs and any(tally.applies and tally.failures for tally in item.runs.summary.tallies))


def other_ways(choice: Choice, recommended: str, *, closed: bool, migrated: bool, ours: bool) -> list[str]:
    """Less the one that is `recommended`."""
    ways = _ways(choice, closed=closed, migrated=migrated, ours=ours)
    return [f"**{case}** {text}" for case, text in ways if not _repeats(text, recommended)]


def _repeats(text: str, recommended: str) -> bool:
    return any(f"`{span}`" in recommended for span in text.split("`")[1::2] if span.startswith("/stopgap "))


def _ways(choice: Choice, *, closed: bool, migrated: bool, ours: bool) -> Iterator[tuple[str, str]]:
    asked, unproven = in_order(choice.asked), choice.unproven
    if any(item.has_proven_patch for item in asked) and (narrow := _for_narrowable(choice)):
        yield "Also,", narrow.replace("\n- ", "\n  - ")
    if unproven and len(unproven) < len(asked):
        yield "For what has no proof,", _for_unproven(choice)
    switches = [item for item in unproven if item.marker.is_mechanical][:1]
    # Trying the removal itself would take a search of the whole tree, for a step that is not recommended.
    if switches and not choice.background.refusal("probe", [switches[0].marker]):
        command = choice.command("remove", switches)
        yield "If you know that it is fixed,", f"{command} opens a draft pull request, or lists what is in the way."
    if unproven:
        yield "If the problem is still there,", _to_track(choice, closed=closed, migrated=migrated, ours=ours)
    if unproven and not any(item.verdict == "undecided" for item in unproven):
        command = choice.command("permanent", unproven, "It is part of the design.")
        yield "If it is here to stay,", f"say so, with your own reason if you like: {command}"
    yield "To decide later:", f"{choice.command('snooze', asked, '90d')}."


def _to_track(choice: Choice, *, closed: bool, migrated: bool, ours: bool) -> str:
    items = choice.unproven
    if all(item.by_signal for item in items):
        return f"set a new end: {choice.command('until', items, 'WHEN')}."
    if migrated:
        return f"name the issue that tracks it now: {choice.command('link', items[:1], 'OWNER/NAME#N')}."
    if closed:
        return f"reopen this issue, or name the one that tracks it now: {choice.command('link', items[:1], '#N')}."
    if ours and all(item.verdict != "tracked" for item in items):
        return f"have this issue track it: {choice.command('link', items[:1])}."
    return "say here where it stands."


def _names(items: Sequence[Assessment]) -> str:
    if all(item.marker.kind == "skip" for item in items):
        return runs.named(items)
    return names((item.marker for item in items), code)
