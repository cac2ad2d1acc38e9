"""A sweep of the Action, with an empty data folder, adds up the trials that workflows left as artifacts."""

import re
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

from bot.cli import action
from bot.results import bundle
from tests.support.hub_actions import annotations, storage, zipped
from tests.support.hub_http import Quiet
from tests.support.trial_artifacts import upload_trial
from tests.support.workflows import Runner, upload

SKIPPED = 'TEST(Conv, Large) {\n  GTEST_SKIP() << "https://github.com/acme/widget/issues/7";\n  run();\n}\n'


@dataclass
class Swept:
    status: int
    log: str
    summary: str
    requests: int  # for runs and artifacts

    @property
    def passes(self):
        return {name: int(passes) for name, passes in re.findall(r"`([\w+]+)`: (\d+) passed", self.summary)}

    @property
    def verdict(self):
        heading_or_aside = r"(?m)^([A-Z]+) \(1\)|STILL FAILS \(1\)\s+\S+\s+\[(\w+)"
        return "".join(re.findall(heading_or_aside, self.log)[0]).lower()


class Nights:
    def __init__(self, hub, code, folder, monkeypatch, capsys):
        self.hub, self._folder, self._monkeypatch, self._capsys = hub, folder, monkeypatch, capsys
        self._runner = Runner(hub, code, folder)

    def trial(self, fields=(), **outcomes):
        """The next night's run, as far as its matrix."""
        self.hub.wait(days=1)
        run = self._runner.start(**dict(fields))
        for platform, outcome in outcomes.items():
            upload_trial(self.hub, run, platform, outcome)
        return run

    def sweep(self, run=None, trials="stopgap-trial.yml"):
        """As the last job of that run, or else in another workflow."""
        shutil.rmtree(self._folder / "data", ignore_errors=True)
        output, summary = self._folder / "output", self._folder / "summary"
        output.write_text("")
        env = {"TOKEN": "actions-token", "REPOSITORY": "acme/widget", "EVENT_NAME": "schedule"}
        for name, value in (env | {"OUTPUT": output, "STEP_SUMMARY": summary, "RUN_ID": run.id if run else 1}).items():
            self._monkeypatch.setenv(f"GITHUB_{name}", str(value))
        self._monkeypatch.setenv("RUNNER_TEMP", str(self._folder))
        self._monkeypatch.setenv("INPUT_TRIALS", trials)
        self.hub.requests.clear()
        status = action.run()
        outputs = dict(line.split("=", 1) for line in output.read_text().splitlines())
        if run:
            run.conclusion = "success"
        if run and outputs:
            run.artifacts = [one for one in run.artifacts if one.name != outputs["artifact"]]
            upload(self.hub, run, outputs["artifact"], zipped({bundle.FILE: Path(outputs["path"]).read_bytes()}))
        requests = sum("/actions/" in line for line in self.hub.requests)
        return Swept(status, self._capsys.readouterr().out, summary.read_text(), requests)

    def night(self, **outcomes):
        return self.sweep(self.trial(**outcomes))


ENDED = {"conclusion": "success"}


@pytest.fixture
def nights(hub, repo, code, tmp_path, monkeypatch, capsys):
    repo.git_dir = str(code.path)
    code.commit({"conv_test.cpp": SKIPPED, ".github/stopgap.yml": "evidence: {passes: 2, days: 10}"})
    repo.issue(7)
    with storage(hub, Quiet):
        yield Nights(hub, code, tmp_path, monkeypatch, capsys)


def test_each_trial_counts_once_and_a_night_costs_the_same_however_many_came_before(nights, hub):
    for _ in range(6):
        nights.trial(ENDED, linux="passed", macos="passed")
    first = nights.night(linux="passed", macos="passed")
    assert (first.passes, first.verdict) == ({"linux": 7, "macos": 7}, "removable")
    second = nights.night(linux="passed", macos="passed")
    assert (second.passes, second.requests) == ({"linux": 8, "macos": 8}, 4 + 2)
    again = nights.sweep()
    assert (again.passes, again.requests, hub.writes) == (second.passes, 3, [])


def test_a_sweep_with_no_trials_asks_for_none_and_takes_nothing_back(nights, hub):
    nights.trial(ENDED, linux="passed")
    nights.night(linux="passed")
    swept = nights.sweep(trials="")
    assert (swept.verdict, swept.requests, hub.writes) == ("removable", 0, [])


def test_results_outlast_their_artifacts_and_age_by_the_configs_days(nights, hub):
    first = nights.trial(linux="failed")
    nights.sweep(first)
    nights.night(linux="passed")
    for artifact in first.artifacts:
        artifact.data = None
    assert nights.night(linux="passed").verdict == "tracked"
    hub.wait(days=8, hours=1)
    assert nights.sweep().verdict == "removable"
    hub.wait(days=3)
    assert nights.sweep().verdict == "tracked"


def test_a_platform_that_has_gone_quiet_is_still_owed(nights, hub):
    nights.night(linux="passed", macos="failed")
    hub.wait(days=20)
    nights.night(linux="passed")
    swept = nights.night(linux="passed")
    assert (swept.passes, swept.verdict) == ({"linux": 2, "macos": 0}, "tracked")


def test_only_the_default_branchs_own_ended_runs_count(nights, hub):
    nights.night(linux="passed")
    others = [
        ENDED | {"home": "bob/widget", "event": "push"},
        ENDED | {"home": "bob/widget", "event": "pull_request"},
        ENDED | {"event": "pull_request"},
        ENDED | {"event": "pull_request_target"},
        ENDED | {"event": "workflow_run"},
        ENDED | {"event": "workflow_dispatch", "branch": "topic"},
        {},
    ]
    for fields in others:
        run = nights.trial(fields, linux="passed")
        upload(hub, run, "stopgap.results", run.artifacts[0].data)
    swept = nights.sweep()
    assert (swept.passes, swept.requests) == ({"linux": 1}, 3)


def test_a_bad_artifact_is_named_and_the_others_count(nights, hub):
    nights.night(linux="passed")
    run = nights.trial(linux="passed", cut="passed", expired="passed")
    run.artifacts[1].data, run.artifacts[2].data = run.artifacts[1].data[:-30], None
    upload_trial(hub, run, "elsewhere", "passed", commit="a" * 40)
    upload(hub, run, "stopgap.trial.1.odd.1", zipped({bundle.FILE: '{"stopgap_results": 1, "reports": []}'}))
    upload(hub, run, "stopgap.results", b"damaged")
    swept = nights.sweep(run)
    assert (swept.status, swept.passes, len(annotations(swept.log)["warning"])) == (0, {"linux": 2}, 5)


@pytest.mark.parametrize("fault", ["outage", "newer"])
def test_the_passes_do_not_count_while_a_failure_may_be_unread(nights, hub, fault):
    nights.night(linux="passed")
    run = nights.trial(linux="passed", macos="failed")
    failure = run.artifacts[1]
    whole = failure.data
    if fault == "outage":
        hub.fail(f"GET .*/{failure.id}/zip", 502)
    else:
        failure.data = zipped({bundle.FILE: '{"stopgap_results": 2}'})
    swept = nights.sweep(run)
    assert (swept.status, swept.passes, swept.verdict) == (1, {"linux": 1}, "tracked")
    failure.data = whole
    assert nights.sweep().verdict == "narrowable"


def test_more_than_one_sweep_may_read_is_read_over_several(nights, monkeypatch):
    monkeypatch.setattr("bot.flows.evidence.trials._MOST_REQUESTS", 8)
    for _ in range(4):
        nights.trial(ENDED, linux="passed")
    first = nights.night(linux="passed")
    assert (first.status, first.passes, "goes on from here" in first.log) == (1, {}, True)
    assert nights.night(linux="passed").passes == {"linux": 6}


def test_a_job_that_is_run_again_adds_to_the_first_attempt(nights, hub):
    run = nights.trial(linux="passed", macos="failed")
    nights.sweep(run)
    run.attempt, run.conclusion = 2, None
    upload_trial(hub, run, "macos", "passed", "passed")
    swept = nights.sweep(run)
    assert (swept.passes, "1 failed" in swept.summary) == ({"linux": 1, "macos": 2}, True)


def test_the_passes_of_a_run_again_that_deleted_the_first_results_do_not_count(nights, hub):
    nights.night(linux="passed")
    run = nights.trial(linux="failed")
    run.attempt, run.artifacts = 2, []  # as "Re-run all jobs" leaves it
    upload_trial(hub, run, "linux", "passed")
    swept = nights.sweep(run)
    assert (swept.passes, "Only the failures" in swept.log) == ({"linux": 1}, True)


def test_a_missing_permission_or_workflow_fails_the_job_after_its_sweep(nights, hub, repo):
    nights.trial(ENDED, linux="passed")
    hub.fail("GET .*/actions/workflows", 403)
    for swept in (nights.sweep(), nights.sweep(trials="stopgap-trail.yml")):
        (error,) = annotations(swept.log)["error"]
        assert (swept.status, "`actions: read`" in error, bool(repo.dashboard)) == (1, True, True)
