"""The demo's own promises. `.ci/run` runs its story to the end."""

import os
import signal
import subprocess
import sys
import tomllib
from contextlib import suppress
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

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


def without_test_tools(first="pass"):
    """The command for a demo that cannot import what only development installs."""
    dev = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]["dev"]
    tools = {canonicalize_name(Requirement(line).name) for line in dev}
    modules = [name for name, homes in packages_distributions().items() if tools & set(map(canonicalize_name, homes))]
    hide = f"import sys; sys.modules.update(dict.fromkeys({modules}))"
    return [sys.executable, "-c", f"{hide}; from tests import demo; {first}; demo.main()"]


def descendants(pid):
    children = [int(id) for file in Path(f"/proc/{pid}/task").glob("*/children") for id in file.read_text().split()]
    return [*children, *(id for child in children for id in descendants(child))]


def is_running(pid):
    with suppress(OSError):
        return bool(Path(f"/proc/{pid}/cmdline").read_bytes())  # that of a process that has ended is empty
    return False


@pytest.mark.server
def test_a_step_that_does_not_happen_fails_it(tmp_path):
    (folder := tmp_path / "tmp").mkdir()
    env = os.environ | {"TMPDIR": str(folder)}
    done = subprocess.run(without_test_tools("demo.PATIENCE = 0"), cwd=ROOT, env=env, capture_output=True, text=True)
    assert (done.returncode, list(folder.iterdir())) == (1, [])
    assert done.stderr.startswith("error: the demo failed. Stopgap did not find the repository.")


@pytest.mark.skipif(not Path("/proc/thread-self/children").exists(), reason="requires /proc")
@pytest.mark.server
def test_it_ignores_the_caller_s_settings_and_ctrl_c_leaves_nothing_behind(tmp_path):
    (folder := tmp_path / "tmp").mkdir()
    (tmp_path / ".gitconfig").write_text("not a config")
    env = os.environ | {"TMPDIR": str(folder), "GITHUB_TOKEN": "wrong", "http_proxy": "not a proxy://", "no_proxy": ""}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(without_test_tools(), cwd=ROOT, env=env, **pipes) as process:
        assert any(line.startswith("== 4.") for line in process.stdout), process.stderr.read()
        started = descendants(process.pid)
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate()
    assert (process.returncode, errors, list(folder.iterdir())) == (130, "", [])
    assert started
    assert not any(map(is_running, started))
