"""Test results reach the server as a workflow run's artifacts or as an upload, and a sweep follows."""

import io
import logging
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from bot.results.reading import MOST_BYTES
from bot.store.evidence import evidence_of
from tests.support.hub_actions import Artifact, WorkflowRun, storage, zipped
from tests.support.hub_http import Quiet
from tests.support.server import Server
from tests.support.trial_artifacts import upload_trial
from tests.support.webhooks import SECRET

SKIPPED = 'TEST(Conv, Large) {\n  GTEST_SKIP() << "https://github.com/acme/widget/issues/7";\n  run();\n}\n'
REPORT = b'<testsuite name="Conv"><testcase classname="Conv" name="Large" status="run"/></testsuite>'
PASSED = zipped({"reports/conv.xml": REPORT})
NAME = "stopgap-gfx90a+asan"


@pytest.fixture
def server(hub, repo, code, become_app, monkeypatch, tmp_path, caplog):
    """#7 tracks a skip, and its probe is on a branch. Two passes are proof."""
    become_app()
    monkeypatch.setattr("bot.flows.evidence.artifacts._repositories", {})
    caplog.set_level(logging.INFO, "stopgap")
    hub.now = datetime.now(UTC).replace(microsecond=0) + timedelta(minutes=10)
    monkeypatch.setenv("STOPGAP_GIT_URL", code.path.as_uri())
    monkeypatch.setenv("STOPGAP_WEBHOOK_SECRET", SECRET)
    code.commit({"conv_test.cpp": SKIPPED, ".github/stopgap.yml": "evidence: {passes: 2}"})
    repo.git_dir = str(code.path)
    server = Server(hub, tmp_path / "first.db")
    repo.issue(7).say("/stopgap probe")
    server.comment("probe", 7, "/stopgap probe")
    server.work()
    server.branch = code.git("branch", "--list", "stopgap/probe/*")
    with storage(hub, Quiet) as server.downloads:
        yield server


@pytest.fixture
def ended(server, hub, code):
    """A run on the probe's branch ends, and the server does all that follows."""

    def end(artifacts, **fields):
        run = WorkflowRun(
            next(hub.ids), fields.pop("commit", code.git("rev-parse", server.branch)), hub.stamp(), **fields
        )
        run.artifacts = [Artifact(next(hub.ids), name, data, run.at) for name, data in artifacts.items()]
        hub.workflow_runs[run.id] = run
        return announce(server, run)

    return end


def announce(server, run):
    about = {"id": run.id, "run_attempt": run.attempt}
    assert server.send("workflow_run", str(next(server.hub.ids)), action="completed", workflow_run=about) == 202
    server.work()
    server.work()
    return run


def job(name=NAME, conclusion="failure", runner="ci-1"):
    return {"name": name, "conclusion": conclusion, "runner_name": runner}


def stored(server):
    with evidence_of("acme/widget", server.settings.database_url) as store:
        entries = store.entries(server.hub.now - timedelta(days=1))
    return sorted((entry.platform, entry.node, "report" if entry.results else "lost") for entry in entries)


def test_from_a_probe_through_its_artifacts_to_the_pull_request(server, hub, repo, code, ended):
    first = ended({f"{NAME}@ci-7@rocm-6.2": PASSED, "binaries": b"not for Stopgap"})
    announce(server, first)
    assert (stored(server), "stopgap:removable" in repo.issues[7].labels) == (
        [("gfx90a+asan", "ci-7", "report")],
        False,
    )
    ended({NAME: PASSED})
    assert ("stopgap:removable" in repo.issues[7].labels, server.downloads) == (True, [None] * 3)

    repo.issues[7].say("/stopgap remove")
    server.comment("remove", 7, "/stopgap remove")
    server.work()
    (pull,) = hub.pulls.values()
    assert ("gfx90a+asan" in pull.body, "Closes #7" in pull.body) == (True, True)
    assert code.git("show", f"{pull.branch}:conv_test.cpp") == "TEST(Conv, Large) {\n  run();\n}"


@pytest.mark.parametrize(
    "fields", [{"home": "bob/widget"}, {"home": None}, {"event": "workflow_run"}, {"event": "pull_request_target"}]
)
def test_nothing_is_taken_from_a_fork(server, ended, caplog, fields):
    ended({NAME: PASSED}, **fields)
    assert (stored(server), server.downloads, "a fork's code" in caplog.text) == ([], [], True)


@pytest.mark.parametrize(
    "fields", [{"home": "bob/widget"}, {"home": None}, {"event": "issue_comment"}, {"conclusion": "skipped"}]
)
def test_a_run_that_its_payload_rules_out_is_not_even_queued(server, hub, fields):
    run = WorkflowRun(1, "a" * 40, hub.now)
    assert server.send("workflow_run", "1", action="completed", workflow_run=replace(run, **fields).json) == 200
    assert server.inbox.due_checks(hub.now) == []
    assert server.send("workflow_run", "2", action="completed", workflow_run=run.json) == 202


def test_the_other_workflows_of_a_push_cost_two_requests_each(server, hub, code, ended):
    def cost():
        hub.requests.clear()
        ended({"binaries": b""}, commit=code.git("rev-parse", "main"), path=".github/workflows/ci.yml")
        return len([line for line in hub.requests if not line.endswith("/installation")])  # the App's own limit

    assert [cost(), cost(), cost()] == [4, 2, 2]
    hub.wait(minutes=11)
    assert cost() == 3


def test_the_trials_of_the_default_branch_are_taken_once_and_no_others(server, hub, repo, code, ended, caplog):
    def tried(**fields):
        run = ended({}, commit=code.git("rev-parse", "main"), **fields)
        upload_trial(hub, run, "linux", "passed")
        return announce(server, run)

    for fields in ({"branch": "topic"}, {"event": "pull_request"}, {"home": "bob/widget"}):
        tried(**fields)
    assert (stored(server), "did not run on the default branch" in caplog.text) == ([], True)
    announce(server, tried())
    assert (len(stored(server)), "stopgap:removable" in repo.issues[7].labels) == (1, False)
    tried(event="schedule")
    assert (len(stored(server)), "stopgap:removable" in repo.issues[7].labels) == (2, True)


def test_only_a_completed_run_with_an_id_is_queued(server):
    assert server.send("workflow_run", "1", action="requested", workflow_run={"id": 1}) == 200
    assert server.send("workflow_run", "2", action="completed", workflow_run={"id": "../1"}) == 400
    assert server.inbox.due_checks(server.hub.now) == []


def test_an_expired_or_bad_artifact_is_passed_over_and_the_others_count(server, hub, ended, caplog, monkeypatch):
    monkeypatch.setattr("bot.flows.evidence.artifacts.MOST_BYTES", 1000)
    ended({"stopgap-a": None, "stopgap-b": PASSED[:-9], "stopgap-c": PASSED * 20, "stopgap-d": PASSED})
    assert (stored(server), len(server.downloads)) == ([("d", "", "report")], 2)
    causes = "stopgap-a has expired", "stopgap-b is a truncated", "stopgap-c is refused: It is too large"
    assert [cause for cause in causes if cause not in caplog.text] == []


def test_an_artifact_that_is_larger_than_listed_is_refused(server, hub, ended, caplog):
    run = ended({}, path="ci.yml")
    run.artifacts = [Artifact(1, NAME, PASSED + bytes(MOST_BYTES), run.at, size=10)]
    announce(server, run)
    assert (stored(server), "too large" in caplog.text) == ([], True)


def test_a_failed_download_is_tried_again_and_is_no_failure_of_the_test(server, hub, ended):
    hub.fail("GET .*/zip", 502)
    ended({NAME: PASSED}, jobs=[job(conclusion="success")])
    assert stored(server) == []
    hub.wait(minutes=1)
    server.work()
    assert stored(server) == [("gfx90a+asan", "", "report")]


@pytest.mark.parametrize(
    ("artifacts", "jobs"),
    [
        ({NAME: zipped({"log.txt": "AddressSanitizer: SEGV"})}, [job("test")]),
        ({NAME: zipped({"conv.xml": REPORT[:40]})}, [job()]),
        ({}, [job(f"probe / {NAME} (3)", "timed_out"), job("stopgap-queued", "cancelled", None), job("lint")]),
        ({}, [job("test")]),
    ],
)
def test_a_probe_that_ends_with_no_report_is_a_failure(server, repo, ended, artifacts, jobs):
    ended({NAME: PASSED})
    announce(server, ended(artifacts, conclusion="failure", jobs=jobs))
    ended({NAME: PASSED})
    assert [kind for platform, _, kind in stored(server) if platform == "gfx90a+asan"] == ["lost", "report", "report"]
    assert (len(stored(server)), "stopgap:removable" in repo.issues[7].labels) == (3, False)


@pytest.mark.parametrize("name", [NAME, "test"])
def test_a_time_out_is_a_failure_and_a_cancellation_is_none(server, hub, ended, name):
    def after(note, report=None):
        stopped = job(name, "cancelled") | {"id": (id := next(hub.ids))}
        ended(
            {NAME: zipped({"a.xml": report})} if report else {},
            conclusion="cancelled",
            jobs=[stopped],
            notes={id: note},
        )
        return [kind for *_, kind in stored(server)]

    by_hand = "The run was canceled by @alice."
    assert after(by_hand) == after(by_hand, REPORT.replace(b"Large", b"Other")) == after(by_hand, REPORT[:40]) == []
    assert after(by_hand, REPORT.replace(b"run", b"fail")) == ["report"]
    assert after("The job has exceeded the maximum execution time of 1h0m0s") == ["lost", "report"]


def test_other_workflows_and_other_commits_owe_no_report_and_start_no_sweep(server, code, ended, caplog):
    caplog.clear()
    ended({}, conclusion="failure", jobs=[job("lint")], path=".github/workflows/lint.yml")
    ended({}, conclusion="failure", jobs=[job()], commit=code.git("rev-parse", "main"))
    assert (stored(server), [line for line in caplog.messages if "stored an event" not in line]) == ([], [])


def test_a_rerun_neither_hides_the_failure_before_it_nor_counts_a_pass_again(server, hub, ended):
    run = ended({}, conclusion=None)
    passed = job("stopgap-a", "success")
    run.earlier = replace(run, conclusion="failure", jobs=[passed, job("stopgap-b")])
    run.attempt, run.at, run.conclusion, run.jobs = 2, hub.stamp(), "success", [passed, job("stopgap-b", "success")]
    run.artifacts = [Artifact(1, "stopgap-a", PASSED, run.earlier.at), Artifact(2, "stopgap-b", PASSED, run.at)]
    announce(server, run.earlier)
    announce(server, run)
    assert stored(server) == [("a", "", "report"), ("b", "", "lost"), ("b", "", "report")]


@pytest.fixture
def upload(server, stopgap):
    def send(data, query="?platform=gfx90a+asan", token_of="Acme/Widget"):
        headers = {"Authorization": f"Bearer {stopgap('evidence', 'token', token_of).out.strip()}"}
        return server.client.post(f"/evidence/acme/widget{query}", data=data, headers=headers)

    return send


def test_an_upload_counts_once_and_is_followed_by_a_sweep(server, repo, upload):
    assert upload(REPORT).json == {"status": "accepted", "added": 1, "repeats": 0, "lost": 0}
    assert upload(REPORT).json["repeats"] == 1
    form = {"platform": "gfx90a+asan", "node": "ci-7", "run": "2", "file": (io.BytesIO(PASSED), "reports.zip")}
    assert upload(form, query="").status_code == 202
    server.work()
    assert stored(server) == [("gfx90a+asan", "", "report"), ("gfx90a+asan", "ci-7", "report")]
    assert "stopgap:removable" in repo.issues[7].labels


def test_a_manifest_alone_is_a_failure(server, code, upload):
    assert upload(code.git("show", f"{server.branch}:.stopgap/probe.json")).json["lost"] == 1


def test_a_token_is_good_for_one_repository_until_the_secret_changes(server, stopgap, upload, monkeypatch):
    assert upload(REPORT, token_of="acme/other").status_code == 401
    old = stopgap("evidence", "token", "acme/widget").out.strip()
    monkeypatch.setenv("STOPGAP_UPLOAD_SECRET", "a new one")
    for token in (f"Bearer {old}", f"Bearer {SECRET}", "Bearer é", ""):
        answer = server.client.post("/evidence/acme/widget?platform=a", data=REPORT, headers={"Authorization": token})
        assert answer.status_code == 401
    assert (stored(server), server.due) == ([], [])
    assert upload(REPORT).status_code == 202


def test_a_bad_upload_is_refused_with_the_cause(server, upload):
    laden = b'<!DOCTYPE t [<!ENTITY a "b">]><testsuite>&a;</testsuite>'
    for data, query, status, cause in [
        (REPORT[:40], "?platform=a", 400, "truncated"),
        (laden, "?platform=a", 400, "entit"),
        (b"PASSED", "?platform=a", 400, "unknown format"),
        (b"", "?platform=a", 400, "empty"),
        (REPORT, "", 400, "platform is missing"),
        (REPORT, "?platform=a&nod=b", 400, "no field 'nod'"),
        (REPORT, "?platform=a&commit=main", 400, "Give its hash"),
        (bytes(2 * MOST_BYTES), "?platform=a", 413, "too large"),
    ]:
        answer = upload(data, query)
        assert (answer.status_code, cause in answer.json["error"]) == (status, True), answer.json
    assert (stored(server), server.due) == ([], [])
