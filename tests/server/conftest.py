from datetime import UTC, datetime, timedelta

import pytest

from bot.store import open_database
from tests.support.postgres import running_postgres
from tests.support.repos import macro
from tests.support.server import Server


@pytest.fixture(scope="session")
def postgres():
    with running_postgres() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgres"])
def database_url(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/stopgap.db"
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture
def engine(database_url):
    engine = open_database(database_url)
    yield engine
    engine.dispose()


@pytest.fixture
def server(hub, repo, code, become_app, monkeypatch, database_url):
    become_app()
    hub.now = datetime.now(UTC).replace(microsecond=0) + timedelta(minutes=10)  # past every event's arrival
    monkeypatch.setenv("STOPGAP_GIT_URL", code.path.as_uri())
    code.commit({"a.c": macro("WORKAROUND_ISSUE_7"), ".github/stopgap.yml": "policy: {reopen_after_days: 0}"})
    server = Server(hub, database_url)
    yield server
    server.engine.dispose()


@pytest.fixture
def issue(server, repo):
    issue = repo.issue(7)
    server.send("installation", "installed", action="created", repositories=[{"full_name": "acme/widget"}])
    server.work()
    assert (issue.labels, len(issue.comments)) == (["workaround"], 1)
    return issue
