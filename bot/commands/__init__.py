"""Answers the slash commands that have no answer yet. A reply records that they ran, and what they decided."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from bot.commands.arguments import MOST_MARKERS
from bot.commands.call import Call, Misuse, Result, World
from bot.commands.catalogue import command_called
from bot.commands.parser import Typed, find_commands
from bot.model import Decision
from bot.plan import blocks
from bot.plan.actions import Action
from bot.plan.blocks import Record
from bot.plan.observed import Post, Thread
from bot.render.markdown import MAX_BODY, code
from bot.render.words import count, listed

LOOK_BACK = timedelta(days=7)
OUTSIDER_WINDOW = timedelta(days=1)
_OUTSIDER_REPLIES_PER_THREAD, _OUTSIDER_REPLIES = 3, 10  # in any window
_MOST_COMMANDS = 20  # in one comment
_MOST_RECORDED = MAX_BODY // 2  # the rest of a reply is for its text

Rights = Callable[[str], bool | None]  # whether an account has triage rights; None if GitHub would not say


@dataclass(frozen=True)
class Answers:
    actions: tuple[Action, ...]
    decisions: tuple[Decision, ...]  # those on record, and those that the actions will record
    unanswered: tuple[str, ...]  # why, for each comment that has to wait


def answer(world: World, has_rights: Rights) -> Answers:
    decisions, actions, unanswered = list(world.observed.decisions), [], []
    threads = world.observed.threads.values()
    to_outsiders = [
        (thread, reply.asked)
        for thread in threads
        for reply in thread.replies.values()
        if reply.outsider and reply.asked
    ]
    for thread, comment, typed in sorted(_waiting(world), key=lambda found: found[1].id or 0):
        number, login = thread.issue.ref.number, comment.author.login
        allowed = None if thread.issue.locked else has_rights(login)
        if allowed is None:
            why = "the thread is locked" if thread.issue.locked else "GitHub would not say what rights they have"
            unanswered.append(f"A command by {login} in #{number} has to wait: {why}.")
            continue
        if not allowed:
            if not _may_answer_an_outsider(thread, comment, to_outsiders):
                continue
            to_outsiders.append((thread, comment.created_at))
        earlier = tuple(decision for decision in decisions if decision.comment < (comment.id or 0))
        results = _run_all(typed, Call("", comment, thread, earlier, world), allowed)
        decisions += [decision for result in results for decision in result.decisions]
        actions += [result.first for result in results if result.first] or [
            _reply(thread, comment, typed, results, allowed)
        ]
    return Answers(tuple(actions), tuple(sorted(decisions, key=lambda decision: decision.comment)), tuple(unanswered))


def _waiting(world: World) -> Iterator[tuple[Thread, Post, list[Typed]]]:
    """An edited comment does not run: someone else may have edited it, or it may have been answered as it was."""
    for thread in world.observed.threads.values():
        for comment in thread.comments:
            is_new = world.now - comment.created_at <= LOOK_BACK and _key(comment) not in thread.replies
            is_ours = comment.author.is_bot or (comment.block and comment.author.login in thread.accounts)
            if is_new and not comment.edited and not is_ours and (typed := find_commands(comment.body)):
                yield thread, comment, typed


def _may_answer_an_outsider(thread: Thread, comment: Post, answered: Sequence[tuple[Thread, datetime]]) -> bool:
    """It goes by the comment's time and not by today's, so one that is passed over now stays passed over."""
    near = [other for other, asked in answered if abs(asked - comment.created_at) < OUTSIDER_WINDOW]
    return len(near) < _OUTSIDER_REPLIES and sum(other is thread for other in near) < _OUTSIDER_REPLIES_PER_THREAD


def _run_all(typed: Sequence[Typed], first: Call, allowed: bool) -> list[Result]:
    results: list[Result] = []
    for one in typed[:_MOST_COMMANDS]:
        made = tuple(decision for result in results for decision in result.decisions)
        try:
            command = command_called(one.name)
            if command.needs_rights and not allowed:
                raise Misuse(f"`/stopgap {command.name}` needs triage rights in this repository. Nothing was changed.")
            result = command.run(Call(one.rest, first.comment, first.thread, first.decisions + made, first.world))
            _check_size(made, result.decisions)
        except Misuse as misuse:
            result = Result(str(misuse))
        results.append(result)
    return results


def _check_size(made: tuple[Decision, ...], new: tuple[Decision, ...]) -> None:
    if most := next((len(decision.markers) for decision in new if len(decision.markers) > MOST_MARKERS), 0):
        raise Misuse(f"That is {count(most, 'marker')}, and one command takes {MOST_MARKERS}. Name them in parts.")
    if new and len(blocks.with_record("", Record("", decisions=made + new))) > _MOST_RECORDED:
        raise Misuse("This comment has decided as much as one reply can record. Put the command in a new one.")


def _reply(thread: Thread, comment: Post, typed: Sequence[Typed], results: Sequence[Result], allowed: bool) -> Action:
    decisions = tuple(decision for result in results for decision in result.decisions)
    record = Record(_key(comment), asked=comment.created_at, outsider=not allowed, decisions=decisions)
    parts = [result.text for result in results]
    if len(typed) > 1:
        parts = list(
            dict.fromkeys(f"**{code(str(one), 80)}**\n\n{text}" for one, text in zip(typed, parts, strict=False))
        )
    if len(typed) > len(results):
        parts.append(
            f"A comment can hold {_MOST_COMMANDS} commands. The other {len(typed) - len(results)} did not run."
        )
    shown = len(parts) if allowed else min(len(parts), 3)
    while True:
        cut = [f"There is no room for the other {count(len(parts) - shown, 'answer')}."] * (shown < len(parts))
        body = blocks.with_record("\n\n".join([*parts[:shown], *cut]), record)
        if len(body.encode()) <= MAX_BODY:
            break
        shown -= 1
    names = listed(list(dict.fromkeys(f"/stopgap {one.name[:20]}".strip() for one in typed))[:3])
    return Action("reply", thread.issue.ref.number, f"Answer {names} by {comment.author.login}.", record.key, body=body)


def _key(comment: Post) -> str:
    return f"{blocks.REPLY}{comment.id}"
