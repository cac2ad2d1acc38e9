"""What keeps a server going with no operator, and what an operator sees."""

import json
import logging
import os
from datetime import UTC, datetime, timedelta

import pytest
from filelock import FileLock
from prometheus_client.parser import text_string_to_metric_families
from sqlalchemy import select

from bot.flows.housekeeping import prune_clones
from bot.github.session import App
from bot.server import logs, periodic_jobs
from bot.server.identity import worker_name
from bot.settings import Settings
from bot.store import tables
from bot.store.leases import LeaseLost
from tests.support.hub import INSTALLATION

MAIN = "refs/heads/main"


def figures(server):
    families = text_string_to_metric_families(server.client.get("/metrics").text)
    return {(sample.name, *sample.labels.values()): sample.value for family in families for sample in family.samples}


def store_results(server):
    with server.engine.begin() as connection:
        connection.execute(tables.results.insert().values(repository="acme/widget", digest="d", data=b""))


def owners_of_results(server):
    with server.engine.connect() as connection:
        return list(connection.scalars(select(tables.results.c.repository)))


def test_a_burst_of_pushes_is_one_sweep(server, issue):
    before = datetime.now(UTC)
    for id in range(20):
        server.send("push", str(id), ref=MAIN)
    assert server.inbox.due_repositories(before + timedelta(seconds=1)) == []
    assert figures(server)["stopgap_events_waiting",] == 20
    server.work()
    after = figures(server)
    assert (after["stopgap_events_waiting",], after["stopgap_jobs_total", "done"]) == (0, 2)
    assert after["stopgap_webhooks_total", "202"] == 21


def test_a_job_that_has_lost_its_lease_writes_nothing_and_leaves_its_events(server, issue, hub):
    def fence():
        raise LeaseLost("taken over")

    issue.close()
    server.fence, written = fence, len(hub.writes)
    server.send("issues", "1", action="closed")
    server.work()
    assert (len(hub.writes), server.due) == (written, ["acme/widget"])


def test_a_repository_that_writes_too_fast_waits_alone(server, issue, hub, monkeypatch):
    monkeypatch.setattr("bot.github.client._WRITES", {3600: 2})
    server.inbox.repositories.discover("acme/other", INSTALLATION, hub.now)
    issue.close()
    server.send("issues", "1", action="closed")
    server.work()
    server.send("issues", "2", action="closed", repository={"full_name": "acme/other"})
    assert (server.due, figures(server)["stopgap_events_waiting",]) == (["acme/other"], 2)


def test_a_renamed_repository_takes_its_events_and_its_evidence_along(server, issue, repo, hub):
    store_results(server)
    repo.name, hub.repos["acme/gadget"] = "acme/gadget", repo
    issue.close()
    server.send("issues", "1", action="closed")
    server.work()
    assert (server.due, owners_of_results(server), issue.open) == (["acme/gadget"], ["acme/gadget"], False)
    server.work()
    assert (issue.open, server.inbox.repositories.count()) == (True, 1)


def test_a_rename_event_has_both_names_looked_at(server):
    changes = {"repository": {"name": {"from": "gizmo"}}}
    assert server.send("repository", "1", action="renamed", changes=changes) == 202
    assert sorted(server.due) == ["acme/gizmo", "acme/widget"]


@pytest.mark.parametrize(
    ("event", "payload", "kept"),
    [
        ("installation", {"action": "deleted"}, False),
        ("repository", {"action": "deleted"}, False),
        ("push", {"ref": MAIN, "installation": {"id": INSTALLATION + 1}}, False),
        ("push", {"ref": MAIN, "installation": {"id": INSTALLATION - 1}}, True),
        ("repository", {"action": "deleted", "installation": {"id": INSTALLATION - 1}}, True),
        ("installation", {"action": "suspend"}, True),
    ],
)
def test_evidence_goes_with_its_installation_and_reaches_no_other(server, event, payload, kept):
    server.send("push", "1", ref=MAIN)
    store_results(server)
    assert server.send(event, "2", **payload) == 202
    assert bool(owners_of_results(server)) == kept


def test_a_suspension_that_no_event_told_of_holds_the_work_until_it_ends(server, issue, hub):
    issue.close()
    hub.installed = False
    server.send("issues", "1", action="closed")
    server.work()
    hub.wait(days=2)
    assert (server.due, issue.open) == ([], False)
    hub.installed = True
    server.send("installation", "2", action="unsuspend")
    server.work()
    assert issue.open


def test_missed_webhooks_are_asked_for_again_once_the_way_is_open(server, hub):
    def redeliver():
        hub.wait(minutes=5)
        hub.redelivered.clear()
        periodic_jobs.redeliver(App(server.settings.api_url, server.settings.app), server.totals, hub.now)
        return hub.redelivered

    hub.delivered("too old", 0)
    hub.wait(days=4)
    for guid, status in [("a", 502), *[("fine", 202)] * 40, ("b", 0), ("b", 202), ("bad", 400), ("c", 0), ("d", 503)]:
        hub.delivered(guid, status)
    assert redeliver() == ["a"]
    hub.delivered("a", 202)
    assert redeliver() == ["c", "d"]
    hub.delivered("c", 202)
    assert redeliver() == []


def test_readiness_fails_with_the_database_and_the_metrics_say_so(server):
    assert (server.client.get("/readyz").status_code, figures(server)["stopgap_database_up",]) == (200, 1)
    tables.metadata.drop_all(server.engine)
    assert (server.client.get("/readyz").status_code, figures(server)["stopgap_database_up",]) == (503, 0)
    assert (server.client.get("/healthz").status_code, server.send("push", "1", ref=MAIN)) == (200, 503)


def test_a_log_line_is_json_with_the_delivery_and_no_secret():
    env = {"STOPGAP_JIRA_TOKEN": "jira-token-1", "STOPGAP_DATABASE_URL": "postgres://u:pass%20word-1@db/x"}
    text = "jira-token-1\npass word-1 ghs_12ab https://x:y@host/a.git"
    with logs.about(delivery="d1"):
        line = logs.Lines(Settings(env).secrets, plain=False).format(logging.makeLogRecord({"msg": text}))
    assert "\n" not in line
    assert (
        json.loads(line).items()
        >= {"message": "[secret]\n[secret] [secret] https://host/a.git", "delivery": "d1"}.items()
    )


def test_a_restarted_worker_has_its_name_again_and_no_living_one_shares_it(tmp_path):
    with worker_name(tmp_path) as first, worker_name(tmp_path) as second:
        assert first != second
    with worker_name(tmp_path) as again:
        assert again == first


def test_clones_that_nothing_uses_are_pruned():
    settings, now = Settings(os.environ), datetime.now(UTC)
    for name, days in (("idle", 8), ("locked", 8), ("recent", 0)):
        (clone := settings.folder("clones") / f"{name}.git").mkdir()
        os.utime(clone, ((now - timedelta(days)).timestamp(),) * 2)
    with FileLock(settings.folder("locks") / "locked.clone"):
        prune_clones(settings, now)
    assert sorted(clone.name for clone in settings.folder("clones").iterdir()) == ["locked.git", "recent.git"]
