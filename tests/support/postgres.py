"""A real Postgres server of its own, on loopback."""

import glob
import os
import shutil
import subprocess
import tempfile
import uuid
from contextlib import contextmanager
from pathlib import Path

import psycopg

from tests.support.ports import free_port
from tests.support.tools import program

PASSWORD = "a-database-password"


class Postgres:
    def __init__(self, folder):
        self._folder, self._port = folder, free_port()
        self._control = program(max(glob.glob("/usr/lib/postgresql/*/bin/pg_ctl"), default="pg_ctl"))  # noqa: PTH207
        self._user = "postgres" if os.geteuid() == 0 else None  # it will not run as root
        if self._user:
            shutil.chown(folder, self._user)
        self._run("initdb", "-o", "--auth=trust --username=stopgap --no-sync --encoding=UTF8 --locale=C")

    def _run(self, *args):
        command = [self._control, *args, "--silent", "--pgdata", self._folder / "data"]
        subprocess.run(command, user=self._user, cwd=self._folder, check=True)

    def start(self):
        options = f"-h 127.0.0.1 -p {self._port} -k {self._folder}"
        self._run("start", "--wait", "--log", self._folder / "log", "-o", options)

    def crash(self):
        self._run("stop", "--mode=immediate")

    def new_database(self):
        server, name = f"postgresql://stopgap:{PASSWORD}@127.0.0.1:{self._port}", f"t{uuid.uuid4().hex}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{server}/{name}"


@contextmanager
def running_postgres():
    with tempfile.TemporaryDirectory(prefix="stopgap-postgres-") as folder:  # one that its own user can reach
        server = Postgres(Path(folder))
        server.start()
        try:
            yield server
        finally:
            if (Path(folder) / "data/postmaster.pid").exists():
                server.crash()
