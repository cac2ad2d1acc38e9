"""The schema and the leases, on both databases."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from bot.errors import StopgapError
from bot.store import open_database, tables
from bot.store.inbox import Inbox
from bot.store.leases import LeaseLost, Leases

NOW, DAY = datetime(2030, 1, 7, tzinfo=UTC), timedelta(days=1)


@pytest.mark.parametrize("revision", ["1", "2", "3"])
def test_an_older_database_becomes_the_one_that_the_code_uses_and_keeps_its_events(database_url, revision, monkeypatch):
    with monkeypatch.context() as older:
        older.setattr(command, "upgrade", lambda config, _, upgrade=command.upgrade: upgrade(config, revision))
        with open_database(database_url).begin() as connection:
            columns = "name, installation, next_sweep_at"
            connection.exec_driver_sql(f"INSERT INTO stopgap_repositories ({columns}) VALUES ('acme/widget', 100, 0)")
            connection.exec_driver_sql("INSERT INTO stopgap_inbox VALUES ('acme/widget', 'a:1', 'push', 5, 0, NULL)")
    engine = open_database(database_url)
    assert [event.key for event in Inbox(engine, DAY).waiting("acme/widget", NOW)] == ["a:1"]
    with engine.connect() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": "stopgap_version"})
        assert compare_metadata(context, tables.metadata) == []


@pytest.mark.parametrize("url", ["postgresql://u:hunter2@127.0.0.1:1/db", "postgresql://u:a@hunter2@127.0.0.1:1/db"])
def test_a_database_that_cannot_be_opened_is_named_without_its_password(url):
    with pytest.raises(StopgapError, match="STOPGAP_DATABASE_URL") as error:
        open_database(url)
    assert "hunter2" not in str(error.value)


def test_one_of_many_workers_gets_a_lease(engine):
    with ThreadPoolExecutor(6) as pool:
        tokens = list(pool.map(lambda name: Leases(engine, name).take("sweeps:a/b", 30), "abcdef"))
    assert sum(map(bool, tokens)) == 1


def test_a_lease_that_ran_out_passes_on_and_its_first_holder_may_write_no_more(engine):
    first, second = Leases(engine, "first"), Leases(engine, "second")

    def run_out():
        with engine.begin() as connection:
            connection.execute(tables.leases.update().values(expires_at=0))

    with first.holding("job") as fence:
        run_out()
        first.renew()
        assert second.take("job", 30) is None
        run_out()
        assert second.take("job", 30)
        first.renew()
        with pytest.raises(LeaseLost):
            fence()
    assert first.in_force() == {"job"}
    Leases(engine, "second").release_inherited()
    assert first.in_force() == set()


def test_a_timed_sweep_fires_once_among_workers_and_lets_a_command_pass(engine):
    inbox = Inbox(engine, DAY)
    inbox.repositories.discover("acme/timed", 100, NOW)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda seconds: inbox.add_timed_sweeps(NOW + timedelta(seconds=seconds)), range(4)))
    later = NOW + timedelta(minutes=1)
    inbox.add(["acme/asked"], "1", "issue_comment:7", 100, later)
    assert (inbox.due_repositories(later), len(inbox.waiting("acme/timed", later))) == (["acme/asked", "acme/timed"], 1)


def test_a_rate_limit_pauses_its_installation_and_no_other(engine):
    inbox = Inbox(engine, DAY)
    for name, installation in (("acme/a", 1), ("acme/b", 1), ("other/c", 2)):
        inbox.add([name], "1", "issues", installation, NOW)
    inbox.repositories.pause("acme/a", NOW + DAY)
    assert (inbox.due_repositories(NOW), len(inbox.due_repositories(NOW + DAY))) == (["other/c"], 3)
