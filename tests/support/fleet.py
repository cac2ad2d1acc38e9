"""Real `serve` and `worker` processes, as an operator runs them."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from sqlalchemy import select

from bot.store import open_database, tables
from bot.store.inbox import Inbox
from tests.support.hub import APP_ID
from tests.support.ports import free_port
from tests.support.webhooks import SECRET


class Process:
    def __init__(self, args, env, lease=None):
        shorter = f"import bot.store.leases; bot.store.leases.SECONDS = {lease}; " if lease else ""
        command = [sys.executable, "-c", f"{shorter}import bot.cli; bot.cli.main()", *args]
        self.popen = subprocess.Popen(command, env=env, stderr=subprocess.PIPE, text=True, start_new_session=True)
        self.lines, self._logged = [], threading.Condition()
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self):
        with self.popen.stderr:
            for line in self.popen.stderr:
                with self._logged:
                    self.lines.append(line)
                    self._logged.notify_all()

    def logged(self, text, seconds=120):
        """Waits for a line that holds the text, and gives it."""
        with self._logged:
            line = self._logged.wait_for(lambda: next((line for line in self.lines if text in line), None), seconds)
        assert line, "".join(self.lines[-20:])
        return json.loads(line)

    @property
    def name(self):
        return self.logged("Working as ")["message"].split()[-1]

    def signal(self, number):
        with suppress(ProcessLookupError):
            os.killpg(self.popen.pid, number)

    def kill(self):
        self.signal(signal.SIGKILL)
        self.popen.wait()


class Fleet:
    """Each process has a data folder of its own, as on a machine of its own."""

    def __init__(self, hub, folder, database_url, lease):
        key = rsa.generate_private_key(65537, 2048)
        pem = serialization.Encoding.PEM, serialization.PrivateFormat.TraditionalOpenSSL, serialization.NoEncryption()
        hub.public_key, hub.now = key.public_key(), datetime.now(UTC).replace(microsecond=0)
        self.hub, self.folder, self.lease, self.started = hub, folder, lease, []
        self.engine, port = open_database(database_url), free_port()
        self.inbox = Inbox(self.engine, timedelta(days=366))
        self.url = f"http://127.0.0.1:{port}"
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(("STOPGAP", "GIT", "GH_"))}
        self.env |= {
            "GITHUB_API_URL": hub.url,
            "PORT": str(port),
            "STOPGAP_APP_ID": APP_ID,
            "STOPGAP_PRIVATE_KEY": key.private_bytes(*pem).decode(),
            "STOPGAP_WEBHOOK_SECRET": SECRET,
            "STOPGAP_DATABASE_URL": database_url,
            "STOPGAP_GIT_URL": (folder / "git").as_uri() + "/{repo}",
            "STOPGAP_SWEEP_INTERVAL": "366d",  # or the timer would make up for a lost event
        }

    def _start(self, machine, *args):
        self.started.append(Process(args, self.env | {"STOPGAP_DATA_DIR": str(self.folder / machine)}, self.lease))
        return self.started[-1]

    def serve(self, *args):
        process = self._start("front", "serve", "--host", "127.0.0.1", *args)
        process.logged("Listening at")
        return process

    def worker(self, machine):
        return self._start(machine, "worker")

    def holder(self, lease):
        with self.engine.connect() as connection:
            return connection.scalar(select(tables.leases.c.holder).where(tables.leases.c.name == lease))

    @property
    def waiting(self):
        return self.inbox.backlog(datetime.now(UTC))[0]

    def until(self, condition, seconds=120):
        """For what no request to the stand-in announces. It gives the time that it took."""
        began = time.monotonic()
        while not condition():
            assert time.monotonic() - began < seconds, "".join(line for p in self.started for line in p.lines[-8:])
            with self.hub.changed:
                self.hub.changed.wait_for(lambda: False, 0.2)
        return time.monotonic() - began


@contextmanager
def fleet_of(hub, folder, database_url, lease=None):
    fleet = Fleet(hub, folder, database_url, lease)
    try:
        yield fleet
    finally:
        for process in fleet.started:
            process.kill()
        fleet.engine.dispose()
