"""Closes and deletes what rehearsals made. It goes by what GitHub shows, since a write that failed may be there."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import quote

from bot.diagnosis import Diagnosis
from bot.flows.rehearsal.stage import BRANCH, LABELS, Stage, is_rehearsed
from bot.github import client
from bot.github.client import Client, GitHubError
from bot.github.issues import Issues
from bot.model import IssueRef
from bot.render.words import listed

_PAUSES = (0, 1, 3)  # seconds before each round


class _Leftover(NamedTuple):
    name: str
    verb: str
    path: str
    body: object = None


def tidy(stage: Stage) -> Diagnosis:
    # A client of its own: the rehearsal's may have given up on GitHub, or have been cut off in a request.
    own = Client(stage.client.api_url, stage.client.auth)
    cause = ""
    try:
        left = list(_leftovers(stage, own))
        for seconds in _PAUSES:
            if not left:
                break
            client.pause(seconds)
            for leftover in left:
                try:
                    own.write(leftover.verb, leftover.path, leftover.body)
                except GitHubError as error:
                    cause = f" ({error})"
            left = list(_leftovers(stage, own))
    except (GitHubError, LookupError, TypeError, ValueError) as error:
        return Diagnosis("FAIL", f"What is left could not be read ({error}). Run it again, or delete the repository.")
    if left:
        names = listed([leftover.name for leftover in left])
        return Diagnosis("FAIL", f"It could not close or delete {names}{cause}. Do that by hand, or run it again.")
    return Diagnosis("ok", "Its issue and pull request are closed, and its branch and labels are deleted.")


def _leftovers(stage: Stage, own: Client) -> Iterator[_Leftover]:
    path, issues = stage.path, Issues(replace(stage.session, client=own), frozenset())
    numbers = {issue.ref.number for issue in issues.listing(most=1) if issue.open and is_rehearsed(issue.title)}
    for number in sorted(numbers | stage.opened):
        if issues.issue(IssueRef(stage.name, number), fresh=True).open:
            closing = {"state": "closed", "state_reason": "not_planned"}
            yield _Leftover(f"#{number}", "PATCH", f"{path}/issues/{number}", closing)
    for pull in own.pages(f"{path}/pulls", state="open"):
        if pull["head"]["ref"] == BRANCH:
            yield _Leftover(f"#{pull['number']}", "PATCH", f"{path}/pulls/{pull['number']}", {"state": "closed"})
    if _exists(own, f"{path}/git/ref/heads/{BRANCH}"):
        yield _Leftover(f"the branch {BRANCH}", "DELETE", f"{path}/git/refs/heads/{BRANCH}")
    for label in LABELS:
        if _exists(own, address := f"{path}/labels/{quote(label, safe='')}"):
            yield _Leftover(f"the label {label}", "DELETE", address)


def _exists(own: Client, path: str) -> bool:
    try:
        own.get(path)
    except GitHubError as error:
        if error.status != 404:
            raise
        return False
    return True
