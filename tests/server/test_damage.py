"""A damaged database is never deleted. Whatever meets it names the file and the way out."""

import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
import requests

from tests.server.test_serve import issues, serving  # noqa: F401
from tests.support.server import Server
from tests.support.webhooks import delivery

TEXT = b"This is no database. " * 400
REPORT = '<testsuite><testcase classname="test_a" name="test_one"/></testsuite>'


def overwrite(file):
    file.parent.mkdir(exist_ok=True)
    file.write_bytes(TEXT)


def spoil_a_table(file):
    with closing(sqlite3.connect(file)) as connection:
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        pages = connection.execute("SELECT rootpage FROM sqlite_master WHERE tbl_name LIKE '%reports'").fetchall()
    with file.open("r+b") as opened:
        for (page,) in pages:
            opened.seek((page - 1) * 4096)
            opened.write(TEXT[:4096])


def spoil_a_value(file):
    with closing(sqlite3.connect(file)) as connection, connection:
        (table,) = connection.execute("SELECT name FROM sqlite_master WHERE name LIKE '%results'").fetchone()
        connection.execute(f"UPDATE {table} SET data = substr(data, 1, 20)")


@pytest.fixture
def file(tmp_path):
    return tmp_path / "data/stopgap.db"


@pytest.mark.parametrize("harm", [overwrite, spoil_a_table, spoil_a_value])
def test_doctor_fails_a_sweep_goes_on_and_the_file_stays(stopgap, code, repo, file, tmp_path, harm):
    code.commit({"test_a.py": "import pytest\n\n@pytest.mark.skip(reason='flaky')\ndef test_one(): pass\n"})
    (tmp_path / "report.xml").write_text(REPORT)
    where = (code.path, "--repo", "acme/widget")
    add = ("evidence", "add", tmp_path / "report.xml", "--platform", "linux", "--path", *where)
    assert stopgap(*add).code == 0
    harm(file)

    doctor, sweep = stopgap("doctor"), stopgap("sweep", *where, "--apply")
    assert (doctor.code, sweep.code) == (1, 0)
    for said in (doctor.out, " ".join(sweep.err.split())):
        assert f"The database {file} " in said
        assert "move it away with its -wal and -shm files" in said
    assert repo.dashboard
    assert stopgap("doctor").code == 1
    if harm is overwrite:
        assert (stopgap(*add).code, file.read_bytes()) == (2, TEXT)


def test_doctor_finds_a_damaged_queue(stopgap, hub, file):
    overwrite(queue := file.with_suffix(".db.jobs"))
    result = stopgap("doctor")
    assert (result.code, queue.read_bytes()) == (1, TEXT)
    assert f"The database {queue} is damaged: file is not a database." in result.out


@pytest.mark.parametrize(("name", "harm"), [("stopgap.db", spoil_a_table), ("stopgap.db.jobs", overwrite)])
def test_readyz_finds_damage_that_comes_while_it_runs(hub, tmp_path, monkeypatch, name, harm):
    monkeypatch.setattr("bot.server.damage_watch._WAIT_SECONDS", 60)
    server = Server(hub, tmp_path / "stopgap.db")
    assert server.client.get("/readyz").status_code == 200
    harm(tmp_path / name)
    answer = server.client.get("/readyz")
    assert answer.status_code == 503
    assert answer.json["error"].startswith(f"The database {name} is damaged")


@pytest.mark.parametrize(("name", "stored"), [("stopgap.db", 503), ("stopgap.db.jobs", 202)])
def test_serve_stays_up_and_says_so_and_the_way_out_works(issues, hub, file, name, stored):  # noqa: F811
    overwrite(damaged := file.with_name(name))
    with serving("365d") as (_, url):
        assert requests.post(url, **delivery("issues", "1", action="closed"), timeout=30).status_code == stored
        answer = requests.get(url.replace("webhook", "readyz"), timeout=30)
        assert (answer.status_code, f"{name} is damaged" in answer.text) == (503, True)
    assert damaged.read_bytes() == TEXT
    damaged.rename(damaged.with_name("kept"))
    with serving("365d") as (_, url):
        hub.until(lambda: issues[0].labels)
        assert requests.get(url.replace("webhook", "readyz"), timeout=30).ok


def test_a_queue_that_is_damaged_under_a_worker_is_logged_once(issues, file):  # noqa: F811
    """The spy tells of each complaint of DBOS's, so that the test can wait for some."""
    spy = (
        "import logging, sys, bot.cli, bot.server.worker as worker; worker._DAMAGED_SECONDS = 0\n"
        "logging.getLogger('dbos').addFilter(lambda record: sys.stderr.write('tried\\n'))\n"
        "bot.cli.main()"
    )
    said = []
    with subprocess.Popen([sys.executable, "-c", spy, "worker"], stderr=subprocess.PIPE, text=True) as process:
        try:
            next(line for line in process.stderr if "swept 2 markers" in line)
            with closing(sqlite3.connect(queue := file.with_suffix(".db.jobs"))) as connection:
                while connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                    pass  # it is busy
            overwrite(queue)
            for line in process.stderr:
                said.append(line)
                if said.count("tried\n") > 20 and any("is damaged" in one for one in said):
                    break
        finally:
            process.kill()
    logged = [line for line in said if line != "tried\n"]
    assert [f"{queue} is damaged" in line for line in logged] == [True], logged


def test_a_worker_with_a_damaged_queue_ends_with_one_line(issues, file):  # noqa: F811
    overwrite(file.with_suffix(".db.jobs"))
    command = [sys.executable, "-c", "import bot.cli; bot.cli.main()", "worker"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (done.returncode, "Traceback" in done.stderr) == (2, False)
    assert "It is only the job queue, so nothing is lost." in done.stderr
