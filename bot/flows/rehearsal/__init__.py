"""`stopgap doctor --rehearse`: each kind of write on a scratch repository, read back and tidied up."""

from collections.abc import Callable
from datetime import datetime

from bot.diagnosis import Diagnosis
from bot.errors import StopgapError
from bot.flows.rehearsal.issue_steps import IssueSteps
from bot.flows.rehearsal.pull_steps import PullSteps
from bot.flows.rehearsal.stage import Differs, Stage, Step
from bot.flows.rehearsal.tidying import tidy
from bot.github.client import GitHubError, RateLimited
from bot.github.session import Session

Tell = Callable[[str, Diagnosis], None]


def rehearse(session: Session, reviewer: str | None, now: datetime, tell: Tell) -> None:
    """`tell` gets each step's topic and result."""
    stage = Stage(session, now)
    if (before := tidy(stage)).status == "FAIL":  # what a rehearsal that was killed has left
        tell("tidying", before)
        return
    try:
        _run([Step("GraphQL", stage.find_graphql), *IssueSteps(stage).all(), *PullSteps(stage, reviewer).all()], tell)
    finally:
        try:
            tidied = tidy(stage)
        except KeyboardInterrupt:  # one more ends it
            tell("tidying", tidy(stage))
            raise
        tell("tidying", tidied)


def _run(steps: list[Step], tell: Tell) -> None:
    for step in steps:
        if not step.is_possible():
            tell(step.topic, Diagnosis("skip", "It needs a write that was not made."))
            continue
        try:
            result = step.run()
        except Differs as difference:
            result = Diagnosis("FAIL", str(difference))
        except RateLimited as limit:
            tell(step.topic, Diagnosis("FAIL", f"{limit}. Run it again after {limit.until:%H:%M} UTC."))
            return
        except GitHubError as error:
            advice = " Check the permissions of the App or the token." if error.status in (403, 404) else ""
            result = Diagnosis("FAIL", f"{error}.{advice}")
        except StopgapError as error:
            result = Diagnosis("FAIL", str(error))
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            result = Diagnosis("FAIL", f"An answer is not in the form that GitHub describes ({error!r}).")
        tell(step.topic, result)
