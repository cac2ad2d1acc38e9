"""The commands that put a change on a branch. Each asks for its write, and replies once that has been tried."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from bot.commands import arguments, choosing, many
from bot.commands.advice import can_be_probed, how_to_try, next_step, offer
from bot.commands.call import Call, Command, CommandResult, Misuse
from bot.plan.actions import Action
from bot.plan.proposals import PROBES, REMOVALS, BranchChange, Delivery, Proposal, Removal, branch_name
from bot.plan.pull_text import Surroundings, WantedPull, propose
from bot.render import proposals, replies
from bot.render.markdown import code, template
from bot.render.words import listed
from bot.verdicts import Assessment

_DASHES = "(?:--|\N{EM DASH}|\N{EN DASH})"  # a phone makes one long dash of two
_MOST_MARKERS = 200  # on one branch


class _Request(NamedTuple):
    """What a `/stopgap remove` is for."""

    asked: list[Assessment]
    items: list[Assessment]  # those of them that are to go
    named: bool  # the command names a marker
    keep: bool


def _probe(call: Call) -> CommandResult:
    rest, *tests = re.split(rf"(?i)(?<!\S){_DASHES}tests(?:[ =]|$)", call.rest, maxsplit=1)
    reproducer = "".join(tests).strip("`'\" ")
    if tests and not reproducer:
        raise Misuse("Give a test filter after `--tests`.")
    _refuse_options(rest, PROBE)
    items = _chosen(call, rest, PROBE)
    live = [item for item in items if not item.marker.gate]
    if not live:
        why = "a gate stays, since its tests cannot run where it applies"
        raise Misuse(f"{replies.subject(items)}: {why}. {next_step(items[0])}")
    items = live
    if not arguments.names_something(rest.strip()):
        items = _worth_probing(live, has_reproducer=bool(reproducer)) or live
    _check_size(items)
    markers = [item.marker for item in items]
    change = _usable(call, call.context.branch_changes.probe(call.context.scan, markers, reproducer), items, "probe")
    branch = branch_name(PROBES, markers)
    key = _key(call, "probe")
    if done := call.context.branch_changes.delivered(key):
        lacks_tests = not reproducer and any(marker.kind == "workaround" for marker in markers)
        probed = [item for item in items if item.marker.id not in change.left]
        return _reply(call, "probed", done, branch, probed, change, lacks_tests=lacks_tests)
    title = proposals.title("Probe", items)
    proposal = Proposal(branch, call.context.scan.commit or "", f"{title}\n\nFor a trial run. Do not merge it.", change)
    return CommandResult(
        "",
        first=Action("push_branch", None, f"Put a probe on the branch {branch}.", key, title=title, proposal=proposal),
    )


def _worth_probing(items: Sequence[Assessment], *, has_reproducer: bool) -> list[Assessment]:
    skips = [item for item in items if item.marker.kind == "skip"]
    # A workaround that is switched off alongside would change what the skipped tests show.
    if skips and not has_reproducer:
        return skips
    macros = [item for item in items if item.marker.is_macro and item.marker.state != "mentioned"]
    return [*skips, *macros]


def _remove(call: Call) -> CommandResult:
    request = _request(call)
    keep = request.keep
    if not request.items:
        now = replies.standing(request.asked, call.context.place)
        raise Misuse(f"Nothing here is `removable`. {_without_proof(call, request.asked)}\n\n{now}")
    _check_size(request.items)
    going = request.items
    if call.choice:  # one that no patch can take out must not hold up the rest
        unsafe = call.context.branch_changes.as_many_as_can_go(call.context.scan, going).left
        going = [item for item in going if item.marker.id not in unsafe] or going
    pull, items = _with_open_pull(call, going, named=request.named, keep=keep)
    markers = [item.marker for item in items]
    change = _usable(call, call.context.branch_changes.removal(call.context.scan, markers, keep), items, "remove")
    branch = pull.branch if pull else branch_name(REMOVALS, markers)
    key = _key(call, "remove")
    if done := call.context.branch_changes.delivered(key):
        is_new = bool(done.pull and done.pull.record.asked == call.comment.created_at)
        proven = {item.marker.id for item in (*items, *request.items)}
        left = replies.standing([item for item in request.asked if item.marker.id not in proven], call.context.place)
        result = _reply(call, "removed", done, branch, items, change, is_new=is_new, keep=keep, left=left)
        if stuck := [item for item in request.items if item not in items]:
            why = offer(f"remove {stuck[0].marker.id}")
            text = f"{result.text}\n\nNo safe patch takes out {replies.subject(stuck)} as well. To see why: {why}."
            return replace(result, text=text)
        return result

    group = ""  # sweeps would take out what has no proof
    if pull and not keep and all(item.verdict == "removable" for item in items):
        group = pull.record.group
    footer = proposals.footer(call.comment.author.login, call.number)
    wanted = WantedPull(branch, items, change, call.comment.created_at, footer, keep, group)
    around = Surroundings(call.context.scan, call.assessments, call.context.observed, call.context.place)
    return CommandResult("", first=propose(wanted, pull, around, key))


def _without_proof(call: Call, items: Sequence[Assessment]) -> str:
    patchable = [item.marker for item in items if item.marker.is_mechanical]
    if not patchable:
        return how_to_try(items[0].marker) if items else "Close this pull request."
    text = f"Name a marker to have its pull request all the same, as in {offer(f'remove {patchable[0].id}')}."
    if not (probed := next(filter(can_be_probed, patchable), None)):
        return text
    return f"{text} To gather proof: {offer(f'probe {call.choice.words if call.choice else probed.id}')}."


def _check_size(items: Sequence[Assessment]) -> None:
    if len(items) > _MOST_MARKERS:
        raise Misuse(f"That is {len(items):,} markers, and one branch takes {_MOST_MARKERS}. {many.in_parts(items)}")


def _request(call: Call) -> _Request:
    rest, times = re.subn(rf"(?i)(?<!\S)`?{_DASHES}keep`?[.,!]?(?!\S)", "", call.rest)
    keep = times > 0
    _refuse_options(rest, REMOVE)
    if keep and call.choice:
        raise Misuse("`--keep` is for one workaround. Name it in place of the options.")
    if not call.choice and not arguments.names_something(rest) and (pull := _pull_of_thread(call)):
        asked = [item for item in call.assessments if item.marker.id in pull.record.removes]
        arguments.refuse_other_markers(call, rest, asked)
        items = [item for item in asked if not _has_fallen(item, pull)]
        return _Request(asked, items, named=False, keep=keep or pull.record.keep)
    asked = _chosen(call, rest, REMOVE)
    if arguments.names_something(rest.strip()):
        return _Request(asked, asked, named=True, keep=keep)
    removable = [item for item in asked if item.has_proven_patch]
    # One that is manual work must not hold up the rest.
    mechanical = [item for item in removable if item.marker.is_mechanical or item.marker.deleted]
    return _Request(asked, mechanical or removable, named=False, keep=keep)


def _key(call: Call, name: str) -> str:
    return f"{name}:{call.comment.id}:{call.choice.words if call.choice else ''}{call.rest}"


def _refuse_options(rest: str, command: Command) -> None:
    """A misspelt `--keep` must not delete what it was meant to keep."""
    if option := re.search(rf"(?i)(?<![^\s`])(?:(?:{_DASHES}|-)[a-z]\S*|keep\W*$)", rest):
        if option[0].lstrip("-\N{EM DASH}\N{EN DASH}").partition("=")[0].lower() in choosing.NAMES:
            raise Misuse(f"Name a marker or choose with {code(option[0])}, not both.")
        raise Misuse(f"There is no option {code(option[0])}. Write {code(command.usage)}.")


def _pull_of_thread(call: Call) -> Removal | None:
    if not call.thread.issue.is_pull:
        return None
    pulls = call.context.branch_changes.open_removals()
    return next((pull for pull in pulls if pull.number == call.number and pull.record.removes), None)


def _has_fallen(item: Assessment, pull: Removal) -> bool:
    """It was there for its proof, and that no longer holds."""
    return pull.record.removes[item.marker.id] == "removable" and item.verdict != "removable"


def _chosen(call: Call, rest: str, command: Command) -> list[Assessment]:
    items = arguments.markers_alone(replace(call, rest=rest.strip()))
    in_code = [item for item in items if item.marker.in_code and item.marker.kind != "todo"]
    if not in_code:
        raise Misuse(
            f"{replies.subject(items)} is no macro and no skip, so there is no code to {command.name}. "
            f"{how_to_try(items[0].marker)}"
        )
    return in_code


def _with_open_pull(
    call: Call, items: list[Assessment], *, named: bool, keep: bool
) -> tuple[Removal | None, list[Assessment]]:
    """No marker is in two open pull requests. One that has some of these gets the rest, and keeps its others."""
    ids = {item.marker.id for item in items}
    pulls = [pull for pull in call.context.branch_changes.open_removals() if ids & pull.record.removes.keys()]
    if len(pulls) > 1:
        numbers = listed([f"#{pull.number}" for pull in pulls[:5]], len(pulls))
        raise Misuse(f"{numbers} each remove some of these already. Name one marker, or close all but one of them.")
    if not pulls:
        return None, items
    (pull,) = pulls
    others = [item for item in call.assessments if item.marker.id in pull.record.removes and item.marker.id not in ids]
    others = [item for item in others if named or not _has_fallen(item, pull)]
    if others and keep != pull.record.keep:
        how = "with" if pull.record.keep else "without"
        raise Misuse(f"#{pull.number} has this and {replies.subject(others)}, {how} `--keep`. Close it first.")
    return pull, [*items, *others]


def _usable(call: Call, change: BranchChange, items: Sequence[Assessment], verb: str) -> BranchChange:
    if change.refused:
        sites = proposals.sites(change.refused, call.context.place, call.context.scan.commit)
        raise Misuse(
            f"I cannot {verb} {replies.subject(items)} safely, and changed nothing. In the way:\n\n{sites}\n\n"
            "Change those by hand on the default branch and ask again, or make the whole change yourself."
        )
    if not any(file.before is not None for file in change.files.values()):
        sites = proposals.sites(change.manual, call.context.place, call.context.scan.commit)
        raise Misuse(
            f"To {verb} {replies.subject(items)} would change no file, so I made no branch. "
            f"The change has to be made by hand.\n\n{sites}".strip()
        )
    return change


def _reply(
    call: Call,
    name: str,
    done: Delivery,
    branch: str,
    items: Sequence[Assessment],
    change: BranchChange,
    **values: object,
) -> CommandResult:
    place = call.context.place
    commit = call.context.scan.commit or ""
    text = template(
        name,
        done=done,
        branch=proposals.branch_link(branch, place),
        markers=replies.subject(items),
        commit=commit[:9],
        manual=proposals.sites(change.manual, place, commit),
        filters=change.filters,
        workflows="workflow" in done.refusal.lower() or any(p.startswith(".github/workflows/") for p in change.files),
        protected=bool(re.search(r"(?i)protected|\brules?\b", done.refusal)),
        in_actions=call.context.branch_changes.login == "github-actions[bot]",
        **values,
    )
    return CommandResult(text, took=items if done.branch in ("made", "moved", "current") else ())


PROBE = Command(
    "probe",
    "[MARKER] [--tests FILTER]",
    "Lifts the skips, or switches the workaround off, on a branch for your CI.",
    _probe,
    needs_write=True,
    takes_many=True,
)
REMOVE = Command(
    "remove",
    "[MARKER] [--keep]",
    "Opens a draft pull request that removes it. With no MARKER, only what is removable.",
    _remove,
    needs_write=True,
    takes_many=True,
)
