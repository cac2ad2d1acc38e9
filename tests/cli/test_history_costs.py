"""A trial, a removal and a probe read the history only to guard a proof, and only of the markers at stake."""

import sys
from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest

from bot.git import process
from tests.support.reports import case, junit
from tests.support.repos import macro

OF_HISTORY = {"log", "rev-list", "diff-tree", "merge-base", "blame", "show"}
SKIPPED = 'import pytest\n\n\n@pytest.mark.skip(reason="flaky")\ndef test_{}():\n    run()\n'
OFF = "WORKAROUND_ISSUE_7"


def trial(outcome=""):
    runner = f"import sys; open(sys.argv[1], 'w').write({junit(case('test_a', 'test_a', outcome))!r})"
    return "trial", "test_a.py:4", "--platform", "linux", "--", sys.executable, "-S", "-c", runner, "{report}"


@pytest.fixture
def walks(code, stopgap, monkeypatch):
    """Runs Stopgap, and gives its git commands that read the history."""
    monkeypatch.chdir(code.path)
    code.configure("evidence: {passes: 1}")
    code.commit({"test_a.py": SKIPPED.format("a"), "test_b.py": SKIPPED.format("b"), "a.c": macro(OFF, 0)})
    started, command = [], process._command
    monkeypatch.setattr(process, "_command", lambda folder, args: started.append(args) or command(folder, args))

    def run(*args):
        started.clear()
        run.result = stopgap(*args)
        assert (run.result.code, bool(started)) == (0, True), run.result.err
        return [args for args in started if OF_HISTORY.intersection(args)]

    return run


@pytest.fixture
def b_has_passed(walks, code, stopgap, tmp_path):
    yesterday = f'timestamp="{(datetime.now(UTC) - timedelta(1)).isoformat()}"'
    (report := tmp_path / "report.xml").write_text(junit(case("test_b", "test_b"), stamp=yesterday))
    assert stopgap("evidence", "add", report, "--platform", "linux").code == 0
    code.commit({"later.txt": ""})


def test_a_scan_with_dates_is_seen_to_walk(walks):
    assert walks("scan")


@pytest.mark.parametrize("args", [("probe",), ("remove", OFF), ("remove", "test_a.py:4")], ids=" ".join)
def test_these_read_no_history_whatever_another_marker_has_passed(walks, b_has_passed, args):
    assert walks(*args) == []


def test_to_remove_what_the_code_alone_proves_reads_none(walks):
    assert walks("remove", "--all", "--offline") == []
    assert OFF in walks.result.out


def test_a_removal_that_rests_on_passes_looks_for_a_relapse_in_that_file_alone(walks, b_has_passed):
    found = walks("remove", "--all", "--offline")
    assert Counter(word for args in found for word in OF_HISTORY.intersection(args)) == {"merge-base": 2, "log": 1}
    assert [args[args.index("--") :] for args in found if "log" in args] == [("--", "test_b.py")]


@pytest.mark.tool
def test_a_trial_that_frees_nothing_reads_none(walks, b_has_passed):
    assert walks(*trial("<failure/>")) == []
    assert "Still fails: 1" in walks.result.out


@pytest.mark.tool
def test_a_trial_that_frees_a_test_looks_once_at_each_that_its_removal_would_take(walks, b_has_passed):
    logs = [args[args.index("--") + 1 :] for args in walks(*trial()) if "log" in args]
    assert logs == [("test_a.py",), ("test_b.py",)]
    assert "Next, to remove 1 marker, and 2 other proven markers" in walks.result.out
