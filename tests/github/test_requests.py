"""What a sweep costs, and that what it remembers changes no result."""

import sqlite3
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.estate import CONFIG, allowed, populate
from tests.support.repos import macro
from tests.support.server import Server


@pytest.mark.parametrize("who", ["token", "app", "actions"])
def test_a_sweep_with_nothing_changed_stays_within_the_target(again, hub, repo, code, become_app, monkeypatch, who):
    populate(repo, code, 10)
    if who == "app":
        become_app()
    if who == "actions":
        monkeypatch.setenv("GITHUB_TOKEN", "actions-token")
    verdicts = again("--apply").verdicts
    assert hub.writes
    for _ in range(2):
        assert (again("--apply").verdicts, hub.writes) == (verdicts, [])
        assert len(hub.requests) <= allowed(10), hub.requests
        hub.wait(days=1)


def test_so_does_one_with_long_listings_and_every_other_kind_of_read(again, hub, repo, code, become_app):
    become_app()
    hub.repo("up/secret", private=True).issue(1)
    hub.repo("up/lib").issue(2)
    repo.issue(8, moved_to=("up/lib", 2))
    repo.issue(9, deleted=True)
    repo.milestones["2.0"] = None
    busy, other = repo.issue(7), repo.issue(20, body="Is WORKAROUND_SLOW_PATH mine?", by="stranger")
    for _ in range(110):
        busy.say("Me too.", by="stranger")
    other.say("/stopgap help", by="stranger")
    text = "".join(macro(f"WORKAROUND_ISSUE_{number}") for number in (7, 8, 9)) + macro("WORKAROUND_SLOW_PATH")
    text += macro("WORKAROUND_HIDDEN", comment="https://github.com/up/secret/issues/1")
    code.commit({"a.c": text + macro("WORKAROUND_LATER", comment="until milestone 2.0")})
    again("--apply")
    assert any("/milestones" in line for line in hub.requests)
    hub.wait(days=1)
    again("--apply")
    assert (hub.requests[allowed(6) :], hub.writes) == ([], [])


def test_many_tickets_are_dealt_among_several_queries(again, hub, repo, code, monkeypatch):
    monkeypatch.setattr("bot.github.views._THREADS", 1)
    code.commit({"a.c": "".join(macro(f"WORKAROUND_ISSUE_{repo.issue(n).number}") for n in (1, 2))})
    again("--apply")
    again("--apply")
    assert set(hub.counted[2:]) == {"POST /graphql"}
    assert len(hub.counted[2:]) > 1


def test_so_does_a_repository_with_no_marker(again, hub, repo, code, become_app):
    become_app()
    repo.issue(7).say("Hello.")
    code.commit({"a.c": "int a;"})
    again("--apply")
    again("--apply")
    assert len(hub.requests) <= allowed(0), hub.requests


def test_without_graphql_the_requests_are_conditional(again, hub, repo, code):
    hub.fail("POST /graphql", 404, times=float("inf"))
    code.commit({"a.c": "".join(macro(f"WORKAROUND_ISSUE_{repo.issue(n).number}") for n in range(1, 6))})
    again("--apply")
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


def test_a_listing_that_lagged_is_not_kept(again, hub, repo, code):
    repo.issue(7)
    code.commit({"a.c": macro("WORKAROUND_ISSUE_7")})
    again("--apply")
    repo.issue(30)
    hub.fail(r"GET .*/issues\?", 200, json=[], times=float("inf"))
    again()
    hub.faults.clear()
    assert again("--apply").actions == []
    assert any("labels=stopgap" in line for line in hub.requests)


def test_the_read_before_a_write_is_fresh(again, hub, repo, code):
    issue = repo.issue(7)
    code.commit({"a.c": macro("WORKAROUND_ISSUE_7")})
    again("--apply")
    issue.close()
    again()
    hub.fail("GET .*/issues/comments", first=issue.reopen)  # after GraphQL has confirmed that it is closed
    again("--apply")
    assert (len(issue.comments), issue.labels) == (1, ["workaround"])


@pytest.mark.parametrize("fault", [{"status": 502}, {"status": 200, "json": {"errors": [{"type": "RATE_LIMITED"}]}}])
def test_when_graphql_fails_rest_stands_in(again, hub, repo, code, fault):
    issue = repo.issue(7)
    code.commit({"a.c": macro("WORKAROUND_ISSUE_7")})
    again("--apply")
    issue.close()
    hub.fail("POST /graphql", times=float("inf"), **fault)
    assert again("--apply").verdicts == {"WORKAROUND_ISSUE_7": "outlived"}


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
    assert "GET /repos/acme/widget/issues/2" in hub.counted
    assert credentials() == [["stopgap[bot]", "100"], ["widget-bot"]]
    hub.wait(days=31)
    again()
    assert credentials() == [["stopgap[bot]", "100"]]


def test_a_repository_too_large_for_an_hour_is_done_over_several(again, hub, repo, code, become_app):
    become_app()  # so that no ETag outlasts a sweep
    issues = [repo.issue(number) for number in range(1, 16)]
    code.commit({"a.c": "".join(macro(f"WORKAROUND_ISSUE_{n}") for n in range(1, 16)), ".github/stopgap.yml": CONFIG})
    hub.budget, hours = 30, 0
    while again("--apply", expect=None).code or hub.writes:
        for at, line in enumerate(hub.requests):
            verb, path = line.split()
            if verb == "POST" and path.endswith(("/comments", "/labels")):
                read = {earlier.partition("?")[0] for earlier in hub.requests[:at]}
                assert {f"GET {path.rpartition('/')[0]}{part}" for part in ("", "/comments", "/events")} <= read
        assert hours or not hub.writes
        assert (hours := hours + 1) < 15
        hub.wait(hours=1)
    assert hours > 2
    assert [(issue.labels, len(issue.comments)) for issue in issues] == [(["workaround"], 1)] * 15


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
    assert (sweep_again(server), len(hub.requests)) == (0, 4)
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
    issues = [repo.issue(number) for number in range(1, 5)]
    code.commit({"a.c": "".join(macro(f"WORKAROUND_ISSUE_{n}") for n in range(1, 5))})
    server.work()
    assert (len(hub.writes), server.due) == (6, [])
    hub.wait(seconds=seconds + 5)
    server.work()
    assert [(issue.labels, len(issue.comments)) for issue in issues] == [(["workaround"], 1)] * 4
