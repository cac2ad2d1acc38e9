"""Stopgaps that last until a date, a milestone, a release or a version, and the branches that still carry them."""

import pytest

from bot.ends import Unclear, read_until
from tests.support.repos import macro

X = "WORKAROUND_ISSUE_7"


@pytest.mark.parametrize(
    ("text", "condition"),
    [
        *(
            (text, "2031-03-01")
            for text in ("2031-03-01.", "2031/3/1", "2031-03", "March 2031", "1st Mar 2031, at most")
        ),
        *((text, "2031-03-25") for text in ("25/03/2031", "3/25/2031", "25.3.2031", "March 25, 2031")),
        ("milestone Q3 tuning is done", "milestone Q3 tuning"),
        ('the milestone "6.2, final". Then', "milestone 6.2, final"),
        ("release v2.0.", "release v2.0"),
        ("the 2.0 release", "release 2.0"),
        *((text, "2031-03-01") for text in ('"2031-03-01"', "2031-03-01T00:00Z", "1-Mar-2031", "03/2031")),
        ("the end of February 2031", "2031-03-01"),
        ("end of 2031.", "2032-01-01"),
        *((text, "rocm 6.2") for text in ("ROCm version 6.2", "rocm-6.2", "we require ROCm 6.2. Then drop it")),
        *(
            (f"ROCm 6.2 {text}", "None")
            for text in ("is dropped", "is no longer supported", "support ends", "inclusive")
        ),
        ("ROCm >= 6.10 is the minimum", "rocm 6.10"),
        *((text, "None") for text in ("release 1.5 of zlib", "CUDA 12", "the fix lands", "#12 is fixed", "6.2.10", "")),
    ],
)
def test_conditions(text, condition):
    assert str(read_until(text, ["rocm"])) == condition


@pytest.mark.parametrize("text", ["01/02/2031", "1.2.2031", "25/03/31", "2031-02-30", "March 1", "1st of March"])
def test_an_ambiguous_date_is_not_guessed(text):
    with pytest.raises(Unclear, match="year-month-day"):
        read_until(text, [])


def test_a_date_in_a_comment_waits_though_the_issue_is_closed_and_then_gets_one_notice(code, repo, hub, sweep, apply):
    code.commit({"a.c": macro(X, comment="Until 2030-03-01.")})
    issue = repo.issue(7).close()
    assert apply().verdicts == sweep("--offline").verdicts == {X: "waiting"}
    hub.wait(days=53)
    assert apply().markers[X]["reason"] == "It was meant to last until 2030-03-01."
    (notice,) = issue.comments
    assert ("meant to last only until now" in notice.body, issue.labels) == (True, ["workaround", "stopgap:outlived"])


def test_what_had_expired_before_the_first_run_is_backlog(code, repo, apply):
    code.commit({"a.c": "// Workaround for a hang, until 2020-01-01.\n"})
    assert (apply().json["held"]["backlog"], repo.opened_with("follow-up")) == (1, [])
    apply("--backlog")
    assert len(repo.opened_with("follow-up")) == 1


def test_an_ambiguous_date_in_a_comment_gets_a_message(code, repo, stopgap, sweep):
    code.commit({"a.c": macro(X, comment="until 01/02/2020")})
    repo.issue(7)
    marker = sweep().markers[X]
    assert (marker["verdict"], "01/02/2020 can be read in more than one way" in marker["reason"]) == ("tracked", True)
    assert "a.c:2: the date 01/02/2020 can be read" in stopgap("scan", code.path).err


def test_a_milestone_and_a_version_and_a_list_that_cannot_be_read(code, repo, hub, sweep, apply):
    files = {"a.c": macro(X, comment="until milestone Q3"), "b.c": macro("WORKAROUND_B", comment="until rocm 6.2")}
    code.commit(files | {".github/stopgap.yml": "versions: {rocm: {minimum: '6.1'}}"})
    issue, repo.milestones["Q3"] = repo.issue(7), None
    assert set(apply().verdicts.values()) == {"waiting"}
    repo.milestones["Q3"] = hub.stamp()
    code.configure("versions: {rocm: {minimum: '6.10'}}")
    assert set(apply().verdicts.values()) == {"outlived"}
    assert "until `milestone Q3`, which was closed on 2030-01-07" in issue.comments[-1].body
    hub.fail("/milestones", 502, times=3)
    assert (sweep("--apply").verdicts[X], "stopgap:outlived" in issue.labels) == ("unknown", True)


def test_a_new_date_by_command_brings_a_new_notice(code, repo, hub, apply):
    code.commit({"a.c": macro(X)})
    issue = repo.issue(7)
    apply()
    for day in ("2030-02-01", f"{X} 1 March 2030"):
        issue.say(f"/stopgap until {day}")
        assert apply().verdicts == {X: "waiting"}
        hub.wait(days=30)
        assert apply().verdicts == {X: "outlived"}
    assert sum("meant to last only until now" in comment.body for comment in issue.comments) == 2
    issue.say("/stopgap until 01/02/2031")
    apply()
    assert issue.comments[-1].body.startswith("`01/02/2031` can be read in more than one way")


def test_a_stopgap_in_data_files_lasts_until_a_release(code, repo, hub, apply):
    code.commit({"tuning.db": "patched"})
    issue = repo.issue(1349, title="[SWDEV-1] Wrong results")
    assert (apply().actions, hub.writes) == ([], [])
    issue.say("/stopgap until release 5.0")
    assert apply().verdicts == {"stopgap-1349": "waiting"}
    repo.releases["v4.5.0"] = hub.stamp()
    assert apply().actions == []
    repo.releases["v5.0.0"] = hub.stamp()
    apply()
    assert issue.comments[-1].body.startswith("This issue's stopgap was meant to last only until now.")
    assert "until `release 5.0`, which was published on 2030-01-07" in issue.comments[-1].body
    issue.close()
    hub.wait(days=30)
    assert (apply().verdicts, issue.open, issue.labels) == ({}, False, [])


def test_watched_branches_show_what_they_still_carry_and_change_no_issue(code, repo, stopgap, monkeypatch):
    monkeypatch.setenv("STOPGAP_GIT_URL", str(code.path))
    code.commit({"a.c": macro(X), ".github/stopgap.yml": "branches: [release/*, staging, absent]"})
    for name in ("release/5.0", "staging", "staging-old", "feature"):
        code.git("branch", name)
    issue = repo.issue(7)

    def sweep():
        return stopgap("sweep", "acme/widget", "--apply", "--format", "json")

    assert sweep().markers[X]["branches"] == ["release/5.0", "staging"]
    code.git("branch", "-D", "staging")
    assert sweep().actions == [("update_dashboard", 1001)]
    code.commit({"a.c": None})
    sweep()
    assert (issue.labels, f"| `{X}` | `release/5.0` |" in repo.dashboard.body) == ([], True)


@pytest.mark.parametrize(
    ("name", "end", "rule", "said"),
    [
        (X, "2031-01-01", "added", "It is meant to last until 2031-01-01."),
        (X, "2029-01-01", "closed_ticket", ""),
        ("WORKAROUND_B", "milestone Q3", "added", "which is not closed yet"),
        ("WORKAROUND_B", "2029-01-01", "untracked", ""),
        ("WORKAROUND_B", "milestone Q9", "untracked", "has no milestone of the name"),
        ("WORKAROUND_B", "01/02/2031", "untracked", "can be read in more than one way"),
    ],
)
def test_a_check_asks_no_open_ticket_of_a_marker_whose_end_is_to_come(code, repo, stopgap, name, end, rule, said):
    code.commit({"README": "widget"})
    code.commit({"a.c": macro(name, comment=f"until {end}")})
    repo.issue(7).close()
    repo.milestones["Q3"] = None
    run = stopgap("check", code.path, "--base=HEAD^", "--repo=acme/widget", "--format=json")
    assert ([finding["rule"] for finding in run.json["findings"]], said in run.out) == ([rule], True)


def test_a_check_does_not_look_in_the_code_for_a_stopgap_in_data_files(code, repo, apply, stopgap):
    code.commit({"tuning.db": "patched", "a.c": macro(X)})
    repo.issue(7)
    repo.issue(9).say("/stopgap until release 5.0")
    assert apply().verdicts["stopgap-9"] == "waiting"
    code.commit({"tuning.db": "tuned"}, message="Tune it. Fixes #9")
    assert stopgap("check", code.path, "--base=HEAD^", "--repo=acme/widget", "--format=json").json["findings"] == []


def test_ways_to_write_an_end_in_a_comment(code, sweep):
    wanted = {
        "Needed until the driver is fixed. Remove after 2031-03-01.": "waiting",
        "It worked until 2020-03-01. Keep this till 2031-03-01.": "waiting",
        "It did not link so skip it until 2031-03-01.": "waiting",
        "Expires in March 2031": "waiting",
        "Can be removed after 2031-03-01": "waiting",
        "Remove this workaround once ROCm 6.2 is the minimum": "waiting",
        "This worked fine until 2020-03-01, when the driver changed": "untracked",
        "The bug did not show until ROCm 5.2": "untracked",
    }
    files = {f"{at}.c": macro(f"WORKAROUND_N{at}", comment=comment) for at, comment in enumerate(wanted)}
    code.commit(files | {".github/stopgap.yml": "versions: {ROCm: {minimum: 6.1}}"})
    verdicts = sweep("--offline").verdicts
    assert {comment: verdicts[f"WORKAROUND_N{at}"] for at, comment in enumerate(wanted)} == wanted


@pytest.mark.parametrize(
    ("end", "other", "verdict"),
    [("6.2", "rocm-6.1.0", "outlived"), ("rocm-6.2", "rocm-6.1.0", "outlived"), ("6.2", "tools-1.0", "waiting")],
)
def test_a_release_is_known_without_the_prefix_that_all_tags_have(code, repo, hub, sweep, end, other, verdict):
    code.commit({"a.c": macro("WORKAROUND_B", comment=f"until release {end}")})
    repo.releases |= {other: hub.stamp(), "rocm-6.2.0": hub.stamp()}
    assert sweep().verdicts == {"WORKAROUND_B": verdict}


def test_a_stopgap_that_was_put_off_outlasts_the_closing_of_its_issue(code, repo, hub, apply):
    code.commit({"tuning.db": "patched"})
    issue = repo.issue(9)
    issue.say("/stopgap until 2030-02-01")
    apply()
    hub.wait(days=40)
    apply()
    assert "set a new end: `/stopgap until WHEN`" in issue.comments[-1].body
    hub.wait(days=1)
    issue.say("/stopgap until 2030-04-01")
    issue.close()
    assert apply().verdicts == {"stopgap-9": "waiting"}


@pytest.mark.parametrize("days", ["7", "never"])
def test_a_notice_on_an_open_issue_warns_of_a_reopening_if_one_can_come(code, repo, hub, apply, days):
    config = f"policy: {{reopen_after_days: {days}}}"
    code.commit({"a.c": macro(X, comment="until 2030-02-01"), ".github/stopgap.yml": config})
    issue = repo.issue(7)
    apply()
    hub.wait(days=40)
    apply()
    issue.close()
    hub.wait(days=8)
    apply()
    assert ("I may reopen it" in issue.comments[-1].body) == issue.open == (days == "7")
