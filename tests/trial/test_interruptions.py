"""However a trial ends, the files come back and no process stays."""

import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.trials import PYTEST, groups, skipped, snapshot

pytestmark = pytest.mark.tool

ROOT = Path(__file__).parents[2]
# It starts a child that ignores SIGTERM. The pipe ends only when both are gone.
WAITING = """\
if run == int(os.environ.get("WAITS_IN", 1)):
    pipe = os.open("../pipe", os.O_WRONLY)
    if not os.fork():
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        os.write(pipe, b"!")
    signal.pause()
"""


@pytest.fixture
def edited(project):
    """With an uncommitted edit, CRLF, a byte-order mark, a mode of its own, and a file that git does not know."""
    tests = skipped(waiting=WAITING)
    project.commit({"test_a.py": tests})
    saved = b"\xef\xbb\xbf" + f"# mine\n{tests}".replace("\n", "\r\n").encode()
    project.write({"test_a.py": saved, "test_new.py": skipped(new="assert run")})
    (project.path / "test_a.py").chmod(0o750)
    return project


@contextmanager
def waiting_trial():
    """Once its test is running. At the end, nothing that it started may be left."""
    os.mkfifo("../pipe")
    words = [sys.executable, "-c", "import bot.cli; bot.cli.main()", "trial", "--", *PYTEST]
    environment = os.environ | {"PYTHONPATH": str(ROOT), "TMPDIR": str(Path.cwd().parent)}
    with subprocess.Popen(words, env=environment, stderr=subprocess.PIPE, text=True) as process:
        try:
            with Path("../pipe").open("rb", buffering=0) as pipe:
                assert pipe.read(1) == b"!"
                assert b"mark.skip" not in Path("test_a.py").read_bytes()
                yield process
                assert pipe.read() == b""
        finally:
            process.kill()


def end(process, number):
    process.send_signal(number)
    return process.communicate()[1]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_restores_the_files_and_ends_every_process(edited, number):
    before = snapshot(edited.path)
    with waiting_trial() as process:
        lifted_at = Path("test_a.py").stat().st_mtime_ns
        said = end(process, number)
    assert process.returncode == 128 + number
    assert f"{number.name} ended the trial. Its edits are undone. No evidence was stored." in said
    assert snapshot(edited.path) == before
    assert Path("test_a.py").stat().st_mtime_ns > lifted_at  # or a build would keep what it made of the lifted file


def test_the_runs_that_ended_before_a_signal_count(edited, trial, monkeypatch):
    monkeypatch.setenv("WAITS_IN", "2")
    with waiting_trial() as process:
        assert "The runs that had ended are stored." in end(process, signal.SIGINT)
    assert groups(trial("--runs", "1", "--", *PYTEST)) == {"can_go": ["test_new", "test_waiting"]}


@pytest.mark.parametrize("has_git", [True, False])
def test_after_a_kill_the_next_command_restores_the_files(edited, stopgap, has_git):
    if not has_git:
        Path(".git").rename("../git")
    before = snapshot(edited.path)
    with waiting_trial() as process:
        end(process, signal.SIGKILL)
    scanned = stopgap("scan", "--format", "json")
    assert "A trial here was killed. Restored 2 files" in scanned.err
    assert len(scanned.markers) == 2
    assert snapshot(edited.path) == before
    assert "trial" not in stopgap("scan").err


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_file_that_was_edited_meanwhile_is_kept_with_a_way_back(edited, stopgap, number):
    file, other = Path("test_a.py"), Path("test_new.py").read_bytes()
    original = file.read_bytes()
    with waiting_trial() as process:
        mine = file.read_bytes() + b"# later\r\n"
        file.write_bytes(mine)
        said = end(process, number) + stopgap("scan").err
    assert (file.read_bytes(), Path("test_new.py").read_bytes()) == (mine, other)
    (way_back,) = re.findall(r"test_a.py was changed during the trial.* run: (.*)", said)
    subprocess.run(way_back, shell=True, check=True)
    assert file.read_bytes() == original + b"# later\r\n"


def test_nothing_else_edits_the_tree_during_a_trial(edited, trial, stopgap, monkeypatch, tmp_path):
    with waiting_trial() as process:
        lifted = snapshot(edited.path)
        monkeypatch.setenv("STOPGAP_DATA_DIR", str(tmp_path / "another"))
        for refused in (trial("--", *PYTEST), stopgap("remove", "--all", "--write")):
            assert refused.code == 1
            assert "error: A trial is running in" in refused.err
        assert "some skips are lifted until it ends" in stopgap("scan").err
        assert snapshot(edited.path) == lifted
        end(process, signal.SIGINT)


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["--build", "echo no compiler; exit 3", "--", *PYTEST], "  | no compiler\nerror: The build exited with 3"),
        (["--", "./missing/pytest"], "./missing/pytest cannot be started"),
    ],
)
def test_an_error_restores_the_files(edited, trial, words, said):
    before = snapshot(edited.path)
    done = trial(*words)
    assert done.code == 2
    assert said in done.err
    assert snapshot(edited.path) == before
