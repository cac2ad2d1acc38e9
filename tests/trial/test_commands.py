"""Which commands a trial knows, what it leaves untried, and any other command by its placeholders."""

import shlex
import sys
from pathlib import Path

import pytest

from bot.errors import StopgapError
from bot.flows.trial.commands import recognise
from tests.support.trials import groups, skipped, whys

# It runs the tests of a gtest filter, and tells nothing of the one that was running when it died.
RUNNER = """\
import os, sys
report, names = sys.argv[1], [name.partition(".")[2] for name in sys.argv[2].split(":")]
with open(os.environ["RUN_LOG"], "a") as log:
    log.write("start\\n")
if "Crash" in names or {"Left", "Right"} <= set(names):
    os.abort()
cases = "".join(f'<testcase classname="Conv" name="{name}"/>' for name in names)
open(report, "w").write(f"<testsuite>{cases}</testsuite>")
"""
OWN = (sys.executable, "-S", "run.py", "{report}", "{filter}")


def gtests(*names):
    tests = (f'TEST(Conv, {name}) {{\n  GTEST_SKIP() << "broken";\n  run();\n}}\n' for name in names)
    return {"conv_test.cpp": "".join(tests), "run.py": RUNNER}


def known(line):
    command, driver = recognise(shlex.split(line), Path("/project"), Path("/project"), {})
    return driver.name, shlex.join(command.words)


@pytest.mark.parametrize(
    "wrapper",
    [
        "",
        "python3.12 -X dev -m",
        ".venv/bin/python -m coverage run -m",
        "uv run",
        "uv run --with pytest --python 3.12 --frozen",
        "uv run -- python -m",
        "poetry run",
        "conda run -n pytest",
        "env -u HOME A=1",
        "A=1 timeout 5m xvfb-run -a",
    ],
)
def test_a_runner_is_known_behind_a_wrapper(wrapper):
    assert known(f"{wrapper} pytest -k pytest") == ("pytest", "pytest -k pytest")


@pytest.mark.parametrize(
    "line", ["make pytest", "uv run ./check pytest", "python check.py pytest", "python -m tox pytest"]
)
def test_an_argument_is_not_taken_for_the_runner(line):
    with pytest.raises(StopgapError, match=r"It knows .*pytest.*\{report\}"):
        known(line)


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["pytest"], "after `--`"),
        (["--runs", "0", "--", "pytest"], "--runs"),
        (["--platform", "", "--", "pytest"], "The platform is ''"),
        (["--tests", "test_a", "--", "pytest"], "Name the workaround too"),
        (["WORKAROUND_ISSUE_7", "--", "pytest"], "Name its reproducer with --tests"),
        (["--", "./run", "{filter}"], "has no {report}"),
        (["--", "./run", "{report}", "{filter:cobol}"], "takes one name"),
        (["--", "./run", "{report}", "{filter}"], "takes effect only after a build"),
        (["--build", "true", "--", "./run", "{report}", "{filter}"], "The skips have filters for gtest and pytest"),
    ],
)
def test_a_mistake_says_what_to_do(project, trial, words, said):
    macro = "#define WORKAROUND_ISSUE_7 1\n"
    project.commit({"test_a.py": skipped(stale="assert run"), "a.h": macro, **gtests("Stale")})
    done = trial(*words)
    assert (done.code, project.git("status", "--short")) == (2, "")
    assert said in done.err


def test_a_skip_that_cannot_be_proven_here_is_not_lifted_and_nothing_runs(project, trial):
    tests = """\
        import sys, pytest

        @pytest.mark.xfail(sys.platform == "win32", reason="broken")
        def test_windows():
            assert sys.path

        def test_unwritten():
            pytest.skip("broken")
    """
    project.commit({"test_a.py": tests, **gtests("Stale")})
    done = trial("--platform", "linux", "--build", "exit 1", "--", "./missing/pytest")
    assert list(groups(done)) == ["not_tried"]
    assert whys(done)["test_windows"] == "It applies on windows, and --platform is linux."
    assert whys(done)["test_unwritten"].startswith("It cannot be lifted: the test has nothing else in it")
    assert whys(done)["Conv.Stale"] == "Its tests are not of the kind that pytest runs."


@pytest.mark.tool
def test_halving_singles_out_a_crash(project, trial):
    project.commit(gtests("A", "B", "Crash", "D", "E"))
    done = trial("--build", "true", "--", *OWN)
    assert groups(done) == {"can_go": ["Conv.A", "Conv.B", "Conv.D", "Conv.E"], "still_fails": ["Conv.Crash"]}


@pytest.mark.tool
def test_tests_that_crash_only_together_are_not_proven_apart(project, trial):
    project.commit(gtests("A", "B", "Left", "Right"))
    done = trial("--build", "true", "--", *OWN)
    assert {group: tests for group, tests in groups(done).items() if group != "flaky"} == {
        "can_go": ["Conv.A", "Conv.B"]
    }
    assert "Run with 1 other, and not again with fewer, it crashed" in whys(done)["Conv.Left"]


@pytest.mark.tool
def test_a_command_that_never_reports_is_given_up_soon(project, trial, ran):
    project.commit(gtests(*(f"T{number}" for number in range(16))))
    done = trial(
        "--build", "true", "--", "sh", "-c", 'echo start >> "$RUN_LOG"; echo {report} {filter} >/dev/null; exit 1'
    )
    assert done.code == 2
    assert "no test was seen to run" in done.err
    assert ran()["start"] == 8


@pytest.mark.tool
def test_a_name_in_a_shells_script_stays_text(project, trial, tmp_path):
    project.commit({"a.test.js": "it.skip('a $(touch made) `touch made`; b', () => { run(); });\n"})
    trial("--", "sh", "-c", "printf %s {filter} > ../filter; echo '<testsuite/>' > {report}")
    assert "`touch made`; b" in (tmp_path / "filter").read_text()
    assert not Path("made").exists()


def test_a_config_cannot_name_a_command(project, trial):
    project.commit({"test_a.py": skipped(stale="assert run"), ".github/stopgap.yml": "trial: {command: touch made}"})
    assert trial().code == trial("--", "pytest").code == 2
    assert not Path("made").exists()
