"""Real pytest runs the probes of made-up projects. Exactly the stale skips are proved."""

import os
import re
import shlex
import subprocess
import sys
from dataclasses import replace

import pytest

from tests.support.pytest_projects import RUNS, project

pytestmark = pytest.mark.tool

RERUNS = ("-p", "pytest_rerunfailures", "--reruns=1")
WORKERS = ("-p", "xdist.plugin", "-n1")  # with which a crash ends one test, and not the run


class Trial:
    def __init__(self, stopgap, code, folder):
        self._stopgap, self._code, self._folder = stopgap, code, folder

    def stopgap(self, *args):
        result = self._stopgap(*args, "--repo", "acme/widget", "--offline")
        assert result.code == 0, result.err
        return result

    def run(self, name, number, options, *facts):
        report = self._folder / f"{name}{number}.xml"
        env = os.environ | {"RUN": str(number), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONDONTWRITEBYTECODE": "1"}
        command = [sys.executable, "-m", "pytest", "--tb=no", "--assert=plain", "-p", "no:cacheprovider", *options]
        done = subprocess.run([*command, f"--junitxml={report}"], cwd=self._code.path, env=env, capture_output=True)
        assert done.returncode in (0, 1, 3), done.stdout + done.stderr
        self.stopgap("evidence", "add", report, "--path", self._code.path, "--platform", "linux", *facts)

    def probe(self, options):
        """Runs the tests that the probe names, and takes it back."""
        manifest, patch = self._folder / "probe.json", self._folder / "probe.patch"
        made = self.stopgap("probe", self._code.path, "--manifest", manifest, "--format", "json").json
        patch.write_text(made["patch"])
        self._code.git("apply", patch)
        for number in range(RUNS):
            self.run("probe", number, [*options, *shlex.split(made["filters"]["pytest"])], "--manifest", manifest)
        self._code.git("checkout", ".")

    def markers(self):
        markers = self.stopgap("sweep", self._code.path, "--no-history", "--format", "json").markers.values()
        return [marker for marker in markers if marker["kind"] == "skip" and not marker["gate"]]

    def skips(self):
        """By folder, pytest's own mark or call."""
        return {folder_of(marker): marker for marker in self.markers() if marker["name"].startswith("pytest.")}

    def wrongly_proved_uses(self, files, cases):
        """A use of a mark's name or of a helper is a marker too, and governs only the test that it is on."""
        wrong = []
        for marker in self.markers():
            if not marker["name"].startswith("pytest.") and marker["verdict"] in ("removable", "narrowable"):
                site = marker["sites"][0]
                fate = re.search(rf"(?s)def {site['test']}\(.*?meet\('(.*?):", files[site["path"]])[1]
                if not replace(cases[folder_of(marker)], fate=fate).is_stale:
                    wrong.append(site)
        return wrong


def folder_of(marker):
    return marker["sites"][0]["path"].partition("/")[0]


def proved(skips):
    return {folder for folder, marker in skips.items() if marker["verdict"] in ("removable", "narrowable")}


@pytest.fixture
def trial(stopgap, code, tmp_path):
    return Trial(stopgap, code, tmp_path)


@pytest.mark.parametrize(("seed", "options"), [(1, ()), (2, RERUNS), (3, ()), (4, RERUNS), (5, (*WORKERS, *RERUNS))])
def test_exactly_the_stale_skips_are_proved(trial, code, seed, options):
    files, cases = project(seed, crashes="-n1" in options)
    code.commit(files)
    trial.probe(options)
    skips = trial.skips()
    assert skips.keys() == cases.keys()
    assert [cases[folder] for folder in proved(skips) if not cases[folder].is_stale] == []
    assert trial.wrongly_proved_uses(files, cases) == []
    stale = [case for case in cases.values() if case.can_be_proved]
    assert [(case, skips[case.folder].get("evidence")) for case in stale if case.folder not in proved(skips)] == []
    assert 3 <= len(stale) <= len(cases) - 3


def test_ordinary_runs_prove_no_skip_that_is_needed(trial, code):
    files, cases = project(7, crashes=False)
    code.commit(files)
    for number in range(RUNS):
        trial.run("ordinary", number, ())
    skips = trial.skips()
    assert sum("evidence" in marker for marker in skips.values()) >= 3
    assert [cases[folder] for folder in proved(skips) if not cases[folder].is_stale] == []
    assert trial.wrongly_proved_uses(files, cases) == []


def test_a_crash_that_leaves_no_report_blocks_every_proof_and_fails_no_test(trial, code):
    files, cases = project(8, crashes=True)
    code.commit(files)
    trial.probe(())
    skips = trial.skips()
    assert proved(skips) == set()
    rows = [row for case in cases.values() if case.can_be_proved for row in skips[case.folder]["evidence"]["platforms"]]
    assert {(row["passes"], row["failures"], row["missing"]) for row in rows} == {(RUNS - 1, 0, 1)}
