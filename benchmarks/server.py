"""Loads the real server, against the GitHub stand-in. docs/benchmarks.md has the method and the figures.

python -m benchmarks.server webhooks [--database postgres]
python -m benchmarks.server scale [--database postgres]
"""

import argparse
import http.client
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager, nullcontext, suppress
from datetime import UTC, datetime
from multiprocessing import get_context
from pathlib import Path

from flask import Flask, request

from bot.store.totals import Totals
from tests.support.fleet import Fleet, Process, fleet_of
from tests.support.hub import Hub, Issue
from tests.support.hub_http import serve
from tests.support.ports import free_port
from tests.support.postgres import running_postgres
from tests.support.repos import Code, macro
from tests.support.webhooks import delivery

RATE, SECONDS, BUSY_REPOSITORIES = 100, 60, 20
ALLOWED_P99, ALLOWED_DRAIN, ALLOWED_GROWTH = 100, 60, 1.25  # milliseconds; seconds; of the cost of one repository
FILLER = {f"field_{number}": "x" * 60 for number in range(100)}  # a real payload has about 8 kB

bare = Flask("bare")


@bare.post("/webhook")
def accept() -> tuple[str, int]:
    request.get_data()
    return "", 202


@contextmanager
def installation(database: str, repositories: int, markers: int) -> Iterator[tuple[Fleet, list[Issue]]]:
    """Small repositories, each with some workarounds and their open issues."""
    tickets = range(1, markers + 1)
    with (
        tempfile.TemporaryDirectory() as name,
        running_postgres() if database == "postgres" else nullcontext() as postgres,
        serve(Hub()) as hub,
        fleet_of(hub, Path(name), postgres.new_database() if postgres else f"sqlite:///{name}/db") as fleet,
    ):
        issues = []
        for index in range(repositories):
            repo = hub.repo(f"acme/r{index}")
            issues += [repo.issue(number) for number in tickets]
            files = {f"{number}.c": macro(f"WORKAROUND_ISSUE_{number}", comment=repo.name) for number in tickets}
            Code(fleet.folder / "git" / repo.name).commit(files)
        yield fleet, issues


def load(port: int) -> tuple[list[float], Counter[int]]:
    """At a fixed rate, each on a new connection. A time runs from when its request was due, so a stall hides none."""

    def send(due: float, body: bytes, headers: dict[str, str]) -> tuple[float, int]:
        connection, status = http.client.HTTPConnection("127.0.0.1", port, timeout=10), 0
        with suppress(OSError):
            connection.request("POST", "/webhook", body, headers)
            status = connection.getresponse().status
        connection.close()
        return (time.monotonic() - due) * 1000, status

    def event(index: int) -> dict:
        repository = {"full_name": f"acme/r{index % BUSY_REPOSITORIES}", "default_branch": "main", **FILLER}
        name, details = ("push", {"ref": "refs/heads/main"}) if index % 3 else ("issues", {"action": "closed"})
        return delivery(name, f"load-{index}", repository=repository, **details)

    events, sent = [event(index) for index in range(RATE * SECONDS)], []
    began = time.monotonic()
    with ThreadPoolExecutor(200) as pool:
        for index, one in enumerate(events):
            time.sleep(max(0, (due := began + index / RATE) - time.monotonic()))
            sent.append(pool.submit(send, due, one["data"], one["headers"]))
    return [future.result()[0] for future in sent], Counter(future.result()[1] for future in sent)


def measure_load(title: str, port: int) -> bool:
    with ProcessPoolExecutor(1, get_context("spawn")) as apart:  # from the stand-in, which is busy in this process
        times, statuses = apart.submit(load, port).result()
    median, p99 = statistics.median(times), statistics.quantiles(times, n=100)[98]
    print(f"{title}: {dict(statuses)}, median {median:.1f} ms, p99 {p99:.1f} ms, most {max(times):.0f} ms")
    return set(statuses) == {202} and p99 < ALLOWED_P99


def webhooks(database: str) -> bool:
    port = free_port()
    command = [sys.executable, "-m", "gunicorn", "--threads=8", "--no-control-socket", f"--bind=127.0.0.1:{port}"]
    with subprocess.Popen([*command, "benchmarks.server:bare"], stderr=subprocess.DEVNULL) as server:
        try:
            wait_until_answering(port)
            measure_load("A bare Flask route", port)
        finally:
            server.terminate()
    with installation(database, BUSY_REPOSITORIES, markers=3) as (fleet, issues):
        fleet.serve()
        fleet.until(lambda: all(issue.labels for issue in issues) and not fleet.waiting)
        closing = threading.Timer(SECONDS / 2, close_all, [fleet.hub, issues])  # so that the workers write, too
        closing.start()
        quick = measure_load("Stopgap", int(fleet.env["PORT"]))
        seconds = fleet.until(lambda: not fleet.waiting, 600)
        noticed = sum("stopgap:outlived" in issue.labels for issue in issues)
        sweeps = Totals(fleet.engine).all()["jobs:done"] - BUSY_REPOSITORIES
    print(f"Worked off {seconds:.1f} s later, by {sweeps:.0f} sweeps; {noticed} of {len(issues)} closings noticed")
    return quick and seconds < ALLOWED_DRAIN and noticed == len(issues)


def close_all(hub: Hub, issues: list[Issue]) -> None:
    with hub.changed:
        for issue in issues:
            issue.close()


def wait_until_answering(port: int) -> None:
    for _ in range(300):
        with suppress(OSError):
            connection = http.client.HTTPConnection("127.0.0.1", port, timeout=30)
            connection.request("GET", "/")
            return connection.getresponse().close()
        time.sleep(0.1)
    sys.exit("The bare route did not start.")


def processor_seconds(worker: Process) -> float:
    """With git's. Linux only."""
    fields = Path(f"/proc/{worker.popen.pid}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


def costs(database: str, repositories: int) -> list[float]:
    """Processor time for each repository: in its first sweep, and in one with nothing changed."""
    with installation(database, repositories, markers=1) as (fleet, issues):
        worker, found = fleet.worker("worker"), []
        worker.logged("Working as")
        for round, title in enumerate(("first", "again"), 1):
            used, asked = processor_seconds(worker), len(fleet.hub.requests)
            if round > 1:
                fleet.inbox.add(list(fleet.hub.repos), "again", "timer", None, datetime.now(UTC))
            wanted = round * repositories
            seconds = fleet.until(lambda wanted=wanted: Totals(fleet.engine).all().get("jobs:done", 0) >= wanted, 3600)
            found.append((processor_seconds(worker) - used) / repositories)
            status = Path(f"/proc/{worker.popen.pid}/status").read_text()
            print(
                f"{repositories} repositories, {title}: for each, {seconds / repositories * 1000:.0f} ms,"
                f" {found[-1] * 1000:.0f} ms of processor,"
                f" {(len(fleet.hub.requests) - asked) / repositories:.1f} requests;"
                f" {int(status.partition('VmHWM:')[2].split()[0]) // 1024} MB in all"
            )
        assert all(issue.labels for issue in issues)
    return found


def scale(database: str) -> bool:
    few, many = costs(database, 100), costs(database, 1000)
    return all(more <= less * ALLOWED_GROWTH for less, more in zip(few, many, strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mode", choices=["webhooks", "scale"])
    parser.add_argument("--database", choices=["sqlite", "postgres"], default="sqlite")
    args = parser.parse_args()
    sys.exit(0 if {"webhooks": webhooks, "scale": scale}[args.mode](args.database) else "A target was missed.")


if __name__ == "__main__":
    main()
