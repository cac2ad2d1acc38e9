"""`stopgap doctor --rehearse` passes where GitHub is as expected, says what differs where not, and leaves nothing."""

import io
import math

import pytest

from bot.flows.rehearsal.stage import BRANCH
from bot.github.removals import Removals
from tests.support import hub as stand_in
from tests.support import hub_http


@pytest.fixture
def rehearse(stopgap, repo, code):
    code.commit({"README.md": "Scratch"})
    repo.git_dir = str(code.path)
    return lambda *more: stopgap("doctor", "--rehearse", "acme/widget", "--confirm", "acme/widget", *more)


@pytest.fixture
def left(repo, code):
    def found():
        issues = repo.issues.values()
        labels = [event.label for issue in issues for event in issue.events if event.label]
        return [issue.number for issue in issues if issue.open] + labels + code.git("branch", "-l", BRANCH).split()

    return found


def said(result, status):
    return [" ".join(line.split()[1:]) for line in result.out.splitlines() if line.startswith(status)]


def test_as_the_app_every_step_passes_and_nothing_is_left(rehearse, become_app, hub, code, left):
    become_app()
    main = code.git("rev-parse", "main")
    result = rehearse("--reviewer", "alice")
    assert (result.code, said(result, "FAIL"), said(result, "skip"), len(said(result, "ok"))) == (0, [], [], 19)
    assert (left(), code.git("rev-parse", "main")) == ([], main)
    assert ([pull.reviewers for pull in hub.pulls.values()], len(hub.runs)) == ([["alice"]], 1)


def test_with_a_token_and_no_graphql_it_says_what_it_skipped_and_can_run_again(rehearse, hub, left):
    hub.fail("POST /graphql", 404, times=math.inf)
    for _ in range(2):
        result = rehearse()
        assert (result.code, left()) == (0, [])
        assert [line.split()[0] for line in said(result, "skip")] == ["GraphQL", "reviewer", "check"]


def strip_blocks(hub, monkeypatch):
    say = stand_in.Issue.say
    monkeypatch.setattr(stand_in.Issue, "say", lambda self, body, by: say(self, body.partition("<!--")[0], by))


def ignore_reopening(hub, monkeypatch):
    monkeypatch.setattr(stand_in.Issue, "reopen", lambda self, by: None)


def disagree_on_the_time(hub, monkeypatch):
    plain = hub_http.issue_json
    monkeypatch.setattr(hub_http, "issue_json", lambda *args: plain(*args) | {"created_at": "2001-01-01T00:00:00Z"})


def refuse_pulls(hub, monkeypatch):
    hub.fail("POST .*/pulls$", 403, json={"message": "Resource not accessible"})


@pytest.mark.parametrize(
    ("misbehave", "line"),
    [
        (strip_blocks, "comment In #1001 by REST, the comment's hidden block is missing, not <!-- stopgap:v1 "),
        (ignore_reopening, "reopening In #1001 by REST, the state is 'closed', not 'open'."),
        (disagree_on_the_time, "issue In #1001 by GraphQL, the time of its opening is '2030-01-07 "),
        (refuse_pulls, "pull request GitHub answered 403 (Resource not accessible). Check the permissions"),
    ],
)
def test_what_differs_is_named_and_nothing_is_left(rehearse, hub, monkeypatch, left, misbehave, line):
    monkeypatch.setattr("bot.flows.rehearsal.stage._PAUSES", ())
    misbehave(hub, monkeypatch)
    result = rehearse()
    assert (result.code, left()) == (1, [])
    assert said(result, "FAIL")[0].startswith(line)


def test_a_server_that_replaces_annotations_gets_a_warning(rehearse, become_app, hub):
    become_app()
    hub.fail("PATCH .*/check-runs", first=lambda: hub.runs[0].annotations.clear())
    result = rehearse()
    assert result.code == 0
    assert said(result, "warn")[0].startswith("check run It has 1 of 51 annotations")


def test_ctrl_c_tidies_up_even_what_it_had_no_answer_for(rehearse, monkeypatch, repo, left):
    opened = Removals.open

    def interrupted(*args):
        opened(*args)
        raise KeyboardInterrupt

    monkeypatch.setattr(Removals, "open", interrupted)
    result = rehearse()
    assert (result.code, len(repo.issues), left()) == (130, 2, [])
    assert said(result, "ok")[-1].startswith("tidying")


def test_what_it_cannot_tidy_is_named_and_goes_with_the_next_run(rehearse, hub, left):
    hub.fail("DELETE .*/git/refs", 403, times=3)
    assert f"could not close or delete the branch {BRANCH}" in said(rehearse(), "FAIL")[0]
    assert (rehearse().code, left()) == (0, [])


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("more", "stdin"),
    [
        ((), io.StringIO("acme/widget\n")),
        ((), Terminal("y\n")),
        ((), Terminal("")),
        (("--confirm", "acme/other"), Terminal("acme/widget\n")),
    ],
)
def test_it_writes_nothing_unconfirmed(rehearse, stopgap, hub, monkeypatch, more, stdin):
    monkeypatch.setattr("sys.stdin", stdin)
    result = stopgap("doctor", "--rehearse", "acme/widget", *more)
    assert (result.code, hub.writes) == (1, [])
    assert "Nothing was written" in result.err


def test_on_a_terminal_the_name_typed_again_confirms(rehearse, stopgap, hub, monkeypatch):
    monkeypatch.setattr("sys.stdin", Terminal("acme/widget\n"))
    hub.fail("POST .*/issues$", 429)
    assert "rate limit" in said(stopgap("doctor", "--rehearse", "acme/widget"), "FAIL")[0]


@pytest.mark.parametrize(
    ("use", "sign"),
    [
        (lambda repo, code: repo.issue(7).close(), "issues or pull requests"),
        (lambda repo, code: [code.commit({}) for _ in range(5)], "more than 5 commits"),
        (lambda repo, code: setattr(repo, "parent", "other/widget"), "a parent"),
        (lambda repo, code: setattr(repo, "name", "acme/product"), "now leads to acme/product"),
        (lambda repo, code: code.git("update-ref", "-d", "HEAD"), "Add a README"),
    ],
)
def test_it_refuses_what_is_no_scratch_repository_even_when_confirmed(rehearse, hub, repo, code, use, sign):
    use(repo, code)
    result = rehearse()
    assert (result.code, hub.writes) == (1, [])
    assert sign in result.err
