"""Answers the slash commands that have no answer yet. A reply records that they ran, and what they decided."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

from bot.assess.standing import Standing
from bot.commands import many
from bot.commands.call import Call, Command, CommandContext, CommandResult, Misuse, Unready
from bot.commands.catalogue import command_called
from bot.commands.choosing import with_choice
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
_PATIENCE = timedelta(hours=1)  # with GitHub's faults, before a command is answered from what could be read
_ASK = "Nothing was changed. Ask a maintainer to give the command."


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
    opening: tuple[CommandResult, ...] = ()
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
            results = _run_all(waiting.typed, replace(call, opening=opening), waiting.allowed)
        except Unready as unready:
            unanswered.append(_has_to_wait(waiting, str(unready)))
            continue
        if (
            any(result.in_vain or result.rests_on_tickets for result in results)
            and context.faltered()
            and context.facts.now - comment.created_at < _PATIENCE
        ):
            unanswered.append(_has_to_wait(waiting, "a ticket that it may rest on could not be read"))
            continue
        for decision in (decision for result in results for decision in result.decisions):
            decisions.append(decision)
            earlier.add(decision)
        if writes := dict.fromkeys(result.first for result in results if result.first):
            actions += [write for write in writes if write not in actions]
            opening += _opening(results)
        else:
            actions.append(_reply(waiting, results))
    return Answers(tuple(actions), tuple(sorted(decisions, key=lambda decision: decision.comment)), tuple(unanswered))


def _opening(results: Sequence[CommandResult]) -> tuple[CommandResult, ...]:
    return tuple(result for result in results if result.first and result.first.type == "open_tracking")


def _has_to_wait(waiting: Pending, why: str) -> str:
    return f"A command by {waiting.comment.author.login} in #{waiting.number} has to wait: {why}."


def _run_all(typed: Sequence[Typed], first: Call, allowed: bool) -> list[CommandResult]:
    results: list[CommandResult] = []
    for one in typed[:_MOST_COMMANDS]:
        made = tuple(decision for result in results for decision in result.decisions)
        try:
            command = command_called(one.name, one.rest)
            if command.needs_write and not (allowed and first.context.can_write(first.comment.author.login)):
                raise Misuse(f"`{command.name}` needs write rights in this repository. {_ASK}")
            if command.needs_rights and not allowed:
                raise Misuse(f"`{command.name}` needs triage rights in this repository. {_ASK}")
            opening = first.opening + _opening(results)
            call = replace(first, rest=one.rest, decisions=first.decisions + made, opening=opening, made=made)
            result = _run(command, with_choice(call, command))
        except Misuse as misuse:
            result = CommandResult(str(misuse), in_vain=True)
        results.append(result)
    return results


def _run(command: Command, call: Call) -> CommandResult:
    result = command.run(call)
    many.check_size(call, result.decisions)
    if not (choice := call.choice):
        return result
    result = replace(result, rests_on_tickets=bool(choice.selection.verdicts or choice.selection.tickets))
    ids = [*(id for decision in result.decisions for id in decision.markers), *(one.marker.id for one in result.took)]
    if not ids or result.first:
        return result
    taken = many.taken(call, choice, ids, is_decided=bool(result.decisions))
    if not result.decisions:
        return replace(result, text=f"{result.text}\n\n{taken}")
    said, _, standing = result.text.partition("\n\n")
    return replace(result, text=f"{said}\n\n{taken}\n\n{standing}".strip())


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
            f"A comment can hold {_MOST_COMMANDS} commands. The other {len(typed) - len(results)} did not run. "
            "Put them in a new one."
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
        kept.append(f"There is no room for the other {count(len(parts) - shown, 'answer')}. Ask in a new comment.")
    return blocks.with_record("\n\n".join(kept), record)
