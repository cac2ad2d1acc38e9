"""The App's check of a pull request: fetch it, review it, and publish a check run. It writes to no issue.

The head is fetched from `refs/pull/N/head`, or else by its commit. With a mirror, the last resort is the head's branch,
from the fork's mirror if it is a fork's.
"""

from dataclasses import dataclass, replace
from datetime import datetime

from bot.changes.closings import Message
from bot.changes.findings import Review
from bot.flows import clones
from bot.flows.checking.check import named, review
from bot.flows.checking.compared_trees import compared_trees
from bot.flows.connection import place_of
from bot.flows.targets import Options, cache_of
from bot.github import checks
from bot.github.checks import Pull
from bot.github.client import GitHubError
from bot.github.session import Session, sign_in
from bot.render.check_run import CheckRun, check_run
from bot.settings import Settings


@dataclass(frozen=True)
class Checked:
    number: int
    run: CheckRun
    retry: bool  # a passing fault left a ticket unread


def check_pulls(name: str, which: int | str, settings: Settings, now: datetime) -> list[Checked]:
    """`which` is a pull request's number, or the commit whose check someone asked to be run again."""
    session = sign_in(settings, name)
    pulls = [checks.read_pull(session, which)] if isinstance(which, int) else checks.pulls_at(session, which)
    return [_check(pull, session, settings, now, rerun=isinstance(which, str)) for pull in pulls if pull.open]


def review_pull(pull: Pull, session: Session, settings: Settings, now: datetime) -> Review:
    info = session.repository
    checkout, base, head = clones.pull_clone(info.name, pull, settings, session.token)
    options = Options(rev=head)
    trees = compared_trees(replace(checkout, cache=cache_of(options, settings)), base, options)
    trees = replace(named(trees, session), messages=(*trees.messages, Message("the title", pull.title)))
    if pull.base_branch == info.default_branch:  # only a merge into that acts on a description
        description = Message("the description", pull.description, markdown=True)
        trees = replace(trees, messages=(description, *trees.messages), default_tip=base)
    if head != pull.head:
        warning = f"The mirror lacks commit {pull.head[:9]}, so the tip of its branch was read."
        trees = replace(trees, warnings=(*trees.warnings, warning))
    return review(trees, lambda: session, options, settings, now)


def _check(pull: Pull, session: Session, settings: Settings, now: datetime, *, rerun: bool) -> Checked:
    run = check_run(review_pull(pull, session, settings, now), place_of(session, settings))
    retry = session.client.faltered
    try:
        checks.publish(session, pull.head, run, rerun=rerun)
    except GitHubError as error:
        if error.status == 403:
            error.args = (f"{error}. Grant the App write access to Checks.",)
        raise
    return Checked(pull.number, run, retry)
