"""What a sweep costs, and that what it remembers changes no result."""

import shutil
import sqlite3
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.estate import CONFIG, populate, unserved
from tests.support.repos import macro
from tests.support.server import Server


@pytest.mark.parametrize("who", ["token", "app", "actions"])
def test_a_quiet_sweep_with_no_database_stays_within_the_target(sweep, hub, repo, code, become_app, monkeypatch, who):
    populate(repo, code, 20)
    if who == "app":
        become_app()
    if who == "actions":
        monkeypatch.setenv("GITHUB_TOKEN", "actions-token")
    verdicts = sweep("--apply").verdicts
    assert not unserved(repo)
    hub.wait(days=1)
    hub.requests.clear()
    assert (sweep("--apply").verdicts, hub.writes) == (verdicts, [])
    assert len(hub.requests) <= 13, hub.requests


def test_without_graphql_the_requests_are_conditional(again, hub, repo, code):
    hub.fail("POST /graphql", 404, times=float("inf"))
    code.commit({"a.c": "".join(macro(f"WORKAROUND_ISSUE_{repo.issue(n).number}") for n in range(1, 6))})
    again("--apply")
    again("--apply")  # its writes have changed the listings
    hub.wait(days=1)
    again("--apply")
    assert len(hub.requests) > 15
    assert hub.counted == ["GET /user", "GET /repos/acme/widget", "POST /graphql"]


def edit(comment, body):
    """Within the second of its last change, so that no time moves."""
    comment.body = body


CHANGES = {
    "the status comment is edited": lambda hub, repo: edit(repo.issues[2].comments[-1], "Gone."),
    "the status comment is deleted": lambda hub, repo: repo.issues[2].comments.pop(),
    "a label is deleted": lambda hub, repo: repo.issues[2].labels.clear(),
    "an issue is closed": lambda hub, repo: repo.issues[2].close(),
    "a closing gets another reason": lambda hub, repo: setattr(repo.issues[1], "reason", "not_planned"),
    "an issue is deleted": lambda hub, repo: setattr(repo.issues[2], "deleted", True),
    "an issue is transferred": lambda hub, repo: setattr(repo.issues[2], "moved_to", ("up/lib", 5)),
    "a missing issue appears": lambda hub, repo: repo.issue(6),
    "a duplicate gets another original": lambda hub, repo: setattr(repo.issues[3], "duplicate_of", (repo.name, 1)),
    "a pull request is merged": lambda hub, repo: setattr(repo.issues[4].close(), "pull", "merged"),
    "an outside issue is closed": lambda hub, repo: hub.repos["up/lib"].issues[5].close(),
    "an outside repository goes private": lambda hub, repo: setattr(hub.repos["up/lib"], "private", True),
    "the dashboard is edited": lambda hub, repo: edit(repo.dashboard, "Mine. " + repo.dashboard.body),
    "the dashboard is deleted": lambda hub, repo: setattr(repo.dashboard, "deleted", True),
    "a command is given": lambda hub, repo: repo.issue(50).say("/stopgap help"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_is_seen_as_if_nothing_were_stored(again, hub, repo, code, change):
    populate(repo, code, 6)
    code.commit({"b.c": macro("WORKAROUND_PENDING", comment="Remove after https://github.com/acme/widget/pull/4")})
    again("--apply")
    before = again().json
    CHANGES[change](hub, repo)
    assert before != again().json == again("--no-cache").json


@pytest.mark.parametrize("refusals", [0, float("inf")])
def test_a_comment_after_a_full_page_is_seen(again, hub, repo, code, refusals):
    hub.fail("POST /graphql", 404, times=refusals)
    issue = repo.issue(7)
    code.commit({"a.c": macro("WORKAROUND_ISSUE_7")})
    again("--apply")
    while len(issue.comments) < 30:
        issue.say("Me too.")
    again("--apply")
    issue.say("/stopgap help")
    assert again("--apply").actions == [("reply", 7)]


def test_a_command_that_is_deleted_from_a_later_page_is_not_answered(again, hub, repo, code):
    code.commit({"a.c": macro("WORKAROUND_ISSUE_7")})
    again("--apply")
    asked, busy = repo.issue(20), repo.issue(21)
    asked.say("/stopgap help")
    for _ in range(40):
        busy.say("Me too.")
    assert again().actions == [("reply", 20)]
    asked.comments.clear()
    assert again().actions == []


def test_the_read_before_a_write_is_fresh(again, hub, repo, code):
    issue = repo.issue(7)
    code.commit({"a.c": macro("WORKAROUND_ISSUE_7")})
    again("--apply")
    issue.close()
    again()
    hub.fail("GET .*/issues/comments", first=issue.reopen)  # after the batch has shown it closed
    again("--apply")
    assert (len(issue.comments), issue.labels) == (1, ["workaround"])


def test_a_damaged_store_only_costs_requests(again, hub, repo, code, tmp_path):
    populate(repo, code, 2)
    verdicts, file = again("--apply").verdicts, tmp_path / "data/stopgap.db"
    database = sqlite3.connect(file, isolation_level=None)
    assert database.execute("UPDATE stopgap_answers SET data = substr(data, 1, 99)").rowcount == 1
    database.close()
    assert (again("--apply").verdicts, hub.writes) == (verdicts, [])
    file.write_text("no database")
    assert (again("--apply").verdicts, hub.writes) == (verdicts, [])


def test_a_dry_run_makes_no_database(again, repo, code, tmp_path):
    populate(repo, code, 2)
    again()
    assert list(tmp_path.rglob("*.db")) == []


def test_answers_are_kept_apart_by_credential_and_pruned(again, hub, repo, code, become_app, tmp_path):
    def credentials():
        database = sqlite3.connect(tmp_path / "data/stopgap.db")
        rows = database.execute("SELECT credential FROM stopgap_answers ORDER BY 1").fetchall()
        database.close()
        return [credential.split()[1:] for (credential,) in rows]

    populate(repo, code, 2)
    again("--apply")
    become_app()
    again()
    assert any("labels=stopgap" in line for line in hub.counted)
    assert credentials() == [["stopgap[bot]", "100"], ["widget-bot"]]
    hub.wait(days=31)
    again()
    assert credentials() == [["stopgap[bot]", "100"]]


@pytest.mark.parametrize("limit", ["GitHub's", "its own"])
def test_with_no_database_a_large_repository_is_served_over_several_runs(sweep, hub, repo, code, monkeypatch, limit):
    monkeypatch.setattr("bot.github.client.clock", lambda: hub.now.timestamp())
    monkeypatch.setattr("bot.github.issues._KEPT_FOR_WRITING", 0)
    if limit == "its own":
        monkeypatch.setattr("bot.github.client._WRITES", {3600: 18})
    else:
        hub.budget = 65
    populate(repo, code, 20)
    for _ in range(2):
        run = sweep("--apply", expect=1)
        results = [action["result"] for action in run.json["actions"]]
        left = results.count("failed")
        assert f"{len(results) - left} actions done, and {left} left: GitHub's rate limit" in run.err
        assert (run.actions[-1][0], results[-1]) == ("update_dashboard", "done")
        hub.wait(hours=1)
    sweep("--apply")
    assert not unserved(repo)
    writes = [line for line in hub.writes if not line.endswith(f"/{repo.dashboard.number}")]
    assert len(writes) == len(set(writes))


def test_more_missing_tickets_than_requests_are_settled_over_several_runs(sweep, hub, repo, code, monkeypatch):
    monkeypatch.setattr("bot.github.issues._KEPT_FOR_WRITING", 50)
    issue = repo.issue(99)
    code.commit({"a.c": "".join(macro(f"WORKAROUND_ISSUE_{n}") for n in (*range(1, 61), 99))})
    hub.budget = 90
    assert "so this result is partial" in sweep("--apply").err
    assert issue.labels == ["workaround"]
    hub.wait(hours=1)
    assert "partial" not in sweep("--apply").err


def test_runs_that_cannot_read_every_ticket_serve_them_all_in_turn(stopgap, hub, repo, code, tmp_path, monkeypatch):
    monkeypatch.setattr("bot.flows.sweeping.apply._SPARE_REQUESTS", 10)
    hub.fail("POST /graphql", 404, times=float("inf"))
    issues = [repo.issue(number) for number in range(1, 46)]
    code.commit({"a.c": "".join(macro(f"WORKAROUND_ISSUE_{issue.number}") for issue in issues)})
    code.configure(CONFIG)
    issues[-1].say("/stopgap help")
    hub.budget = 100
    for _ in range(15):
        hub.wait(hours=1)
        shutil.rmtree(tmp_path / "data", ignore_errors=True)
        run = stopgap("sweep", code.path, "--repo", repo.name, "--apply")
        assert "so this result is partial" in run.err
        assert ":v1 reply" in issues[-1].comments[1].body
        if all(issue.labels == ["workaround"] for issue in issues):
            break
    assert [sum(":v1 status" in one.body for one in issue.comments) for issue in issues] == [1] * len(issues)
    writes = [line for line in hub.writes if line.endswith("/labels") or line.startswith("DELETE")]
    assert len(writes) == len(set(writes))


def test_a_run_that_could_not_read_every_command_says_why_it_wrote_nothing(sweep, hub, repo, code):
    code.commit({"a.c": macro(f"WORKAROUND_ISSUE_{repo.issue(7).number}")})
    hub.budget = 2
    said = " ".join(sweep("--apply", expect=2).err.split())
    assert ("before all decisions and commands were read" in said, "again after" in said, hub.writes) == (
        True,
        True,
        [],
    )


@pytest.mark.parametrize("limit_is_stated", [True, False])
def test_writes_are_a_second_apart_where_the_server_has_limits(sweep, hub, repo, code, monkeypatch, limit_is_stated):
    pauses = []
    monkeypatch.setattr("bot.github.client.pause", pauses.append)
    monkeypatch.setattr("bot.github.client.clock", lambda: sum(pauses))
    if limit_is_stated:
        hub.budget, hub.stopwatch = 5000, lambda: sum(pauses)
    code.commit({"a.c": macro(f"WORKAROUND_ISSUE_{repo.issue(7).number}")})
    sweep("--apply")
    assert (len(hub.writes), sum(pauses)) == (4, 3 * limit_is_stated)


@pytest.fixture
def server(hub, repo, code, become_app, monkeypatch, tmp_path):
    become_app()
    hub.now = datetime.now(UTC).replace(microsecond=0) + timedelta(minutes=10)
    monkeypatch.setenv("STOPGAP_GIT_URL", code.path.as_uri())
    monkeypatch.setattr("bot.github.client.clock", lambda: hub.now.timestamp())
    server = Server(hub, tmp_path / "server.db")
    server.send("installation", "installed", action="created", repositories=[{"full_name": "acme/widget"}])
    yield server
    server.engine.dispose()


def sweep_again(server):
    server.hub.requests.clear()
    server.inbox.add(["acme/widget"], f"at {server.hub.stamp()}", "timer", None, server.hub.now)
    server.hub.wait(seconds=5)
    server.work()
    return sum(line.endswith("/access_tokens") for line in server.hub.requests)


def test_a_worker_reuses_a_token_until_shortly_before_it_expires(server, hub, repo, code, monkeypatch, tmp_path):
    populate(repo, code, 10)
    server.work()
    assert sweep_again(server) == 0
    monkeypatch.setattr("bot.github.tokens.clock", datetime(2098, 12, 31, 23, 55, tzinfo=UTC).timestamp)
    assert sweep_again(server)
    assert not [file for file in tmp_path.rglob("*") if file.is_file() and b"ghs_" in file.read_bytes()]


@pytest.mark.parametrize("during", ["GET .*/issues/7/events", "POST .*/comments"])
def test_a_token_that_is_refused_in_mid_sweep_is_renewed(server, hub, repo, code, during):
    issue = repo.issue(7)
    code.commit({"a.c": macro("WORKAROUND_ISSUE_7")})
    hub.fail(during, first=hub.tokens.clear)
    server.work()
    assert (issue.labels, len(issue.comments), len(hub.tokens)) == (["workaround"], 1, 1)


@pytest.mark.parametrize("seconds", [60, 3600])
def test_a_worker_puts_a_job_back_instead_of_waiting_to_write(server, hub, repo, code, monkeypatch, seconds):
    monkeypatch.setattr("bot.github.client._WRITES", {3600: 480} | {seconds: 6})
    monkeypatch.setattr("bot.github.client.pause", pytest.fail)
    monkeypatch.setattr("bot.flows.sweeping.apply._SPARE_WRITES", 0)
    issues = [repo.issue(number) for number in range(1, 5)]
    code.commit({"a.c": "".join(macro(f"WORKAROUND_ISSUE_{n}") for n in range(1, 5))})
    server.work()
    assert (len(hub.writes), server.due) == (6, [])
    hub.wait(seconds=seconds + 5)
    server.work()
    assert [(issue.labels, len(issue.comments)) for issue in issues] == [(["workaround"], 1)] * 4
