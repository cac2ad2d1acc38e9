"""A post says what is true of its markers, and none of what the template holds for other verdicts."""

import pytest

from tests.support.repos import macro

CLAIMS = {
    "closed": "This issue was closed, but",
    "declined": "This issue was closed as not planned",
    "expired": "meant to last only until now",
    "idle": "No one has touched this issue",
    "upstream closed": "the ticket behind it is closed",
    "upstream idle": "has gone quiet",
    "dead": "no build that this repository describes",
    "proven": "no version that this repository supports",
    "stale": "Comments still name",
    "remove": "That opens a draft pull request",
    "reword": "remove or reword the comments",
    "keep": "/stopgap permanent",
}


def claims(post):
    return {name for name, words in CLAIMS.items() if words in post.body}


@pytest.fixture
def seven(code, repo, hub, apply):
    code.commit({"a.cpp": macro("WORKAROUND_ISSUE_7")})
    issue = repo.issue(7)
    apply()
    hub.wait(days=2)
    return issue


@pytest.mark.parametrize(("reason", "claim"), [("completed", "closed"), ("not_planned", "declined")])
def test_a_closed_issue_is_not_told_that_anything_can_go(seven, apply, reason, claim):
    seven.close(reason)
    apply()
    assert claims(seven.comments[-1]) == {claim, "keep"}


@pytest.mark.parametrize(
    ("text", "claim"), [(macro("WORKAROUND_ISSUE_7", 0), "dead"), ("// See WORKAROUND_ISSUE_7.\n", "stale")]
)
def test_what_can_go_is_given_its_own_proof_and_no_other(seven, code, apply, text, claim):
    code.commit({"a.cpp": text})
    apply()
    assert claims(seven.comments[-1]) == {claim, "remove" if claim == "dead" else "reword"}
    assert ("/stopgap remove" in seven.comments[-1].body) == (claim == "dead")


def test_a_reminder_asks_for_no_removal(seven, hub, apply):
    hub.wait(days=200)
    apply()
    assert claims(seven.comments[-1]) == {"idle", "keep"}


def test_a_stopgap_with_no_marker_is_named_once_when_its_time_is_up(seven, repo, hub, apply):
    issue = repo.issue(8)
    issue.say("/stopgap until 2030-02-01")
    apply()
    hub.wait(days=30)
    apply()
    assert issue.comments[-1].body.startswith("This issue's stopgap was meant")
    assert claims(issue.comments[-1]) == {"expired", "keep"}


def test_a_reminder_on_a_follow_up_does_not_say_that_the_closed_ticket_has_gone_quiet(code, repo, hub, apply):
    code.commit({"a.cpp": macro("WORKAROUND_A", comment="https://github.com/other/lib/issues/3")})
    hub.repo("other/lib").issue(3).close()
    apply("--backlog")
    (follow_up,) = repo.opened_with("follow-up")
    assert claims(follow_up) == {"upstream closed", "keep"}
    hub.wait(days=200)
    apply()
    assert claims(follow_up.comments[-1]) == {"idle", "keep"}
