"""Jira keys: what is asked of each edition, and how little of it reaches a public repository."""

import os

import pytest

from bot.errors import StopgapError
from bot.settings import Settings
from bot.trackers import look_up
from bot.trackers.jira.tracker import JiraTracker
from tests.support.jira import EMAIL, SECRET, TOKEN, Jira, serve
from tests.support.repos import macro

NAME = "WORKAROUND_SWDEV_123"
both_editions = pytest.mark.parametrize("jira", ["cloud", "data-center"], indirect=True)


@pytest.fixture
def pauses(monkeypatch):
    taken = []
    monkeypatch.setattr("bot.trackers.http.pause", taken.append)
    return taken


@pytest.fixture
def jira(request, monkeypatch, pauses):
    with serve(Jira(cloud=getattr(request, "param", "cloud") == "cloud")) as jira:
        monkeypatch.setenv("STOPGAP_JIRA_URL", jira.url)
        monkeypatch.setenv("STOPGAP_JIRA_EMAIL", EMAIL if jira.cloud else "")
        monkeypatch.setenv("STOPGAP_JIRA_TOKEN", TOKEN)
        monkeypatch.setenv("STOPGAP_JIRA_REPOSITORIES", "lab/tool, Acme/*")
        yield jira


def read(*keys):
    return look_up(keys, [JiraTracker(Settings(os.environ).jira, None)])


def written(repo):
    posts = (post for issue in repo.issues.values() for post in (issue, *issue.comments))
    return "\n".join([*(post.body for post in posts), *(issue.title for issue in repo.issues.values())])


@both_editions
def test_keys_are_read_in_batches_and_pages(jira):
    keys = [jira.issue(f"SW-{n}", category="done" if n % 2 else "new").key for n in range(1, 231)]
    tickets = read(*keys)
    assert [tickets[key].state for key in keys] == ["closed", "open"] * 115
    assert len(jira.requests) == (3 if jira.cloud else 7)


@both_editions
def test_missing_and_moved_keys_are_told_apart_in_one_batch(jira):
    jira.issue("SW-1")
    jira.issue("SW-2").move("HW-9").resolve()
    jira.issue("SW-3").move("HW-8")
    jira.issue("SW-5", category="undefined")
    assert {key: (t.ref, t.state) for key, t in read("SW-1", "SW-2", "SW-3", "SW-4", "SW-5", "HW-8").items()} == {
        "SW-1": ("SW-1", "open"),
        "SW-2": ("HW-9", "closed"),
        "SW-3": ("HW-8", "open"),
        "HW-8": ("HW-8", "open"),
        "SW-4": ("SW-4", "unreadable"),
        "SW-5": ("SW-5", "unreadable"),
    }


def test_resolutions_say_declined_or_duplicate_and_a_loop_ends(jira):
    jira.issue("SW-1").resolve("Won't Do")
    jira.issue("SW-2", duplicates="SW-3").resolve("Duplicate")
    jira.issue("SW-3")
    jira.issue("SW-4", duplicates="SW-5").resolve("Duplicate")
    jira.issue("SW-5", duplicates="SW-4").resolve("Duplicate")
    tickets = read("SW-1", "SW-2", "SW-4")
    assert (tickets["SW-1"].declined, tickets["SW-2"].ref, tickets["SW-4"].state) == (True, "SW-3", "unreadable")


@both_editions
def test_a_429_is_waited_out_unless_the_wait_is_long(jira, pauses):
    jira.issue("SW-1")
    jira.faults = [({}, 429, {"Retry-After": "7"})]
    assert (read("SW-1")["SW-1"].state, pauses) == ("open", [7])
    jira.faults, jira.requests = [({}, 429, {"Retry-After": "3600"})], []
    assert {ticket.why for ticket in read(*(f"SW-{n}" for n in range(250))).values()} == {
        "Jira's rate limit is used up"
    }
    assert (len(jira.requests), pauses) == (1, [7])


@both_editions
def test_a_401_is_unknown_and_shows_no_credential(jira, code, repo, sweep, monkeypatch):
    code.commit({"a.cpp": macro(NAME)})
    jira.issue("SWDEV-123").resolve()
    monkeypatch.setenv("STOPGAP_JIRA_TOKEN", "expired-token")
    run = sweep("--apply", "--backlog")
    assert (run.verdicts, len(jira.requests)) == ({NAME: "unknown"}, 1)
    assert "Jira rejected the credentials" in run.err
    shown = run.out + run.err + written(repo) + repr(Settings(os.environ).jira)
    assert not any(text in shown for text in ("expired-token", EMAIL, SECRET))


@pytest.mark.parametrize(
    ("answer", "why"),
    [
        (({"issues": []}, 200, {"X-Seraph-LoginReason": "AUTHENTICATED_FAILED"}), "rejected the credentials"),
        ((f"<html>Sign in to {SECRET}</html>", 200), "not from Jira's API"),
        (({"issues": [None]}, 200), "not from Jira's API"),
        (({"issues": [], "issueErrors": [{"id": "10000", "errorMessage": SECRET}]}, 200), "did not return it"),
        ((SECRET, 503), "Jira answered 503"),
    ],
)
def test_a_bad_answer_is_never_taken_for_closed(jira, answer, why):
    jira.faults = [answer] * 3
    ticket = read("SW-1")["SW-1"]
    assert (ticket.state, why in ticket.why, SECRET in ticket.why) == ("unreadable", True, False)


def test_a_redirect_is_not_followed(jira):
    with serve(Jira(cloud=True)) as other:
        jira.faults = [("", 307, {"Location": f"{other.url}/rest/api/3/issue/bulkfetch"})]
        assert "redirect" in read("SW-1")["SW-1"].why
        assert other.requests == []


@pytest.mark.parametrize(
    "change",
    [
        {"URL": f"https://me:{TOKEN}@jira.example.invalid"},
        {"URL": "http://jira.example.invalid"},
        {"URL": "https://acme.atlassian.net"},
        {"TOKEN": f"{TOKEN}\nmore"},
        {"REPOSITORIES": ""},
        {"REPOSITORIES": "*"},
    ],
)
def test_bad_settings_are_refused_without_being_repeated(change):
    values = {"URL": "https://jira.example.invalid", "TOKEN": TOKEN, "REPOSITORIES": "acme/*"} | change
    with pytest.raises(StopgapError, match="STOPGAP_JIRA_") as raised:
        _ = Settings({f"STOPGAP_JIRA_{name}": value for name, value in values.items()}).jira
    assert TOKEN not in str(raised.value)


def test_jira_is_not_asked_offline_or_for_another_repository_or_project(jira, code, sweep, monkeypatch):
    code.commit({"a.cpp": macro(NAME)})
    sweep("--offline")
    monkeypatch.setenv("STOPGAP_JIRA_PROJECTS", "HW")
    sweep()
    monkeypatch.setenv("STOPGAP_JIRA_PROJECTS", "HW,SWDEV")
    monkeypatch.setenv("STOPGAP_JIRA_REPOSITORIES", "acme/gadget")
    assert (sweep().verdicts, jira.requests) == ({NAME: "unknown"}, [])


@both_editions
@pytest.mark.parametrize("private", [False, True])
def test_a_public_repository_learns_only_open_or_closed(jira, code, repo, apply, private):
    repo.private = private
    code.commit({"a.cpp": macro(NAME)})
    ticket = jira.issue("SWDEV-123").move("NIGHTJAR-9")
    assert apply().verdicts == {NAME: "tracked"}
    ticket.resolve("Won't Fix")
    run = apply("--backlog")
    (follow_up,) = repo.opened_with("follow-up")
    if private:
        assert " was closed as not planned on 2029-12-19." in follow_up.body
    else:
        assert "`SWDEV-123` was closed." in follow_up.body
        shown = (written(repo) + run.out + run.err).lower()
        assert not any(text in shown for text in ("nightjar", "2029", "not planned", jira.url))
    assert (SECRET in written(repo)) == private


@pytest.mark.parametrize("private", [False, True])
def test_in_public_only_the_default_branch_names_keys(jira, code, repo, apply, sweep, stopgap, private):
    repo.private = private
    code.commit({"a.cpp": macro(NAME)})
    for number in (123, 200, 300, 400):
        jira.issue(f"SWDEV-{number}").resolve()
    apply()
    repo.dashboard.say(f"/stopgap link {NAME} SWDEV-200")
    apply()
    code.git("switch", "--quiet", "--create", "change")
    config = "references: [{pattern: 'slow_path', ref: 'SWDEV-400'}]"
    code.commit({"b.cpp": macro("WORKAROUND_SWDEV_300") + macro("WORKAROUND_B", comment="slow_path")})
    code.configure(config)
    common = (code.path, "--repo", "acme/widget")
    assert ("SWDEV-300 was closed" in stopgap("check", *common, "--base", "main").out) == private
    stopgap("check", *common, "--base", "HEAD~1")
    assert ("SWDEV-300 was closed" in stopgap("explain", "WORKAROUND_SWDEV_300", *common).out) == private
    assert "SWDEV-123 was closed" in stopgap("explain", NAME, *common).out
    sweep("--rev", "change")
    assert set(jira.asked) == {f"SWDEV-{number}" for number in ((123, 200, 300, 400) if private else (123,))}


def test_a_run_that_lacks_jira_leaves_alone_what_rests_on_it(jira, code, repo, hub, apply, stopgap, monkeypatch):
    repo.private = True
    code.commit({"a.cpp": macro(NAME, comment="Public issue: #7"), "b.cpp": macro("WORKAROUND_SWDEV_456")})
    issue = repo.issue(7).close()
    jira.issue("SWDEV-123")
    jira.issue("SWDEV-456").move("HW-9").resolve()
    assert apply("--backlog").verdicts == {NAME: "tracked", "WORKAROUND_SWDEV_456": "outlived"}

    monkeypatch.delenv("STOPGAP_JIRA_URL")
    hub.wait(days=30)
    assert apply().actions == [("update_dashboard", repo.dashboard.number)]
    assert "unknown" in stopgap("explain", NAME, code.path, "--repo", "acme/widget").out
    assert issue.comments == []

    monkeypatch.setenv("STOPGAP_JIRA_URL", "off")
    assert apply().verdicts[NAME] == "outlived"
    monkeypatch.delenv("STOPGAP_JIRA_URL")
    assert apply().actions == []


@pytest.mark.parametrize("private", [False, True])
def test_a_closing_is_followed_up_at_once_and_not_again_when_the_key_moves(jira, code, repo, hub, apply, private):
    repo.private = private
    code.commit({"a.cpp": macro(NAME)})
    ticket = jira.issue("SWDEV-123")
    apply()
    hub.wait(days=2)
    ticket.resolve().updated = "2030-01-08T09:30:00.000+0100"
    apply()
    assert len(repo.opened_with("follow-up")) == 1
    ticket.move("HW-9")
    assert (apply().verdicts, len(repo.opened_with("follow-up"))) == ({NAME: "outlived"}, 1)


@pytest.mark.parametrize("resolution", ["Cannot Reproduce", "Not A Problem", "Invalid"])
def test_a_resolution_that_is_no_fix_is_declined(jira, resolution):
    jira.issue("SW-1").resolve(resolution)
    jira.issue("SW-2").resolve("Fixed")
    assert [ticket.declined for ticket in read("SW-1", "SW-2").values()] == [True, False]


@pytest.mark.parametrize("jira", ["data-center"], indirect=True)
def test_what_is_read_with_no_token_is_public(jira, code, sweep, monkeypatch):
    jira.is_open_to_all = True
    monkeypatch.delenv("STOPGAP_JIRA_TOKEN")
    monkeypatch.delenv("STOPGAP_JIRA_EMAIL")
    code.commit({"a.cpp": macro(NAME), "b.cpp": macro("WORKAROUND_SWDEV_200")})
    jira.issue("SWDEV-123").resolve("Won't Fix")
    jira.issue("SWDEV-200", duplicates="SWDEV-300").resolve("Duplicate")
    jira.issue("SWDEV-300")
    assert sweep().verdicts == {NAME: "undecided", "WORKAROUND_SWDEV_200": "tracked"}


def test_a_refused_token_on_cloud_may_be_one_with_scopes(jira, monkeypatch):
    monkeypatch.setenv("STOPGAP_JIRA_TOKEN", "scoped-token")
    assert "api.atlassian.com/ex/jira/CLOUD_ID" in read("SW-1")["SW-1"].why
