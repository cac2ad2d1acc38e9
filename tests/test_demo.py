"""The demo's own promises. `.ci/run` runs its story to the end."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from tests import demo
from tests.support.transcript import post

ROOT = Path(__file__).parents[1]


def test_a_post_shows_what_github_would_in_80_columns(capsys):
    body = f"- {'word ' * 13}`/stopgap snooze 30d` [a.c:1](https://x/y)\n\n<sub>Hi</sub>\n\n<!-- stopgap:v1 key -->"
    post("Stopgap", body)
    assert capsys.readouterr().out.splitlines()[1:-2] == [
        "  | -" + " word" * 13,
        "  |   `/stopgap snooze 30d` a.c:1",
        "  |",
        "  | Hi",
    ]


def test_it_needs_none_of_the_test_tools():
    script = "import sys, tests.demo; print(*{'pytest', 'hypothesis', 'jsonschema_rs'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT) == b"\n"


def descendants(pid):
    children = [int(id) for file in Path(f"/proc/{pid}/task").glob("*/children") for id in file.read_text().split()]
    return [*children, *(id for child in children for id in descendants(child))]


def is_running(pid):
    with suppress(OSError):
        return bool(Path(f"/proc/{pid}/cmdline").read_bytes())  # that of a process that has ended is empty
    return False


def test_a_step_that_does_not_happen_fails_it(tmp_path):
    script = "from tests import demo; demo.PATIENCE = 0; demo.main()"
    (folder := tmp_path / "tmp").mkdir()
    env = os.environ | {"TMPDIR": str(folder)}
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, env=env, capture_output=True, text=True)
    assert (done.returncode, list(folder.iterdir())) == (1, [])
    assert done.stderr.startswith("error: the demo failed. Stopgap did not find the repository.")


@pytest.mark.skipif(not Path("/proc/thread-self/children").exists(), reason="requires /proc")
def test_it_ignores_the_caller_s_settings_and_ctrl_c_leaves_nothing_behind(tmp_path):
    (folder := tmp_path / "tmp").mkdir()
    (tmp_path / ".gitconfig").write_text("not a config")
    env = os.environ | {"TMPDIR": str(folder), "GITHUB_TOKEN": "wrong", "http_proxy": "not a proxy://"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-m", demo.__name__], cwd=ROOT, env=env, **pipes) as process:
        assert any("Stopgap, on #7" in line for line in process.stdout), process.stderr.read()
        started = descendants(process.pid)
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate()
    assert (process.returncode, errors, list(folder.iterdir())) == (130, "", [])
    assert started
    assert not any(map(is_running, started))
