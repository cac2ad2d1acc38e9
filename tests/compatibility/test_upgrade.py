"""Today's code takes over a repository and a database as release 0.1.0 left them, and no one is disturbed."""

import os
import sqlite3
import time
from contextlib import closing
from dataclasses import replace

import pytest

from bot.plan.blocks import Retired, Shown, read_record
from tests.support import jira as stand_in
from tests.support.fleet import fleet_of
from tests.support.release import broken_promises, by_id, restore_code, restore_database, restore_github, stored_json
from tests.support.server import Server

REWORDING = ("edit", "update_dashboard")  # these notify no one


@pytest.fixture
def jira(monkeypatch):
    with stand_in.serve(stand_in.Jira(cloud=True)) as jira:
        given = {"URL": jira.url, "EMAIL": stand_in.EMAIL, "TOKEN": stand_in.TOKEN, "REPOSITORIES": "acme/*"}
        for name, value in given.items():
            monkeypatch.setenv(f"STOPGAP_JIRA_{name}", value)
        yield jira


@pytest.fixture(autouse=True)
def as_the_release_left_it(hub, repo, code, jira, become_app):
    become_app()
    restore_code(code, "story")
    restore_github(hub)
    repo.git_dir = str(code.path)
    jira.issue("SWDEV-100")


@pytest.fixture
def database(tmp_path):
    restore_database(tmp_path / "data/stopgap.db")
    return tmp_path / "data/stopgap.db"


def query(file, statement, *values):
    with closing(sqlite3.connect(file, timeout=30, isolation_level=None)) as connection:
        return connection.execute(statement, values).fetchall()


def what_people_see(repo):
    return {n: (issue.open, [*issue.labels], [c.id for c in issue.comments]) for n, issue in repo.issues.items()}


def blocks_of(repo):
    """Less what the dashboard notes of the upgrade itself."""
    read = (read_record(post.body) for issue in repo.issues.values() for post in (issue, *issue.comments))
    records = map(without_background, filter(None, read))
    return [
        replace(
            record, edition=1, expired=(), upgrades={}, receipts=(), decisions=tuple(map(as_made, record.decisions))
        )
        for record in records
    ]


def without_background(record):
    """Less what a notice in today's wording has looked up, and what the dashboard keeps of its rows."""
    record = replace(record, shown=Shown(), retired=Retired())
    if not record.status:
        return record
    return replace(record, status=replace(record.status, origins={}, closers={}, refusals={}))


def as_made(decision):
    """Less what a sweep has seen of its markers since."""
    return replace(decision, home="", seen={}, alike={})


@pytest.mark.parametrize("has", ["the database", "no database", "no database and no history"])
def test_a_sweep_repeats_no_post_and_loses_no_decision(stopgap, code, repo, hub, request, has):
    if has == "the database":
        request.getfixturevalue("database")
    seen, blocks = what_people_see(repo), blocks_of(repo)
    args = ["sweep", code.path, "--repo", "acme/widget", "--format", "json", "--apply"]
    if has.endswith("no history"):
        (code.path / ".git/shallow").write_text(code.git("rev-parse", "HEAD") + "\n")
    run = stopgap(*args)

    assert run.code == 0, run.err
    assert [action for action in run.actions if action[0] not in REWORDING] == []
    assert (what_people_see(repo), blocks_of(repo)) == (seen, blocks)
    old = by_id(stored_json("story.sweep.json"))["markers"]
    assert run.verdicts == {id: marker["verdict"] for id, marker in old.items()}
    assert hub.searches == []  # the dashboard remembers what was searched for
    if not has.endswith("no history"):
        assert broken_promises(old, run.markers) == []


def test_an_issue_that_the_release_reopened_is_not_reopened_again(repo, hub, apply):
    issue = repo.issues[2]
    comments = len(issue.close().comments)
    hub.wait(days=3)
    apply()
    assert (issue.open, len(issue.comments)) == (False, comments)


def test_its_branch_and_its_pull_request_are_still_stopgaps_own(code, repo, hub, apply):
    issue, branch = repo.issues[3], "stopgap/remove/WORKAROUND_ISSUE_3"
    tip = code.git("rev-parse", branch)
    issue.say("/stopgap remove")
    apply()
    assert ("#1005 already removes" in issue.comments[-1].body, code.git("rev-parse", branch)) == (True, tip)

    main = code.commit({"README": "More."})
    issue.say("/stopgap remove")
    apply()
    assert code.git("show", "--no-patch", "--format=%P", branch) == f"{tip} {main}"
    assert sorted(hub.pulls) == [1005, 1006]


def test_the_waiting_event_brings_its_one_notice_and_nothing_else(database, code, repo, hub, monkeypatch):
    monkeypatch.setenv("STOPGAP_GIT_URL", code.path.as_uri())
    issue = repo.issues[11].close()
    seen, server = what_people_see(repo), Server(hub, database)
    assert server.due == ["acme/widget"]
    server.work()
    assert server.due == []
    server.engine.dispose()
    assert [number for number, now in what_people_see(repo).items() if now != seen.get(number)] == [11]
    assert " notice:closed " in issue.comments[-1].body


def test_a_real_worker_runs_the_job_that_the_release_queued(database, code, repo, hub, tmp_path):
    # A real worker has the real clock, by which the event would be too old to keep, and the timer due.
    query(database, "UPDATE stopgap_inbox SET due_at = ?", time.time())
    query(database, "UPDATE stopgap_repositories SET next_sweep_at = ?", time.time() + 86_400)

    def jobs():
        return dict(query(f"{database}.jobs", "SELECT workflow_uuid, status FROM workflow_status"))

    (job,) = jobs()
    issue = repo.issues[11].close()
    with fleet_of(hub, tmp_path, f"sqlite:///{database}") as fleet:
        assert (jobs(), fleet.waiting) == ({job: "ENQUEUED"}, 1)
        fleet.env["STOPGAP_GIT_URL"] = code.path.as_uri()
        fleet.env |= {name: value for name, value in os.environ.items() if name.startswith("STOPGAP_JIRA_")}
        fleet.worker("a")
        fleet.until(lambda: jobs()[job] == "SUCCESS" and not fleet.waiting, seconds=60)
    assert sum(" notice:closed " in comment.body for comment in issue.comments) == 1
