"""The backlog and the cap on notifications."""

from tests.support.checks import busiest_day
from tests.support.repos import macro


def macros(numbers, value=1):
    return {f"src/{number}.cpp": macro(f"WORKAROUND_ISSUE_{number}", value) for number in numbers}


def commented(repo):
    return sorted(number for number, issue in repo.issues.items() if issue.comments)


def test_the_backlog_is_listed_for_a_week_and_then_worked_through_proven_first(code, repo, hub, apply):
    code.commit(macros(range(1, 8)) | macros([8], 0))
    for number in range(1, 9):
        repo.issue(number).close()
    assert apply().actions == [("open_dashboard", 1001)]
    assert "**Backlog (8):**" in repo.dashboard.body

    hub.wait(days=6)
    assert apply().actions == []
    hub.wait(days=1)
    apply()
    assert commented(repo) == [1, 2, 8]
    hub.wait(days=3)
    assert apply().actions == []
    hub.wait(days=4)
    apply()
    assert commented(repo) == [1, 2, 3, 4, 5, 8]
    assert [number for number in range(1, 9) if repo.issues[number].open] == [1, 2, 8]
    for _ in range(3):
        hub.wait(days=7)
        apply()
    assert all((repo.issues[n].reopenings, len(repo.issues[n].comments)) == (1, 1) for n in range(1, 9))
    assert "Backlog" not in repo.dashboard.body
    assert '"index":{"1":{"reopened":true},' in repo.dashboard.body  # old times are dropped, to leave room


def test_what_lapses_after_the_first_run_is_not_backlog(code, repo, hub, apply):
    code.commit(macros([1, 2, 3]))
    repo.issue(1).close()
    repo.issue(2).close()
    repo.issue(3)
    repo.issue(4).close()
    apply()
    repo.issues[3].close()
    code.commit(macros([2], 0) | macros([4]))  # new proof for #2, and a new marker for the long-closed #4
    assert apply().json["held"] == {"backlog": 1, "waiting": 0}
    assert commented(repo) == [2, 3, 4]


def test_an_old_lapse_that_could_not_be_read_at_first_is_backlog_all_the_same(code, repo, hub, sweep, apply):
    code.commit(macros([1]))
    repo.issue(1).close()
    hub.fail("GET .*/issues/1$", 403)
    assert sweep("--apply").verdicts == {"WORKAROUND_ISSUE_1": "unknown"}
    hub.wait(days=1)
    assert apply().json["held"]["backlog"] == 1
    assert commented(repo) == []


def test_a_clock_that_is_behind_githubs_does_not_empty_the_backlog(code, repo, hub, apply):
    code.commit(macros([1]))
    repo.issue(1).close()
    hub.wait(minutes=-5)
    apply()
    assert commented(repo) == []


def test_an_issue_that_was_idle_before_the_first_run_waits_its_turn_and_gets_one_comment(code, repo, hub, apply):
    code.commit(macros([1]))
    issue = repo.issue(1)
    hub.wait(days=400)
    assert apply().actions == [("open_dashboard", 1001)]
    hub.wait(days=7)
    apply()
    assert (len(issue.comments), issue.labels) == (1, ["workaround", "stopgap:overdue"])


def test_the_cap_holds_over_any_day_and_the_dashboard_says_how_many_wait(code, repo, hub, apply):
    code.commit(macros(range(1, 26)) | {".github/stopgap.yml": "policy: {reopen_after_days: 1}"})
    for number in range(1, 26):
        repo.issue(number).close()
    apply("--backlog")
    assert len(commented(repo)) == 9  # the dashboard is the tenth
    assert "**Held back: 16 issues.**" in repo.dashboard.body
    hub.wait(hours=23)
    assert apply().actions == []
    for _ in range(6):
        hub.wait(hours=25)
        apply()
    assert all(repo.issues[number].open for number in range(1, 26))
    assert busiest_day(repo) == 10


def test_a_fresh_notice_goes_before_status_comments_and_labels_do_not_wait(code, repo, hub, apply):
    code.commit(macros([1, 2, 3]) | {".github/stopgap.yml": "policy: {max_notifications: 1}"})
    issues = [repo.issue(number) for number in (1, 2, 3)]
    apply()
    assert [issue.labels for issue in issues] == [["workaround"]] * 3
    issues[2].close()
    hub.wait(days=1)
    apply()
    assert commented(repo) == [3]


def test_an_issue_that_cannot_be_read_still_counts_against_the_cap(code, repo, hub, sweep):
    code.commit(macros([1, 2]) | {".github/stopgap.yml": "policy: {max_notifications: 2}"})
    repo.issue(1)
    repo.issue(2)
    hub.fail("PATCH .*/issues/1001", 403)  # so the index does not learn of the comment either
    sweep("--apply", expect=1)
    hub.fail("GET .*/issues/1$", 403, times=99)
    sweep("--apply")
    assert commented(repo) == [1]


def test_renaming_dead_macros_does_not_take_them_out_of_the_backlog(code, repo, apply):
    code.commit(macros([1], 0))
    repo.issue(1).close()
    apply()
    code.commit({"src/1.cpp": macro("LIB_WORKAROUND_ISSUE_1", 0)})
    apply()
    assert commented(repo) == []


def test_deleting_this_weeks_follow_ups_brings_no_more(code, repo, hub, apply):
    code.commit({"a.cpp": "".join(macro(f"WORKAROUND_{letter}", 0) for letter in "ABCDEF")})
    apply()
    hub.wait(days=7)
    apply()
    taken = repo.opened_with("follow-up")
    for issue in taken:
        issue.deleted = True
    apply()
    assert (len(taken), repo.opened_with("follow-up")) == (3, [])
