"""From a webhook or the timer to the writes on GitHub, with the queue's thread replaced by a loop."""

from datetime import timedelta

import pytest

from tests.support.repos import macro
from tests.support.server import Server

MAIN = "refs/heads/main"


def test_a_bad_signature_is_401_and_a_malformed_body_400_and_neither_is_queued(server):
    assert server.send("push", "1", ref=MAIN, secret="guess") == 401
    assert server.client.post("/webhook", data=b"{}").status_code == 401
    assert server.client.post("/webhook", data=b"{}", headers={"X-Hub-Signature-256": "é"}).status_code == 401
    for body in (b"{oops", b"[]", b"\xff", b"{}", b"[" * 100_000, b'{"repository": {"full_name": "../x"}}'):
        assert server.send("push", "2", body=body) == 400
    assert server.send("", "3", ref=MAIN) == 400
    assert server.due == []


def test_an_event_is_answered_before_any_work(server, hub):
    assert server.send("push", "1", ref=MAIN) == 202
    assert (server.due, hub.requests) == (["acme/widget"], [])


def test_other_branches_tags_deletions_and_closed_pull_requests_queue_nothing(server):
    assert server.send("push", "1", ref="refs/heads/cleanup") == 200
    assert server.send("push", "2", ref="refs/tags/main") == 200
    assert server.send("push", "3", ref=MAIN, deleted=True) == 200
    assert server.send("pull_request", "4", action="closed") == 200
    assert server.send("ping", "5", body=b'{"zen": "Keep it simple."}') == 200
    assert server.due == []


def test_a_new_comment_that_may_be_a_command_points_a_sweep_at_its_thread(server, repo, monkeypatch):
    assert server.comment("1", 5, "Thanks!") == 200
    assert server.comment("2", 5, "/stopgap scan", action="edited") == 200
    assert server.comment("3", 5, "Reply `/stopgap permanent`", by="Bot") == 200
    assert server.comment("4", "five", "/stopgap scan") == 400
    assert server.due == []

    requests = []
    monkeypatch.setattr("bot.server.drain.sweep", lambda request, *_: requests.append(request))
    for id, number in enumerate((9, 7, 9)):
        assert server.comment(f"c{id}", number, "Please\r\n/StopGap help") == 202
    server.send("push", "p", ref=MAIN)
    server.work()
    assert [request.threads for request in requests] == [(7, 9)]


def test_an_event_says_where_to_look_and_not_what_is_true(server, issue, hub):
    written = len(hub.writes)
    server.send("issues", "1", action="closed", issue={"number": 7, "state": "closed"})
    server.work()
    assert len(hub.writes) == written


def test_a_merges_events_and_their_redeliveries_make_each_write_once(server, issue, hub):
    issue.close()
    written = len(hub.writes)
    for _ in range(2):
        server.send("push", "1", ref=MAIN)
        server.send("pull_request", "2", action="closed")
        server.send("issues", "3", action="closed")
        server.work()
    assert len(hub.writes[written:]) == len(set(hub.writes[written:]))
    assert (len(issue.comments), issue.reopenings) == (2, 1)
    server.send("push", "1", ref=MAIN)
    assert server.due == []


def test_with_the_database_deleted_no_write_is_repeated_and_no_decision_lost(server, issue, hub, tmp_path):
    for id in "12":
        issue.close()
        server.send("issues", id, action="closed")
        server.work()
    written = len(hub.writes)
    reborn = Server(hub, tmp_path / "second.db")
    assert reborn.send("issues", "1", action="closed") == 202
    reborn.work()
    assert (reborn.due, issue.open, len(hub.writes)) == ([], False, written)


def test_echoes_of_its_own_writes_do_not_break_the_cap_or_hurry_the_backlog(server, code, repo, hub):
    numbers = range(10, 30)
    code.commit({"a.c": "".join(macro(f"WORKAROUND_ISSUE_{number}") for number in numbers)})
    code.configure("policy: {reopen_after_days: 0, backlog_per_week: 6, max_notifications: 4}")
    issues = [repo.issue(number).close() for number in numbers]
    reopened = []
    for day in (0, 7, 1, 1):
        hub.wait(days=day)
        for echo in range(3):
            server.comment(f"c{len(reopened)}{echo}", 10, "/stopgap scan")
            server.send("issues", f"r{len(reopened)}{echo}", action="reopened")
            server.work()
        reopened.append(sum(issue.open for issue in issues))
    assert reopened == [0, 4, 6, 6]
    assert sum(len(issue.comments) for issue in issues) == 6


def test_the_timer_repairs_a_missed_event_and_fires_once_an_interval(server, issue, hub):
    issue.close()
    hub.wait(days=1)
    server.inbox.add_timed_sweeps(hub.now)
    now = hub.now
    server.work()
    assert issue.open
    server.inbox.add_timed_sweeps(now)
    assert server.due == []


def test_a_rate_limit_is_waited_out_whatever_arrives_meanwhile(server, issue, hub):
    issue.close()
    reset = {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": str(int(hub.now.timestamp()) + 900)}
    hub.fail("PATCH .*/issues/7$", 403, headers=reset)
    server.send("issues", "1", action="closed")
    server.work()
    server.send("push", "2", ref=MAIN)
    assert (server.due, issue.open) == ([], False)
    hub.wait(minutes=16)
    server.work()
    assert (server.due, issue.open, len(issue.comments)) == ([], True, 2)


def test_an_outage_is_retried_and_a_bad_config_is_logged_once(server, issue, code, hub, caplog):
    issue.close()
    hub.fail("GET .*/installation$", 503, times=3)
    server.send("issues", "1", action="closed")
    server.work()
    assert not issue.open
    hub.wait(seconds=6)
    server.work()
    assert issue.open

    code.configure("exlude: []")
    server.send("push", "2", ref=MAIN)
    server.work()
    hub.wait(hours=1)
    assert server.due == []
    assert "stopgap.yml:1: unknown key `exlude`" in caplog.text


@pytest.mark.parametrize(
    ("event", "payload"),
    [
        ("installation", {"action": "deleted"}),
        ("installation", {"action": "suspend"}),
        ("installation_repositories", {"action": "removed", "repositories_removed": [{"full_name": "Acme/Widget"}]}),
    ],
)
def test_an_uninstalled_repository_is_no_longer_swept(server, issue, hub, event, payload):
    server.send("push", "1", ref=MAIN)
    assert server.send(event, "2", **payload) == 202
    hub.wait(days=2)
    server.inbox.add_timed_sweeps(hub.now)
    assert server.due == []


@pytest.mark.parametrize(
    ("milliseconds", "announced", "runs"), [(30, True, True), (30, False, False), (1000, True, False)]
)
def test_a_new_comment_that_a_slow_server_stamps_twice_is_not_taken_for_edited(
    server, issue, monkeypatch, milliseconds, announced, runs
):
    monkeypatch.setattr("tests.support.hub_http.time", lambda moment: moment and moment.isoformat()[:-6] + "Z")
    comment = issue.say("/stopgap help")
    comment.edited = comment.at + timedelta(milliseconds=milliseconds)
    server.comment("1", 7, comment.body) if announced else server.send("issues", "1", action="opened")
    server.work()
    assert sum(" reply:" in one.body for one in issue.comments) == runs
