"""Trials with the real pytest."""

import pytest

from tests.support.trials import PYTEST, groups, skipped, snapshot, whys

pytestmark = pytest.mark.tool


def test_one_trial_tells_stale_broken_flaky_crashing_and_hanging_tests_apart(project, trial, stopgap, ran):
    tests = skipped(
        stale="assert run",
        broken="assert 1 + 1 == 3, 'the sum is off'",
        flaky="assert run == 1",
        crashing="os.kill(os.getpid(), signal.SIGSEGV)",
        hanging="signal.pause()",
    )
    tests += '\n@pytest.mark.skipif("GPU" not in os.environ, reason="needs a GPU")\ndef test_gate():\n    ran("gate")\n'
    project.commit({"test_all.py": tests + "\n\ndef test_ordinary():\n    ran('ordinary')\n"})
    before = snapshot(project.path)

    done = trial("--timeout", "10", "--", *PYTEST, "-x")

    assert groups(done) == {
        "can_go": ["test_stale"],
        "still_fails": ["test_broken", "test_crashing", "test_hanging"],
        "flaky": ["test_flaky"],
    }
    assert whys(done) == {
        "test_stale": "",
        "test_broken": "AssertionError: the sum is off",
        "test_crashing": "It crashed: the command was ended by a signal (Segmentation fault).",
        "test_hanging": "It hung: no end after 10 s.",
        "test_flaky": "Passed 1 time, then: assert 2 == 1",
    }
    # The two broken runs prove nothing of the stale test.
    assert ran() == {"stale": 4, "flaky": 2, "broken": 1, "crashing": 1, "hanging": 2}
    assert snapshot(project.path) == before
    assert done.json["next"] == "stopgap remove --all --write"
    removed = stopgap("remove", "--all", "--write", "--format", "json").json["removed"]
    assert [one["id"] for one in removed] == [one["id"] for one in done.json["can_go"]]


def test_a_failure_before_a_crash_is_not_forgotten(project, trial):
    project.commit({"test_a.py": skipped(once="assert run > 1", crashing="os.abort()")})
    assert groups(trial("--", *PYTEST)) == {"still_fails": ["test_crashing", "test_once"]}
    assert groups(trial("--", *PYTEST)) == {"still_fails": ["test_crashing"], "flaky": ["test_once"]}


def test_results_add_up_and_a_late_crash_blocks_the_proof(project, trial):
    project.commit({"test_a.py": skipped(late="if run == 2: os._exit(1)", stale="assert run")})
    assert groups(trial("--runs", "1", "--", *PYTEST)) == {"unproven": ["test_late", "test_stale"]}
    assert groups(trial("--runs", "1", "--", *PYTEST)) == {"can_go": ["test_stale"], "still_fails": ["test_late"]}
    assert groups(trial("--runs", "1", "--", *PYTEST)) == {"can_go": ["test_stale"], "flaky": ["test_late"]}


def test_a_test_that_the_command_leaves_out_is_not_held_against_its_skip(project, trial):
    project.commit({"unit/test_a.py": skipped(unit="assert run"), "slow/test_b.py": skipped(slow="assert run")})
    first = trial("--runs", "1", "--", *PYTEST, "unit")
    assert whys(first)["test_slow"] == "The command did not run its test."
    assert groups(trial("--", *PYTEST, "slow")) == {"can_go": ["test_slow"], "not_tried": ["test_unit"]}


def test_a_failure_that_was_not_lifted_spoils_nothing(project, trial):
    project.commit({"test_a.py": skipped(stale="assert run"), "test_other.py": "import no_such_module\n"})
    assert groups(trial("--", *PYTEST, "test_other.py", "test_a.py")) == {"can_go": ["test_stale"]}


def test_retries_are_off_in_a_strict_project_with_no_cache(project, trial, ran):
    tests = skipped(marked="assert run > 1", plain="assert run > 1")
    config = "[pytest]\nstrict = true\naddopts = -p pytest_rerunfailures --reruns 3 -p no:cacheprovider\n"
    tests = tests.replace("def test_marked", "@pytest.mark.flaky(reruns=2)\ndef test_marked")
    project.commit({"test_a.py": tests, "pytest.ini": config})
    assert groups(trial("--", *PYTEST)) == {"still_fails": ["test_marked", "test_plain"]}
    assert ran() == {"marked": 1, "plain": 1}


def test_a_skip_in_a_fixture_runs_just_its_users_from_any_folder(project, trial, ran, monkeypatch):
    fixture = "import pytest\n\n@pytest.fixture\ndef db():\n    pytest.skip('broken')\n    return 1\n"
    users = "\n@pytest.mark.parametrize('n', [1, 2])\ndef test_user(db, n):\n    ran('user')\n"
    project.commit({"a b/conftest.py": fixture, "a b/test_a.py": skipped() + users + "def test_no():\n    ran('no')\n"})
    monkeypatch.chdir("a b")
    done = trial("--config", "../.github/stopgap.yml", "--", "env", "PYTHONPATH=src", *PYTEST)
    assert list(groups(done)) == ["can_go"]
    assert ran() == {"user": 4}


@pytest.mark.parametrize(
    ("files", "options", "shown"),
    [
        ({}, ["--no-such-option"], "unrecognized arguments"),
        ({"conftest.py": "import no_such_module\n"}, [], "no_such_module"),
        ({"test_a.py": "import no_such_module\n" + skipped(stale="assert run")}, [], "no_such_module"),
        ({}, ["--collect-only"], "test_stale"),
    ],
)
def test_a_command_that_runs_no_test_is_an_error_and_no_evidence(project, trial, stopgap, files, options, shown):
    project.commit({"test_a.py": skipped(stale="assert run"), **files})
    done = trial("--", *PYTEST, *options)
    assert (done.code, done.out) == (2, "")
    assert shown in done.err
    assert "no test was seen to run" in done.err
    assert stopgap("evidence", "show", "--format", "json").json["reports"] == {}
    assert project.git("diff") == ""


def test_saved_evidence_proves_the_same_elsewhere(project, trial, stopgap, tmp_path, monkeypatch):
    project.commit({"test_a.py": skipped(crashing="if run == 2: os.abort()", stale="assert run")})
    done = trial("--save", tmp_path / "saved", "--repo", "acme/widget", "--", *PYTEST)
    assert groups(done) == {"can_go": ["test_stale"], "flaky": ["test_crashing"]}
    assert done.json["next"] == "stopgap remove --all --write --repo acme/widget"
    assert "is not empty" in trial("--save", tmp_path / "saved", "--", *PYTEST).err

    monkeypatch.setenv("STOPGAP_DATA_DIR", str(tmp_path / "elsewhere"))
    assert stopgap("evidence", "add", tmp_path / "saved", "--platform", "linux").code == 0
    shown = stopgap("evidence", "show", "--format", "json").markers
    assert shown[done.json["can_go"][0]["id"]]["verdict"] == "removable"
    assert shown[done.json["flaky"][0]["id"]]["evidence"]["platforms"][0]["failures"] == 1


def test_a_workaround_is_tried_with_its_reproducer_apart_from_the_skips(project, trial, tmp_path):
    tests = skipped(stale="assert Path('../built').read_text().count('7 1') == 1")
    tests += "\ndef test_bug():\n    assert '7 0' in Path('../built').read_text()\n"
    macro = "#define WORKAROUND_ISSUE_7 1\n#if WORKAROUND_ISSUE_7\nint slow;\n#endif\n"
    project.commit({"test_a.py": tests, "a.h": macro, ".github/stopgap.yml": "evidence: {passes: 1, platforms: [ci]}"})
    options = ("--platform", "ci", "--tests", "test_a.py::test_bug", "--build", "head -1 a.h >> ../built")
    done = trial("WORKAROUND_ISSUE_7", "pytest.mark.skip", *options, "--", *PYTEST)
    assert groups(done) == {"can_go": ["WORKAROUND_ISSUE_7", "test_stale"]}
    assert (tmp_path / "built").read_text() == "#define WORKAROUND_ISSUE_7 1\n#define WORKAROUND_ISSUE_7 0\n"
    assert project.git("status", "--short") == ""
