"""Markers whose ticket is not an issue of this repository."""

import math
import re

import pytest

from tests.support.repos import macro


@pytest.fixture
def upstream(code, hub):
    url = "https://github.com/other/lib/issues/3"
    code.commit({"a.cpp": macro("WORKAROUND_A", comment=url) + macro("WORKAROUND_B", comment=url)})
    return hub.repo("other/lib").issue(3)


def test_an_outside_ticket_gets_one_follow_up_here_and_no_write_or_backlink_there(upstream, code, repo, hub, apply):
    assert apply().actions == [("open_dashboard", 1001)]
    upstream.close()
    apply()
    (follow_up,) = repo.opened_with("follow-up")
    assert follow_up.title == "Check whether we still need WORKAROUND_A and WORKAROUND_B"
    assert follow_up.labels == ["stopgap", "workaround", "stopgap:outlived"]
    assert "https://redirect.github.com/other/lib/issues/3" in follow_up.body
    assert "//github.com/other" not in re.sub("`[^`\n]+`", "", follow_up.body + repo.dashboard.body)
    assert f"#{follow_up.number}" in repo.dashboard.body
    assert all("/acme/widget/" in line for line in hub.writes)

    code.commit({"a.cpp": ""})
    apply()
    assert (follow_up.open, follow_up.comments, follow_up.labels) == (False, [], ["stopgap"])


def test_a_follow_up_that_a_person_closed_stays_closed(upstream, repo, hub, apply):
    upstream.close()
    apply("--backlog")
    follow_up = repo.opened_with("follow-up")[0].close()
    hub.wait(days=400)
    apply()
    assert (repo.opened_with("follow-up"), follow_up.open, follow_up.comments) == ([follow_up], False, [])


def test_a_follow_up_is_left_alone_while_its_ticket_cannot_be_read(upstream, repo, hub, sweep, apply):
    upstream.close()
    apply("--backlog")
    hub.fail("GET /repos/other/lib", 502, times=math.inf)
    assert sweep("--apply").actions == [("update_dashboard", 1001)]
    assert repo.opened_with("follow-up")[0].open


def test_an_idle_outside_ticket_is_only_listed(upstream, repo, hub, apply):
    hub.wait(days=400)
    assert set(apply("--backlog").verdicts.values()) == {"overdue"}
    assert repo.opened_with("follow-up") == []


def test_dead_code_with_no_issue_gets_a_follow_up_for_each_macro(code, repo, apply):
    code.commit(
        {"a.cpp": macro("WORKAROUND_OLD", 0) + macro("WORKAROUND_SWDEV_123", 0) + macro("WORKAROUND_SWDEV_456")}
    )
    assert apply("--backlog").verdicts["WORKAROUND_SWDEV_456"] == "unknown"
    assert [issue.title for issue in repo.opened_with("follow-up")] == [
        "Remove the dead code behind WORKAROUND_SWDEV_123",
        "Remove the dead code behind WORKAROUND_OLD",
    ]


def test_a_cited_pull_request_is_never_written_to(code, repo, apply):
    code.commit({"a.cpp": macro("WORKAROUND_A", comment="Until https://github.com/acme/widget/pull/9 lands.")})
    pull = repo.issue(9, pull="unmerged")
    apply()
    pull.close().pull = "merged"
    assert "was merged" in apply().markers["WORKAROUND_A"]["reason"]
    assert (pull.comments, pull.labels, len(repo.opened_with("follow-up"))) == ([], [], 1)


def test_in_a_fork_a_bare_number_is_the_parents_issue(code, repo, hub, apply):
    repo.parent = "other/widget"
    hub.repo("other/widget").issue(7)
    unrelated = repo.issue(7).close()
    code.commit({"a.cpp": macro("WORKAROUND_ISSUE_7")})
    assert apply("--backlog").markers["WORKAROUND_ISSUE_7"]["reason"] == "other/widget#7 is open."
    assert unrelated.comments == []


def test_a_transferred_issue_is_judged_where_it_lives_and_not_written_to(code, repo, hub, apply):
    code.commit({"a.cpp": macro("WORKAROUND_ISSUE_7")})
    issue = repo.issue(7)
    apply()
    moved = hub.repo("other/lib").issue(40)
    issue.moved_to = ("other/lib", 40)
    assert apply().markers["WORKAROUND_ISSUE_7"]["reason"] == "other/lib#40 is open."
    assert (moved.comments, moved.labels) == ([], [])


def test_a_duplicate_is_followed_to_its_original_and_never_reopened(code, repo, apply):
    code.commit({"a.cpp": macro("WORKAROUND_ISSUE_7"), ".github/stopgap.yml": "policy: {reopen_after_days: 0}"})
    symptom, cause = repo.issue(7), repo.issue(8)
    apply()
    symptom.close("duplicate").duplicate_of = ("acme/widget", 8)
    assert apply().verdicts == {"WORKAROUND_ISSUE_7": "tracked"}
    assert (symptom.open, symptom.labels, cause.labels) == (False, [], ["workaround"])
    assert "it has another ticket now" in symptom.comments[0].body

    cause.close("duplicate").duplicate_of = ("acme/widget", 7)
    assert apply().verdicts == {"WORKAROUND_ISSUE_7": "unknown"}
    assert symptom.reopenings + cause.reopenings == 0


def test_a_jira_key_does_not_hide_a_readable_issue(code, repo, sweep):
    code.commit({"a.cpp": macro("WORKAROUND_SWDEV_123", comment="Public issue: #7")})
    repo.issue(7).close()
    assert sweep().verdicts == {"WORKAROUND_SWDEV_123": "outlived"}


def test_a_follow_up_stays_when_its_ticket_moves_and_is_not_opened_again_when_deleted(upstream, repo, hub, apply):
    upstream.close()
    apply("--backlog")
    (follow_up,) = repo.opened_with("follow-up")
    upstream.duplicate_of, upstream.reason = ("other/lib", 4), "duplicate"
    hub.repos["other/lib"].issue(4).close()
    apply()
    assert (repo.opened_with("follow-up"), follow_up.open) == ([follow_up], True)
    follow_up.deleted = True
    hub.wait(days=30)
    apply()
    assert repo.opened_with("follow-up") == []


def test_a_follow_up_for_dead_code_is_closed_when_the_macro_is_switched_on_again(code, repo, apply):
    code.commit({"a.cpp": macro("WORKAROUND_OLD", 0)})
    apply("--backlog")
    code.commit({"a.cpp": macro("WORKAROUND_OLD", 1)})
    apply()
    (follow_up,) = repo.opened_with("follow-up")
    assert (follow_up.open, "nothing is left to do here" in follow_up.body) == (False, True)


def test_dead_code_whose_issue_was_deleted_gets_a_follow_up(code, repo, apply):
    code.commit({"a.cpp": macro("WORKAROUND_ISSUE_7", 0)})
    repo.issue(7).deleted = True
    apply("--backlog")
    assert len(repo.opened_with("follow-up")) == 1
