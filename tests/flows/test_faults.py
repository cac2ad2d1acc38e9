"""GitHub fails, files go missing, and runs overlap. Nothing is said twice and nothing is taken for fixed."""

import math
from datetime import timedelta

import pytest

from tests.support.repos import macro

SEVEN = "WORKAROUND_ISSUE_7"


@pytest.fixture
def issue(code, repo):
    code.commit({"a.cpp": macro(SEVEN), ".github/stopgap.yml": "policy: {reopen_after_days: 0}"})
    return repo.issue(7)


def test_with_an_unreadable_file_nothing_is_gone_and_nothing_is_dead(issue, code, repo, sweep, apply):
    code.commit({"b.cpp": macro("WORKAROUND_ISSUE_8")})
    other = repo.issue(8)
    issue.close()
    apply("--backlog")
    code.commit({"b.cpp": macro("WORKAROUND_ISSUE_8", 0)})
    before = issue.comments[0].body, list(issue.labels)
    code.lose("a.cpp")

    run = sweep("--apply")
    assert (run.json["complete"], [problem["path"] for problem in run.json["problems"]]) == (False, ["a.cpp"])
    assert "a.cpp was not scanned" in run.err
    assert run.verdicts == {"WORKAROUND_ISSUE_8": "tracked"}
    assert (issue.open, (issue.comments[0].body, issue.labels), len(other.comments)) == (True, before, 1)
    assert "The last scan was incomplete" in repo.dashboard.body


def test_an_incomplete_scan_does_not_take_back_a_proof(issue, code, sweep, apply):
    code.commit({"a.cpp": macro(SEVEN, 0), "b.cpp": "int b;"})
    apply("--backlog")
    code.lose("b.cpp")
    assert [action for action in sweep("--apply").actions if action[1] == 7] == []
    assert "stopgap:removable" in issue.labels


def test_a_marker_that_the_config_newly_excludes_is_not_gone(issue, code, apply):
    issue.close()
    apply("--backlog")
    code.configure("exclude: [a.cpp]")
    assert apply().actions == [("update_dashboard", 1001)]
    assert (issue.open, issue.labels) == (True, ["workaround", "stopgap:outlived"])


@pytest.mark.parametrize("status", [403, 404, 410, 500])
def test_an_unreadable_issue_is_unknown_and_untouched_and_the_rest_are_judged(issue, code, repo, hub, sweep, status):
    code.commit({"b.cpp": macro("WORKAROUND_ISSUE_8")})
    other = repo.issue(8)
    issue.close()
    hub.fail("GET .*/issues/7$", status, times=math.inf)
    run = sweep("--apply", "--backlog")
    assert run.verdicts == {SEVEN: "unknown", "WORKAROUND_ISSUE_8": "tracked"}
    assert "1 ticket could not be read (acme/widget#7)" in run.err
    assert (issue.comments, issue.labels, len(other.comments)) == ([], [], 1)
    assert repo.opened_with("follow-up") == []


def test_an_issue_whose_comments_cannot_be_read_is_not_written_to(issue, hub, sweep, apply):
    apply()
    issue.close()
    hub.fail("GET .*/7/comments", 502, times=math.inf)
    assert sweep("--apply").verdicts == {SEVEN: "unknown"}
    assert (issue.open, len(issue.comments)) == (False, 1)


def test_a_rate_limit_between_writes_stops_the_run_and_the_next_one_finishes(issue, hub, sweep, apply):
    apply()
    issue.close()
    hub.fail("^(POST|PATCH) /repos", 429, headers={"Retry-After": "30"}, skip=1)
    run = sweep("--apply", expect=1)
    assert "rate limit" in run.err
    assert hub.requests[-1].startswith("PATCH")  # nothing was sent after the 429
    apply()
    assert (issue.reopenings, len(issue.comments)) == (1, 2)


@pytest.mark.parametrize("stored", [True, False])
@pytest.mark.parametrize("write", ["POST .*/7/comments", "POST .*/issues$", "PATCH .*/issues/7$", "POST .*/labels"])
def test_a_write_that_is_answered_with_502_happens_once(issue, repo, hub, apply, write, stored):
    issue.close()
    hub.fail(write, 502, stored=stored)
    apply("--backlog")
    assert hub.faults[0].times == 0
    assert (len(issue.comments), issue.reopenings, len(repo.issues)) == (1, 1, 2)
    assert issue.labels == ["workaround", "stopgap:outlived"]


def test_a_307_is_not_taken_for_success(issue, hub, sweep):
    hub.fail("POST .*/7/comments", 307)
    results = {action["type"]: action["result"] for action in sweep("--apply", expect=1).json["actions"]}
    assert results["comment"] == "failed"


def test_one_issue_that_refuses_writes_does_not_stop_the_others(issue, code, repo, hub, sweep):
    code.commit({"b.cpp": macro("WORKAROUND_ISSUE_8")})
    other = repo.issue(8)
    hub.fail("POST .*/7/comments", 403)
    assert "may write issues" in sweep("--apply", expect=1).err
    assert len(other.comments) == 1


def test_a_locked_issue_is_reported_and_left_alone(issue, repo, apply):
    issue.close().locked = True
    apply("--backlog")
    assert (issue.open, issue.comments) == (False, [])
    assert "locked" in repo.dashboard.body


def test_a_retitled_closed_and_unlabelled_dashboard_is_still_the_dashboard(issue, code, repo, apply):
    apply()
    dashboard = repo.dashboard.close()
    dashboard.title = "Technical debt"
    dashboard.unlabel("stopgap")
    dashboard.body = dashboard.body.replace("\n", "\r\n") + "\r\n"
    assert apply().actions == []
    code.commit({"b.cpp": macro("WORKAROUND_NEW")})
    apply()
    assert repo.dashboard is dashboard
    assert (dashboard.title, dashboard.open) == ("Technical debt", False)
    assert "WORKAROUND_NEW" in dashboard.body


@pytest.mark.parametrize("times", [1, 2, math.inf])
def test_empty_listings_bring_no_second_dashboard(issue, repo, hub, sweep, apply, times):
    apply()
    hub.fail(r"GET .*/issues\?", 200, json=[], times=times)
    assert sweep("--apply").actions == []
    assert len(repo.opened_with("dashboard")) == 1


@pytest.mark.parametrize("listing", ["comments", "events"])
def test_an_empty_listing_of_a_thread_brings_no_second_notice_or_reopening(issue, hub, sweep, apply, listing):
    issue.close()
    apply("--backlog")
    issue.close()
    hub.fail(f"GET .*/7/{listing}", 200, json=[], times=2)
    sweep("--apply")
    assert (issue.open, len(issue.comments)) == (False, 1)


def test_a_deleted_dashboard_is_rebuilt_with_its_first_run_and_its_index(issue, code, repo, hub, apply):
    code.commit({"b.cpp": macro("WORKAROUND_ISSUE_8") + macro("WORKAROUND_ISSUE_9")})
    backlog, orphan = repo.issue(8).close(), repo.issue(9)
    apply()
    repo.dashboard.deleted = True
    code.commit({"b.cpp": macro("WORKAROUND_ISSUE_8")})
    hub.wait(days=8)
    apply()
    assert repo.dashboard.number == 1002
    assert len(backlog.comments) == 1  # the first week is over, and does not start again
    assert orphan.labels == []


def test_of_two_comments_or_dashboards_from_a_race_the_lower_id_wins(issue, repo, apply):
    apply()
    first = issue.comments[0]
    issue.say(first.body, by="widget-bot")
    twin = repo.issue(by="widget-bot", body=repo.dashboard.body, labels=["stopgap"])
    apply()
    assert issue.comments == [first]
    assert (twin.open, repo.dashboard.number) == (False, 1001)


def test_a_run_that_another_overtakes_does_not_repeat_its_comment(issue, hub, sweep, apply):
    notice = next(a["body"] for a in sweep().json["actions"] if a["type"] == "comment")
    hub.fail("POST .*/issues$", first=lambda: issue.say(notice, by="widget-bot"))
    apply()
    assert len(issue.comments) == 1
    assert not [line for line in hub.writes if line.endswith("/7/comments")]


def test_an_issue_that_a_person_reopens_during_the_sweep_gets_no_notice(issue, hub, apply):
    apply()
    issue.close()
    hub.fail("GET .*/issues/7$", skip=1, first=issue.reopen)
    apply()
    assert (len(issue.comments), issue.labels) == (1, ["workaround"])


def test_a_long_thread_is_read_to_its_last_page(issue, apply):
    for number in range(70):
        issue.say(f"Attempt {number}")
    apply()
    assert len(issue.comments) == 71


def test_thousands_of_markers_on_one_issue_fit_githubs_size_limit(issue, code, repo, sweep):
    folder = "/".join(["a-rather-long-folder-name"] * 6)
    code.commit({f"{folder}/{f}.cpp": "".join(macro(f"{SEVEN}_{f}X{n}") for n in range(100)) for f in range(20)})
    sweep("--apply", "--no-history")
    assert sweep("--no-history").actions == []
    assert "more. `stopgap sweep` lists them all." in issue.comments[0].body
    assert "Not shown:" in repo.dashboard.body


@pytest.mark.parametrize("as_app", [False, True])
def test_deleting_the_notice_brings_no_second_reopening(issue, repo, apply, become_app, as_app):
    if as_app:
        become_app()
    issue.close()
    apply("--backlog")
    issue.comments.clear()
    repo.dashboard.deleted = as_app  # a bot's own events are witness enough
    issue.close()
    apply("--backlog")
    assert (issue.open, issue.comments) == (False, [])


def test_a_notice_from_before_the_closing_and_no_events_bring_no_second_reopening(issue, code, repo, hub, sweep, apply):
    code.commit({"a.cpp": macro(SEVEN, 0)})
    apply("--backlog")
    issue.close()
    apply()
    issue.close()
    repo.dashboard.deleted = True
    hub.fail("GET .*/7/events", 200, json=[], times=math.inf)
    sweep("--apply")
    assert (issue.open, issue.reopenings) == (False, 1)


def test_an_unreadable_file_may_hold_the_link_to_the_issue_that_is_still_open(issue, code, repo, sweep, apply):
    code.commit({"a.cpp": macro("WORKAROUND_X", comment="#7"), "b.cpp": macro("WORKAROUND_X", comment="#8")})
    closed = repo.issue(8).close()
    apply("--backlog")
    code.lose("a.cpp")
    assert sweep("--apply").verdicts == {"WORKAROUND_X": "unknown"}
    assert (closed.open, closed.comments) == (False, [])


def test_excluding_a_definition_does_not_cut_its_link(issue, code, apply):
    code.commit({"gen/c.h": "#define WORKAROUND_X 1 // #7", "a.cpp": "#if WORKAROUND_X\n#endif"})
    issue.close()
    apply("--backlog")
    code.configure("exclude: [gen]")
    apply()
    assert (issue.open, issue.labels) == (True, ["workaround", "stopgap:outlived"])


def test_a_locked_dashboard_is_reported_and_does_not_stop_the_rest(issue, code, repo, apply, stopgap):
    apply()
    repo.dashboard.locked = True
    issue.close()
    apply()
    assert issue.open
    assert "until unlocked: #1001" in stopgap("sweep", code.path, "--repo", "acme/widget").out


def test_an_issue_that_never_reached_the_index_is_still_cleaned_up(issue, code, repo, hub, sweep, apply):
    apply()
    code.commit({"b.cpp": macro("WORKAROUND_ISSUE_8")})
    other = repo.issue(8)
    hub.fail("PATCH .*/issues/1001", 502, times=2)
    sweep("--apply", expect=1)
    code.commit({"b.cpp": None})
    apply()
    assert other.labels == []


def test_a_marker_that_cites_the_number_which_the_dashboard_takes_is_not_tracked_by_it(issue, code, apply):
    code.commit({"b.cpp": macro("WORKAROUND_A", comment="See #1001.")})
    apply()
    assert apply().verdicts["WORKAROUND_A"] == "unknown"


def test_a_failed_reopening_is_made_up_for_though_our_clock_is_behind_githubs(issue, hub, monkeypatch, sweep, apply):
    monkeypatch.setattr("bot.cli.options.now", lambda: hub.now - timedelta(minutes=5))
    apply()
    issue.close()
    hub.fail("PATCH .*/issues/7$", 403)
    sweep("--apply", expect=1)
    apply()
    assert (issue.open, len(issue.comments)) == (True, 2)
