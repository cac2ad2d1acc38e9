"""The real `stopgap serve`: gunicorn, DBOS and APScheduler in a process of their own."""

import os
import re
import signal
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from urllib.parse import urlsplit

import pytest
import requests

from tests.support.repos import macro
from tests.support.webhooks import SECRET, delivery


def relay(log):
    with suppress(ValueError):  # it is closed once the server is killed
        sys.stderr.writelines(log)


@contextmanager
def serving(interval, port=0):
    env = os.environ | {"PORT": str(port), "STOPGAP_WEBHOOK_SECRET": SECRET, "STOPGAP_SWEEP_INTERVAL": interval}
    command = [sys.executable, "-c", "import bot.cli; bot.cli.main()", "serve", "--host", "127.0.0.1"]
    with subprocess.Popen(command, env=env, stderr=subprocess.PIPE, text=True, start_new_session=True) as process:
        try:
            url = next(found[0] for line in process.stderr if (found := re.findall(r"Listening at: (http\S+)", line)))
            threading.Thread(target=relay, args=[process.stderr], daemon=True).start()
            assert requests.get(f"{url}/healthz", timeout=60).status_code == 200
            yield process, f"{url}/webhook"
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


@pytest.fixture
def issues(hub, repo, code, become_app):
    become_app()
    hub.now = datetime.now(UTC).replace(microsecond=0)
    repo.git_dir, repo.private = str(code.path), True
    source = macro("WORKAROUND_ISSUE_7") + macro("WORKAROUND_ISSUE_8")
    code.commit({"a.c": source, ".github/stopgap.yml": "policy: {reopen_after_days: 0}"})
    return repo.issue(7), repo.issue(8)


def test_it_finds_its_repositories_acts_on_a_webhook_and_repairs_a_missed_one(issues, hub):
    seven, eight = issues
    with serving("365d") as (process, url):
        hub.until(lambda: seven.labels and eight.labels)
        seven.close()
        assert requests.post(url, **delivery("issues", "1", action="closed"), timeout=10).status_code == 202
        hub.until(lambda: "stopgap:outlived" in seven.labels)
        process.terminate()
        assert process.wait(60) == 0
    eight.close()
    with serving("2s"):
        hub.until(lambda: eight.open)
    assert [(issue.reopenings, len(issue.comments)) for issue in issues] == [(1, 2), (1, 2)]


def test_a_job_that_is_killed_between_two_writes_is_finished_after_a_restart(issues, hub):
    seven, eight = issues
    with serving("365d") as (process, url):
        hub.until(lambda: seven.labels and eight.labels)
        hub.fail("POST .*/7/comments", first=lambda: os.killpg(process.pid, signal.SIGKILL))
        seven.close()
        with suppress(requests.ConnectionError):
            requests.post(url, **delivery("issues", "1", action="closed"), timeout=10)
        hub.until(lambda: len(seven.comments) == 2)
    assert not seven.open
    with serving("365d"):
        hub.until(lambda: seven.open)
    assert len(seven.comments) == 2


def test_a_kill_of_the_main_process_alone_frees_the_port_at_once(issues):
    with serving("365d") as (process, url):
        port = urlsplit(url).port
        with socket.create_connection(("127.0.0.1", port), 10) as slow:  # gunicorn would wait for this request
            slow.sendall(b"POST /webhook HTTP/1.1\r\nHost: stopgap\r\nContent-Length: 9\r\n\r\n")
            assert requests.get(url.replace("webhook", "healthz"), timeout=10).ok
            process.kill()
            with suppress(ConnectionResetError):
                assert slow.recv(1) == b""
        with serving("365d", port) as (_, again):
            assert again == url
