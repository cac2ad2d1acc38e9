"""The memory that test reports take on their way in. docs/benchmarks.md has the method and the figures. Linux only.

python -m benchmarks.reports folder
python -m benchmarks.reports uploads
"""

import argparse
import os
import random
import re
import subprocess
import sys
import tempfile
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

from bot.settings import Settings
from tests.support.fleet import Fleet, fleet_of
from tests.support.hub import Hub
from tests.support.hub_http import serve
from tests.support.repos import Code

REPOSITORY = "acme/widget"
ALLOWED_GROWTH = 3  # from 30 reports to 300
ALLOWED_MEGABYTES = 1000  # as docs/server.md advises for one `serve`
SKIPPED = 'import pytest\n\n\n@pytest.mark.skip(reason="flaky")\ndef test_case_0():\n    assert run()\n'
# The child says its own peak: the one that its parent is told includes the parent's memory at the fork.
MEASURED = """
import atexit, pathlib, sys, bot.cli
atexit.register(lambda: print(pathlib.Path("/proc/self/status").read_text()))
bot.cli.main()
"""


def report(tests: int, seed: int) -> bytes:
    """One test in a hundred is skipped, at random, so that no two reports have the same results."""
    chance = random.Random(seed)
    cases = []
    for number in range(tests):
        start = f'<testcase classname="tests.test_{number // 500}" name="test_case_{number}" time="0.1"'
        if chance.random() < 0.01:
            cases.append(f"{start}><skipped/></testcase>")
        else:
            cases.append(f"{start}/>")
    return f'<testsuite name="pytest" tests="{tests}">{"".join(cases)}</testsuite>'.encode()


def peak_in(status: str) -> float:
    """In MB."""
    return sum(map(int, re.findall(r"VmHWM:\s*(\d+)", status))) / 1024


def add_folder(reports: int) -> float:
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        Code(root / "code").commit({"tests/test_0.py": SKIPPED})
        (root / "reports").mkdir()
        for seed in range(reports):
            (root / "reports" / f"{seed}.xml").write_bytes(report(5000, seed))
        arguments = ["evidence", "add", f"{name}/reports", "--path", f"{name}/code", "--platform", "linux"]
        env = os.environ | {"STOPGAP_DATA_DIR": f"{name}/data"}
        said = subprocess.check_output([sys.executable, "-c", MEASURED, *arguments], env=env, text=True)
    assert f"Added {reports} reports" in said, said
    print(f"{reports} reports of 5,000 tests: {peak_in(said):.0f} MB")
    return peak_in(said)


def folder() -> bool:
    few = add_folder(30)
    return add_folder(300) < ALLOWED_GROWTH * few


def peak_of_group(leader: int) -> float:
    """The sum of each process's own peak, which is no less than their peak together."""
    total = 0.0
    for status in Path("/proc").glob("[0-9]*/status"):
        with suppress(OSError):  # it has ended
            if os.getpgid(int(status.parent.name)) == leader:
                total += peak_in(status.read_text())
    return total


def upload(fleet: Fleet, body: bytes) -> int:
    headers = {"Authorization": f"Bearer {Settings(fleet.env).upload_token(REPOSITORY)}"}
    request = urllib.request.Request(f"{fleet.url}/evidence/{REPOSITORY}?platform=linux", body, headers)
    with urllib.request.urlopen(request, timeout=900) as answer:
        return int(answer.status)


def uploads() -> bool:
    bodies = [report(560_000, seed) for seed in range(4)]
    with (
        tempfile.TemporaryDirectory() as name,
        serve(Hub()) as hub,
        fleet_of(hub, Path(name), f"sqlite:///{name}/db") as fleet,
    ):
        hub.repo(REPOSITORY)
        Code(fleet.folder / "git" / REPOSITORY).commit({"tests/test_0.py": SKIPPED})
        server = fleet.serve()
        server.logged("Working as ")
        print(f"Idle: {peak_of_group(server.popen.pid):.0f} MB")
        with ThreadPoolExecutor(len(bodies)) as pool:
            statuses = list(pool.map(partial(upload, fleet), bodies))
        print(f"Four uploads of {len(bodies[0]) / 1e6:.0f} MB, {statuses}: {peak_of_group(server.popen.pid):.0f} MB")
        fleet.until(lambda: not fleet.waiting, seconds=900)
        peak = peak_of_group(server.popen.pid)
        print(f"With the sweep that reads them: {peak:.0f} MB")
    return set(statuses) == {202} and peak < ALLOWED_MEGABYTES


def main() -> None:
    modes = {"folder": folder, "uploads": uploads}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mode", choices=modes)
    if not modes[parser.parse_args().mode]():
        sys.exit("A target was missed.")


if __name__ == "__main__":
    main()
