"""Carries a plan out in rounds, planning again from what GitHub then shows."""

from collections.abc import Callable, Sequence
from itertools import groupby

from bot.github.client import Client, GitHubError
from bot.github.issues import Issues
from bot.github.observer import Observer
from bot.github.writer import Writer
from bot.plan import Plan
from bot.plan.actions import Action, Outcome

# A new dashboard, a tracking issue, the issues, repeats left by a race, the dashboard's update; and some to spare.
_MAX_ROUNDS = 10
# To finish one issue or pull request, and then the dashboard, from which the next run goes on.
_SPARE_REQUESTS, _SPARE_WRITES = 25, 10


def carry_out(
    plan: Callable[[], Plan], issues: Issues, observer: Observer, login: str, deliver: Callable[[Action], Outcome]
) -> tuple[Plan, list[Outcome]]:
    """No write is tried twice in a run, so a listing that lags behind cannot cause a repeat."""
    writer = Writer(issues, login)
    outcomes: list[Outcome] = []
    rounds = 0
    while (rounds := rounds + 1) <= _MAX_ROUNDS:
        latest, observed = plan(), observer.observed
        tried = {outcome.action.identity for outcome in outcomes}
        failed = {outcome.action.issue for outcome in outcomes if outcome.error and outcome.action.issue}
        todo = [action for action in latest.actions if action.identity not in tried and action.issue not in failed]
        # The policy's pull requests wait for the dashboard, as all that it does of its own accord does.
        ready = (action for action in todo if action.proposal and (observed.dashboard or not action.is_automatic))
        if proposing := next(ready, None):
            # One at a time, since the next may belong in the pull request that this one opens.
            outcomes += _left_over([proposing], issues.client) or [deliver(proposing)]
            rounds -= 1
            continue
        if any(outcome.error and outcome.action.type == "reply" for outcome in outcomes):
            todo = [action for action in todo if action.type != "close"]  # it may rest on what was not recorded
        if not observed.dashboard:  # without it, a later run could not tell the backlog from what is new
            todo = [action for action in todo if action.type in ("open_dashboard", "reply")]
        else:
            changed = [action for action in todo if action.body != observed.dashboard.description.body]
            # What follows from a decision waits until the reply that records it is there.
            asked = [action for action in changed if action.type in ("reply", "open_tracking")]
            todo = asked or [action for action in changed if action.type != "update_dashboard"] or changed
        if not todo:
            break
        for number, group in groupby(todo, key=lambda action: action.issue):
            actions = list(group)
            if number is None:
                for action in actions:
                    outcomes += _left_over([action], issues.client) or [_open(action, writer, observer)]
            else:
                outcomes += _left_over(actions, issues.client) or _change(number, actions, writer, issues, observer)
    return latest, outcomes


def _left_over(actions: Sequence[Action], client: Client) -> list[Outcome]:
    """All of them if a limit is near, and otherwise none. The last requests are for the dashboard."""
    if all(action.type in ("open_dashboard", "update_dashboard") for action in actions):
        return []
    try:
        client.require_room(requests=_SPARE_REQUESTS, writes=_SPARE_WRITES)
    except GitHubError as error:
        return [Outcome(action, str(error)) for action in actions]
    return []


def _open(action: Action, writer: Writer, observer: Observer) -> Outcome:
    try:
        issue = writer.open_issue(action)
    except GitHubError as error:
        return Outcome(action, str(error))
    observer.add_own(issue)
    return Outcome(action, opened=issue.ref.number)


def _change(
    number: int, actions: Sequence[Action], writer: Writer, issues: Issues, observer: Observer
) -> list[Outcome]:
    """One issue's writes, in order. They depend on each other, so the first failure ends them."""
    outcomes = []
    try:
        planned_for = issues.threads.get(number)
        if planned_for and issues.thread(number, fresh=True) != planned_for:
            return []  # someone got there first; the next round plans for what is there now
        for action in actions:
            writer.change(action)
            outcomes.append(Outcome(action))
    except GitHubError as error:
        outcomes += [Outcome(action, str(error)) for action in actions[len(outcomes) :]]
    observer.read(number, fresh=True)
    return outcomes
