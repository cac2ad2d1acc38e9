"""One issue's life: open, closed, reopened, closed again, and its marker gone."""

import pytest

from tests.support.repos import macro

AT_ONCE = "policy: {reopen_after_days: 0}"
SEVEN = "WORKAROUND_ISSUE_7"


@pytest.fixture
def watched(code, repo, hub, apply):
    """An open #7 with a live marker, which Stopgap has seen."""
    code.commit({"src/conv.cpp": macro(SEVEN)})
    issue = repo.issue(7)
    apply()
    hub.wait(days=2)
    return issue


def test_an_open_issue_gets_its_label_and_one_status_comment(watched, code, repo):
    (status,) = watched.comments
    assert watched.labels == ["workaround"]
    assert f"https://github.com/acme/widget/blob/{code.git('rev-parse', 'HEAD')}/src/conv.cpp#L2" in status.body
    assert "`WORKAROUND_ISSUE_7` (on, added 2024-03-05): **tracked**. #7 is open." in status.body
    assert SEVEN in repo.dashboard.body


def test_a_dry_run_writes_nothing_and_plans_what_apply_does(code, repo, hub, sweep):
    code.commit({"a.cpp": macro(SEVEN)})
    repo.issue(7)
    assert sweep().actions == [("open_dashboard", None), ("comment", 7), ("add_label", 7)]
    assert hub.writes == []
    assert sweep("--apply").actions[:3] == [("open_dashboard", 1001), ("comment", 7), ("add_label", 7)]


def test_a_closed_issue_gets_one_notice_and_later_pushes_write_nothing(watched, code, hub, apply):
    watched.close()
    assert apply().verdicts == {SEVEN: "outlived"}
    assert len(watched.comments) == 2
    assert "I will reopen this issue on 2030-01-16" in watched.comments[1].body
    assert watched.labels == ["workaround", "stopgap:outlived"]

    written = len(hub.writes)
    for push in range(1, 4):
        code.commit({f"other{push}.cpp": "int x;", "src/conv.cpp": "int moved;\n" * push + macro(SEVEN)})
        hub.wait(days=1)
        apply()
    assert len(hub.writes) == written


def test_it_is_reopened_after_seven_days_and_keeps_its_verdict_until_a_person_acts(watched, hub, apply):
    watched.close()
    apply()
    hub.wait(days=6, hours=23)
    apply()
    assert not watched.open
    hub.wait(hours=2)
    apply()
    assert watched.open
    assert len(watched.comments) == 2

    watched.say("Build log attached.", by="ci[bot]")
    assert apply().verdicts == {SEVEN: "outlived"}
    watched.say("I am on it.", by="widget-bot")  # the person whose token Stopgap uses
    assert apply().verdicts == {SEVEN: "tracked"}
    assert watched.labels == ["workaround"]


def test_closed_a_second_time_it_stays_closed_and_on_the_dashboard(watched, code, repo, hub, apply):
    code.configure(AT_ONCE)
    watched.close()
    apply()
    assert watched.open
    watched.close()
    for _ in range(2):
        apply()
        hub.wait(days=200)
    assert (watched.open, watched.reopenings, len(watched.comments)) == (False, 1, 2)
    assert SEVEN in repo.dashboard.body.split("### Needs a decision")[1]


@pytest.mark.parametrize("person", ["alice", "widget-bot"])
def test_an_issue_that_a_person_reopened_after_the_notice_is_theirs(watched, code, hub, apply, person):
    watched.close()
    apply()
    watched.reopen(person)
    assert apply().verdicts == {SEVEN: "tracked"}
    code.commit({"src/conv.cpp": ""})
    apply()
    assert watched.open

    code.commit({"src/conv.cpp": macro(SEVEN)})
    watched.close()
    hub.wait(days=30)
    apply()
    assert (watched.open, len(watched.comments)) == (False, 2)


def test_not_planned_is_undecided_and_never_reopened_even_with_proof(watched, code, hub, apply):
    code.configure(AT_ONCE)
    watched.close("not_planned")
    assert apply().verdicts == {SEVEN: "undecided"}
    assert "That needs a decision" in watched.comments[1].body
    assert watched.labels == ["workaround", "stopgap:undecided"]

    code.commit({"src/conv.cpp": macro(SEVEN, 0)})
    hub.wait(days=30)
    assert apply().verdicts == {SEVEN: "removable"}
    assert "I will not reopen this issue." in watched.comments[2].body
    assert watched.reopenings == 0


def test_closing_as_not_planned_after_the_notice_stops_the_reopening(watched, hub, apply):
    watched.close()
    apply()
    watched.reason = "not_planned"
    hub.wait(days=8)
    apply()
    assert (watched.open, len(watched.comments)) == (False, 2)
    assert watched.labels == ["workaround", "stopgap:undecided"]


def test_an_issue_that_a_stale_bot_closed_is_outlived(watched, code, apply):
    code.configure(AT_ONCE)
    watched.close("not_planned", by="github-actions[bot]")
    assert apply().verdicts == {SEVEN: "outlived"}
    assert watched.open


def test_reopen_never(watched, code, hub, apply):
    code.configure("policy: {reopen_after_days: never}")
    watched.close()
    apply()
    hub.wait(days=400)
    apply()
    assert (watched.open, len(watched.comments)) == (False, 2)


def test_an_idle_issue_gets_one_reminder_each_period(watched, hub, apply):
    hub.wait(days=170)
    assert apply().actions == []
    hub.wait(days=10)
    assert apply().verdicts == {SEVEN: "overdue"}
    assert "No one has touched this issue since 2030-01-07" in watched.comments[1].body
    assert "stopgap:overdue" in watched.labels
    hub.wait(days=179)
    assert apply().actions == []
    hub.wait(days=2)
    apply()
    assert len(watched.comments) == 3
    watched.label("priority")
    assert apply().verdicts == {SEVEN: "tracked"}
    assert watched.labels == ["workaround", "priority"]


def test_an_issue_that_stopgap_reopened_gets_reminders_too(watched, code, hub, apply):
    code.configure(AT_ONCE)
    watched.close()
    apply()
    hub.wait(days=181)
    assert apply().verdicts == {SEVEN: "outlived"}
    assert "No one has touched" in watched.comments[2].body


def test_when_the_last_marker_is_gone_the_labels_go_and_a_persons_issue_stays_open(watched, code, apply):
    watched.label("bug")
    code.commit({"src/conv.cpp": "fast_path();"})
    apply()
    (status,) = watched.comments
    assert "gone from the code" in status.body
    assert (watched.open, watched.labels) == (True, ["bug"])


def test_an_issue_that_stopgap_reopened_is_closed_once_when_its_marker_goes(watched, code, apply):
    code.configure(AT_ONCE)
    watched.close()
    apply()
    code.commit({"src/conv.cpp": None})
    apply()
    assert (watched.open, watched.labels) == (False, [])
    watched.reopen()
    apply()
    assert watched.open


def test_a_permalink_is_renewed_only_for_the_site_whose_code_changed(watched, code, apply):
    first = code.git("rev-parse", "HEAD")
    second = code.commit({"src/conv.cpp": "\n\n" + macro(SEVEN, "(SDK < 6)")})
    apply()
    (status,) = watched.comments
    assert f"{second}/src/conv.cpp#L4" in status.body
    assert f"{first}/src/conv.cpp#L3" in status.body


def test_a_run_without_history_keeps_the_dates(watched, sweep):
    assert sweep("--no-history").actions == []


def test_a_marker_with_one_open_issue_of_two_is_tracked_and_then_acts_on_the_last_closed(code, repo, hub, apply):
    code.commit({"a.cpp": macro("WORKAROUND_SLOW", comment="Needs both #7 and #8.")})
    seven, eight = repo.issue(7), repo.issue(8)
    apply()
    eight.close()
    assert apply().verdicts == {"WORKAROUND_SLOW": "tracked"}
    assert len(eight.comments) == 1
    seven.close()
    assert apply().verdicts == {"WORKAROUND_SLOW": "outlived"}
    assert (len(seven.comments), len(eight.comments)) == (2, 1)


def test_one_notice_covers_all_markers_and_offers_to_remove_only_the_dead_one(code, repo, apply):
    code.commit({"a.cpp": macro(f"{SEVEN}_OLD", 0) + macro(f"{SEVEN}_NEW") + macro(SEVEN)})
    issue = repo.issue(7).close()
    apply("--backlog")
    (notice,) = issue.comments
    assert "**Next step:** comment `/stopgap remove WORKAROUND_ISSUE_7_OLD`." in notice.body
    assert "`WORKAROUND_ISSUE_7` and `WORKAROUND_ISSUE_7_NEW` are still in the code" in notice.body
    assert issue.labels == ["workaround", "stopgap:outlived", "stopgap:removable"]


def test_a_notice_that_came_first_serves_as_the_status_comment(code, repo, apply):
    code.commit({"a.cpp": macro(SEVEN), ".github/stopgap.yml": AT_ONCE})
    issue = repo.issue(7).close()
    apply("--backlog")
    assert issue.open
    code.commit({"a.cpp": ""})
    apply()
    (notice,) = issue.comments
    assert "still in the code" not in notice.body
    assert "gone from the code" in notice.body


def test_a_tracked_skip_is_labelled_and_a_gate_is_only_counted(code, repo, apply):
    code.commit({"t.cpp": "TEST(A, B) {\n  SKIP_IF_NO_GPU();\n  SKIP_IF_ASAN(); // #7\n}\n"})
    issue = repo.issue(7)
    assert sorted(apply().verdicts.values()) == ["permanent", "tracked"]
    assert issue.labels == ["skipped-test"]
    assert "`SKIP_IF_ASAN` in `A.B`" in issue.comments[0].body
    assert "SKIP_IF_NO_GPU" not in repo.dashboard.body


def test_a_repository_with_no_debt_is_not_written_to(code, hub, apply):
    code.commit({"t.cpp": "TEST(A, B) { SKIP_IF_NO_GPU(); }"})
    apply()
    assert hub.writes == []


def test_the_policy_swaps_labels_and_does_not_argue_with_a_person(watched, code, apply):
    code.configure("policy: {kinds: {workaround: {outlived: {add: [needs/decision], remove: [Bug]}}}}")
    watched.label("bug")
    watched.label("gpu")
    watched.close()
    apply()
    assert watched.labels == ["workaround", "gpu", "needs/decision"]
    watched.label("bug")
    assert apply().actions == []


def test_a_policy_without_comments_only_labels(code, repo, hub, apply):
    policy = "policy: {verdicts: {tracked: {comment: false}, outlived: {comment: false}}}"
    code.commit({"a.cpp": macro(SEVEN), ".github/stopgap.yml": policy})
    issue = repo.issue(7)
    apply()
    issue.close()
    hub.wait(days=30)
    apply()
    assert (issue.open, issue.comments, issue.labels) == (False, [], ["workaround", "stopgap:outlived"])
    code.commit({"a.cpp": ""})
    apply()
    assert issue.labels == []
