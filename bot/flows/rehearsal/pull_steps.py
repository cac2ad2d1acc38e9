"""The writes of a removal and of a check: a branch, its pull request, and a check run."""

import base64
from dataclasses import replace
from typing import Any

from bot.diagnosis import Diagnosis
from bot.flows.rehearsal.stage import AWKWARD, BRANCH, TITLE, Differs, Facts, Stage, Step
from bot.github import branches, checks
from bot.github.client import GitHubError
from bot.github.removals import Removals
from bot.plan.actions import Action
from bot.plan.proposals import BranchChange, ChangedFile, Proposal, Removal
from bot.render.check_run import NAME, Annotation, CheckRun

_TEXT_FILE, _OTHER_FILE = "stopgap-rehearsal/text.txt", "stopgap-rehearsal/latin-1.txt"
_ANNOTATIONS = 51  # one more than a request takes


class PullSteps:
    def __init__(self, stage: Stage, reviewer: str | None) -> None:
        self._stage, self._reviewer, self._removals = stage, reviewer, Removals(stage.issues())
        self._record = replace(stage.record("pull", "removable"), asked=stage.now)
        self._commit = ""
        self._pull: Removal | None = None

    def all(self) -> list[Step]:
        return [
            Step("branch", self._make_branch),
            Step("pull request", self._open, lambda: self._commit),
            Step("new commit", self._move_branch, lambda: self._commit),
            Step("pull edit", self._edit, lambda: self._pull),
            Step("reviewer", self._ask_for_review, lambda: self._pull),
            Step("check run", self._check),
            Step("withdrawal", self._withdraw, lambda: self._pull),
        ]

    def _get(self, path: str, **query: str) -> Any:
        return self._stage.client.get(f"{self._stage.path}/{path}", **query)

    def _tip(self, branch: str) -> str:
        return str(self._get(f"git/ref/heads/{branch}")["object"]["sha"])

    def _make_branch(self) -> Diagnosis:
        try:
            self._push("first", "made")
        except GitHubError as error:
            if error.status != 403:
                raise
            return Diagnosis("warn", f"{error}. Probes and removals need write access to Contents.")
        return Diagnosis("ok", f"Made {BRANCH}. Its files have the bytes that were sent.")

    def _move_branch(self) -> Diagnosis:
        self._push("second", "moved")
        return Diagnosis("ok", "The branch moved forward, and Stopgap knows the commit as its own.")

    def _push(self, word: str, outcome: str) -> None:
        """One file travels as text and the other as a blob."""
        stage = self._stage
        contents = {_TEXT_FILE: f"{word} {AWKWARD}\r\n".encode(), _OTHER_FILE: f"{word} naïve\r\n".encode("latin-1")}
        change = BranchChange({path: ChangedFile(None, data, "100644") for path, data in contents.items()})
        proposal = Proposal(BRANCH, self._tip(stage.session.repository.default_branch), TITLE, change)
        if (done := branches.push(stage.session, proposal).branch) != outcome:
            raise Differs(f"The branch was found {done}, and should have been {outcome}.")

        def read() -> Facts:
            self._commit = self._tip(BRANCH)
            files = {path: self._get(f"contents/{path}", ref=self._commit) for path in contents}
            return {path: base64.b64decode(file["content"]) for path, file in files.items()}

        stage.expect("On the branch", read, contents)
        if (again := branches.push(stage.session, proposal).branch) != "current":
            raise Differs(f"Stopgap does not know its own commit: a second push found the branch {again}.")
        stage.expect_in_graphql(
            f'ref(qualifiedName: "refs/heads/{BRANCH}") {{ target {{ oid }} }}',
            lambda found: {"the branch's commit": found["ref"] and found["ref"]["target"]["oid"]},
            {"the branch's commit": self._commit},
        )

    def _open(self) -> Diagnosis:
        body = self._stage.post("`stopgap doctor --rehearse` opened this.", self._record)
        action = Action("open_pull", None, "", title=TITLE, body=body)
        self._pull, is_draft = self._removals.open(action, BRANCH, self._record)
        self._expect(replace(self._pull, open=True, body=body, record=self._record), {"being a draft": is_draft})
        if not is_draft:
            return Diagnosis("warn", f"Opened #{self._pull.number}, but this repository's plan has no drafts.")
        return Diagnosis("ok", f"Opened #{self._pull.number} as a draft. It is found by its branch.")

    def _edit(self) -> Diagnosis:
        self._update(withdrawn=False)
        return Diagnosis("ok", "Its description and hidden block were changed.")

    def _withdraw(self) -> Diagnosis:
        self._update(withdrawn=True)
        return Diagnosis("ok", "The pull request was edited and closed, in one write.")

    def _update(self, *, withdrawn: bool) -> None:
        assert self._pull
        record = replace(self._record, edits="second", withdrawn=withdrawn)
        proposal = Proposal(BRANCH, "", "", BranchChange(), record, section=f"Edited: {AWKWARD}")
        self._pull = self._removals.update(self._pull, TITLE, proposal)
        self._expect(self._pull, {})

    def _expect(self, pull: Removal, more: Facts) -> None:
        def facts(one: Removal | None) -> Facts:
            if not one:
                return {}
            state = "open" if one.open else "closed"
            found = {"the state": state, "the hidden block": one.record, "the description": one.body}
            return {"its pull request": one.number, **found}

        self._stage.expect("By its branch", lambda: facts(self._removals.of_branch(BRANCH, self._record)), facts(pull))
        wanted = {what: value for what, value in facts(pull).items() if what != "its pull request"}
        self._stage.expect_thread(pull.number, {**wanted, **more})

    def _ask_for_review(self) -> Diagnosis:
        stage, pull, login = self._stage, self._pull, (self._reviewer or "").removeprefix("@").lower()
        assert pull
        if not login or login == stage.login:
            return Diagnosis("skip", f"Add --reviewer LOGIN, with a collaborator other than {stage.login}.")
        if self._removals.ask_for_reviews(pull, [f"@{login}"], stage.login):
            raise Differs(f"GitHub would not ask {login}. Check that they are a collaborator of {stage.name}.")

        def facts(people: list[Any]) -> Facts:
            return {f"the request to {person['login'].lower()}": "there" for person in people if person}

        wanted = facts([{"login": login}])
        stage.expect("By REST", lambda: facts(self._get(f"pulls/{pull.number}")["requested_reviewers"]), wanted)
        stage.expect_in_graphql(
            f"pullRequest(number: {pull.number}) {{ reviewRequests(first: 20) "
            "{ nodes { requestedReviewer { ... on User { login } } } } }",
            lambda found: facts([one["requestedReviewer"] for one in found["pullRequest"]["reviewRequests"]["nodes"]]),
            wanted,
        )
        return Diagnosis("ok", f"{login} was asked for a review.")

    def _check(self) -> Diagnosis:
        stage = self._stage
        commit = self._commit or self._tip(stage.session.repository.default_branch)
        notes = (Annotation(_TEXT_FILE, 1, 1, "notice", stage.key, f"{n} {AWKWARD}") for n in range(_ANNOTATIONS))
        run = CheckRun("neutral", stage.key, AWKWARD, tuple(notes))
        try:
            checks.publish(stage.session, commit, run, rerun=False)
        except GitHubError as error:
            if error.status != 403 or stage.login.endswith("[bot]"):
                raise
            return Diagnosis("skip", "Only an App may write one. Run it with the App's key to try that.")
        checks.publish(stage.session, commit, run, rerun=False)  # it must find the first, and add nothing

        def facts(rows: list[tuple[str, str, str, int]]) -> Facts:
            own = [(conclusion.lower(), *rest) for title, conclusion, *rest in rows if title == run.title]
            names = ("the conclusion", "the summary", "the number of annotations")
            return {"the number of check runs": len(own), **dict(zip(names, next(iter(own), ()), strict=False))}

        def by_rest() -> Facts:
            return facts(_rest_rows(self._get(f"commits/{commit}/check-runs", check_name=NAME, filter="all")))

        # A server that keeps only the last request's annotations still shows the check and its summary.
        replaces = by_rest().get("the number of annotations") == 1
        wanted = facts([(run.title, run.conclusion, run.summary, 1 if replaces else _ANNOTATIONS)])
        stage.expect("By REST", by_rest, wanted)
        stage.expect_in_graphql(
            f'object(oid: "{commit}") {{ ... on Commit {{ checkSuites(first: 20) {{ nodes {{ checkRuns(last: 20) '
            "{ nodes { title conclusion summary annotations(first: 1) { totalCount } } } } } } }",
            lambda found: facts(_graphql_rows(found)),
            wanted,
        )
        if replaces:
            return Diagnosis(
                "warn", f"It has 1 of {_ANNOTATIONS} annotations: this server replaces them, where GitHub appends."
            )
        return Diagnosis("ok", f"Written once, with {_ANNOTATIONS} annotations in two requests.")


def _rest_rows(listing: Any) -> list[tuple[str, str, str, int]]:
    return [
        (one["output"]["title"], str(one["conclusion"]), one["output"]["summary"], one["output"]["annotations_count"])
        for one in listing["check_runs"]
    ]


def _graphql_rows(repository: Any) -> list[tuple[str, str, str, int]]:
    return [
        (one["title"], str(one["conclusion"]), one["summary"], one["annotations"]["totalCount"])
        for suite in repository["object"]["checkSuites"]["nodes"]
        for one in suite["checkRuns"]["nodes"]
    ]
