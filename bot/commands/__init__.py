"""Answers the slash commands that have no answer yet. A reply records that they ran, and what they decided."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

from bot.assess.standing import Standing
from bot.commands.arguments import MOST_MARKERS
from bot.commands.call import Call, CommandContext, CommandResult, Misuse, Unready
from bot.commands.catalogue import command_called
from bot.commands.parser import Typed
from bot.commands.queue import Pending
from bot.model import Decision
from bot.plan import blocks
from bot.plan.actions import Action
from bot.plan.blocks import Record
from bot.render.markdown import MAX_BODY, code
from bot.render.words import count, listed

_MOST_COMMANDS = 20  # in one comment
_MOST_FOR_OUTSIDERS = 3  # answers in one reply to someone with no triage rights
_MOST_RECORDED = MAX_BODY // 2  # the rest of a reply is for its text
_PATIENCE = timedelta(hours=1)  # with GitHub's faults, before a command is answered from what could be read


@dataclass(frozen=True)
class Answers:
    actions: tuple[Action, ...]
    decisions: tuple[Decision, ...]  # those on record, and those that the actions will record
    unanswered: tuple[str, ...]  # why, for each comment that has to wait


def answer(queue: Sequence[Pending], context: CommandContext) -> Answers:
    decisions = list(context.observed.decisions)
    actions: list[Action] = []
    unanswered = []
    on_record = {decision.comment for decision in decisions}
    later, earlier = deque(decisions), Standing()
    for waiting in queue:
        comment = waiting.comment
        if comment.id in on_record:  # its reply is gone, and the plan restores that from the dashboard's copy
            continue
        thread = context.observed.threads.get(waiting.number)
        if not thread:
            unanswered.append(_has_to_wait(waiting, "the thread could not be read"))
            continue
        if waiting.allowed is None:
            unanswered.append(_has_to_wait(waiting, "GitHub would not say what rights they have"))
            continue
        if thread.issue.locked:
            unanswered.append(_has_to_wait(waiting, "the thread is locked"))
            continue
        while later and later[0].comment < (comment.id or 0):
            earlier.add(later.popleft())
        call = Call("", comment, thread, earlier.decisions, context, earlier.superseded)
        try:
            results = _run_all(waiting.typed, call, waiting.allowed)
        except Unready as unready:
            unanswered.append(_has_to_wait(waiting, str(unready)))
            continue
        if (
            any(result.in_vain for result in results)
            and context.faltered()
            and context.facts.now - comment.created_at < _PATIENCE
        ):
            unanswered.append(_has_to_wait(waiting, "a ticket that it may rest on could not be read"))
            continue
        for decision in (decision for result in results for decision in result.decisions):
            decisions.append(decision)
            earlier.add(decision)
        if writes := [result.first for result in results if result.first]:
            actions += writes
        else:
            actions.append(_reply(waiting, results))
    return Answers(tuple(actions), tuple(sorted(decisions, key=lambda decision: decision.comment)), tuple(unanswered))


def _has_to_wait(waiting: Pending, why: str) -> str:
    return f"A command by {waiting.comment.author.login} in #{waiting.number} has to wait: {why}."


def _run_all(typed: Sequence[Typed], first: Call, allowed: bool) -> list[CommandResult]:
    results: list[CommandResult] = []
    for one in typed[:_MOST_COMMANDS]:
        made = tuple(decision for result in results for decision in result.decisions)
        try:
            command = command_called(one.name)
            if command.needs_write and not (allowed and first.context.can_write(first.comment.author.login)):
                raise Misuse(f"`/stopgap {command.name}` needs write rights in this repository. Nothing was changed.")
            if command.needs_rights and not allowed:
                raise Misuse(f"`/stopgap {command.name}` needs triage rights in this repository. Nothing was changed.")
            result = command.run(replace(first, rest=one.rest, decisions=first.decisions + made))
            _check_size(made, result.decisions)
        except Misuse as misuse:
            result = CommandResult(str(misuse), in_vain=True)
        results.append(result)
    return results


def _check_size(made: tuple[Decision, ...], new: tuple[Decision, ...]) -> None:
    for decision in new:
        if len(decision.markers) > MOST_MARKERS:
            size = count(len(decision.markers), "marker")
            raise Misuse(f"That is {size}, and one command takes {MOST_MARKERS}. Name them in parts.")
    if new and len(blocks.with_record("", Record("", decisions=made + new))) > _MOST_RECORDED:
        raise Misuse("This comment has decided as much as one reply can record. Put the command in a new one.")


def _reply(waiting: Pending, results: Sequence[CommandResult]) -> Action:
    number, comment, typed, allowed = waiting
    decisions = tuple(decision for result in results for decision in result.decisions)
    record = Record(waiting.key, asked=comment.created_at, outsider=not allowed, decisions=decisions)
    parts = [result.text for result in results]
    if len(typed) > 1:
        parts = list(
            dict.fromkeys(f"**{code(str(one), 80)}**\n\n{text}" for one, text in zip(typed, parts, strict=False))
        )
    if len(typed) > len(results):
        parts.append(
            f"A comment can hold {_MOST_COMMANDS} commands. The other {len(typed) - len(results)} did not run."
        )
    shown = len(parts)
    if not allowed:
        shown = min(shown, _MOST_FOR_OUTSIDERS)
    while len((body := _body(parts, shown, record)).encode()) > MAX_BODY:
        shown -= 1
    names = listed(list(dict.fromkeys(f"/stopgap {one.name[:20]}".strip() for one in typed))[:3])
    return Action("reply", number, f"Answer {names} by {comment.author.login}.", record.key, body=body)


def _body(parts: list[str], shown: int, record: Record) -> str:
    kept = parts[:shown]
    if shown < len(parts):
        kept.append(f"There is no room for the other {count(len(parts) - shown, 'answer')}.")
    return blocks.with_record("\n\n".join(kept), record)
